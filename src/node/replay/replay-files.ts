import { spelledValue } from "../../blackboard/literals.ts";
import { parseJson } from "../../blackboard/port-type.ts";
import { keyOf } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { outlineOf } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";
import { isBare } from "../../replay/changed/counterparts.ts";
import { replayOn } from "../../replay/changed/replay-on.ts";
import { isExact, replay } from "../../replay/exact/replay.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { Workspace } from "../files/workspace.ts";
import { loadBlueprint } from "../loading/load.ts";
import { openRecording } from "../logs/open-recording.ts";
import { isRosbag } from "../rosbag/bag-files.ts";
import { openRosbag } from "../rosbag/open-rosbag.ts";
import { chosenRelease, controlsOf } from "../setup/nav2-release.ts";
import { readingOptions, type Setup, withCode } from "../setup/reading-options.ts";
import { UsageError } from "../setup/usage-error.ts";
import type { LogReplay, ReplayLogOptions } from "./replay-log.ts";

type Options = ReplayLogOptions & Setup;

async function open(
  path: string,
  ran: Blueprint | undefined,
  options: Options,
): Promise<[Recording, notes: readonly string[]]> {
  const { session, topic, on } = options;
  if (isRosbag(path)) {
    if (ran === undefined) {
      throw new UsageError("A rosbag does not hold its tree. Give the file that Nav2 ran with --tree-file FILE.");
    }
    const recording = await openRosbag(path, outlineOf(ran), { topic });
    return [recording, recording.notes];
  }
  const recording = openRecording(path, { session });
  if (topic !== undefined) throw new UsageError(`--topic is for a rosbag, and ${path} is none.`);
  if (recording.length === 0) throw new UsageError(`${path} has no events, so there is nothing to replay.`);
  if (!isBare(recording.outline) && ran !== undefined) {
    throw new UsageError(
      `${path} has its tree in it, so it takes no --tree-file. To play another tree, use --on FILE.`,
    );
  }
  if (isBare(recording.outline) && ran === undefined && on === undefined) {
    throw new UsageError(`${path} does not hold its tree. Give the file that ran with --tree-file FILE.`);
  }
  return [recording, []];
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
  const [recording, notes] = await open(path, recordedTree, options);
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
    text.startsWith("json:") ? parseJson(text) : (spelledValue(text) ?? text),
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
