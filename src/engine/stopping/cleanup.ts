import { type Code, FAILURE, IDLE, RUNNING } from "../../model/status.ts";
import { holdOpenly } from "../hold.ts";
import type { NodeRecord } from "../node-record.ts";
import { tickNode } from "../tick.ts";
import { FROZEN, HALT_ASKED, IN_CLEANUP, STOPPING, type TreeState } from "../tree-state.ts";
import { giveVerdict, readFailure } from "../verdict.ts";
import { statusOf } from "../word.ts";
import { resetNode } from "./halt.ts";
import { BY_CALLER, BY_ERROR, haltCode } from "./halt-cause.ts";
import { type Cleanup, ownerOf, routeTo, type WindDowns, whyNotWait, windDownsOf } from "./wind-down.ts";

/**
 * Ticks a cleanup. No `halt()` stops one, so one that is called within it must leave it fit to go on: it freezes the
 * rest of this walk, and stops the tree after that.
 */
export function tickAsCleanup(tree: TreeState, node: NodeRecord): Code {
  const windDowns = windDownsOf(tree);
  const isOutermost = (tree.mode & IN_CLEANUP) === 0;
  tree.mode |= IN_CLEANUP;
  windDowns.cleanupDepth++;
  try {
    return tickNode(tree, node);
  } finally {
    windDowns.cleanupDepth--;
    if (isOutermost) leaveCleanup(tree);
  }
}

function leaveCleanup(tree: TreeState): void {
  tree.mode &= ~IN_CLEANUP;
  if ((tree.mode & HALT_ASKED) !== 0) tree.mode = (tree.mode & ~(HALT_ASKED | FROZEN)) | STOPPING;
}

/** From now on `node` is ticked apart from its parent, until it has a result. */
export function oweCleanup(tree: TreeState, node: NodeRecord, before?: Cleanup): void {
  const windDowns = windDownsOf(tree);
  const { cleanups, cleaning } = windDowns;
  // One that arises within another is an inner one, and goes first.
  const next = before ?? cleaning;
  const place = next === undefined ? cleanups.length : windDowns.placeOf(next);
  const cleanup = { tree, node, route: routeTo(tree, node), rank: next?.rank ?? (cleanups.at(-1)?.rank ?? -1) + 1 };
  cleanups.splice(place, 0, cleanup);
  for (let later = place + 1; later < cleanups.length; later++) cleanups[later].rank++;
  windDowns.pending.add(cleanup.route, cleanup);
  windDowns.takeStock();
  if (tree !== windDowns.tree) windDowns.tree.tape?.act("owe", ownerOf(cleanup.route));
  tree.wake();
}

/** Whether a child of `parent` has yet to finish as a cleanup. */
export function owesCleanup(tree: TreeState, parent: NodeRecord): boolean {
  const { pending } = windDownsOf(tree);
  if (pending.isEmpty) return false;
  const route = routeTo(tree, parent);
  // One that a swap has left in the former tree follows its parent's partner as a guest does its host.
  return !!pending.within(route, (each) => {
    const next = each.route[route.length];
    return (
      each.rank !== undefined && next !== undefined && (next.parent === undefined || next === (each as Cleanup).node)
    );
  });
}

/** A control starts again only after its cleanup, which would otherwise undo the new start. */
export function waitForOwnCleanup(tree: TreeState, parent: NodeRecord): Code {
  const reason = whyNotWait(tree, parent);
  return reason === undefined ? holdOpenly(tree, parent) : giveVerdict(tree, parent, FAILURE, reason);
}

const firstLeaf = (node: NodeRecord): NodeRecord => (node.firstChild === node ? node : firstLeaf(node.firstChild));

/** It follows all that was left behind within its parent. */
function mayStart({ pending }: WindDowns, { node, route, rank }: Cleanup): boolean {
  const waits = firstLeaf(node).behavior.waitForHalts !== false;
  return !pending.within(route.slice(0, -1), (other) => (other.rank === undefined ? waits : other.rank < rank));
}

/** Says whether the cleanup has ended. An error ends it too, and the tick with it. */
function advance({ tree, node }: Cleanup): boolean {
  let status = IDLE;
  try {
    status = tickAsCleanup(tree, node);
  } catch (thrown) {
    tree.catchThrow(thrown);
  }
  if (status === RUNNING) return false;
  if (status === FAILURE) {
    const { path, reason } = readFailure(tree);
    const message = `The cleanup ${node.path} failed, at ${path}${reason === undefined ? "" : `: ${reason}`}.`;
    tree.report({ kind: "wind-down-failed", node, message });
  }
  resetNode(tree, node, haltCode(BY_ERROR, tree.services.fault?.node ?? node));
  return true;
}

/** Does `work` within a tick of the cleanup's own tree, which may be one that an action of `top` runs, or has run. */
function visit(top: TreeState, cleanup: Cleanup, work: () => void): void {
  const { tree, route } = cleanup;
  const { driver } = tree.services;
  if (tree === top) {
    work();
    return;
  }
  top.services.guest = tree;
  top.mode |= IN_CLEANUP;
  top.tape?.act(`visit ${windDownsOf(top).placeOf(cleanup)}`, ownerOf(route));
  top.attemptCall(ownerOf(route), () => driver?.tickAside?.(work));
  top.services.guest = undefined;
  leaveCleanup(top);
}

/** Joins the cleanup at `place` and the siblings that wait behind it in a row, so that a tick need not look at those. */
function lineUp({ cleanups, pending }: WindDowns, place: number): void {
  const { tree, node } = cleanups[place];
  const waits = (each: Cleanup | undefined): boolean =>
    each?.tree === tree && each.node.parent === node.parent && statusOf(tree, each.node) !== RUNNING;
  let last = place;
  for (; waits(cleanups[last + 1]); last++) {
    cleanups[last].follower = cleanups[last + 1];
    pending.delete(cleanups[last + 1].route, cleanups[last + 1]);
  }
  for (let each = place; each <= last; each++) cleanups[each].lastOfRow = cleanups[last];
}

function firstOfEachRow(windDowns: WindDowns): Cleanup[] {
  const firsts: Cleanup[] = [];
  for (let place = 0; place < windDowns.cleanups.length; place++) {
    const first = windDowns.cleanups[place];
    if (first.lastOfRow === undefined) lineUp(windDowns, place);
    firsts.push(first);
    if (first.follower !== undefined) place = windDowns.placeOf(first.lastOfRow as Cleanup);
  }
  return firsts;
}

/** Ticks a cleanup if it may run, and says whether it has ended. */
function tickCleanup(top: TreeState, windDowns: WindDowns, cleanup: Cleanup): boolean {
  const { tree, node, follower } = cleanup;
  if ((top.mode & STOPPING) !== 0 || (statusOf(tree, node) !== RUNNING && !mayStart(windDowns, cleanup))) return false;
  let hasEnded = false;
  windDowns.cleaning = cleanup;
  top.verdict = -1;
  visit(top, cleanup, () => {
    hasEnded = advance(cleanup);
    if (hasEnded && tree !== top) top.tape?.act("cleaned", ownerOf(cleanup.route));
  });
  windDowns.cleaning = undefined;
  if (!hasEnded) return false;
  windDowns.remove(cleanup);
  if (follower !== undefined) windDowns.pending.add(follower.route, follower);
  return true;
}

/** Up to so many cleanups are quicker to take out one by one than to filter out. */
const FEW = 32;

/** Gives each cleanup that may run its tick, inner ones first. */
export function tickCleanups(top: TreeState): void {
  const windDowns = windDownsOf(top);
  const ended = new Set<Cleanup>();
  for (const first of firstOfEachRow(windDowns)) {
    for (let each: Cleanup | undefined = first; each && tickCleanup(top, windDowns, each); each = each.follower) {
      ended.add(each);
    }
  }
  if (ended.size > FEW) windDowns.cleanups = windDowns.cleanups.filter((cleanup) => !ended.has(cleanup));
  else for (const cleanup of ended) windDowns.cleanups.splice(windDowns.placeOf(cleanup), 1);
  if (ended.size > 0) windDowns.takeStock();
  top.verdict = -1;
  top.stopIfAsked();
}

/** Gives up on the cleanups of `parent`, none of which has started. */
export function forgetCleanups(tree: TreeState, parent: NodeRecord): void {
  const windDowns = windDownsOf(tree);
  const isOwn = (each: Cleanup): boolean => each.tree === tree && each.node.parent === parent;
  for (const cleanup of windDowns.cleanups.filter(isOwn)) windDowns.remove(cleanup);
  windDowns.cleanups = windDowns.cleanups.filter((each) => !isOwn(each));
  windDowns.takeStock();
}

/** Halts the cleanups that run, and gives up on the others. */
export function dropCleanups(top: TreeState): void {
  const windDowns = windDownsOf(top);
  // The list grows as halts make more of them.
  for (const cleanup of windDowns.cleanups) {
    const { tree, node } = cleanup;
    windDowns.remove(cleanup);
    visit(top, cleanup, () => resetNode(tree, node, haltCode(BY_CALLER, node)));
    top.report({ kind: "wind-down-failed", node, message: `The cleanup ${node.path} was cut off by a reset.` });
  }
  windDowns.cleanups = [];
  windDowns.takeStock();
}
