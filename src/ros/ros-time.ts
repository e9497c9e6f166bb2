import type { Clock } from "../index.ts";
import type { Ros } from "./ros.ts";

/** `builtin_interfaces/msg/Time` or `Duration`. */
export interface Time {
  readonly sec: number;
  readonly nanosec: number;
}

/** The robot's time. Give it to `createTree` as `clock`, and the tree's delays and rates follow it. */
export interface RosTime extends Clock {
  /** The time for a message's header. A simulation's is zero until it has started, and may go back. */
  stamp(): Time;
  /** Why the time is not known yet, if that is so. */
  readonly fault: string | undefined;
}

interface Timer {
  readonly due: number;
  readonly callback: () => void;
}

export const millisecondsOf = ({ sec, nanosec }: Time): number => sec * 1000 + nanosec / 1e6;

/** It moves by each step forward of `/clock`. So it stands still in a pause, and a restart does not take it back. */
class SimulatedTime implements RosTime {
  readonly wall: Clock;
  private time: number;
  private latest: Time | undefined;
  private readonly timers = new Set<Timer>();

  constructor(ros: Ros) {
    this.wall = ros.session.clock;
    this.time = this.wall.now();
    const topic = ros.topic("/clock", "rosgraph_msgs/msg/Clock", { reliability: "best_effort", depth: 1 });
    this.latest = topic.latest?.clock;
    topic.listeners.add(({ clock }) => this.moveTo(clock));
  }

  get fault(): string | undefined {
    return this.latest === undefined ? "no message has come on /clock" : undefined;
  }

  now(): number {
    return this.time;
  }

  stamp(): Time {
    return this.latest ?? { sec: 0, nanosec: 0 };
  }

  schedule(callback: () => void, delayMs: number): () => void {
    if (delayMs <= 0) return this.wall.schedule(callback, 0);
    const timer = { due: this.time + delayMs, callback };
    this.timers.add(timer);
    return () => void this.timers.delete(timer);
  }

  private moveTo(stamp: Time): void {
    const step = millisecondsOf(stamp) - millisecondsOf(this.latest ?? stamp);
    this.latest = stamp;
    if (!(step > 0)) return;
    this.time += step;
    const ripe = [...this.timers].filter(({ due }) => due <= this.time).sort((a, b) => a.due - b.due);
    for (const timer of ripe) if (this.timers.delete(timer)) timer.callback();
  }
}

const simulations = new WeakMap<Ros, SimulatedTime>();

function machineTime(clock: Clock): RosTime {
  return {
    fault: undefined,
    now: () => clock.now(),
    schedule: (callback, delayMs) => clock.schedule(callback, delayMs),
    stamp() {
      const ms = Date.now();
      return { sec: Math.floor(ms / 1000), nanosec: (ms % 1000) * 1e6 };
    },
  };
}

/** The robot's time: that of `/clock` if it `isSimulated`, and else this machine's. */
export function rosTimeOf(ros: Ros, isSimulated = false): RosTime {
  if (!isSimulated) return machineTime(ros.session.clock);
  const time = simulations.get(ros) ?? new SimulatedTime(ros);
  simulations.set(ros, time);
  return time;
}

/** The time by which the robot's data grow old. Once `/clock` is followed, they do not age while it is paused. */
export function dataTime(ros: Ros): number {
  return (simulations.get(ros) ?? ros.session.clock).now();
}
