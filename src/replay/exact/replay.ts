import { build } from "../../compile/build.ts";
import type { Behavior } from "../../define/definition.ts";
import { stillClock } from "../../define/still-clock.ts";
import { type Checkpoint, Player, restoreCheckpoint } from "../../engine/probe.ts";
import { messageOf } from "../../model/text.ts";
import { AlwaysSuccess } from "../../nodes/always.ts";
import { fromExact } from "../../observe/exact/exact-value.ts";
import type { Setup } from "../../observe/exact/setup.ts";
import type { RecordedType, TreeSource } from "../../observe/exact/tree-source.ts";
import { Recording } from "../../observe/recording.ts";
import { createTree, type Tree } from "../../run/tree.ts";
import type { ReplayResult } from "../result.ts";
import { RecordingFollower } from "./follower.ts";
import { definitionOf, recordedBlueprint } from "./recorded-tree.ts";

/** What `replay` takes. */
export interface ReplayOptions {
  /** Puts what the replayed tree did in the result's `run`. */
  readonly keepsRun?: boolean;
}

/** The `env` of a replayed tree. It has no player until it stands as the recorded one did. */
interface Stage {
  player?: Player;
}

/** The callbacks of a type whose nodes do what the recording says. */
function puppetOf({ callbacks }: RecordedType, stage: Stage): Behavior {
  const play = (context: never) => stage.player?.play(context);
  const make = () => stage.player?.playMaker();
  const ask = () => stage.player?.play(undefined);
  const special = { state: make, memory: make, rounds: ask, quorum: ask };
  return {
    ...Object.fromEntries(callbacks.map((name) => [name, special[name as "state"] ?? play])),
    onHalted: (context) => stage.player?.playEnding(context),
  };
}

function makeTree(source: TreeSource, { preemption }: Setup, stage: Stage): Tree {
  const blueprint = recordedBlueprint(source, (type) => definitionOf(type, puppetOf(type, stage)));
  return createTree(blueprint, { preemption, clock: stillClock, onReport() {} });
}

/** Whether a recording has all that {@link replay} needs. */
export function isExact(recording: Recording): boolean {
  return recording.source !== undefined && recording.setup !== undefined;
}

/**
 * Runs a recording's tree again with none of its program's code: the engine and the built-in nodes work as ever, and all
 * else does what was recorded. It confirms that the run is the same, or names the first difference.
 */
export function replay(recording: Recording, { keepsRun }: ReplayOptions = {}): ReplayResult {
  const { source, setup, ending } = recording;
  const inferred = ending === undefined ? [] : [ending];
  const run = keepsRun ? new Recording(recording.outline, recording.startedAt) : undefined;
  function refuse(message: string): ReplayResult {
    const { tick, time } = recording.length > 0 ? recording.at(0) : { tick: 0, time: 0 };
    return { verdict: "unanswered", parting: { tick, time, message }, ticks: 0, inferred, run };
  }
  if (source === undefined) return refuse("The recording does not hold its tree's source. Record a .twlog for that.");
  if (setup === undefined) return refuse("The recording does not have the first state of its tree.");

  const stage: Stage = {};
  let tree: Tree;
  let follower: RecordingFollower;
  try {
    tree = makeTree(source, setup, stage);
    follower = new RecordingFollower(recording, setup, tree, run);
    if (setup.isPaused) tree.pause();
    stage.player = new Player(tree, follower, () => createTree(build(AlwaysSuccess())));
    if (setup.ticks > 0)
      restoreCheckpoint(stage.player, setup.ticks, fromExact(setup.checkpoint ?? null) as Checkpoint);
  } catch (cause) {
    throw new Error(`The tree of the recording cannot be built: ${messageOf(cause)}`, { cause });
  }
  stage.player.playAll();
  const { verdict, parting, ticks } = follower;
  return { verdict, parting, ticks, inferred, run };
}
