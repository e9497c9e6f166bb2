import type { HaltCause } from "../define/tree-node.ts";
import { codeOf, fromOf, STATUSES, type Status, stepOf, subjectOf, toOf } from "../model/status.ts";
import type { EntryView, Transition } from "../run/observers.ts";
import { type Exact, fromExact } from "./exact/exact-value.ts";
import { type Preview, preview } from "./preview.ts";

export const TWLOG_VERSION = 2;
export const JSON_LINES_VERSION = 1;

export interface Moment {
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
  /** In a recording: the `uid` of the node that wrote it. What came from outside the tree has none. */
  readonly by?: number;
  /** In a recording, where `value` is not the whole value: that, for `writtenValue`; or else `isPartial`. */
  readonly exact?: Exact;
  readonly isPartial?: true;
}

/** A node threw, or its promise was rejected. The halts that follow have it as their cause. */
export interface ErrorEvent extends Moment {
  readonly type: "error";
  readonly uid: number;
  readonly message: string;
}

/** The end of a tick, with its result. */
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
export type TreeEvent = TransitionEvent | WriteEvent | TickEvent | LossEvent | ErrorEvent;

/** The value that was written: the whole one, unless the event `isPartial`. */
export function writtenValue({ value, exact }: WriteEvent): unknown {
  return exact === undefined ? value : fromExact(exact);
}

/** A reason is the program's own text, and may be of any length. */
export const cutShort = (text: string) => preview(text) as string;

export function transitionEvent({ node, from, to, tick, halt, reason }: Transition, time: number): TransitionEvent {
  return withDetail({ type: "transition", tick, time, uid: node.uid, from, to }, halt ?? reason);
}

export function withDetail(event: TransitionEvent, detail: HaltCause | string | undefined): TransitionEvent {
  if (detail === undefined) return event;
  const { type, tick, time, uid, from, to } = event;
  if (typeof detail === "string") return { type, tick, time, uid, from, to, reason: cutShort(detail) };
  const halt = { kind: detail.kind, uid: detail.node?.uid, message: cutShort(detail.message) };
  return { type, tick, time, uid, from, to, halt };
}

/** The event as a step, where uid 0 is the end of a tick; or -1 if a step cannot hold it. */
export function packEvent(event: TreeEvent): number {
  if (event.type === "tick") return codeOf(event.status);
  if (event.type !== "transition" || event.halt !== undefined || event.reason !== undefined) return -1;
  return stepOf(event.uid, codeOf(event.from), codeOf(event.to));
}

export function unpackEvent(step: number, tick: number, time: number): TransitionEvent | TickEvent {
  const uid = subjectOf(step);
  const to = STATUSES[toOf(step)];
  if (uid === 0) return { type: "tick", tick, time, status: to };
  return { type: "transition", tick, time, uid, from: STATUSES[fromOf(step)], to };
}

export function writeEvent({ scope, key, value }: EntryView, tick: number, time: number): WriteEvent {
  return { type: "write", tick, time, scope, key, value: value === undefined ? undefined : preview(value) };
}

/** Milliseconds to whole microseconds, which is how fine every format of ours is. */
export function roundTime(ms: number): number {
  return Math.round(ms * 1000) / 1000;
}
