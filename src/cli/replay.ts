import { once } from "node:events";
import type { Command } from "commander";
import { regressionTest } from "../node/replay/regression-test.ts";
import { replayFiles } from "../node/replay/replay-files.ts";
import type { LogReplay } from "../node/replay/replay-log.ts";
import { printDiagnostics } from "../node/terminal/diagnostics.ts";
import { openBrowser } from "../node/viewer/open-browser.ts";
import type { Recording } from "../observe/recording.ts";
import { EXIT_FAULT, EXIT_UNANSWERED, UsageError } from "./exit.ts";
import { watchInterruptions } from "./interruption.ts";
import { addLoadingOptions } from "./options/loading.ts";
import { wholeNumber } from "./options/numbers.ts";
import { inProject } from "./options/project.ts";
import { addRecordedRunOptions, type RecordedRunOptions } from "./recorded-run.ts";
import { replayJson, replayText } from "./reports/replay-report.ts";
import { writeNew } from "./verifying/evidence.ts";

interface ReplayFlags extends RecordedRunOptions {
  readonly on?: string;
  readonly test?: string;
  readonly json?: boolean;
  readonly view?: boolean;
  readonly port?: number;
  readonly open: boolean;
}

const EXIT_CODES = { same: 0, different: EXIT_FAULT, unanswered: EXIT_UNANSWERED };

export function define(command: Command): void {
  command
    .argument("<log>", "a recording (.twlog, .jsonl, .btlog, .db3), or a rosbag")
    .option("--on <file>", "the tree file to play against the recording, in place of the recorded tree");
  addRecordedRunOptions(addLoadingOptions(command))
    .option("--test <file>", "with --on, write a regression test for node --test")
    .option("--view", "show both runs side by side in a browser")
    .option("--port <port>", "with --view, the viewer's port, or 0 for any (default: 7420 if it is free)", wholeNumber)
    .option("--no-open", "with --view, do not open a browser")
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
  const result = await replayFiles(log, { ...options, keepsRun: options.view });
  printDiagnostics(result.blueprint?.warnings ?? []);
  process.stdout.write(`${options.json ? replayJson(result) : replayText(log, result)}\n`);
  process.exitCode = EXIT_CODES[result.verdict];
  if (options.test !== undefined && result.verdict === "unanswered") {
    process.stderr.write("No test was written, since the replay has no verdict yet.\n");
  } else if (options.test !== undefined) writeNew(options.test, regressionTest(options.test, log, options, result));
  if (options.view) await view(result, options);
}

/** Serves until Ctrl-C, which leaves the exit code as the verdict has set it. */
async function view({ recording, run, parting }: LogReplay, { port, open }: ReplayFlags): Promise<void> {
  const { ViewerServer } = await import("../node/viewer/server.ts");
  const { showSideBySide } = await import("../node/viewer/side-by-side.ts");
  const server = new ViewerServer({ port });
  try {
    const url = await showSideBySide(server, recording, run as Recording, parting);
    const signal = watchInterruptions();
    process.stderr.write(`\nShowing both runs at ${url}\nPress Ctrl-C to stop.\n`);
    if (open && process.stdout.isTTY) openBrowser(url);
    await once(signal, "abort");
  } finally {
    await server.close();
  }
}
