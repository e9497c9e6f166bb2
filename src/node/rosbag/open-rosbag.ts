import type { Outline } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";

/** What `openRosbag` takes. */
export interface OpenRosbagOptions {
  /** The topic to read, if the tree fits several, such as `/robot2/behavior_tree_log`. */
  readonly topic?: string;
}

/** Nav2's log of one tree, from a rosbag. */
export interface RosbagRecording extends Recording {
  /** What the bag lacks, what was left out, and what stays in doubt. Each is a sentence or two. */
  readonly notes: readonly string[];
}

/** Reads Nav2's `/behavior_tree_log` from a rosbag's folder, or one of its files. A bag does not hold its tree, so give that. */
export async function openRosbag(
  path: string,
  outline: Outline,
  options?: OpenRosbagOptions,
): Promise<RosbagRecording> {
  // Its libraries are loaded only when a bag is opened.
  return (await import("./read-rosbag.ts")).readRosbag(path, outline, options);
}
