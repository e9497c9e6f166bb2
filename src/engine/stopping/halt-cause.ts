import type { HaltCause } from "../../define/tree-node.ts";
import type { NodeRecord } from "../node-record.ts";
import type { TreeState } from "../tree-state.ts";
import { describeVerdict, readVerdict, type Verdict, verdictReason } from "../verdict.ts";

const KINDS = [
  "result",
  "preempted",
  "timeout",
  "while",
  "intercepted",
  "error",
  "caller",
  "pause",
  "preempted",
  "swap",
] as const;
export const BY_RESULT = 0;
export const BY_PREEMPTION = 1;
export const BY_TIMEOUT = 2;
export const BY_WHILE = 3;
export const BY_INTERCEPTION = 4;
export const BY_ERROR = 5;
export const BY_CALLER = 6;
export const BY_PAUSE = 7;
/** A start is taken back. */
export const BY_RESTART = 8;
export const BY_SWAP = 9;
export const NO_HALT = -1;
const MOST_CAUSES = 32;

/** A cause as one small integer. It is put into words only if somebody asks. */
export const haltCode = (kind: number, node: NodeRecord): number => (node.index << 4) | kind;

export const haltCause = (tree: TreeState, code: number): HaltCause => {
  const { verdict, lazyServices } = tree;
  const host = lazyServices?.host?.engine;
  if (host !== undefined && host.haltCode !== NO_HALT) return haltCause(host, host.haltCode);
  if (lazyServices?.guest !== undefined) return describeHalt(tree, code);
  // A node halts others for the same few causes again and again, so the words are kept with it.
  const node = tree.records[code >> 4];
  const key = verdict * 16 + (code & 15);
  const reason = verdictReason(tree);
  const known = node.causes?.get(key);
  if (known !== undefined && known.reason === reason) return known.cause;
  const cause = Object.freeze(describeHalt(tree, code));
  if (node.causes === undefined || node.causes.size === MOST_CAUSES) node.causes = new Map();
  node.causes.set(key, { reason, cause });
  return cause;
};

function describeHalt(tree: TreeState, code: number): HaltCause {
  const kind = KINDS[code & 15];
  const node = tree.records[code >> 4];
  const verdict = readVerdict(tree);
  if (kind === "result" && verdict) return { kind, node: verdict.node, message: describeVerdict(verdict) };
  const message = [
    `${node.name} no longer ticks it`,
    describeTakeover(tree, node),
    `${node.name} ran out of time`,
    `the _while of ${node.name} is false`,
    `the result of ${node.name} was replaced`,
    `${node.name} threw an error`,
    "the caller halted the tree",
    "the tree was paused",
    `${node.name} starts again once the branch that it displaces has stopped`,
    `a swap changed or removed ${node.name}`,
  ][code & 15];
  return { kind, node: kind === "caller" || kind === "pause" ? undefined : node, message };
}

/** Where `action` runs a tree, it is that tree's action which takes over. */
function describeTakeover(tree: TreeState, action: NodeRecord, outer?: Verdict): string {
  const verdict = readVerdict(tree) ?? outer;
  const guest = tree.lazyServices?.guest;
  if (guest !== undefined) return describeTakeover(guest, guest.records[guest.current], verdict);
  return `${action.name} takes over${verdict ? ` after ${describeVerdict(verdict)}` : ""}`;
}
