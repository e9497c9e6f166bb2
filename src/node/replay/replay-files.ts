import { spelledValue } from "../../blackboard/literals.ts";
import { keyOf } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { outlineOf } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";
import { isBare } from "../../replay/changed/counterparts.ts";
import { replayOn } from "../../replay/changed/replay-on.ts";
import { isExact, replay } from "../../replay/exact/replay.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { Workspace } from "../files/workspace.ts";
import { jsonValue } from "../loading/first-entries.ts";
import { loadBlueprint } from "../loading/load.ts";
import { isRosbag } from "../rosbag/bag-files.ts";
import { chosenRelease, controlsOf } from "../setup/nav2-release.ts";
import { readingOptions, type Setup, withCode } from "../setup/reading-options.ts";
import { UsageError } from "../setup/usage-error.ts";
import { openRun } from "./open-run.ts";
import type { LogReplay, ReplayLogOptions } from "./replay-log.ts";

type Options = ReplayLogOptions & Setup;

/** Refuses a log that has nothing to replay, no tree, or two. */
function checkLog(path: string, { length, outline }: Recording, { treeFile, on }: Options): void {
  if (length === 0) throw new UsageError(`${path} has no events, so there is nothing to replay.`);
  if (!isBare(outline) && treeFile !== undefined) {
    throw new UsageError(
      `${path} has its tree in it, so it takes no --tree-file. To play another tree, use --on FILE.`,
    );
  }
  if (isBare(outline) && treeFile === undefined && on === undefined) {
    throw new UsageError(`${path} does not hold its tree. Give the file that ran with --tree-file FILE.`);
  }
}

/** A file of several trees that names no main one is taken to mean the tree that was recorded. */
async function loadTree(file: string, options: Options, recordedId = ""): Promise<Blueprint> {
  const shared = new Workspace(await readingOptions(options));
  const { main, trees } = shared.describe(file);
  const tree = options.tree ?? main ?? (trees.has(recordedId) ? recordedId : undefined);
  return (await loadBlueprint(file, { ...options, tree }, new StandIns(), { nav2: "known", open: () => shared }))
    .blueprint;
}

export async function replayFiles(path: string, given: Options): Promise<LogReplay> {
  const { on, treeFile, mock: mocks, set, preemption, keepsRun, cpp, code } = given;
  const options = cpp && !code ? withCode(given, await (await import("../cpp/read-cpp.ts")).readCppModels(cpp)) : given;
  const recordedTree = treeFile === undefined ? undefined : await loadTree(treeFile, options);
  const { recording, notes } = await openRun(path, options, () => outlineOf(recordedTree as Blueprint));
  if (!isRosbag(path)) checkLog(path, recording, options);
  if (on === undefined && treeFile === undefined && options.tree !== undefined) {
    throw new UsageError("--tree chooses a tree in the file of --on or --tree-file, and neither is given.");
  }
  const isAsRecorded = on === undefined && set === undefined && preemption === undefined;
  if (isAsRecorded && isExact(recording)) return { ...replay(recording, { keepsRun }), recording };

  const blueprint = on === undefined ? undefined : await loadTree(on, options, recording.outline.id);
  const { ownNodes, enums } = await readingOptions(options);
  const nodes = [...controlsOf(chosenRelease(options)), ...ownNodes];
  const entries = Object.entries(set ?? {}).map(([key, text]) => [
    keyOf(key),
    text.startsWith("json:") ? jsonValue(key, text) : (spelledValue(text) ?? text),
  ]);
  const blackboard = Object.fromEntries(entries);
  const result = replayOn(recording, blueprint, {
    nodes,
    enums,
    mocks,
    blackboard,
    preemption,
    recordedTree,
    keepsRun,
  });
  return { ...result, inferred: [...notes, ...result.inferred], recording, blueprint };
}
