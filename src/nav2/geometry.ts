import type { PoseStamped } from "../ros/frames.ts";
import { sameValue } from "../ros/same-value.ts";
import type { Path } from "./poses.ts";

type Poses = readonly PoseStamped[];

/** In the plane. */
export function distance({ pose: { position: a } }: PoseStamped, { pose: { position: b } }: PoseStamped): number {
  // Math.hypot is several times slower, and this runs for each pose of a path.
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
}

export function angle({ pose: { orientation: a } }: PoseStamped, { pose: { orientation: b } }: PoseStamped): number {
  return 2 * Math.acos(Math.min(1, Math.abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w)));
}

export function lengthOf(poses: Poses): number {
  let length = 0;
  for (let index = 1; index < poses.length; index++) length += distance(poses[index - 1], poses[index]);
  return length;
}

/** The first index that is more than `length` along the path from `start`, or one step past the path's end. */
export function beyond(poses: Poses, start: number, length: number, step: 1 | -1 = 1): number {
  if (length === Infinity) return step === 1 ? poses.length : -1;
  let index = start + step;
  for (let walked = 0; index >= 0 && index < poses.length; index += step) {
    walked += distance(poses[index - step], poses[index]);
    if (walked > length) break;
  }
  return index;
}

function samePlace({ pose: { position: p, orientation: q } }: PoseStamped, { pose }: PoseStamped): boolean {
  const { position, orientation } = pose;
  return p.x === position.x && p.y === position.y && q?.z === orientation?.z && q?.w === orientation?.w;
}

/** A path that is read again is the same object, and a new plan has a new stamp, so the poses are rarely looked at. */
export function samePath(a: Path | undefined, b: Path | undefined): boolean {
  if (a === b) return true;
  if (a === undefined || b === undefined || !sameValue(a.header, b.header)) return false;
  const [ours, theirs] = [a.poses, b.poses];
  return ours.length === theirs.length && ours.every((pose, index) => samePlace(pose, theirs[index]));
}
