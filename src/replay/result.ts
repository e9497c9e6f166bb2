import type { Recording } from "../observe/recording.ts";

/** The first point at which a replay is not the recorded run, or cannot go on. */
export interface Parting {
  /** As the recording counts them. For a log that has no ticks, it is the replay's own count. */
  readonly tick: number;
  /** Milliseconds since the recording began. */
  readonly time: number;
  /** What each run did there, and why they differ. */
  readonly message: string;
  /** The node that it is about, in the recorded tree and in the replayed one. */
  readonly recordedUid?: number;
  readonly replayedUid?: number;
}

/** What came of a replay. It is `unanswered` if the tree asked what the recording cannot answer before the runs parted. */
export interface ReplayResult {
  readonly verdict: "same" | "different" | "unanswered";
  readonly parting?: Parting;
  /** How many ticks were played. */
  readonly ticks: number;
  /** What the recording did not hold, and was worked out or given. Each is a sentence. */
  readonly inferred: readonly string[];
  /** What the replayed tree did, if the option `keepsRun` asked for that. */
  readonly run?: Recording;
}
