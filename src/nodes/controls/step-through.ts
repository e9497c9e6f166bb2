import type { Children } from "../../define/context.ts";
import type { Edit } from "../../define/edit.ts";
import type { TickResult } from "../../model/status.ts";

/** How far a control has come through its children. */
export interface Place {
  index: number;
  /** Whether any child was not skipped. */
  answered: boolean;
}

/** A node adds its own fields with `Object.assign`. A spread would make each of its starts many times slower. */
export const firstPlace = (): Place => ({ index: 0, answered: false });

/** Moves a place to where it is after an edit. Gives the result of a removed child, if that ends the series. */
export function movePlace(
  place: { index: number },
  edit: Pick<Edit, "children" | "place" | "lost">,
  proceedOn = "SUCCESS",
) {
  place.index = edit.place(place.index);
  if ("answered" in place) place.answered ||= edit.children.some(({ status }) => status === proceedOn);
  return edit.lost === proceedOn ? undefined : edit.lost;
}

/** For a control whose last child has a part of its own: whether an edit has left that part to the right child. */
export function keepsLast({ children, oldCount }: Pick<Edit, "children" | "oldCount">, isAtLast: boolean): boolean {
  return children.every(({ was, status }, index) => {
    const isLast = index === children.length - 1;
    if (isLast && was !== undefined && was !== oldCount - 1) return false;
    return status === "RUNNING" ? isLast === isAtLast : !isLast || status === "IDLE";
  });
}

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
