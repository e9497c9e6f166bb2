import type { Status } from "../model/status.ts";
import type { NodeRecord, TreeNode } from "./node-record.ts";
import type { TreeState } from "./tree-state.ts";
import { describeVerdict, readVerdict, verdictReason } from "./verdict.ts";

/** One node's change of status. A halt is RUNNING to IDLE, and has `halt`. */
export interface Transition {
  readonly node: TreeNode;
  readonly from: Status;
  readonly to: Status;
  /** The number of the tick that is under way, or of the last one; from 1. */
  readonly tick: number;
  /** The tree's time when that tick or halt began. */
  readonly time: number;
  readonly halt: HaltCause | undefined;
  /** On a FAILURE: why this node failed, or the one below it whose failure it passes on. */
  readonly reason: string | undefined;
}

const KINDS = ["result", "preempted", "timeout", "while", "intercepted", "error", "caller", "pause"] as const;
export const BY_RESULT = 0;
export const BY_PREEMPTION = 1;
export const BY_TIMEOUT = 2;
export const BY_WHILE = 3;
export const BY_INTERCEPTION = 4;
export const BY_ERROR = 5;
export const BY_CALLER = 6;
export const BY_PAUSE = 7;

/** Why a node was halted. */
export interface HaltCause {
  /**
   * `result`: the answer of `node` led its parents elsewhere. `preempted`: the action `node` is about to start.
   * `timeout`, `while`, `intercepted` and `error` happened at `node`. `caller` and `pause` came from outside.
   */
  readonly kind: (typeof KINDS)[number];
  readonly node: TreeNode | undefined;
  /** In words: "BatteryOk failed". */
  readonly message: string;
}

/** A cause as one small integer. It is put into words only if somebody asks. */
export const haltCode = (kind: number, node: NodeRecord): number => {
  return (node.index << 3) | kind;
};

export const readHaltCause = (tree: TreeState): HaltCause | undefined => {
  const { haltCode: code, verdict } = tree;
  if (code < 0) return undefined;
  // A node halts others for the same cause again and again, so the words are kept with it.
  const node = tree.blueprint.records[code >> 3];
  const reason = verdictReason(tree);
  const last = node.lastHalt;
  if (last?.code === code && last.verdict === verdict && last.reason === reason) return last.cause;
  node.lastHalt = { code, verdict, reason, cause: Object.freeze(describeHalt(tree)) };
  return node.lastHalt.cause;
};

function describeHalt(tree: TreeState): HaltCause {
  const kind = KINDS[tree.haltCode & 7];
  const node = tree.blueprint.records[tree.haltCode >> 3];
  const verdict = readVerdict(tree);
  switch (kind) {
    case "result":
      if (verdict === undefined) return { kind, node, message: `${node.name} no longer ticks it` };
      return { kind, node: verdict.node, message: describeVerdict(verdict) };
    case "preempted":
      return { kind, node, message: `${node.name} takes over${verdict ? ` after ${describeVerdict(verdict)}` : ""}` };
    case "timeout":
      return { kind, node, message: `${node.name} ran out of time` };
    case "while":
      return { kind, node, message: `the _while of ${node.name} is false` };
    case "intercepted":
      return { kind, node, message: `the result of ${node.name} was replaced` };
    case "error":
      return { kind, node, message: `${node.name} threw an error` };
    default:
      return {
        kind,
        node: undefined,
        message: kind === "pause" ? "the tree was paused" : "the caller halted the tree",
      };
  }
}
