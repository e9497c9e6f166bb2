import { outcomeCode, tickCode, wrongAnswer } from "../define/answers.ts";
import { type Code, FAILURE, IDLE, RUNNING, STATUS_BITS, SUSPENDED } from "../model/status.ts";
import { Activation } from "./activation.ts";
import { describeMissing, frameOf } from "./frame.ts";
import { stopWork } from "./halt.ts";
import { BY_PREEMPTION, haltCode } from "./halt-cause.ts";
import { invoke } from "./invoke.ts";
import type { NodeRecord } from "./node-record.ts";
import { displace, noteStart } from "./preemption.ts";
import { CLEANING_UP, PAUSING, type TreeState, WINDING_DOWN } from "./tree-state.ts";
import { giveVerdict, setVerdict } from "./verdict.ts";
import { obstacle, type WindDown } from "./wind-down.ts";
import { markRunning, shownStatus } from "./word.ts";

/** Ticks a long-running action. One that is RUNNING without an activation is waiting to start. */
export const runAction = (tree: TreeState, node: NodeRecord): Code => {
  let activation = tree.frames[node.activationSlot] as Activation | undefined;
  tree.current = node.index;
  let answer: unknown;
  if (activation !== undefined) {
    if (activation.settlement !== undefined) return takeSettlement(tree, node, activation);
    answer = invoke(node.tick, activation, tree.env);
  } else {
    const state = node.makeState?.();
    const mayRefuse = node.frameSlot >= 0 || node.canStart !== undefined || (tree.mode & WINDING_DOWN) !== 0;
    const refusal = mayRefuse ? whyNotStart(tree, node, state) : undefined;
    if (refusal !== undefined) return refuse(tree, node, refusal);

    const triedFirst = node.contender !== undefined && displace(tree, node, false);
    const word = tree.words[node.slot];
    if ((word & (STATUS_BITS | SUSPENDED)) !== RUNNING) markRunning(tree, node, shownStatus(tree, node));
    if ((tree.mode & (WINDING_DOWN | PAUSING)) !== 0 && mustWait(tree, node, triedFirst)) {
      return setVerdict(tree, node, RUNNING);
    }

    activation = new Activation(tree, node, state);
    tree.frames[node.activationSlot] = activation;
    if (node.stampSlot >= 0) noteStart(tree, node);
    tree.current = node.index;
    answer = node.onStart(activation, tree.env);
    if (triedFirst && answer === "RUNNING") {
      tree.stopIfAsked();
      const outer = tree.haltCode;
      tree.haltCode = haltCode(BY_PREEMPTION, node);
      stopWork(tree, node);
      tree.haltCode = outer;
      tree.stopIfAsked();
      const stamp = tree.words[node.stampSlot];
      tree.words[node.stampSlot] = -1;
      try {
        displace(tree, node, false);
      } finally {
        tree.words[node.stampSlot] = stamp;
      }
      return runAction(tree, node);
    }
  }
  if (answer !== "RUNNING") return finish(tree, node, activation, tickCode(node, answer));
  setVerdict(tree, node, RUNNING);
  tree.stopIfAsked();
  return RUNNING;
};

/** Asked before anything is halted, so that an action that is bound to fail disturbs nothing. */
function whyNotStart(tree: TreeState, node: NodeRecord, state: unknown): string | undefined {
  if (node.frameSlot >= 0) {
    const frame = frameOf(tree, node);
    const missing = frame.missingInput();
    if (missing !== undefined) return describeMissing(missing);
    frame.holdInputs();
  }
  const refusal = node.canStart === undefined ? undefined : askCanStart(tree, node, state);
  if (refusal !== undefined || (tree.mode & WINDING_DOWN) === 0) return refusal;
  const slow = awaited(tree, node, displace(tree, node, true));
  if (!slow?.overdue) return undefined;
  return `it cannot start while ${slow.node.path} is still winding down, past its ${slow.limitMs} ms`;
}

function refuse(tree: TreeState, node: NodeRecord, reason: string): Code {
  tree.words[node.slot] = shownStatus(tree, node);
  return giveVerdict(tree, node, FAILURE, reason);
}

/** No action starts in the rest of a tick in which the tree was paused, unless it is a cleanup. */
function mustWait(tree: TreeState, node: NodeRecord, triedFirst: boolean): boolean {
  return (tree.mode & (PAUSING | CLEANING_UP)) === PAUSING || awaited(tree, node, triedFirst) !== undefined;
}

/** The wind-down that the action must wait for. */
function awaited(tree: TreeState, node: NodeRecord, triedFirst: boolean): WindDown | undefined {
  return triedFirst || (tree.mode & CLEANING_UP) !== 0 ? undefined : obstacle(tree, node);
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
    return finish(tree, node, activation, outcomeCode(node, settlement.answer, activation.reason));
  }
  // The halt that follows reports an error that no tick has taken.
  activation.settlement = { answer: "FAILURE" };
  throw settlement.error;
}

const finish = (tree: TreeState, node: NodeRecord, activation: Activation, status: Code): Code => {
  tree.frames[node.activationSlot] = undefined;
  activation.end();
  return giveVerdict(tree, node, status, activation.reason);
};
