import { Activation } from "./activation.ts";
import { outcomeCode, tickCode, wrongAnswer } from "./answers.ts";
import { describeMissing, frameOf } from "./frame.ts";
import type { NodeRecord } from "./node.ts";
import { displace, noteStart } from "./preemption.ts";
import { type Code, FAILURE, IDLE, RUNNING, STATUS_BITS, SUSPENDED } from "./status.ts";
import { CLEANING_UP, type TreeState, WINDING_DOWN } from "./tree-state.ts";
import { giveVerdict, setVerdict } from "./verdict.ts";
import { obstacle } from "./wind-down.ts";
import { markRunning } from "./word.ts";

/** Ticks a long-running action. One that is RUNNING without an activation is waiting to start. */
export function runAction(tree: TreeState, node: NodeRecord): Code {
  const activation = tree.frames[node.activationSlot] as Activation | undefined;
  tree.current = node.index;
  if (activation === undefined) return start(tree, node);
  if (activation.settlement !== undefined) return takeSettlement(tree, node, activation);
  return conclude(tree, node, activation, tickCode(node, node.tick(activation, tree.env)));
}

function start(tree: TreeState, node: NodeRecord): Code {
  if ((tree.words[node.slot] & SUSPENDED) !== 0) tree.words[node.slot] = IDLE;
  if (node.frameSlot >= 0) {
    const frame = frameOf(tree, node);
    const missing = frame.missingInput();
    if (missing !== undefined) return giveVerdict(tree, node, FAILURE, describeMissing(missing));
    frame.holdInputs();
  }
  const state = node.makeState?.();
  const refusal = node.canStart === undefined ? undefined : askCanStart(tree, node, state);
  if (refusal !== undefined) return giveVerdict(tree, node, FAILURE, refusal);

  if ((tree.mode & WINDING_DOWN) !== 0) {
    // Asked before the halts as well, so that an action that is bound to fail disturbs nothing.
    const slow = mayWait(tree, displace(tree, node, true)) ? obstacle(tree, node) : undefined;
    if (slow?.overdue) {
      const reason = `it cannot start while ${slow.node.path} is still winding down, past its ${slow.limitMs} ms`;
      return giveVerdict(tree, node, FAILURE, reason);
    }
  }
  const triedFirst = node.contender !== undefined && displace(tree, node, false);
  const from = tree.words[node.slot] & STATUS_BITS;
  if (from !== RUNNING) markRunning(tree, node, from);
  if ((tree.mode & WINDING_DOWN) !== 0 && mayWait(tree, triedFirst) && obstacle(tree, node) !== undefined) {
    return giveVerdict(tree, node, RUNNING, undefined);
  }

  const activation = new Activation(tree, node, state);
  tree.frames[node.activationSlot] = activation;
  noteStart(tree, node);
  tree.current = node.index;
  return conclude(tree, node, activation, tickCode(node, node.onStart(activation, tree.env)));
}

function mayWait(tree: TreeState, triedFirst: boolean): boolean {
  return !triedFirst && (tree.mode & CLEANING_UP) === 0;
}

/** Why the action declines, if it does. */
function askCanStart(tree: TreeState, node: NodeRecord, state: unknown): string | undefined {
  const context = new Activation(tree, node, state);
  let answer: unknown;
  try {
    answer = node.canStart?.(context, tree.env);
  } finally {
    context.end();
  }
  tree.stopIfAsked();
  if (answer === true) return undefined;
  if (answer === false || answer === "FAILURE") return context.reason ?? "its canStart said no";
  throw wrongAnswer(node, answer, "a boolean or fail(reason) from canStart");
}

function takeSettlement(tree: TreeState, node: NodeRecord, activation: Activation): Code {
  const settlement = activation.settlement as NonNullable<Activation["settlement"]>;
  if ((tree.words[node.slot] & SUSPENDED) !== 0) markRunning(tree, node, IDLE);
  if ("answer" in settlement) {
    return conclude(tree, node, activation, outcomeCode(node, settlement.answer, activation.reason));
  }
  // The halt that follows reports an error that no tick has taken.
  activation.settlement = { answer: "FAILURE" };
  throw settlement.error;
}

function conclude(tree: TreeState, node: NodeRecord, activation: Activation, status: Code): Code {
  if (status === RUNNING) {
    setVerdict(tree, node, RUNNING);
    tree.stopIfAsked();
    return RUNNING;
  }
  tree.frames[node.activationSlot] = undefined;
  activation.end();
  return giveVerdict(tree, node, status, activation.reason);
}
