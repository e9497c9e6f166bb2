import { LOOP, type NodeRecord } from "../../engine/node-record.ts";
import { FAILURE, type Result, SUCCESS, type TickResult } from "../../model/status.ts";
import { RAN, STARTED } from "../watches.ts";
import { roundsOf } from "./loops.ts";
import type { Rules } from "./rules.ts";

// In BehaviorTree.CPP a node keeps its status until its parent resets it: a result, and after a skip even RUNNING.
// A result stays in Tickwood's tree too, so what follows from it is modelled. A node that stays RUNNING is not.

/** They reset a skipped child before they tick it again. */
const RESETTING = /^((Async|Reactive)?(Sequence|Fallback)|SequenceWithMemory|TryCatch|Repeat|Retry.*|\w+Else)$/;
/** They stay RUNNING with their child, so a reset of theirs reaches it. */
const PASSING = /^(Inverter|Force\w+|SubTree|Delay|Timeout|RunOnce)$/;

const SKIPPING = /^(RunOnce|Precondition|SkipUnlessUpdated|Loop\w+)$/;
const LONG_RUNNING = ["action", "stateful", "async", "unknown"];

const hasPreconditions = ({ preconditions }: NodeRecord): boolean => preconditions !== 0;

/** Whether a node's start depends on its status, if only through code that is not known. */
function startsByStatus(node: NodeRecord, rules: Rules): boolean {
  const id = rules.builtinId(node);
  if (hasPreconditions(node) || id.startsWith("Loop")) return true;
  if (id.startsWith("Reactive")) return rules.release.throwsOnSecondRunning;
  return rules.isOwnParent(node);
}

function isLongRunning(node: NodeRecord, { simulation }: Rules): boolean {
  return LONG_RUNNING.includes(simulation.free[node.index]?.kind ?? node.kind);
}

/** An unknown leaf may give any result at once. To repeat one is no different, unless a property sees the start. */
function hidesRepeat({ index }: NodeRecord, { simulation: { free, watches, entries } }: Rules): boolean {
  const leaf = free[index];
  if (leaf?.kind !== "unknown" || watches.wants(leaf.node, STARTED | RAN)) return false;
  return !leaf.writes.some((slot) => entries[slot].use.unset);
}

/** Whether a node that still has its result acts otherwise than one that was reset. */
export function mindsResult(node: NodeRecord, rules: Rules): boolean {
  const countsSkips = !rules.since("btcpp-4.7") && rules.release.format === 4 && /Sequence|Fallback/.test(node.id);
  return countsSkips || startsByStatus(node, rules) || (isLongRunning(node, rules) && !hidesRepeat(node, rules));
}

/** Whether a node, or one in it, may be SKIPPED. */
export function maySkip(node: NodeRecord, rules: Rules): boolean {
  const { guards, children } = node;
  if ((guards?._skipIf ?? guards?._while) !== undefined) return true;
  return (
    SKIPPING.test(rules.builtinId(node)) || rules.isOwnParent(node) || children.some((child) => maySkip(child, rules))
  );
}

function isResetAfterSkip({ parent }: NodeRecord, rules: Rules): boolean {
  const id = parent === undefined ? "" : rules.builtinId(parent);
  return RESETTING.test(id) || (PASSING.test(id) && isResetAfterSkip(parent as NodeRecord, rules));
}

/** Follows the ticks of a tree for what the target keeps of a node that is over. */
export class Leftovers {
  private readonly rules: Rules;
  /** By node: in the call that is under way, it was RUNNING or has ticked a child. */
  private readonly isAtWork: boolean[];

  constructor(rules: Rules) {
    this.rules = rules;
    this.isAtWork = rules.simulation.blueprint.records.map(() => false);
  }

  /** The result that a node has kept, if any. Its pre-conditions are not tested then. */
  resultOf(node: NodeRecord): Result | undefined {
    const status = this.rules.simulation.probe.statusOf(this.rules.running(node));
    return status === SUCCESS ? "SUCCESS" : status === FAILURE ? "FAILURE" : undefined;
  }

  beginTick(): void {
    this.isAtWork.fill(false);
  }

  /** Gives the result that a finished action repeats. */
  before(node: NodeRecord): Result | undefined {
    const { rules } = this;
    const { simulation } = rules;
    this.isAtWork[node.index] = rules.isRunning(node);
    const result = this.resultOf(node);
    if (result === undefined || !isLongRunning(node, rules) || hidesRepeat(node, rules)) return undefined;
    return this.surelyRepeats(node) || !simulation.choose({ about: "restart", node }, [true, false])
      ? result
      : undefined;
  }

  /** StatefulActionNode and ThreadedAction do. Any other class may. */
  private surelyRepeats(node: NodeRecord): boolean {
    const { simulation, models } = this.rules;
    const free = simulation.free[node.index];
    const kind = models.get(node.id)?.kind ?? free?.kind;
    return free === undefined || kind === "stateful" || kind === "threaded";
  }

  after(node: NodeRecord, status: TickResult): void {
    const { isAtWork } = this;
    const { index, parent } = node;
    if (status === "SKIPPED" && isAtWork[index]) this.leaveRunning(node);
    isAtWork[index] = false;
    if (parent !== undefined) isAtWork[parent.index] = true;
  }

  /** A parent that is SKIPPED after it has set to work stays RUNNING. That shows in its halt, and in its next tick. */
  private leaveRunning(node: NodeRecord): void {
    const { rules } = this;
    const id = rules.builtinId(node);
    const mend = "Put the _skipIf or _while on this node, and not on those in it.";
    const catches = id === "TryCatch" && node.bindings.some(({ slot, constant }) => slot >= 0 || constant === true);
    if (node.guards?._onHalted !== undefined || catches) {
      rules.part(node, "is SKIPPED but stays RUNNING inside, so that a later reset halts it", mend);
      return;
    }
    const hasCounted = node.form === LOOP && roundsOf(node, rules) > 0;
    const remembers = hasCounted || id === "Delay" || id === "Timeout" || startsByStatus(node, rules);
    if (remembers && !isResetAfterSkip(node, rules))
      rules.part(node, "is SKIPPED but stays RUNNING inside, and its parent does not reset it", mend);
  }
}
