// The recording that `view` and `replay` are given: a log, or a rosbag with its tree file.

import type { Command } from "commander";
import { printable } from "../model/text.ts";
import { mainCandidates } from "../model/walk.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { describe, sketchOf } from "../node/loading/sketch-file.ts";
import { openRun, type RunChoice } from "../node/replay/open-run.ts";
import { isRosbag } from "../node/rosbag/bag-files.ts";
import { printDiagnostics } from "../node/terminal/diagnostics.ts";
import type { Outline } from "../observe/outline.ts";
import type { Recording } from "../observe/recording.ts";
import { UsageError } from "./exit.ts";
import { wholeNumber } from "./options/numbers.ts";
import { inProject } from "./options/project.ts";

export interface RecordedRunOptions extends LoadingOptions, RunChoice {}

export function addRecordedRunOptions(command: Command): Command {
  return command
    .option("--session <id>", "the session of a .db3, if not the last", wholeNumber)
    .option("--tree-file <file>", "for a rosbag, the tree file that Nav2 ran")
    .option("--topic <name>", "for a rosbag of several robots, the topic of the log");
}

async function outlineOfFile(file: string, flags: LoadingOptions): Promise<Outline> {
  const { options } = await inProject(flags, { needsCode: false });
  const description = describe(file, options);
  const choices = options.tree === undefined ? mainCandidates(description) : [];
  if (description.main === undefined && choices.length > 1) {
    throw new UsageError(`${file} has the trees ${choices.join(", ")}. Name the one that Nav2 ran with --tree.`);
  }
  const { outline, warnings } = sketchOf(description, options.tree ?? description.main ?? choices[0], options);
  printDiagnostics(warnings);
  return outline;
}

/** Says on stderr what a rosbag lacks, or leaves in doubt. */
export async function openRecordedRun(path: string, options: RecordedRunOptions): Promise<Recording> {
  const { recording, notes } = await openRun(path, options, (file) => outlineOfFile(file, options));
  if (options.treeFile !== undefined && !isRosbag(path))
    throw new UsageError(`Here --tree-file is for a rosbag, and ${path} is not one. Leave it out.`);
  for (const note of notes) process.stderr.write(`note: ${printable(note)}\n`);
  return recording;
}
