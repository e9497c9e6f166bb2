import type { Blueprint } from "../../compile/blueprint.ts";
import type { Recording } from "../../observe/recording.ts";
import type { ReplayResult } from "../../replay/result.ts";
import type { TreeOptions } from "../../run/tree.ts";
import type { RunChoice } from "./open-run.ts";

type Paths = readonly string[];

/** What `replayLog` takes. Each is the option of `tickwood replay` that has its name. */
export interface ReplayLogOptions extends RunChoice {
  /** The tree file to play, in place of the recorded tree. */
  readonly on?: string;

  readonly tree?: string;

  readonly mock?: Readonly<Record<string, string>>;
  readonly set?: Readonly<Record<string, string>>;
  readonly preemption?: TreeOptions["preemption"];
  readonly nodes?: Paths;
  readonly with?: Paths;
  readonly packagePath?: Paths;
  readonly cpp?: Paths;
  readonly nav2?: string;
  /** Keeps what the replayed tree does, as the result's `run`. */
  readonly keepsRun?: boolean;
}

/** What `replayLog` gives. */
export interface LogReplay extends ReplayResult {
  readonly recording: Recording;
  /** The tree of `on`. */
  readonly blueprint?: Blueprint<never>;
}

/** Opens a log or a rosbag, and replays it as `tickwood replay` does. */
export async function replayLog(path: string, options: ReplayLogOptions = {}): Promise<LogReplay> {
  // A program that only runs trees does not load this.
  return (await import("./replay-files.ts")).replayFiles(path, options);
}
