import { outcomeCode, tickCode, wrongAnswer } from "../define/answers.ts";
import type { Settlement } from "../define/context.ts";
import type { Callback } from "../define/definition.ts";
import { type Code, FAILURE, RUNNING, STATUSES } from "../model/status.ts";
import { Activation } from "./activation.ts";
import { type Frame, frameOf } from "./frame.ts";
import type { NodeRecord } from "./node-record.ts";
import { stopWork } from "./stopping/halt.ts";
import { BY_RESTART, haltCode } from "./stopping/halt-cause.ts";
import { displace, HALT_ALL, HALT_UNLESS_TRIED, noteStart, ONLY_LOOK } from "./stopping/preemption.ts";
import { mustWaitForWindDown, whyNotWait } from "./stopping/wind-down.ts";
import { FROZEN, LAST_TICK, MAY_WAIT, PAUSING, type TreeState } from "./tree-state.ts";
import { giveVerdict, setVerdict } from "./verdict.ts";
import { markRunning, SUSPENDED } from "./word.ts";

/** Starts a long-running action. One that must wait for that is RUNNING without an activation. */
export const startAction = (tree: TreeState, node: NodeRecord): Code => {
  const { makeState, onStart } = node;
  const state = makeState === undefined ? undefined : makeState();
  const frame = node.frameSlot < 0 ? undefined : frameOf(tree, node);
  const hasInputs = frame === undefined || frame.holdInputs();
  let triedFirst = false;
  if (hasInputs && node.startsFreely === true && (tree.mode & (MAY_WAIT | PAUSING)) === 0) markRunning(tree, node);
  else {
    const mayRefuse = !hasInputs || node.canStart !== undefined || (tree.mode & MAY_WAIT) !== 0;
    const reason = mayRefuse ? whyNotStart(tree, node, frame, state) : undefined;
    if (reason !== undefined) return giveVerdict(tree, node, FAILURE, reason);
    triedFirst = node.hosts === false && displace(tree, node, HALT_UNLESS_TRIED);
    markRunning(tree, node);
    if ((tree.mode & (MAY_WAIT | PAUSING | FROZEN)) !== 0 && mustWait(tree, node, triedFirst))
      return setVerdict(tree, node, RUNNING);
    if (node.hosts === false && node.preempts === false) noteStart(tree, node);
  }

  const activation = new Activation(tree, node, frame, state);
  tree.frames[node.activationSlot] = activation;
  const answer = tree.call(onStart, activation);
  if (answer !== "RUNNING") return finishAction(tree, node, activation, answer);
  return triedFirst ? takeBack(tree, node) : setVerdict(tree, node, RUNNING);
};

/** An action that was tried first runs after all. It starts again, so that the old action's stop cannot undo its start. */
function takeBack(tree: TreeState, node: NodeRecord): Code {
  tree.stopIfAsked();
  stopWork(tree, node, haltCode(BY_RESTART, node));
  tree.stopIfAsked();
  displace(tree, node, HALT_ALL);
  return startAction(tree, node);
}

/** Asked before anything is halted, so that an action that is bound to fail disturbs nothing. */
function whyNotStart(tree: TreeState, node: NodeRecord, frame: Frame | undefined, state: unknown): string | undefined {
  const refusal = frame?.missingInput() ?? (node.canStart && askCanStart(new Activation(tree, node, frame, state)));
  if (refusal !== undefined || (tree.mode & MAY_WAIT) === 0 || node.hosts) return refusal;
  const reason = whyNotWait(tree, node);
  return reason === undefined || displace(tree, node, ONLY_LOOK) ? undefined : reason;
}

/** No action starts in the rest of a tick in which the tree was paused, unless a halt gives it its one tick. */
function mustWait(tree: TreeState, node: NodeRecord, triedFirst: boolean): boolean {
  if ((tree.mode & (PAUSING | LAST_TICK)) === PAUSING || (tree.mode & FROZEN) !== 0) return true;
  return !triedFirst && !node.hosts && mustWaitForWindDown(tree, node);
}

/** Why the action declines, if it does. */
function askCanStart(context: Activation): string | undefined {
  const { engine, node } = context;
  let answer: unknown;
  try {
    answer = engine.call(node.canStart as Callback, context);
  } finally {
    context.end();
  }
  engine.stopIfAsked();
  if (answer === true) return undefined;
  if (answer === false || answer === "FAILURE") return context.reason ?? "its canStart said no";
  throw wrongAnswer(node, answer, "a boolean or fail(reason) from canStart");
}

export function takeSettlement(tree: TreeState, node: NodeRecord, activation: Activation): Code {
  const settlement = activation.settlement as Settlement;
  if ((tree.words[node.slot] & SUSPENDED) !== 0) markRunning(tree, node);
  if ("answer" in settlement) {
    return finishAction(tree, node, activation, STATUSES[outcomeCode(node, settlement.answer, activation.reason)]);
  }
  // The halt that follows reports an error that no tick has taken.
  activation.settlement = { answer: "FAILURE" };
  throw settlement.error;
}

export const finishAction = (tree: TreeState, node: NodeRecord, activation: Activation, answer: unknown): Code => {
  const status = tickCode(node, answer);
  tree.frames[node.activationSlot] = undefined;
  activation.end();
  return giveVerdict(tree, node, status, activation.reason);
};
