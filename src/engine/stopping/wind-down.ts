import { StopRefused } from "../../define/errors.ts";
import { countLeading } from "../../model/collections.ts";
import { messageOf } from "../../model/text.ts";
import { isThenable } from "../../model/thenable.ts";
import type { NodeRecord } from "../node-record.ts";
import { LAST_TICK, OWES_CLEANUPS, type TreeState, WINDING_DOWN } from "../tree-state.ts";
import { Ledger, type Route } from "./ledger.ts";

/** Work that a node left behind when it ended: a promise, or a cleanup. */
export interface WindDown {
  route: Route;
  /** Once it is overdue: why, in words. */
  trouble?: string;
  /** It is a stop that failed, so waiting for it may never end. */
  hasFailed?: boolean;
  /** Of a cleanup: a number that rises in their order. It may have gaps. */
  rank?: number;
}

/** A promise that a node left behind. */
export interface Leftover extends WindDown {
  /** Its number among those of the tree. */
  readonly id: number;
  /** Actions wait for it. */
  readonly isAwaited: boolean;
}

/** A child that runs to its result although its parent was halted. */
export interface Cleanup extends WindDown {
  tree: TreeState;
  node: NodeRecord;
  rank: number;
  /** The sibling that waits for this one, as the undoings of a Saga do. Only the first of such a row is `pending`. */
  follower?: Cleanup;
  lastOfRow?: Cleanup;
}

/** The wind-downs of a tree, and of all the trees that its actions run. */
export class WindDowns {
  /** All that actions wait for, and the part of that which is overdue. */
  readonly pending = new Ledger<WindDown>();
  readonly overdue = new Ledger<WindDown>();
  /** Those of `overdue` that are failed stops. Mostly there are none, and a cleanup need not search for one. */
  readonly failed = new Set<WindDown>();
  /** How many promises are neither settled nor overdue. */
  inTime = 0;
  /** By their numbers: the promises that can still change what the tree does. */
  readonly leftovers = new Map<number, Leftover>();
  private count = 0;
  cleanups: Cleanup[] = [];
  /** The one that is being ticked. */
  cleaning: Cleanup | undefined;
  /** How many ticks of cleanups are under way, those in their parent's own tick too. */
  cleanupDepth = 0;
  readonly settlers: (() => void)[] = [];
  readonly tree: TreeState;

  constructor(tree: TreeState) {
    this.tree = tree;
  }

  /** Whether there is nothing more to wait for. A cleanup that follows a failed stop may never start. */
  get areSettled(): boolean {
    if (this.inTime > 0) return false;
    if (this.failed.size === 0) return this.cleanups.length === 0;
    return this.cleanups.every(
      ({ tree, node, route }) => tree.words[node.slot] === 0 && this.overdue.within(route.slice(0, -1), hasFailed),
    );
  }

  /** Its index in `cleanups`. */
  placeOf({ rank }: Cleanup): number {
    return countLeading(this.cleanups, (other) => other.rank < rank);
  }

  begin(route: Route, isAwaited: boolean, id = this.count++): Leftover {
    const leftover = { route, id, isAwaited };
    this.tree.tape?.act("windDown", ownerOf(route), id, isAwaited);
    this.leftovers.set(id, leftover);
    this.inTime++;
    if (isAwaited) this.pending.add(route, leftover);
    this.takeStock();
    return leftover;
  }

  /** It is overdue for this reason or, without one, over. */
  leaveTime(leftover: Leftover, trouble?: string): void {
    const { route, id, isAwaited, hasFailed } = leftover;
    this.tree.tape?.act("woundDown", undefined, id, trouble, hasFailed);
    if (trouble === undefined || !isAwaited) this.remove(leftover);
    else if (leftover.trouble === undefined) this.overdue.add(route, leftover);
    if (hasFailed && this.leftovers.has(id)) this.failed.add(leftover);
    if (leftover.trouble === undefined) this.inTime--;
    leftover.trouble = trouble;
    this.takeStock();
  }

  remove(windDown: WindDown): void {
    this.leftovers.delete((windDown as Leftover).id);
    this.pending.delete(windDown.route, windDown);
    this.overdue.delete(windDown.route, windDown);
    this.failed.delete(windDown);
  }

  /** To be called after each change. */
  takeStock(): void {
    const { tree } = this;
    tree.mode &= ~(WINDING_DOWN | OWES_CLEANUPS);
    tree.mode |= (this.pending.isEmpty ? 0 : WINDING_DOWN) | (this.cleanups.length === 0 ? 0 : OWES_CLEANUPS);
    if (this.settlers.length > 0 && this.areSettled) for (const resolve of this.settlers.splice(0)) resolve();
  }
}

const always = (): boolean => true;
const hasFailed = (windDown: WindDown): boolean => windDown.hasFailed === true;

export function windDownsOf(tree: TreeState): WindDowns {
  const { services } = tree;
  if (services.host !== undefined) return windDownsOf(services.host.engine);
  services.windDowns ??= new WindDowns(tree);
  return services.windDowns;
}

export function routeTo(tree: TreeState, node: NodeRecord): Route {
  const route: NodeRecord[] = [];
  // An action may leave more behind long after its end, when a swap has taken its node away.
  const last = tree.records[node.index] === node ? node : tree.root;
  for (let above: NodeRecord | undefined = last; above !== undefined; above = above.parent) route.push(above);
  const { host } = tree.services;
  return host === undefined ? route.reverse() : routeTo(host.engine, host.node).concat(route.reverse());
}

/** The node of the outermost tree that a route leads to, or through. */
export const ownerOf = (route: Route): NodeRecord =>
  route.find((node, at) => route[at + 1]?.parent !== node) as NodeRecord;

/** If `leftover` is a promise, later actions wait for it. If it `isStop` and is rejected, nothing has stopped. */
export function trackWindDown(tree: TreeState, node: NodeRecord, leftover: unknown, isStop: boolean): void {
  if (!isThenable(leftover)) return;
  const { services } = tree;
  const windDowns = windDownsOf(tree);
  const limitMs = node.behavior.windDownMs ?? services.windDownMs;
  const windDown = windDowns.begin(routeTo(tree, node), node.behavior.windDown !== false);
  const cancelTimer = services.unheldClock.schedule(() => {
    const message = `${node.path} is still winding down after ${limitMs} ms. Make it stop sooner, or raise windDownMs.`;
    tree.report({ kind: "wind-down-overdue", node, message });
    leaveTime(`${node.path} is still winding down, past its ${limitMs} ms`);
  }, limitMs);

  function leaveTime(trouble?: string): void {
    cancelTimer();
    windDowns.leaveTime(windDown, trouble);
    tree.wake();
  }
  const settle = (): void => leaveTime();
  Promise.resolve(leftover).then(settle, (error) => {
    const isRefusal = error instanceof StopRefused;
    const message = `${node.path} failed to ${isStop || isRefusal ? "stop" : "wind down"}: ${messageOf(error)}`;
    tree.report({ kind: "wind-down-failed", node, error, message });
    windDown.hasFailed = true;
    leaveTime(isStop || isRefusal ? message : undefined);
    if (isRefusal) error.ended.then(settle, () => {});
  });
}

export function settled(tree: TreeState): Promise<void> {
  const windDowns = tree.lazyServices?.windDowns;
  if (windDowns === undefined || windDowns.areSettled) return Promise.resolve();
  return new Promise((resolve) => windDowns.settlers.push(resolve));
}

export function firstOverdue(tree: TreeState): string | undefined {
  return tree.lazyServices?.windDowns?.overdue.within([], always)?.trouble;
}

/** A reset gives up on overdue work. What is still in time goes on holding actions back. */
export function forgetOverdue(windDowns: WindDowns): void {
  for (let late = windDowns.overdue.within([], always); late; late = windDowns.overdue.within([], always)) {
    windDowns.remove(late);
  }
  windDowns.takeStock();
}

const neverWaits = (tree: TreeState, node: NodeRecord): boolean =>
  node.behavior.waitForHalts === false ||
  (tree.mode & LAST_TICK) !== 0 ||
  (tree.services.host !== undefined && neverWaits(tree.host.engine, tree.host.node));

/** Whether there is a wind-down that `action` must wait for. A cleanup waits for no later one, which follows it. */
export function mustWaitForWindDown(tree: TreeState, action: NodeRecord): boolean {
  const { pending, cleaning } = windDownsOf(tree);
  const isEarlier = ({ rank = -1 }: WindDown): boolean => rank < (cleaning?.rank ?? Infinity);
  return !pending.isEmpty && !neverWaits(tree, action) && !!pending.inTheWay(routeTo(tree, action), isEarlier);
}

/** Why `node` fails rather than waits, if it does. A cleanup outwaits all but a stop that has failed. */
export function whyNotWait(tree: TreeState, node: NodeRecord): string | undefined {
  const { overdue, failed, cleanupDepth } = windDownsOf(tree);
  if ((cleanupDepth > 0 ? failed.size === 0 : overdue.isEmpty) || neverWaits(tree, node)) return undefined;
  const slow = overdue.inTheWay(routeTo(tree, node), cleanupDepth > 0 ? hasFailed : always);
  return slow && `it cannot start ${slow.hasFailed ? "since" : "while"} ${slow.trouble}`;
}
