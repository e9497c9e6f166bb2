import { messageOf } from "../model/text.ts";
import { isThenable } from "../model/thenable.ts";
import type { NodeRecord } from "./node-record.ts";
import { CLEANING_UP, type TreeState, WINDING_DOWN } from "./tree-state.ts";

/** Work that a node left behind when it ended. */
export interface WindDown {
  readonly node: NodeRecord;
  readonly limitMs: number;
}

/** A tree's wind-downs, each with the node that stands for it there: its own, or the one that hosts its tree. */
export interface WindDowns {
  readonly inTime: Map<WindDown, NodeRecord>;
  readonly overdue: Map<WindDown, NodeRecord>;
  readonly settlers: (() => void)[];
}

type Stage = "inTime" | "overdue";

/** If `leftover` is a promise, later actions wait for it. */
export function trackWindDown(tree: TreeState, node: NodeRecord, leftover: unknown): void {
  if (!isThenable(leftover)) return;
  const { services } = tree;
  const limitMs = node.behavior.windDownMs ?? services.windDownMs;
  const windDown = { node, limitMs };
  const cancelTimer = services.unheldClock.schedule(() => {
    const message = `${node.path} is still winding down after ${limitMs} ms. Make it stop sooner, or raise windDownMs.`;
    tree.report({ kind: "wind-down-overdue", node, message });
    move(tree, node, windDown, "overdue");
  }, limitMs);
  const settle = (): void => {
    cancelTimer();
    move(tree, node, windDown, undefined);
  };
  Promise.resolve(leftover).then(settle, (error) => {
    const message = `${node.path} failed to wind down: ${messageOf(error)}`;
    tree.report({ kind: "wind-down-failed", node, error, message });
    settle();
  });
  move(tree, node, windDown, "inTime");
}

/** Takes a wind-down to its next stage, or to its end, in `tree` and in each tree that hosts it. */
function move(tree: TreeState, node: NodeRecord, windDown: WindDown, stage: Stage | undefined): void {
  const { services } = tree;
  services.windDowns ??= { inTime: new Map(), overdue: new Map(), settlers: [] };
  const { windDowns, host } = services;
  windDowns.inTime.delete(windDown);
  windDowns.overdue.delete(windDown);
  if (stage !== undefined) windDowns[stage].set(windDown, node);
  takeStock(tree, windDowns);
  if (stage !== "inTime") tree.wake();
  if (host !== undefined) move(host.engine, host.node, windDown, stage);
}

function takeStock(tree: TreeState, { inTime, overdue, settlers }: WindDowns): void {
  tree.mode = inTime.size + overdue.size > 0 ? tree.mode | WINDING_DOWN : tree.mode & ~WINDING_DOWN;
  if (inTime.size === 0) for (const resolve of settlers.splice(0)) resolve();
}

export function settled(tree: TreeState): Promise<void> {
  const windDowns = tree.lazyServices?.windDowns;
  return windDowns?.inTime.size ? new Promise((resolve) => windDowns.settlers.push(resolve)) : Promise.resolve();
}

/** A reset gives up on overdue work. What is still in time goes on holding actions back. */
export function forgetOverdue(tree: TreeState): void {
  const windDowns = tree.lazyServices?.windDowns;
  if (windDowns === undefined) return;
  windDowns.overdue.clear();
  takeStock(tree, windDowns);
}

/** Whether the two are in different branches of one Parallel. Indexes are in depth-first order. */
function areConcurrent(first: NodeRecord, second: NodeRecord): boolean {
  let a = first;
  let b = second;
  while (a !== b) {
    if (a.index > b.index) a = a.parent as NodeRecord;
    else b = b.parent as NodeRecord;
  }
  return a !== first && a !== second && a.behavior.concurrent === true;
}

/** A wind-down at this stage that keeps `action` from starting. `inner` has those that a hosted tree has looked at. */
export function obstacle(tree: TreeState, action: NodeRecord, stage: Stage, inner?: WindDowns): WindDown | undefined {
  if (action.behavior.waitForHalts === false || (tree.mode & CLEANING_UP) !== 0) return undefined;
  const { windDowns, host } = tree.services;
  for (const [windDown, node] of windDowns?.[stage] ?? []) {
    const isAwaited = windDown.node.behavior.windDown !== false && !inner?.[stage].has(windDown);
    if (isAwaited && !areConcurrent(node, action)) return windDown;
  }
  return host && obstacle(host.engine, host.node, stage, windDowns);
}
