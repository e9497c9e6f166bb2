import type { Status } from "../model/status.ts";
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
  /** The parts of `message`, where a changed tree was played: what each run does, who decided that, and the edit behind it. */
  readonly recorded?: string;
  readonly replayed?: string;
  readonly decision?: string;
  readonly edit?: string;
}

/** What the replayed tree asked, and the recording could not answer. */
export interface Question extends Pick<Parting, "tick" | "time" | "message"> {
  /** The node that asked, in the replayed tree. */
  readonly uid?: number;
  /** What would answer it: a mock for this selector, the definition of this type, or a value for this key. */
  readonly mock?: string;
  readonly definition?: string;
  readonly entry?: string;
  /** The node cannot be RUNNING. */
  readonly isCondition?: boolean;
}

/** How a run ended. The status is IDLE after an error or a halt. */
export interface Ending extends Pick<Parting, "tick" | "time" | "message"> {
  readonly status: Status;
}

/** What came of a replay. It is `unanswered` if the tree asked what the recording cannot answer before the runs parted. */
export interface ReplayResult {
  readonly verdict: "same" | "different" | "unanswered";
  readonly parting?: Parting;
  /** What stopped the replay, before the runs parted or after. */
  readonly question?: Question;
  /** How the replayed tree ended after the runs had parted, if the recording answered all that it asked. */
  readonly ending?: Ending;
  /** How many ticks were played. */
  readonly ticks: number;
  /** What the recording did not hold, and was worked out or given. Each is a sentence. */
  readonly inferred: readonly string[];
  /** What the replayed tree did, if the option `keepsRun` asked for that. */
  readonly run?: Recording;
}
