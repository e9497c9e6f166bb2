import { Console } from "node:console";
import { type Command, InvalidArgumentError } from "commander";
import { parseNumber } from "../blackboard/literals.ts";
import { messageOf } from "../core/errors.ts";
import type { Status } from "../core/status.ts";
import { createTree, type Tree } from "../core/tree.ts";
import { printable } from "./diagnostics.ts";
import { EXIT_FAULT } from "./exit.ts";
import { Interruption, watchInterruptions } from "./interruption.ts";
import { addLoadingOptions, type LoadingOptions, load } from "./loading.ts";

interface RunOptions extends LoadingOptions {
  readonly ticks?: number;
  readonly period: number;
  readonly json?: boolean;
}

/** How a run ended. With `--json` it is the last line. */
interface Ending {
  readonly status: Status;
  readonly ticks: number;
  readonly failure?: { readonly path: string; readonly reason: string | undefined };
  readonly signal?: string;
  readonly error?: string;
}

function numberWhere(fits: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const value = parseNumber(text);
    if (value === undefined || !fits(value)) throw new InvalidArgumentError(`Give ${expected}.`);
    return value;
  };
}

export function define(command: Command): void {
  addLoadingOptions(command.argument("<file>", "a tree file of format 4 or 3, or a Groot2 project"))
    .option(
      "--ticks <n>",
      "halt the tree after this many ticks",
      numberWhere((n) => Number.isInteger(n) && n > 0, "a whole number, 1 or more"),
    )
    .option(
      "--period <ms>",
      "the time between ticks",
      numberWhere((ms) => ms >= 0 && ms < Infinity, "milliseconds, 0 or more"),
      10,
    )
    .option("--json", "print JSON lines")
    .action(run);
}

function inWords({ status, ticks, failure, signal }: Ending): string {
  const after = `after ${ticks} ${ticks === 1 ? "tick" : "ticks"}`;
  if (signal !== undefined) return `Halted by ${signal} ${after}`;
  if (status === "RUNNING") return `Still RUNNING ${after}, so it was halted`;
  if (failure === undefined) return `${status} ${after}`;
  return `${status} ${after}: ${failure.path} failed${failure.reason === undefined ? "" : `: ${failure.reason}`}`;
}

async function runToEnd(tree: Tree, options: RunOptions, signal: AbortSignal): Promise<Ending> {
  let isCutShort = false;
  tree.observe(() => {}, {
    onTick(tick, status) {
      isCutShort = status === "RUNNING" && tick === options.ticks;
      // Not within the observer's call, where a throw from a node's onHalted would only be reported.
      if (isCutShort) queueMicrotask(() => tree.halt());
    },
  });
  const status = await tree.run({ periodMs: options.period, signal });
  const { ticks, lastFailure } = tree;
  const failure = lastFailure && { path: lastFailure.path, reason: lastFailure.reason };
  return { status: isCutShort ? "RUNNING" : status, ticks, failure };
}

async function run(file: string, options: RunOptions): Promise<void> {
  // What the user's nodes log must not come between the JSON lines.
  if (options.json) globalThis.console = new Console(process.stderr);
  const print = (ending: Ending) =>
    process.stdout.write(`${options.json ? JSON.stringify(ending) : printable(inWords(ending))}\n`);

  const { blueprint, treeOptions } = await load(file, options, { fixedPlans: true });
  const tree = createTree(blueprint, treeOptions);
  try {
    const ending = await runToEnd(tree, options, watchInterruptions());
    print(ending);
    if (ending.status === "FAILURE") process.exitCode = EXIT_FAULT;
  } catch (reason) {
    if (!(reason instanceof Interruption)) {
      if (options.json) print({ status: "IDLE", ticks: tree.ticks, error: messageOf(reason) });
      throw reason;
    }
    print({ status: "IDLE", ticks: tree.ticks, signal: reason.signal });
    process.exitCode = reason.exitCode;
  }
}
