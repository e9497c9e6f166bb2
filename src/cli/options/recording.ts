import type { Command } from "commander";
import type { Tree } from "../../run/tree.ts";
import { UsageError } from "../exit.ts";
import { count, positive } from "./numbers.ts";

export interface RecordingOptions {
  readonly record?: string;
  readonly overwrite?: boolean;
  readonly partSize?: number;
  readonly flight?: string;
  readonly flightMinutes?: number;
  readonly keepFiles?: number;
}

/** Begins to record a tree. Gives the function that ends that. */
export type StartRecording = (tree: Tree) => () => Promise<unknown>;

/** Those that go with `--record`. */
export function addRecordingOptions(command: Command): Command {
  return command
    .option("--part-size <mb>", "with --record, go on in a new .twlog after so many megabytes", positive)
    .option("--flight <file>", "keep the last minutes, and write them on an error, a FAILURE or a signal")
    .option("--flight-minutes <n>", "how many minutes --flight keeps (default: 5)", positive)
    .option("--keep-files <n>", "delete all but so many of the numbered files (default: 20 for --flight)", count);
}

/** With `isSeries`, each tree is recorded to a numbered file. Mistakes in the options are thrown now. */
export async function prepareRecording(options: RecordingOptions, isSeries: boolean): Promise<StartRecording> {
  const { record, overwrite, partSize, flight, flightMinutes, keepFiles } = options;
  const isNumbered = record !== undefined && (isSeries || partSize !== undefined);
  if (partSize !== undefined && record === undefined) throw new UsageError("--part-size needs --record.");
  if (flightMinutes !== undefined && flight === undefined) throw new UsageError("--flight-minutes needs --flight.");
  if (keepFiles !== undefined && flight === undefined && !isNumbered) {
    throw new UsageError(`--keep-files needs --flight, or --record${isSeries ? "" : " with --part-size"}.`);
  }
  if (isNumbered && record === flight) throw new UsageError("Give --record and --flight different names.");
  const starts: ((tree: Tree) => { close(): Promise<void> })[] = [];
  if (flight !== undefined) {
    const { flightSeries } = await import("../../node/logs/flight-recorder.ts");
    starts.push(flightSeries(flight, { keepMs: flightMinutes && flightMinutes * 60_000, keepFiles }));
  }
  if (record !== undefined) {
    const { logSeries, recordToFile } = await import("../../node/logs/file-logger.ts");
    const partBytes = partSize && partSize * 1e6;
    starts.push(
      isNumbered ? logSeries(record, { partBytes, keepFiles }) : (tree) => recordToFile(tree, record, { overwrite }),
    );
  }
  return (tree) => {
    const logs = starts.map((start) => start(tree));
    return () => Promise.all(logs.map((log) => log.close()));
  };
}
