import { messageOf } from "../../model/text.ts";
import type { GoalHandle, GoalListener } from "../transport.ts";

/** To encode so many poses takes about a millisecond. */
const MANY = 500;

export function isLarge(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return "length" in value ? (value as unknown[]).length > MANY : Object.values(value).some(isLarge);
}

/** Sends a goal once the tick has returned, so that the other nodes do not wait for its encoding. */
export function sendAfterTick(send: () => GoalHandle, listener: GoalListener): GoalHandle {
  let handle: GoalHandle | undefined;
  let isWanted = true;
  queueMicrotask(() => {
    try {
      if (isWanted) handle = send();
      else listener.refused("unsent", "it was halted first");
    } catch (error) {
      listener.refused("unsent", messageOf(error));
    }
  });
  return {
    cancel() {
      isWanted = false;
      handle?.cancel();
    },
    forget: () => handle?.forget(),
  };
}
