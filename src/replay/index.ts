export { type ReplayOnOptions, replayOn } from "./changed/replay-on.ts";
export { portOf, recordedBlueprint } from "./exact/recorded-tree.ts";
export { isExact, type ReplayOptions, replay } from "./exact/replay.ts";
export type { Ending, Parting, Question, ReplayResult } from "./result.ts";
