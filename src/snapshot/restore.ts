import type { Blueprint } from "../compile/blueprint.ts";
import type { Definition } from "../define/definition.ts";
import { SnapshotError } from "../define/errors.ts";
import { setOutcome } from "../engine/ending.ts";
import { haltTree } from "../engine/lifecycle.ts";
import { type Progress, restoreProgress } from "../engine/progress.ts";
import { FAILED, type TreeState } from "../engine/tree-state.ts";
import { verdictOf } from "../engine/verdict.ts";
import { statusOf } from "../engine/word.ts";
import { RUNNING, STATUSES } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { type CarryOptions, carryOver } from "./carry/carry-over.ts";
import { checkOnMisfit, type OnMisfit } from "./carry/misfit.ts";
import { checkContents, checkFit, checkHead } from "./checks.ts";
import { checksumOf } from "./checksum.ts";
import { remakeThrown } from "./errors.ts";
import { type Contents, FORMAT, type InnerTree, type SavedEnding, type Snapshot, VERSION } from "./format.ts";
import { hostAgain, orderCleanups, progressOf, type Restored } from "./inner-trees.ts";
import { type Outline, outlineOf } from "./outline.ts";
import { PlanReader } from "./plans.ts";
import { damaged, reading, refuse } from "./refusal.ts";
import { checksumFor, identify } from "./take.ts";
import { MAX_NESTING } from "./values.ts";
import { findOriginal, hashJson, inferEnding } from "./version1.ts";

/** What `createTree` takes with a snapshot. */
export interface RestoreOptions {
  /** The time since it was taken, which then counts towards all timers: `Date.now() - snapshot.savedAt`. */
  readonly elapsedMs?: number;
  /** Says what to do about a node whose progress does not fit an edited tree. */
  readonly onMisfit?: OnMisfit;
  /** The tree that a snapshot of version 1 was taken of, if it has been edited since. */
  readonly takenOf?: Blueprint<never>;
  /** Types of node that plans for RunTree use, and that the blueprint was not given. */
  readonly nodes?: readonly Definition[];
}

function checkOptions({ elapsedMs = 0, takenOf, onMisfit }: RestoreOptions, { version }: Snapshot): void {
  checkOnMisfit(onMisfit);
  if (!Number.isFinite(elapsedMs)) {
    const hint = version === 1 ? " A snapshot of version 1 has no savedAt." : "";
    throw new RangeError(`elapsedMs is a number of milliseconds, not ${elapsedMs}.${hint}`);
  }
  if (takenOf !== undefined && takenOf?.records === undefined) {
    throw new TypeError("takenOf takes what loadXml() or build() returns.");
  }
}

function checkSeal(snapshot: Snapshot, tree: TreeState): void {
  if (typeof snapshot === "string") refuse("it is text. Pass it through JSON.parse first.");
  if (snapshot?.format !== FORMAT) refuse(`it is damaged or is no snapshot, since its format is not "${FORMAT}".`);
  const { version } = snapshot;
  if (!Number.isInteger(version) || version < 1) damaged("its version is no whole number above 0");
  if (version > VERSION) {
    refuse(`it has version ${version}, and this release reads versions up to ${VERSION}. Upgrade Tickwood.`);
  }
  checkHead(snapshot);
  const { checksum, ...content } = snapshot;
  const { outline, fingerprint } = snapshot.tree;
  const ours = identify(tree.program);
  const isWhole =
    version === 1
      ? checksum === hashJson(content)
      : checksum === checksumFor(content) &&
        fingerprint === (outline === ours.outline ? ours.fingerprint : checksumOf(outline));
  if (!isWhole) refuse("it is damaged, or was edited: its checksum does not match its content.");
}

function readContents(snapshot: Snapshot, plans: PlanReader): Contents {
  const { version, ticks, time, seed, nodes, entries, ending, inner } = snapshot;
  const contents = reading("a value", () =>
    version === 1
      ? JSON.parse(JSON.stringify({ ticks, time, seed, nodes, entries }))
      : plans.read({ ticks, time, seed, nodes, entries, ending, inner }),
  );
  checkContents(contents);
  return version === 1 ? { ...contents, ending: inferEnding(contents) } : contents;
}

/** Gives a new tree the progress that a tree with the outline `from` had made. */
function goOn(tree: TreeState, saved: Progress, from: Outline, options: RestoreOptions & CarryOptions): Restored {
  const { program } = tree;
  const { ticks, seed, nodes, entries } = saved;
  // The clocks of two machines may differ, but a tree's time never goes back.
  const progress = { ticks, time: saved.time + Math.max(options.elapsedMs ?? 0, 0), seed, nodes, entries };
  if (from === outlineOf(program)) checkFit(progress, program);
  const carried = blamingTheSnapshot(options, (guarded) => carryOver(progress, from, program, guarded));
  if (carried.progress !== progress) checkFit(carried.progress, program);
  restoreProgress(tree, carried.progress);
  for (const report of carried.reports) tree.report(report);
  return { ...carried, tree };
}

/** What `onMisfit` throws is the caller's own. Any other surprise comes of an outline or progress that is nonsense. */
function blamingTheSnapshot<T>(options: CarryOptions, work: (options: CarryOptions) => T): T {
  const { onMisfit } = options;
  let wasAsked = false;
  const ask: OnMisfit = (misfit) => {
    wasAsked = true;
    return onMisfit?.(misfit);
  };
  try {
    return work({ ...options, onMisfit: onMisfit && ask });
  } catch (cause) {
    if (wasAsked || cause instanceof SnapshotError) throw cause;
    damaged(`its progress does not go with its outline (${messageOf(cause)})`, { cause });
  }
}

function restoreInner(top: Restored, inner: readonly InnerTree[], plans: PlanReader, options: RestoreOptions): void {
  const trees: (Restored | undefined)[] = [top];
  // One whose action an edit has stopped is needed only if it owes a cleanup.
  const stopped: TreeState[] = [];
  const depths = [0];
  for (const saved of inner) {
    const depth = depths[saved.within] + 1;
    if (!(depth <= MAX_NESTING)) damaged("an inner tree is out of place");
    depths.push(depth);
    const outer = trees[saved.within];
    const isDropped = (from: Restored) => saved.isRunning && progressOf(from, saved)?.work !== "interrupted";
    if (outer === undefined || (isDropped(outer) && !owesCleanups(inner, trees.length))) {
      trees.push(undefined);
      continue;
    }
    const { tree, isRunning } = hostAgain(top.tree, outer, saved, plans);
    trees.push(goOn(tree, saved, saved.outline, options));
    if (!isRunning) stopped.push(tree);
  }
  orderCleanups(trees.filter((each) => each !== undefined));
  for (const tree of stopped) if (statusOf(tree, tree.root) === RUNNING) haltTree(tree);
}

/** Whether the tree of this number does, or one within it. */
function owesCleanups(inner: readonly InnerTree[], number: number): boolean {
  const family = new Set([number]);
  return inner.some(({ within, nodes }, index) => {
    if (family.has(within)) family.add(index + 1);
    return family.has(index + 1) && nodes.some(({ cleanup }) => cleanup !== undefined);
  });
}

function restoreEnding({ tree, newOf }: Restored, { status, error, failure }: SavedEnding): void {
  setOutcome(tree, error === undefined ? status : { error: reading("its error", () => remakeThrown(error)) }, true);
  if (status === "FAILURE") tree.mode |= FAILED;
  if (failure === undefined) return;
  const node = tree.records[(newOf(failure.uid) ?? 0) - 1] ?? tree.records.find(({ path }) => path === failure.path);
  // For a node that an edit has taken away, the root tells.
  const { reason } = failure;
  tree.reason = node ? reason : `${failure.path} failed${reason === undefined ? "" : `: ${reason}`}`;
  tree.verdict = verdictOf(
    node?.index ?? 0,
    STATUSES.indexOf(node ? failure.status : status),
    tree.reason !== undefined,
  );
}

/** Puts a snapshot into a new tree. */
export function restoreSnapshot(tree: TreeState, snapshot: Snapshot, options: RestoreOptions): void {
  checkSeal(snapshot, tree);
  checkOptions(options, snapshot);
  const { elapsedMs, onMisfit, takenOf, nodes = [] } = options;
  const { program } = tree;
  const plans = new PlanReader(snapshot.plans ?? [], program as Blueprint, nodes);
  const contents = readContents(snapshot, plans);
  const isOutlineInferred = snapshot.version === 1;
  const from = isOutlineInferred
    ? outlineOf(findOriginal(snapshot, program, takenOf))
    : reading("its outline", () => String(plans.read(snapshot.tree.outline)));
  const top = goOn(tree, contents, from, { elapsedMs, onMisfit, isOutlineInferred });
  if (contents.inner !== undefined) restoreInner(top, contents.inner, plans, { elapsedMs, onMisfit });
  if (contents.ending !== undefined) restoreEnding(top, contents.ending);
  else if (statusOf(tree, tree.root) === RUNNING) tree.ending = RUNNING;
}
