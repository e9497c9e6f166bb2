import type { Command } from "commander";
import { StandIns } from "../stand-ins/stand-ins.ts";
import type { SearchProgress } from "../verify/options.ts";
import { verify } from "../verify/verify.ts";
import { printDiagnostics } from "./diagnostics.ts";
import { EXIT_FAULT } from "./exit.ts";
import { loadBlueprint } from "./loading.ts";
import { addLoadingOptions } from "./loading-options.ts";
import { positive } from "./number-options.ts";
import { type EvidenceOptions, recordingPath, testPreamble, writeEvidence } from "./verify-evidence.ts";
import { addVerifyFlags, type VerifyFlags, verifyOptionsOf } from "./verify-flags.ts";
import { inJson, inWords } from "./verify-report.ts";

interface CommandOptions extends EvidenceOptions, VerifyFlags {
  readonly maxSeconds: number;
  readonly maxMegabytes: number;
  readonly json?: boolean;
}

export function define(command: Command): void {
  addVerifyFlags(command.argument("<file>", "a tree file of format 4 or 3, or a Groot2 project"));
  addLoadingOptions(command, ["nodes", "tree", "with", "packagePath", "nav2", "target", "given", "preemption"])
    .optionsGroup("The search and its output:")
    .option("--max-seconds <n>", "the cap on time", positive, 30)
    .option("--max-megabytes <n>", "the cap on the memory that states take", positive, 512)
    .option("--record <file>", "write the first counterexample as a .twlog, for tickwood view", recordingPath)
    .option("--test <file>", "write the counterexamples as a test file")
    .option("--json", "print the result as one line of JSON")
    .action(run);
}

function showProgress({ states, ticks, seconds }: SearchProgress): void {
  process.stderr.write(`\r\u001b[K${states.toLocaleString("en")} states, tick ${ticks}, ${Math.round(seconds)} s`);
}

async function run(file: string, options: CommandOptions): Promise<void> {
  const { maxSeconds, maxMegabytes } = options;
  const { blueprint } = await loadBlueprint(file, { ...options, set: undefined }, new StandIns());
  printDiagnostics(blueprint.warnings);
  const isWatched = process.stderr.isTTY;
  const result = verify(blueprint, {
    ...verifyOptionsOf(blueprint, options),
    maxSeconds,
    maxMegabytes,
    onProgress: isWatched ? showProgress : undefined,
  });
  if (isWatched) process.stderr.write("\r\u001b[K");
  const preamble = testPreamble(file, options);
  process.stdout.write(`${options.json ? inJson(result) : inWords(result, options.test ? undefined : preamble)}\n`);
  if (result.verdict !== "holds") process.exitCode = EXIT_FAULT;
  writeEvidence(result, preamble, options);
}
