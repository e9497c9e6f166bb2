import { systemClock } from "../../define/clock.ts";
import { captureCheckpoint, PAUSED, START_FIRST } from "../../engine/probe.ts";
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
export function setupOf({ engine }: Tree, origin: number): Setup {
  const { services, mode, layout } = engine;
  services.seed ??= Math.floor(Math.random() * 2 ** 32);
  const written = engine.versions.flatMap((version, slot) => {
    const { scope, key } = engine.address(slot);
    return version === (layout.initialVersions[slot] ?? 0) ? [] : { scope: scope.index, key, version };
  });
  return {
    preemption: (mode & START_FIRST) === 0 ? "halt-first" : "start-first",
    windDownMs: Number.isFinite(services.windDownMs) ? services.windDownMs : null,
    seed: services.seed >>> 0,
    clock: services.clock === systemClock ? "system" : "own",
    origin,
    wall: Date.now(),
    ticks: engine.ticks,
    isPaused: (mode & PAUSED) !== 0,
    written,
    ...(engine.ticks > 0 && { checkpoint: toExact(captureCheckpoint(engine, isBuiltin)) }),
  };
}
