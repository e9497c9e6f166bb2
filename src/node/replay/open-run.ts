import type { Outline } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";
import { isRecording, openRecording } from "../logs/open-recording.ts";
import { isRosbag } from "../rosbag/bag-files.ts";
import { openRosbag } from "../rosbag/open-rosbag.ts";
import { UsageError } from "../setup/usage-error.ts";

/** The options that `view` and `replay` take for a recorded run. */
export interface RunChoice {
  /** The session of a `.db3`, if not the last. */
  readonly session?: number;
  /** The tree file that ran, for a log that does not hold its tree. */
  readonly treeFile?: string;
  /** The topic of a rosbag that has several robots. */
  readonly topic?: string;
}

export const isRecordedRun = (path: string): boolean => isRosbag(path) || isRecording(path);

/** Opens a log or a rosbag. `notes` say what a rosbag lacks. `outlineOfFile` reads the `treeFile` of a rosbag. */
export async function openRun(
  path: string,
  { session, treeFile, topic }: RunChoice,
  outlineOfFile: (treeFile: string) => Outline | Promise<Outline>,
): Promise<{ recording: Recording; notes: readonly string[] }> {
  if (!isRosbag(path)) {
    const recording = openRecording(path, { session });
    if (topic !== undefined) throw new UsageError(`--topic is for a rosbag, and ${path} is not one. Leave it out.`);
    return { recording, notes: [] };
  }
  if (treeFile === undefined) {
    throw new UsageError("A rosbag does not hold its tree. Give the file that Nav2 ran with --tree-file FILE.");
  }
  const recording = await openRosbag(path, await outlineOfFile(treeFile), { topic });
  return { recording, notes: recording.notes };
}
