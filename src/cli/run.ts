import { Console } from "node:console";
import type { Command } from "commander";
import { NodeError } from "../define/errors.ts";
import type { Status } from "../model/status.ts";
import { counted } from "../model/suggest.ts";
import { messageOf, printable } from "../model/text.ts";
import { load } from "../node/loading/load.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { consoleLogger, jsonLinesLogger } from "../observe/text-loggers.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { EXIT_FAULT, exitCodeOf, UsageError } from "./exit.ts";
import { Interruption, watchInterruptions } from "./interruption.ts";
import { addLoadingOptions } from "./options/loading.ts";
import { count, milliseconds } from "./options/numbers.ts";
import { inProject } from "./options/project.ts";
import { addRecordingOptions, prepareRecording, type RecordingOptions } from "./options/recording.ts";
import type { RosCommandOptions } from "./ros.ts";

interface RunOptions extends LoadingOptions, RosCommandOptions, RecordingOptions {
  readonly ticks?: number;
  readonly period: number;
  readonly json?: boolean;
  readonly all?: boolean;
  readonly blackboard?: boolean;
}

/** How a run ended. With `--json` it is the last line. */
interface Ending {
  readonly status: Status;
  readonly ticks: number;
  readonly failure?: { readonly path: string; readonly reason: string | undefined };
  readonly signal?: NodeJS.Signals;
}

export function define(command: Command): void {
  addLoadingOptions(command.argument("<file>", "a tree file of format 4 or 3, or a Groot2 project"))
    .option("--ticks <n>", "halt the tree after this many ticks", count)
    .option("--period <ms>", "the time between ticks", milliseconds, 10)
    .option(
      "--ros <transport>",
      "run Nav2's nodes and your ROS nodes over rclnodejs, or the rosbridge at ws://HOST:PORT",
    )
    .option("--ros-namespace <name>", "the namespace of ROS names that have no leading slash")
    .option("--ros-node <name>", "the bridge's own node, if it is not /rosbridge_websocket")
    .option("--sim-time", "with --ros, let the tree's time follow /clock")
    .option("--record <file>", "record the run, as .twlog, .btlog, .db3, .json (a trace) or .jsonl")
    .option("--overwrite", "let --record replace a file");
  addRecordingOptions(command)
    .option("--all", "print every transition, also resets and results that repeat")
    .option("--blackboard", "print each entry that changes")
    .option("--json", "print JSON lines")
    .action(run);
}

function print(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

function inWords({ status, ticks, failure, signal }: Ending): string {
  const after = `after ${counted(ticks, "tick")}`;
  if (signal !== undefined) return `Halted by ${signal} ${after}`;
  if (status === "RUNNING") return `Still RUNNING ${after}, so it was halted`;
  if (failure === undefined) return `${status} ${after}`;
  return `${status} ${after}: ${failure.path} failed${failure.reason === undefined ? "" : `: ${failure.reason}`}`;
}

async function adviceOnEntries(tree: Tree, path: string, problem: string | undefined, { set = {} }: RunOptions) {
  if (!problem?.includes("is not set")) return undefined;
  const { setAdvice } = await import("../node/loading/set-advice.ts");
  return setAdvice(tree.blueprint, path, problem, set);
}

async function runToEnd(tree: Tree, options: RunOptions): Promise<Ending> {
  const interrupted = watchInterruptions();
  const limit = new AbortController();
  tree.observe(() => {}, {
    onTick(tick, status) {
      if (status === "RUNNING" && tick === options.ticks) limit.abort();
    },
  });
  try {
    const status = await tree.run({ periodMs: options.period, signal: AbortSignal.any([interrupted, limit.signal]) });
    const { ticks, lastFailure } = tree;
    return { status, ticks, failure: lastFailure && { path: lastFailure.path, reason: lastFailure.reason } };
  } catch (reason) {
    if (reason instanceof Interruption) return { status: "IDLE", ticks: tree.ticks, signal: reason.signal };
    if (limit.signal.aborted && reason === limit.signal.reason) return { status: "RUNNING", ticks: tree.ticks };
    if (reason instanceof NodeError) {
      const advice = await adviceOnEntries(tree, reason.path, reason.message, options);
      // A script's own advice is to edit the file, which is not what this run lacks.
      if (advice) reason.message = `${reason.message.replace(/(?<=is not set\.) .*/, "")}\n${advice}`;
    }
    if (options.json) print(JSON.stringify({ status: "IDLE", ticks: tree.ticks, error: messageOf(reason) }));
    throw reason;
  }
}

async function run(file: string, flags: RunOptions): Promise<void> {
  // Models only tell stand-ins what they are, and reading C++ takes time.
  const { options } = await inProject(flags, { needsCode: flags.mock !== undefined });
  // What the user's nodes log must not come between the JSON lines.
  if (options.json) globalThis.console = new Console(process.stderr);
  const extras = { fixedPlans: true };
  if (options.ros !== undefined) {
    const { withRobot } = await import("./ros.ts");
    return withRobot(file, { ...options, ros: options.ros }, extras, (tree) => runAndRecord(tree, options));
  }
  if ((options.rosNamespace ?? options.rosNode ?? options.simTime) !== undefined) {
    throw new UsageError("--ros-namespace, --ros-node and --sim-time need a robot. Add --ros ws://HOST:PORT.");
  }
  const { blueprint, treeOptions } = await load(file, options, extras);
  await runAndRecord(createTree(blueprint, treeOptions), options);
}

async function runAndRecord(tree: Tree, options: RunOptions): Promise<void> {
  const stopRecording = (await prepareRecording(options, false))(tree);
  await runAndPrint(tree, options).finally(stopRecording);
}

async function runAndPrint(tree: Tree, options: RunOptions): Promise<void> {
  const { json, all, blackboard } = options;
  const write = (line: string) => process.stdout.write(`${line}\n`);
  if (json) jsonLinesLogger(tree, { write, all, blackboard });
  else consoleLogger(tree, { write, all, blackboard, color: process.stdout.isTTY && process.stdout.hasColors() });

  const ending = await runToEnd(tree, options);
  print(json ? JSON.stringify(ending) : inWords(ending));
  const advice = ending.failure && (await adviceOnEntries(tree, ending.failure.path, ending.failure.reason, options));
  for (const line of advice?.split("\n") ?? []) process.stderr.write(`${printable(line)}\n`);
  if (ending.signal !== undefined) process.exitCode = exitCodeOf(ending.signal);
  else if (ending.status === "FAILURE") process.exitCode = EXIT_FAULT;
}
