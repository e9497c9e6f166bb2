import { systemClock } from "../../define/clock.ts";
import { captureCheckpoint, Probe } from "../../engine/probe.ts";
import type { Tree } from "../../run/tree.ts";
import { type Exact, toExact } from "./exact-value.ts";
import { isBuiltin } from "./tree-source.ts";

/** A tree's options, and how it stood when its recording began. */
export interface Setup {
  readonly preemption: "halt-first" | "start-first";
  /** `null` for no limit. */
  readonly windDownMs: number | null;
  /** The state of the tree's random numbers, as the option `seed` takes it. */
  readonly seed: number;
  /** Whether the tree had the machine's clock, or one such as a simulation's. */
  readonly clock: "system" | "own";
  /** The tree's time, from which the recording's times count. */
  readonly origin: number;
  /** The time of day, in milliseconds since 1970. */
  readonly wall: number;
  /** The ticks that the tree had had. If there were any, a replay needs `checkpoint`. */
  readonly ticks: number;
  readonly isPaused: boolean;
  /** The entries that had been written, and how often. The recording's first events have their values. */
  readonly written: readonly { readonly scope: number; readonly key: string; readonly version: number }[];
  /** Where the nodes stood, if the recording began in mid-run. */
  readonly checkpoint?: Exact;
}

/** The setup of a recording that begins now, between two ticks. A tree that has no seed yet gets one. */
export function setupOf(tree: Tree, origin: number): Setup {
  const probe = new Probe(tree);
  const { store } = probe;
  const { isStartFirst, windDownMs, seed, clock } = probe.settleOptions();
  const written = store.versions.flatMap((version, slot) => {
    const { scope, key } = store.address(slot);
    return version === (store.layout.initialVersions[slot] ?? 0) ? [] : { scope: scope.index, key, version };
  });
  return {
    preemption: isStartFirst ? "start-first" : "halt-first",
    windDownMs: Number.isFinite(windDownMs) ? windDownMs : null,
    seed,
    clock: clock === systemClock ? "system" : "own",
    origin,
    wall: Date.now(),
    ticks: tree.ticks,
    isPaused: tree.paused,
    written,
    ...(tree.ticks > 0 && { checkpoint: toExact(captureCheckpoint(tree, isBuiltin)) }),
  };
}
