import type { Settlement, TickOptions } from "../../define/context.ts";
import type { Callback } from "../../define/definition.ts";
import type { Code } from "../../model/status.ts";
import { isThenable } from "../../model/thenable.ts";
import type { Activation } from "../activation.ts";
import type { BaseContext } from "../base-context.ts";
import type { NodeRecord } from "../node-record.ts";
import { FROZEN, type TreeState } from "../tree-state.ts";

// The engine and the built-in nodes do the same whenever they are given the same. A cue is one thing that they are
// given: by the program's own code, by the clock, or by chance. It is a step, as a transition is, with one of the kinds
// below in the place of the two statuses, and may have a value. These numbers are in files, so they never change.

/** A callback of the node has returned. This plus an index in `ANSWERS` is the kind; past those, the value is the answer. */
export const RETURN = 40;
const ANSWERS: readonly unknown[] = [undefined, "RUNNING", "SUCCESS", "FAILURE", "SKIPPED", true, false];
export const RETURN_OTHER = 47;
/** A tick begins. The subject is 1 if it passes no node by. */
export const TICK = 48;
/** The control whose callback is running does so to the child whose index is the subject. */
export const TICK_CHILD = 49;
export const TICK_DISPLACING = 50;
export const RESET_CHILD = 51;
/** The time that a built-in node has read, or at which an action's work has ended. */
export const NOW = 52;
/** The time at which a built-in node found that its own had come. With no node, it was the engine. */
export const SEEN = 53;
/** The seed from which a built-in node draws. */
export const DRAW = 54;
/** A value that goes with the act before it. */
export const ARGUMENT = 55;
/** The write that follows is an output that was kept since it was written between ticks. */
export const LAND = 59;
/** The node has called `fail`. */
export const REASON = 60;
/** The value is an {@link Act}. */
export const ACT = 61;
/** A callback has thrown. The value is the message; in a list, if the engine made it; or none, if a halt cut it short. */
export const THROW = 62;
/** The time of day. */
export const WALL = 63;

/** The value of a RETURN_OTHER: an answer that is no status, such as one that breaks a rule. */
export function packOtherAnswer(answer: unknown): unknown {
  if (typeof answer === "number") return answer;
  return isThenable(answer) ? "promise" : typeof answer === "function" ? "function" : [answer];
}

/** What a callback has returned, for the kind and the value of its cue. */
export function answerOf(kind: number, value: unknown): unknown {
  if (kind !== RETURN_OTHER) return ANSWERS[kind - RETURN];
  if (value === "promise") return Promise.resolve();
  if (value === "function") return answerOf;
  return Array.isArray(value) ? value[0] : value;
}

/** What the program does to a tree more seldom. acts.ts has what each means. */
export type Act =
  | "halt"
  | "haltAll"
  | "haltSome"
  | "remember"
  | "clear"
  | "pause"
  | "resume"
  | "sweep"
  | "probe"
  | "aside"
  | "before"
  | "after"
  | "afterSettled"
  | "defer"
  | "settle"
  | "deadline"
  | "tickChild"
  | "resetChild"
  | "expire"
  | "windDown"
  | "woundDown"
  | "displace"
  | "noteStart"
  | "owe"
  | `visit ${number}`
  | "cleaned"
  | "pauseGuest"
  | "change";

/** An interceptor may be asked after a node twice in a row: in its tick, and in the halt that finishes its work. */
export const afterAct = ({ mode }: TreeState): Act => ((mode & FROZEN) === 0 ? "after" : "afterSettled");

/** Where the engine meets all that it is given. One tape records that, and another plays it back. */
export interface Tape {
  beginTick(): void;
  /** Calls a callback of the present node. */
  call(callback: Callback, context: BaseContext | undefined): unknown;
  /** Asks an interceptor before the node's tick, if `status` is IDLE, or else after it. */
  hook(node: NodeRecord, status: Code, ask: () => unknown, reason: string | undefined): unknown;
  /** What a built-in node does is left out. */
  act(act: Act, node?: NodeRecord, ...values: unknown[]): void;
  tickChild(parent: NodeRecord, index: number, options: TickOptions | undefined): void;
  resetChild(parent: NodeRecord, index: number, cause: "timeout" | undefined): void;
  settle(activation: Activation, settlement: Settlement): void;
  write(slot: number, value: unknown): void;
  /** Kept outputs land now. With an `author`, the next write is one of those. */
  land(author?: NodeRecord): void;
  /** These give the time that is to count, for one that the clock has given. */
  now(node: NodeRecord, time: number): number;
  seen(node: NodeRecord | undefined, time: number, due: number): number;
  draw(node: NodeRecord): void;
}
