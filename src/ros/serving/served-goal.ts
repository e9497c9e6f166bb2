import type { Report } from "../../index.ts";
import { messageOf } from "../../model/text.ts";
import type { Message } from "../transport.ts";
import type { GoalSender } from "./serving.ts";
import type { GoalEnding, ServedAction } from "./spec.ts";

/** An ending without its goal. */
export type Verdict = Omit<GoalEnding, "goal">;

export const failureOf = (error: unknown): Verdict => ({ kind: "failed", reason: messageOf(error), error });

/** A message may quote a goal, whose text must not steer the terminal. */
export function warn({ message }: Report): void {
  console.warn("tickwood: %s", message.replace(/(?![\n\t])\p{Cc}/gu, " "));
}

export const report = ({ onReport = warn }: ServedAction, trouble: Report): void => onReport(trouble);

/** Calls a callback that only observes. If it throws, that is reported and changes nothing else. */
export function guarded<T>(action: ServedAction, callback: string, call: () => T): T | undefined {
  try {
    return call();
  } catch (error) {
    const message = `The ${callback} of the action ${action.name} threw: ${messageOf(error)}`;
    report(action, { kind: "observer-failed", error, message });
    return undefined;
  }
}

/** Tells the program of an ending, and gives the result for the client. */
export function conclude(action: ServedAction, ending: GoalEnding): object {
  const result = guarded(action, "result", () => action.result?.(ending)) ?? {};
  guarded(action, "onEnd", () => action.onEnd?.(ending));
  return result;
}

/** A goal that was accepted. It ends once. */
export class ServedGoal {
  readonly action: ServedAction;
  readonly request: Message;
  readonly sender: GoalSender;
  isCanceled = false;

  constructor(action: ServedAction, request: Message, sender: GoalSender) {
    this.action = action;
    this.request = request;
    this.sender = sender;
  }

  end(verdict: Verdict): void {
    const isStopped = verdict.kind === "preempted" || verdict.kind === "halted";
    const ending: GoalEnding = { ...verdict, ...(isStopped && this.isCanceled && CANCELED), goal: this.request };
    const { kind } = ending;
    this.sender.end(kind === "succeeded" || kind === "canceled" ? kind : "aborted", conclude(this.action, ending));
  }
}

export const CANCELED: Verdict = { kind: "canceled", reason: "the goal was cancelled" };
export const PREEMPTED: Verdict = { kind: "preempted", reason: "a new goal took its place" };
