import type { HaltCause, Transition } from "../engine/halt-cause.ts";
import type { Status } from "../model/status.ts";
import type { EntryView, ObserveOptions } from "../run/observers.ts";
import type { Tree } from "../run/tree.ts";
import { type Preview, preview } from "./preview.ts";

interface Moment {
  /** The tick that was under way, or the last one. It is 0 throughout BehaviorTree.CPP's logs, which count none. */
  readonly tick: number;
  /** Milliseconds of the tree's time since the recording began. */
  readonly time: number;
}

/** Why a node was halted, and the `uid` of the node that caused it, if one did. */
export interface RecordedHalt {
  readonly kind: HaltCause["kind"];
  readonly uid?: number;
  readonly message: string;
}

/** One node's change of status. A halt is RUNNING to IDLE. */
export interface TransitionEvent extends Moment {
  readonly type: "transition";
  readonly uid: number;
  readonly from: Status;
  readonly to: Status;
  readonly halt?: RecordedHalt;
  readonly reason?: string;
}

/** An entry's new value, or none once it is unset. */
export interface WriteEvent extends Moment {
  readonly type: "write";
  readonly scope: string;
  readonly key: string;
  readonly value?: Preview;
}

/** The end of a tick, with its result. The writes of that tick come just before it. */
export interface TickEvent extends Moment {
  readonly type: "tick";
  readonly status: Status;
}

/** Events are missing here: `count` of them, or 0 if nobody knows how many. */
export interface LossEvent extends Moment {
  readonly type: "loss";
  readonly count: number;
}

/** One thing that a tree did, as JSON data. */
export type TreeEvent = TransitionEvent | WriteEvent | TickEvent | LossEvent;

/** A reason is the program's own text, and may be of any length. */
const cutShort = (text: string) => preview(text) as string;

export function transitionEvent({ node, from, to, tick, halt, reason }: Transition, time: number): TransitionEvent {
  return {
    type: "transition",
    tick,
    time,
    uid: node.uid,
    from,
    to,
    halt: halt && { kind: halt.kind, uid: halt.node?.uid, message: cutShort(halt.message) },
    reason: reason === undefined ? undefined : cutShort(reason),
  };
}

export function writeEvent({ scope, key, value }: EntryView, tick: number, time: number): WriteEvent {
  return { type: "write", tick, time, scope, key, value: value === undefined ? undefined : preview(value) };
}

/** How a tree stands now, as the events that would take a new tree there. */
function presentState(tree: Tree, time: number): TreeEvent[] {
  const tick = tree.ticks;
  const events: TreeEvent[] = [];
  for (const node of tree.blueprint.nodes) {
    const to = tree.status(node);
    if (to !== "IDLE") events.push({ type: "transition", tick, time, uid: node.uid, from: "IDLE", to });
  }
  return events.concat(tree.entries().map((entry) => writeEvent(entry, tick, time)));
}

/** Milliseconds to whole microseconds, which is how fine every format of ours is. */
export function roundTime(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}

/** Tells `listener` how the tree stands, and from then on all that it does. Returns the function that stops it. */
export function watchEvents(
  tree: Tree,
  listener: (event: TreeEvent) => void,
  { transitionsOnly = false } = {},
): () => void {
  const origin = tree.now;
  let latest = origin;
  function now(): number {
    latest = tree.now;
    return roundTime(latest - origin);
  }
  function onTransition(transition: Transition): void {
    // Reading the clock is the dearest part of logging, and a reset takes no time.
    const isReset = transition.to === "IDLE" && transition.from !== "RUNNING" && latest >= transition.time;
    listener(transitionEvent(transition, isReset ? roundTime(latest - origin) : now()));
  }
  for (const event of presentState(tree, 0)) if (!transitionsOnly || event.type === "transition") listener(event);
  const others: ObserveOptions = {
    onWrite: (entry) => listener(writeEvent(entry, tree.ticks, now())),
    onTick: (tick, status) => listener({ type: "tick", tick, time: now(), status }),
  };
  return tree.observe(onTransition, transitionsOnly ? {} : others);
}
