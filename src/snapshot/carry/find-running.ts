import type { NodeProgress } from "../../engine/progress.ts";
import type { Result } from "../../model/status.ts";
import type { OutlineNode } from "../outline.ts";
import { isBlank, whyUnfit } from "../shape.ts";
import { type Carrier, resultOf } from "./carrier.ts";
import { routesOf } from "./entries.ts";
import type { Answer } from "./misfit.ts";
import { isStep, isWithin, portsOf } from "./pairs.ts";
import { hasPolicy, KEPT, PENDING, proceedsOn, SPENT } from "./standings.ts";

// The first pass: which stored progress fits its partner, and so which nodes of the new tree run.

/** Makes a node and its ancestors run, unless a remedy has chosen another of their branches. */
function activate(carrier: Carrier, node: OutlineNode): void {
  const { running, carried, misfits, pairs } = carrier;
  const way: OutlineNode[] = [];
  for (let each: OutlineNode | undefined = node; each !== undefined; each = each.above) {
    const at = each;
    const isChosen = misfits.targets.some(({ uid }) => isWithin(pairs.now.nodes[uid - 1], at));
    if (isChosen && running.has(at) && !carrier.record(at).behavior.concurrent) {
      for (const passed of way) carrier.ended.add(pairs.partners.get(passed));
      return;
    }
    if (running.has(at)) break;
    way.push(at);
    if (carried.get(at)?.cleanup !== undefined) break;
  }
  for (const each of way) running.add(each);
}

function startAfresh(carrier: Carrier, node: OutlineNode, result?: Result): void {
  carrier.afresh.set(node, result);
  activate(carrier, node);
}

/** The running node `old` is gone, so its nearest parent that is left goes on from its place. */
function leaveGap(carrier: Carrier, old: OutlineNode, result: Result | undefined): void {
  const { pairs, standings } = carrier;
  let top = old;
  while (top.above !== undefined && !pairs.partners.has(top.above)) top = top.above;
  const parent = pairs.partners.get(top.above as OutlineNode);
  const siblings = parent?.children ?? [pairs.now.nodes[0]];
  const next =
    siblings[parent === undefined || top.above?.children.length === 1 ? 0 : standings.placeIn(parent, top.branch)];
  if (next !== undefined && pairs.across(pairs.now, next).length === 0) startAfresh(carrier, next, result);
  else if (parent === undefined || carrier.record(parent).isDecorator || (next && standings.originOf(next) === top)) {
    // What is left of its branch has steps yet to run, unless the result ends it.
    startAfresh(carrier, next, result === (proceedsOn(old.above ?? old) ?? "SUCCESS") ? undefined : result);
  } else {
    carrier.gaps.set(parent, result ?? carrier.gaps.get(parent));
    activate(carrier, parent);
  }
}

/** Says whether the cleanup goes on: all that is left of it is one child of its parent still, which holds no more. */
function carryCleanup(carrier: Carrier, old: OutlineNode, cleanup: number): boolean {
  const { pairs, standings } = carrier;
  const node = standings.heirOf(old) ?? pairs.partners.get(old.above as OutlineNode)?.children[old.branch];
  const isWhole =
    node !== undefined &&
    pairs.across(pairs.old, old).every((each) => isWithin(each, node)) &&
    pairs.across(pairs.now, node).every((each) => isWithin(each, old));
  if (isWhole) carrier.note(node, { cleanup });
  else carrier.ask(old, "cleanup", "is a cleanup that has yet to finish, and has been removed or moved");
  return isWhole;
}

/** Why the stored state or memory is not for the partner's code, if so. It tries the node's own way to mend that. */
function whyStale(carrier: Carrier, old: OutlineNode, node: OutlineNode, progress: NodeProgress): string | undefined {
  const { state, memory, work, status } = progress;
  const hasState = status === "RUNNING" && (work === undefined ? hasPolicy(node) : work === "restorable");
  const parts = { ...(hasState && { state }), ...(memory !== undefined && { memory }) };
  const { isOutlineInferred } = carrier.options;
  const stateVersion = isOutlineInferred ? 0 : old.stateVersion;
  const problem =
    stateVersion !== node.stateVersion && (state ?? memory) !== undefined
      ? `its stateVersion was ${stateVersion}, and is ${node.stateVersion} now`
      : whyUnfit(parts, node.shape, isOutlineInferred ? undefined : old.shape);
  const mended =
    problem &&
    carrier.call(node, "migrate", () =>
      carrier.record(node).behavior.migrate?.({ state, memory, stateVersion } as never),
    );
  if (!mended) return problem;
  Object.assign(progress, mended);
  return undefined;
}

/** Whether an action that is at work in a live tree is another now. One that can mend its own state need not be. */
function hasChanged(carrier: Carrier, old: OutlineNode, node: OutlineNode, { work }: NodeProgress): boolean {
  const { isLive, hasNewCode, hasNewLiterals } = carrier.options;
  if (!isLive || node.form !== "action" || (work !== "restorable" && work !== "interrupted")) return false;
  if (hasNewCode?.(old.uid, node.uid)) return true;
  if (portsOf(old) === portsOf(node)) {
    return routesOf(carrier.pairs).rewired.has(old) || hasNewLiterals?.(old.uid, node.uid) === true;
  }
  return work === "interrupted" || carrier.record(node).behavior.onEdit === undefined;
}

function inherit(carrier: Carrier, old: OutlineNode, node: OutlineNode, stored: NodeProgress, isTip: boolean): void {
  const { restorable, onInterrupted, memory } = carrier.record(node).behavior;
  const progress = { isMended: false, ...stored };
  const isChanged = hasChanged(carrier, old, node, stored);
  if (memory === undefined) progress.memory = undefined;
  if (progress.work === "restorable" && (isChanged || !(restorable || onInterrupted === "continue"))) {
    Object.assign(progress, { work: "interrupted", state: undefined });
  }
  const stale = whyStale(carrier, old, node, progress);
  let answer: Answer = {};
  if (carrier.pairs.doubtful.has(old) && ((isTip && old.children.length === 0) || !isBlank(stored.memory))) {
    answer = carrier.ask(old, "unclear", `may be any of several ${old.id} nodes now. Give each of them a name`);
  } else if (stale !== undefined) answer = carrier.ask(old, "state", `cannot go on: ${stale}`);
  else if (isChanged && onInterrupted === "fail") {
    answer = carrier.ask(old, "changed", "has changed while it runs, and must not be repeated");
  } else if (isChanged) startAfresh(carrier, node);

  if (typeof answer === "object") {
    carrier.inherited.set(node, { ...progress, ...answer, isMended: Object.keys(answer).length > 0 });
  } else if (stored.status === "RUNNING") startAfresh(carrier, node, resultOf(answer));
  if (stored.work === "held" && typeof answer === "object") {
    carrier.going.add(node);
    carrier.afresh.set(node, stored.given?.status);
  }
  if (isTip) activate(carrier, node);
}

/** For a node that has no partner. Says whether what ran below it may still go on. */
function lose(carrier: Carrier, old: OutlineNode, { memory, work }: NodeProgress, isTip: boolean): boolean {
  const { pairs, standings, options } = carrier;
  const like = pairs.likes.get(old);
  const isRunning = carrier.wasRunning(old);
  const isGone = !pairs.across(pairs.old, old).some((each) => each !== like);
  const other = like?.id === old.id ? "is another kind of node now" : `is a ${like?.id} now`;
  const ask = (doing: string) =>
    carrier.ask(old, like ? "changed" : "removed", `${doing}, and ${like ? other : "has been removed"}`);
  // A live tree halts it, which is all that its removal asks for.
  const isHalted = options.isLive && isGone;
  const cleans = isRunning && work !== "held" && (old.form === "cleaner" || (options.isLive && old.form === "catcher"));
  if (cleans) {
    // In a live tree the halt runs the cleanup, and what is left of the branch starts over.
    const repeats = (each: OutlineNode) =>
      (isStep(each) && standings.has(pairs.likes.get(each) as OutlineNode, SPENT | KEPT)) ||
      carrier.record(each).behavior.onInterrupted === "fail";
    if (!options.isLive || pairs.across(pairs.old, old).some(repeats)) {
      carrier.ask(old, "cleanup", `owes its cleanup, and ${like ? other : "has been removed"}`);
    }
    for (const each of options.isLive ? pairs.old.nodes.slice(old.uid, old.end - 1) : []) standings.set(each, 0);
  }
  if (isTip || (cleans && options.isLive)) {
    const mayRepeat =
      like !== undefined && (work === "settled" || carrier.record(like).behavior.onInterrupted === "fail");
    const result = isGone && (!isHalted || mayRepeat) ? resultOf(ask("is running")) : undefined;
    if (like === undefined) leaveGap(carrier, old, result);
    else startAfresh(carrier, like, result);
    return false;
  }
  if (!isRunning && !isBlank(memory) && !isHalted) ask("has a memory of earlier runs");
  return true;
}

export function findRunning(carrier: Carrier): void {
  const { pairs, stored, standings, misfits } = carrier;
  for (const { uid } of misfits.targets) {
    // What stands before the node is passed over, and the rest runs as for the first time.
    for (const old of pairs.old.nodes) {
      const isBefore = (pairs.likes.get(old)?.uid ?? 0) < uid;
      if (!isBefore || standings.has(old, PENDING)) standings.set(old, 0);
    }
    startAfresh(carrier, pairs.now.nodes[uid - 1]);
    for (const old of pairs.across(pairs.now, pairs.now.nodes[uid - 1])) carrier.ended.add(old);
  }
  let stoppedUntil = 0;
  for (const old of pairs.old.nodes) {
    let progress = stored.get(old);
    if (progress === undefined) continue;
    const { cleanup } = progress;
    if (cleanup !== undefined && !carryCleanup(carrier, old, cleanup)) stoppedUntil = Math.max(stoppedUntil, old.end);
    if (old.uid < stoppedUntil) progress = { uid: old.uid, memory: progress.memory };
    const runsBelow = old.children.some(
      (child) => carrier.wasRunning(child) && stored.get(child)?.cleanup === undefined,
    );
    const isTip = progress.status === "RUNNING" && !runsBelow;
    const node = pairs.partners.get(old);
    if (node !== undefined) inherit(carrier, old, node, progress, isTip);
    else if (old.uid >= stoppedUntil && !lose(carrier, old, progress, isTip) && runsBelow) stoppedUntil = old.end;
  }
}
