import { wrongAnswer } from "../define/answers.ts";
import { matches, type Selector, type TreeNode } from "../define/tree-node.ts";
import { type Code, codeOf, IDLE, type Result, RUNNING, STATUSES, type TickResult } from "../model/status.ts";
import { didYouMean } from "../model/suggest.ts";
import type { NodeRecord } from "./node-record.ts";
import type { Meter } from "./services.ts";
import { haltNode } from "./stopping/halt.ts";
import { BY_INTERCEPTION, haltCode } from "./stopping/halt-cause.ts";
import { PROBED, type TreeState } from "./tree-state.ts";
import { giveVerdict } from "./verdict.ts";
import { statusOf } from "./word.ts";

/** Hooks around a node's tick. A result from either replaces the node's, and halts the node if it is RUNNING. */
export interface Interceptor {
  /** With a result from this, the node is not ticked. */
  // biome-ignore lint/suspicious/noConfusingVoidType: a hook that only watches has no return statement.
  readonly before?: (node: TreeNode) => Result | void;
  // biome-ignore lint/suspicious/noConfusingVoidType: as above.
  readonly after?: (node: TreeNode, status: TickResult) => Result | void;
  /** The reason that a FAILURE from either is given. */
  readonly reason?: string;
}

export interface Interception {
  readonly nodes: WeakSet<NodeRecord>;
  readonly selector?: Selector;
  readonly hooks: Interceptor;
}

export function updateMode(tree: TreeState): void {
  const { interceptions, meter } = tree.services;
  const bit = interceptions.length > 0 || meter !== undefined ? PROBED : 0;
  if ((tree.mode & PROBED) !== bit) tree.tape?.act("probe", undefined, bit);
  tree.mode = (tree.mode & ~PROBED) | bit;
}

export function setMeter(tree: TreeState, meter: Meter | undefined): void {
  tree.services.meter = meter;
  updateMode(tree);
}

export function addInterceptor(tree: TreeState, selector: Selector, hooks: Interceptor): () => void {
  if (typeof hooks !== "object") throw new TypeError("intercept() takes its hooks in an object: { before, after }.");
  const { records } = tree;
  const nodes = new Set(records.filter((node) => matches(selector, node)));
  if (nodes.size === 0 && typeof selector === "string") {
    const hint = didYouMean(selector, new Set(records.flatMap(({ id, name }) => [id, name])));
    throw new Error(`No node has the ID, name or path "${selector}".${hint}`);
  }
  const { services } = tree;
  const interception = { nodes: new WeakSet(nodes), selector, hooks };
  services.interceptions = [...services.interceptions, interception];
  updateMode(tree);
  return () => {
    services.interceptions = services.interceptions.filter((other) => other !== interception);
    updateMode(tree);
  };
}

const ask = (hooks: Interceptor, node: NodeRecord, status: Code, result: Code): unknown =>
  status === IDLE ? hooks.before?.(node) : hooks.after?.(node, STATUSES[result] as TickResult);

/** Asks the `before` hooks, if `status` is IDLE, or else the `after` hooks. Returns the status that then holds. */
export function intercept(tree: TreeState, node: NodeRecord, status: Code): Code {
  let result = status;
  // The time up to a node's tick is its parent's.
  tree.services.meter?.lap(status === IDLE ? (node.parent ?? node) : node);
  for (const { nodes, hooks } of tree.services.interceptions) {
    if (!nodes.has(node)) continue;
    tree.current = node.index;
    const { tape } = tree;
    const answer = tape
      ? tape.hook(node, status, ask.bind(undefined, hooks, node, status, result), hooks.reason)
      : ask(hooks, node, status, result);
    const replacement = answer === undefined ? result : codeOf(answer);
    if (answer !== undefined && replacement <= RUNNING && (replacement === IDLE || replacement !== result)) {
      throw wrongAnswer(node, answer, "a result or nothing from an interceptor");
    }
    if (replacement === result) continue;
    if (result <= RUNNING && statusOf(tree, node) === RUNNING) haltNode(tree, node, haltCode(BY_INTERCEPTION, node));
    result = giveVerdict(tree, node, replacement, hooks.reason ?? "an interceptor replaced its result");
  }
  if (result === IDLE) tree.stopIfAsked();
  return result;
}
