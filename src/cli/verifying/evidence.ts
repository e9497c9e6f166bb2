import { writeFileSync } from "node:fs";
import { extname } from "node:path";
import { InvalidArgumentError } from "commander";
import { printable } from "../../model/text.ts";
import type { LoadingOptions } from "../../node/loading/options.ts";
import { testPreamble } from "../../node/verifying/test-preamble.ts";
import { formatRecording } from "../../observe/recording-format.ts";
import type { Verification } from "../../verify/verify.ts";
import { UsageError } from "../exit.ts";

/** The files that counterexamples go to, and how their tree was loaded. */
export interface EvidenceOptions extends Omit<LoadingOptions, "set" | "mock"> {
  readonly record?: string;
  readonly test?: string;
}

/** The other formats of `run --record` would lose the ticks and causes that a counterexample is about. */
export function recordingPath(path: string): string {
  if (extname(path).toLowerCase() === ".twlog") return path;
  throw new InvalidArgumentError("Give a name that ends in .twlog.");
}

/** Neither file is written over: each may be the only record of an earlier fault, or a test that was edited since. */
export function writeNew(path: string, text: string): void {
  try {
    writeFileSync(path, text, { flag: "wx" });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw new UsageError(`${path} exists already. Remove it, or give another name, such as new${extname(path)}.`);
  }
  process.stderr.write(`Wrote ${printable(path)}\n`);
}

export function writeEvidence(
  { violations, neverFinishes }: Verification,
  file: string,
  options: EvidenceOptions,
): void {
  const shown = [...violations, neverFinishes].find((finding) => finding?.counterexample)?.counterexample;
  if (options.record !== undefined && shown !== undefined) writeNew(options.record, formatRecording(shown.recording));
  const tests = violations.flatMap(({ test }) => test ?? []);
  if (options.test === undefined || tests.length === 0) return;
  writeNew(options.test, `${[testPreamble(file, options.test, options), ...tests].join("\n\n")}\n`);
}
