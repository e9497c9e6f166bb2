import { messageOf } from "../define/errors.ts";
import { isThenable } from "../model/thenable.ts";
import { clockWithoutHolds } from "./hold.ts";
import type { NodeRecord } from "./node-record.ts";
import { type TreeState, WINDING_DOWN } from "./tree-state.ts";

/** Work that a node left behind when it ended. */
export interface WindDown {
  readonly node: NodeRecord;
  readonly limitMs: number;
  /** Resolves when the work has settled, however late. */
  readonly done: Promise<void>;
  overdue: boolean;
}

/** If `leftover` is a promise, later actions wait for it. */
export function trackWindDown(tree: TreeState, node: NodeRecord, leftover: unknown): void {
  if (!isThenable(leftover)) return;
  const { services } = tree;
  const limitMs = node.behavior.windDownMs ?? services.windDownMs;
  const cancelTimer = clockWithoutHolds(services).schedule(() => {
    windDown.overdue = true;
    const message = `${node.path} is still winding down after ${limitMs} ms. Make it stop sooner, or raise windDownMs.`;
    tree.report({ kind: "wind-down-overdue", node, message });
    changed(tree, services.windDowns);
  }, limitMs);
  const settle = (): void => {
    cancelTimer();
    changed(
      tree,
      services.windDowns.filter((other) => other !== windDown),
    );
  };
  const done = Promise.resolve(leftover).then(settle, (error) => {
    tree.report({
      kind: "wind-down-failed",
      node,
      error,
      message: `${node.path} failed to wind down: ${messageOf(error)}`,
    });
    settle();
  });
  const windDown: WindDown = { node, limitMs, done, overdue: false };
  services.windDowns.push(windDown);
  tree.mode |= WINDING_DOWN;
}

function changed(tree: TreeState, windDowns: WindDown[]): void {
  const { services } = tree;
  services.windDowns = windDowns;
  if (windDowns.length === 0) tree.mode &= ~WINDING_DOWN;
  if (!isWindingDown(tree)) for (const resolve of services.settlers.splice(0)) resolve();
  tree.wake();
}

/** A promise for all the work that actions would wait for, overdue or not, if there is any. */
export function allSettled(tree: TreeState): Promise<unknown> | undefined {
  const awaited = tree.services.windDowns.filter(({ node }) => node.behavior.windDown !== false);
  return awaited.length === 0 ? undefined : Promise.all(awaited.map(({ done }) => done));
}

/** Whether `settled()` would wait. */
function isWindingDown(tree: TreeState): boolean {
  return (tree.mode & WINDING_DOWN) !== 0 && tree.services.windDowns.some(({ overdue }) => !overdue);
}

export function settled(tree: TreeState): Promise<void> {
  return isWindingDown(tree) ? new Promise((resolve) => tree.services.settlers.push(resolve)) : Promise.resolve();
}

/** A reset gives up on overdue work. What is still in time goes on holding actions back. */
export function forgetOverdue(tree: TreeState): void {
  if ((tree.mode & WINDING_DOWN) === 0) return;
  changed(
    tree,
    tree.services.windDowns.filter(({ overdue }) => !overdue),
  );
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

/** The wind-down that keeps `action` from starting: an overdue one, if there is any. */
export function obstacle(tree: TreeState, action: NodeRecord): WindDown | undefined {
  if (action.behavior.waitForHalts === false) return undefined;
  let found: WindDown | undefined;
  for (const windDown of tree.services.windDowns) {
    if (found !== undefined && !windDown.overdue) continue;
    if (windDown.node.behavior.windDown === false || areConcurrent(windDown.node, action)) continue;
    if (windDown.overdue) return windDown;
    found = windDown;
  }
  return found;
}
