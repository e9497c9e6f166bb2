import type { Blueprint } from "../compile/blueprint.ts";
import { systemClock } from "../define/clock.ts";
import { outcomeOf } from "../engine/ending.ts";
import { refuseIfBusy } from "../engine/lifecycle.ts";
import { captureProgress, type EntryProgress, type Progress } from "../engine/progress.ts";
import type { Program, TreeState } from "../engine/tree-state.ts";
import { readVerdict } from "../engine/verdict.ts";
import { oncePer } from "../model/collections.ts";
import { checksumOf } from "./checksum.ts";
import { describeThrown } from "./errors.ts";
import { FORMAT, type InnerTree, type SavedEnding, type Snapshot, VERSION } from "./format.ts";
import { onlyCleanups, sharedEntries, treesIn } from "./inner-trees.ts";
import { outlineOf } from "./outline.ts";
import { writePlan } from "./plans.ts";
import { canWrite, ValueWriter } from "./values.ts";

export const identify = oncePer((program: Program): Snapshot["tree"] => {
  const { id, outline } = new ValueWriter().writeRecord({ id: program.id, outline: outlineOf(program) }, String);
  return { id, nodes: program.records.length, fingerprint: checksumOf(outline), outline };
});

/** The fingerprint stands for the outline, which is most of a small snapshot. */
export function checksumFor(snapshot: Omit<Snapshot, "checksum">): string {
  return checksumOf({ ...snapshot, tree: { ...snapshot.tree, outline: undefined }, checksum: undefined });
}

function writeProgress(tree: TreeState, progress: Progress, writer: ValueWriter, within: string): Progress {
  const { ticks, time, seed, nodes, entries } = progress;
  function writeEntry({ scope, key, value, version }: EntryProgress): EntryProgress {
    function owner(): string {
      const { path } = tree.layout.scopes[scope];
      return `the entry "${key}"${path === "" ? "" : ` of the subtree ${path}`}${within}`;
    }
    const entry: EntryProgress = { scope, key: writer.write(key, owner) as string, version };
    if (value !== undefined) entry.value = writer.write(value, owner);
    return entry;
  }
  return {
    ticks,
    time: time + 0,
    ...(seed !== undefined && { seed }),
    nodes: nodes.map((node) => writer.writeRecord(node, () => tree.records[node.uid - 1].path + within)),
    entries: entries.map(writeEntry),
  };
}

/** No caller chooses what is thrown, so none of it may refuse the snapshot. An error's objects may hold a request's secrets. */
const IN_AN_ENDING = {
  field: (value: unknown) => ["string", "number", "boolean", "bigint"].includes(typeof value),
  thrown: (value: unknown) => canWrite((writer) => writer.write({ error: { value } }, String) && writePlans(writer)),
};

function endingOf(tree: TreeState): SavedEnding | undefined {
  const outcome = outcomeOf(tree) as SavedEnding["status"] | { error: unknown } | undefined;
  if (typeof outcome !== "string")
    return outcome && { status: "IDLE", error: describeThrown(outcome.error, IN_AN_ENDING) };
  const verdict = outcome === "FAILURE" ? readVerdict(tree) : undefined;
  if (verdict === undefined) return { status: outcome };
  const { node, status, reason } = verdict;
  return {
    status: outcome,
    failure: { uid: node.uid, path: node.path, status, ...(reason !== undefined && { reason }) },
  };
}

/** All that the writer has met. The list grows as their literals hold more. */
const writePlans = (writer: ValueWriter): unknown[] =>
  Array.from(writer.plans.keys(), (plan) => writePlan(plan, writer));

const canBeSaved = oncePer((plan: Blueprint<never>) =>
  canWrite((writer) => [writer.indexOf(plan), writePlans(writer)]),
);

function writeInner(top: TreeState, writer: ValueWriter): InnerTree[] {
  const trees = treesIn(top);
  if (trees.length === 1) return [];
  const numbers = new Map(trees.map((tree, index) => [tree, index]));
  return trees.slice(1).map((tree) => {
    const { host, program } = tree;
    const { uid, path, activationSlot } = host.node;
    const isRunning = host.engine.frames[activationSlot] === host;
    const progress = captureProgress(tree);
    if (!isRunning) progress.nodes = onlyCleanups(progress.nodes, tree);
    return {
      within: numbers.get(host.engine) as number,
      uid,
      ...writer.writeRecord({ path, isRunning, shared: sharedEntries(tree, top) }, String),
      outline: identify(program).outline,
      ...(canBeSaved(program as Blueprint) && { plan: writer.indexOf(program as Blueprint) }),
      ...writeProgress(tree, progress, writer, ` in the tree that ${path} runs`),
    };
  });
}

export function takeSnapshot(tree: TreeState): Snapshot {
  refuseIfBusy(tree, "snapshot");
  const { clock, isHalfSwapped } = tree.services;
  if (isHalfSwapped) {
    throw new Error("snapshot() was called within swap() of the same tree. Call it after that has returned.");
  }
  const writer = new ValueWriter();
  const progress = writeProgress(tree, captureProgress(tree), writer, "");
  const ending = endingOf(tree);
  const inner = writeInner(tree, writer);
  const snapshot = {
    format: FORMAT as typeof FORMAT,
    version: VERSION,
    tree: { ...identify(tree.program) },
    // The system's clock starts anew in each process. Any other may be virtual, and then the date must not show.
    savedAt: clock === systemClock ? Date.now() : clock.now(),
    ...progress,
    ...(ending !== undefined && { ending: writer.writeRecord(ending, String) }),
    ...(inner.length > 0 && { inner }),
    ...(writer.plans.size > 0 && { plans: writePlans(writer) }),
    checksum: "",
  };
  snapshot.checksum = checksumFor(snapshot);
  return snapshot;
}
