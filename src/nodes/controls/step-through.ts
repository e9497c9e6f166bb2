import type { Children } from "../../define/context.ts";
import type { TickResult } from "../../model/status.ts";

/** How far a control has come through its children. */
export interface Place {
  index: number;
  /** Whether any child was not skipped. */
  answered: boolean;
}

export const firstPlace = (): Place => ({ index: 0, answered: false });

export const AS_CLEANUP = { cleanup: true } as const;

export interface Steps {
  readonly proceedOn: "SUCCESS" | "FAILURE";
  /** How many steps there are; as many as children unless given. */
  readonly count?: number;
  /** The child for each step; they go in order unless given. */
  readonly order?: readonly number[];
  /** Given this, the tick ends after a child that finished at once, and this asks for the next. */
  readonly wake?: () => void;
}

/** Ticks children from `place` on, as a Sequence or a Fallback does, for controls that add something to that. */
export function stepThrough(children: Children, place: Place, steps: Steps): TickResult {
  const { proceedOn, order, wake, count = order?.length ?? children.length } = steps;
  while (place.index < count) {
    const child = order?.[place.index] ?? place.index;
    const wasIdle = wake !== undefined && children.status(child) === "IDLE";
    const status = children.tick(child);
    if (status !== proceedOn && status !== "SKIPPED") return status;
    place.index++;
    if (status === "SKIPPED") continue;
    place.answered = true;
    if (wasIdle && place.index < count) {
      wake();
      return "RUNNING";
    }
  }
  return place.answered ? proceedOn : "SKIPPED";
}
