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
  const rank = (before ?? cleaning)?.rank ?? cleanups.length;
  const cleanup = { tree, node, route: routeTo(tree, node), rank };
  cleanups.splice(rank, 0, cleanup);
  for (let later = rank; later < cleanups.length; later++) cleanups[later].rank = later;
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
function visit(top: TreeState, { tree, route, rank }: Cleanup, work: () => void): void {
  const { driver } = tree.services;
  if (tree === top) {
    work();
    return;
  }
  top.services.guest = tree;
  top.mode |= IN_CLEANUP;
  top.tape?.act(`visit ${rank}`, ownerOf(route));
  top.attemptCall(ownerOf(route), () => driver?.tickAside?.(work));
  top.services.guest = undefined;
  leaveCleanup(top);
}

/** Gives each cleanup that may run its tick, inner ones first. */
export function tickCleanups(top: TreeState): void {
  const windDowns = windDownsOf(top);
  const ended = new Set<Cleanup>();
  let unfinished: Cleanup | undefined;
  for (const cleanup of windDowns.cleanups.slice()) {
    const { tree, node } = cleanup;
    if ((top.mode & STOPPING) !== 0) break;
    // The undoings of a Saga wait in a row, which is far quicker to see than to ask `mayStart` of each.
    const isInRow = unfinished?.tree === tree && unfinished.node.parent === node.parent;
    unfinished = cleanup;
    if (statusOf(tree, node) !== RUNNING && (isInRow || !mayStart(windDowns, cleanup))) continue;
    windDowns.cleaning = cleanup;
    top.verdict = -1;
    visit(top, cleanup, () => {
      if (advance(cleanup)) ended.add(cleanup);
      if (ended.has(cleanup) && tree !== top) top.tape?.act("cleaned", ownerOf(cleanup.route));
    });
    windDowns.cleaning = undefined;
    if (!ended.has(cleanup)) continue;
    windDowns.remove(cleanup);
    unfinished = undefined;
  }
  if (ended.size > 0) keepCleanups(windDowns, (cleanup) => !ended.has(cleanup));
  top.verdict = -1;
  top.stopIfAsked();
}

export function keepCleanups(windDowns: WindDowns, test: (cleanup: Cleanup) => boolean): void {
  windDowns.cleanups = windDowns.cleanups.filter(test);
  for (let rank = 0; rank < windDowns.cleanups.length; rank++) windDowns.cleanups[rank].rank = rank;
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
  keepCleanups(windDowns, () => false);
}
