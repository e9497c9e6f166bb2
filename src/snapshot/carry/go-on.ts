import type { EditedChild } from "../../define/edit.ts";
import type { NodeProgress } from "../../engine/progress.ts";
import type { Result } from "../../model/status.ts";
import type { OutlineNode } from "../outline.ts";
import { isBlank } from "../shape.ts";
import { callOnEdit } from "./call-on-edit.ts";
import { type Carrier, resultOf } from "./carrier.ts";
import { portsOf, stepsIn } from "./pairs.ts";
import { hasPolicy, KEPT, PENDING, proceedsOn, SPENT, type Standings } from "./standings.ts";

// The second pass: each running or remembering node of the new tree takes its place among its children.

/** How a node fares: it goes on, starts again, or ends with a result. */
type Outcome = "restart" | Result | undefined;

/** Whether to start a branch again costs nothing: it holds no state, and its actions would start again anyway. */
function isFreeToRestart(carrier: Carrier, node: OutlineNode): boolean {
  if (!carrier.running.has(node) || carrier.afresh.has(node)) return carrier.afresh.get(node) === undefined;
  const { work, state, memory } = carrier.inherited.get(node) ?? {};
  const { behavior, preconditions } = carrier.record(node);
  if (preconditions !== 0 || behavior.onInterrupted === "fail" || behavior.hosts || carrier.gaps.get(node))
    return false;
  if (node.form === "action") return work !== "restorable" && work !== "settled" && !carrier.options.isLive;
  const isPlain = node.form === "quorum" || (state ?? memory) === undefined;
  return isPlain && node.children.every((child) => isFreeToRestart(carrier, child));
}

/** Whether each step in `node` that may have run has a result to give, so that it need not run again. */
function canReplay(standings: Standings, node: OutlineNode): boolean {
  if (standings.results.get(node) !== undefined || !standings.has(node, SPENT)) return true;
  return node.children.length > 0 && node.children.every((child) => canReplay(standings, child));
}

/** One node of the new tree, with what it inherits. */
class Heir {
  readonly progress: NodeProgress;
  private readonly carrier: Carrier;
  private readonly node: OutlineNode;
  private readonly old: OutlineNode | undefined;
  private readonly isRunning: boolean;
  /** Its partner was running, and had started. */
  private readonly goesOn: boolean;
  private readonly active: OutlineNode[];
  private readonly resting: OutlineNode[];
  /** The child that it has come to, if it goes through them in order. */
  private at: number | undefined = undefined;
  private isCrossed = false;
  /** Steps that have yet to run, and stand before that. */
  private readonly skipped: OutlineNode[] = [];

  constructor(carrier: Carrier, node: OutlineNode, isRunning: boolean) {
    const { isMended: _, given: __, cleanup: ___, ...inherited } = carrier.inherited.get(node) ?? { uid: 0 };
    this.carrier = carrier;
    this.node = node;
    this.old = carrier.pairs.partners.get(node);
    this.isRunning = isRunning;
    this.goesOn = isRunning && inherited.status === "RUNNING";
    this.active = isRunning ? node.children.filter((child) => carrier.running.has(child)) : [];
    this.resting = node.children.filter((child) => !isRunning || !carrier.running.has(child));
    const { uid } = node;
    const { memory, stamp } = inherited;
    this.progress = this.goesOn
      ? { ...inherited, uid }
      : { uid, memory, stamp, ...(isRunning && { status: "RUNNING" }) };
  }

  private hasNewPorts(): boolean {
    return this.old === undefined || portsOf(this.old) !== portsOf(this.node);
  }

  /** Whether each child is the one that had its index, and stands as that did. If `loosely`, some may be replacements. */
  private isIntact(loosely: boolean): boolean {
    const { carrier, node, old } = this;
    const { standings } = carrier;
    if (old?.children.length !== node.children.length || this.isRunning !== this.goesOn) return false;
    return node.children.every((child) => {
      const [origin, before] = [standings.originOf(child), old.children[child.branch]];
      const isSame = origin === before || (loosely && origin === undefined && !standings.has(child, SPENT));
      const runsAsBefore = !this.isRunning || carrier.running.has(child) === carrier.wasRunning(before);
      return isSame && runsAsBefore && !(standings.has(before, SPENT | KEPT) && standings.has(child, PENDING));
    });
  }

  private resultOf(child: OutlineNode): Result | undefined {
    const { standings } = this.carrier;
    const { results } = standings;
    if (!this.isRunning || standings.has(child, PENDING)) return undefined;
    return results.get(child) ?? results.get(standings.originOf(child) as OutlineNode);
  }

  private readonly place = (oldIndex: number): number => {
    const { carrier, node, active } = this;
    const { standings, pairs } = carrier;
    const isPartlyDone = (child: OutlineNode) =>
      standings.has(child, SPENT) && standings.has(child, PENDING) && standings.originOf(child);
    const at = active[0]?.branch ?? standings.placeIn(node, oldIndex, node.children.find(isPartlyDone)?.branch);
    this.at = at;
    this.isCrossed = active.length > 1;
    for (const child of this.resting) {
      const origin = standings.originOf(child);
      const wasPassed = origin !== undefined && origin.branch < oldIndex;
      if (child.branch >= at) {
        // A given result lasts for one round, and a memory for longer.
        const isGiven = this.isRunning && isBlank(this.progress.memory) && origin && standings.has(origin, SPENT);
        this.isCrossed ||= wasPassed && !isGiven && standings.has(child, SPENT | PENDING | KEPT);
      } else if (!wasPassed || !standings.has(origin, PENDING)) {
        const steps = standings.has(child, PENDING | KEPT) ? stepsIn(pairs, child) : [];
        const due = wasPassed ? PENDING : PENDING | KEPT;
        for (const step of steps) if (standings.has(step, due)) this.skipped.push(step);
        // It could not tell whether there is something to undo.
        this.isCrossed ||=
          node.form === "cleaner" && !wasPassed && standings.has(child, SPENT) && !this.resultOf(child);
      }
    }
    return at;
  };

  private refuse(problem: string): Outcome {
    const { carrier, node, progress } = this;
    if (this.isRunning && !hasPolicy(node) && isFreeToRestart(carrier, node)) return "restart";
    const answer = carrier.ask(node, "changed", problem);
    if (typeof answer === "object") Object.assign(progress, answer);
    else progress.memory = undefined;
    return typeof answer === "object" ? undefined : answer;
  }

  /** Steps that have yet to run must not be left out, so the node goes back to them, or the caller says. */
  private checkOrder(): Outcome {
    const { carrier, node, skipped } = this;
    if (this.isCrossed) return this.refuse("cannot keep its place, since its children stand in another order");
    const isFree =
      skipped.length > 0 && this.isRunning && isFreeToRestart(carrier, node) && canReplay(carrier.standings, node);
    let outcome: Outcome = isFree ? "restart" : undefined;
    for (const step of isFree ? [] : skipped) {
      const answer = carrier.ask(
        step,
        "order",
        "has yet to run, and now stands before the place that the run has come to",
      );
      if (answer === "restart" || answer === "FAILURE") outcome = "restart";
      carrier.standings.set(step, resultOf(answer) ?? 0);
    }
    if (outcome !== undefined) this.progress.memory = undefined;
    return outcome;
  }

  /** A parent that ticks these children again and again would repeat a finished step in them. */
  private checkRepeats(children: OutlineNode[]): void {
    const { carrier } = this;
    const { standings, inherited } = carrier;
    for (const child of children) {
      // Of all the nodes with a memory, only this one is sure never to tick its child again.
      const isClosed = child.id === "RunOnce" && !isBlank(inherited.get(child)?.memory);
      if (isClosed || !standings.has(child, SPENT)) continue;
      this.checkRepeats(child.children);
      if (child.children.length > 0) continue;
      carrier.ask(child, "order", `has run already, and would run again on each tick of ${this.node.name}`);
      standings.set(child, 0);
    }
  }

  private asSeries(): Outcome {
    const { carrier, node, progress, active } = this;
    const { children, form } = node;
    const lost = carrier.gaps.get(node);
    const { proceedOn } = carrier.record(node).behavior;
    if (active.length === 0 && lost !== undefined && lost !== proceedOn) return lost;
    if (active.length === 0 && proceedsOn(node) === undefined) return "restart";
    const at = this.place(this.goesOn ? (progress.branch ?? 0) : 0);
    if (form === "reactive") {
      this.skipped.length = 0;
      this.checkRepeats(children.slice(0, at));
    }
    const outcome = this.checkOrder();
    if (outcome !== undefined || at === children.length) return outcome ?? proceedOn;
    if (active.length === 0) {
      active.push(children[at]);
      carrier.afresh.set(children[at], undefined);
    }
    progress.branch = at;
    progress.answered ||= children.slice(0, at).some((child) => this.resultOf(child));
    for (const child of children.slice(at + 1)) carrier.give(child, node);
    return undefined;
  }

  private asQuorum(): Outcome {
    const { carrier, node } = this;
    if (carrier.gaps.get(node) === "FAILURE") return "FAILURE";
    if (this.isIntact(true) && !this.hasNewPorts()) return this.keepStatuses();
    // The next tick counts the results anew.
    this.progress.state = { successes: 0, failures: 0 };
    for (const child of this.resting) {
      carrier.standings.results.set(child, this.resultOf(child));
      carrier.give(child, node, true);
    }
    return undefined;
  }

  private keepStatuses(): undefined {
    const { carrier, node, old } = this;
    for (const child of this.resting) {
      const status = carrier.stored.get(old?.children[child.branch])?.status;
      if (status === "SUCCESS" || status === "FAILURE") carrier.note(child, { status });
      else carrier.give(child, node);
    }
  }

  /** Of a leaf, or of a parent that has a `tick` of its own. */
  private asPolicy(): Outcome {
    const { carrier, node, old, progress, active, isRunning } = this;
    const { standings } = carrier;
    const record = carrier.record(node);
    const { onEdit, state, memory, concurrent } = record.behavior;
    const isMended = carrier.inherited.get(node)?.isMended;
    const lost = carrier.gaps.get(node);
    if (isRunning && !this.goesOn) progress.state = state?.();
    if (isRunning && hasPolicy(node)) {
      progress.branch = active.findLast((each) => standings.originOf(each)?.branch === progress.branch)?.branch;
      progress.branch ??= active.at(-1)?.branch ?? node.children.length;
    }
    const mends =
      onEdit !== undefined && (progress.work ?? "restorable") === "restorable" && (!progress.work || isRunning);
    if (this.isIntact(!mends) && !(mends && this.hasNewPorts())) return isRunning ? this.keepStatuses() : undefined;

    const children = node.children.map((child): EditedChild => {
      const status = isRunning && carrier.running.has(child) ? "RUNNING" : (this.resultOf(child) ?? "IDLE");
      return { was: standings.originOf(child)?.branch, status };
    });
    const wasActive = old?.children.filter((child) => carrier.wasRunning(child)).length ?? 0;
    const hasOutputs = record.bindings.some(({ port }) => port.direction !== "input");
    let answer: unknown = record.isDecorator || node.children.length === 0 || isMended;
    if (active.length > Math.max(wasActive, 1) && !concurrent && !isMended) answer = false;
    else if (mends && !isMended) {
      answer = carrier.call(node, "onEdit", () =>
        callOnEdit(record, [old, node], progress, carrier.entries, { children, lost, place: this.place }),
      );
    } else if (isRunning && (state ?? memory) === undefined && !hasOutputs) {
      answer = lost !== "FAILURE" || lost;
      const strangers = this.resting.filter((child) => !standings.originOf(child));
      if (!concurrent) this.checkRepeats(strangers);
    } else answer ||= !this.goesOn && isBlank(progress.memory) && !active[0]?.branch && !(hasOutputs && isRunning);

    if (answer === "SUCCESS" || answer === "FAILURE") return answer;
    const hint = mends ? "" : ". Give its definition an onEdit that says how";
    const outcome = answer === false ? this.refuse(`cannot keep its place after this edit${hint}`) : this.checkOrder();
    if (outcome !== undefined || !isRunning) return outcome;
    for (const child of this.resting) {
      const { status, was } = children[child.branch];
      const isAhead = child.branch >= (this.at ?? Infinity);
      if (!isAhead && status !== "IDLE") carrier.note(child, { status });
      // A parent that keeps no order knows nothing of a finished child that is new to it, and may tick that.
      if (isAhead || (this.at === undefined && (status === "IDLE" || was === undefined))) carrier.give(child, node);
    }
    return undefined;
  }

  settle(): void {
    const { carrier, node, progress, isRunning } = this;
    const { form } = node;
    let outcome: Outcome;
    if (hasPolicy(node) || node.children.length === 0) outcome = this.asPolicy();
    else if (isRunning && form === "quorum") outcome = this.asQuorum();
    else if (isRunning && form !== "loop") outcome = this.asSeries();
    else if (isRunning && this.active.length === 0) carrier.give(node.children[0], node);
    if (form === "quorum" || form === "loop") progress.branch = undefined;
    if (outcome !== undefined && isRunning) {
      carrier.restart(node, outcome === "restart" ? undefined : outcome);
      carrier.inherited.set(node, { uid: node.uid, memory: progress.memory, isMended: true });
      return;
    }
    const { failed } = progress;
    if (failed !== undefined) {
      progress.failed = {
        ...failed,
        uid: (carrier.pairs.likes.get(carrier.pairs.old.nodes[failed.uid - 1]) ?? node).uid,
      };
    }
    if (progress.held !== undefined && this.hasNewPorts()) progress.held = undefined;
    if (this.goesOn) carrier.going.add(node);
    carrier.settled.add(node);
    carrier.note(node, progress);
    for (const child of this.active) goOn(carrier, child);
  }
}

export function goOn(carrier: Carrier, node: OutlineNode): void {
  if (carrier.afresh.has(node)) carrier.restart(node, carrier.afresh.get(node));
  else if (carrier.running.has(node)) new Heir(carrier, node, true).settle();
  else carrier.give(node, undefined);
}

/** For a node that does not go on running: its memory, and a place that it keeps in an entry. */
export function remember(carrier: Carrier, node: OutlineNode): void {
  if (carrier.settled.has(node)) return;
  const { memory, stamp } = carrier.inherited.get(node) ?? {};
  const mayKeepPlace = node.form === "control" && carrier.record(node).bindings.some(({ slot }) => slot >= 0);
  if ((memory ?? stamp) !== undefined || mayKeepPlace) new Heir(carrier, node, false).settle();
}
