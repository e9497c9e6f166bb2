import type { Command } from "commander";
import { regressionTest } from "../node/replay/regression-test.ts";
import { replayFiles } from "../node/replay/replay-files.ts";
import { printDiagnostics } from "../node/terminal/diagnostics.ts";
import { EXIT_FAULT, EXIT_UNANSWERED, UsageError } from "./exit.ts";
import { addLoadingOptions } from "./loading-options.ts";
import { inProject } from "./project.ts";
import { addRecordedRunOptions, type RecordedRunOptions } from "./recorded-run.ts";
import { replayJson, replayText } from "./reports/replay-report.ts";
import { writeNew } from "./verifying/evidence.ts";

interface ReplayFlags extends RecordedRunOptions {
  readonly on?: string;
  readonly test?: string;
  readonly json?: boolean;
}

const EXIT_CODES = { same: 0, different: EXIT_FAULT, unanswered: EXIT_UNANSWERED };

export function define(command: Command): void {
  command
    .argument("<log>", "a recording (.twlog, .jsonl, .btlog, .db3), or a rosbag")
    .option("--on <file>", "the tree file to play against the recording, in place of the recorded tree");
  addRecordedRunOptions(addLoadingOptions(command))
    .option("--test <file>", "with --on, write a regression test for node --test")
    .option("--json", "print the result as one line of JSON")
    .action(replay);
  const help: Record<string, string> = {
    "--mock": "what a leaf answers where the recording cannot, such as Drive=RRS or Drive=3s:S (repeatable)",
    "--set": "an entry that has this value throughout, whatever was recorded (repeatable)",
    "--preemption": "the order of preemption, if not that of the recording",
    "--tree-file": "for a rosbag or a .jsonl, the tree file that ran",
  };
  for (const option of command.options) option.description = help[option.long ?? ""] ?? option.description;
}

async function replay(log: string, flags: ReplayFlags): Promise<void> {
  if (flags.test !== undefined && flags.on === undefined) {
    throw new UsageError("--test needs the tree file that it is to guard. Give that with --on FILE.");
  }
  const { options } = await inProject(flags);
  const result = await replayFiles(log, options);
  printDiagnostics(result.blueprint?.warnings ?? []);
  process.stdout.write(`${options.json ? replayJson(result) : replayText(log, result)}\n`);
  process.exitCode = EXIT_CODES[result.verdict];
  if (options.test !== undefined && result.verdict === "unanswered") {
    process.stderr.write("No test was written, since the replay has no verdict yet.\n");
  } else if (options.test !== undefined) writeNew(options.test, regressionTest(options.test, log, options, result));
}
