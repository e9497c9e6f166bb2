import { printable } from "../model/text.ts";
import type { TreeNode } from "./tree-node.ts";

/** Trouble that changes no result. Unless a tree has `onReport`, the message goes to `console.warn`. */
export interface Report {
  readonly kind:
    | "overrun"
    | "wind-down-overdue"
    | "wind-down-failed"
    | "no-data"
    | "observer-failed"
    | "entry-dropped"
    | "log"
    | "node";
  readonly message: string;
  readonly node?: TreeNode;
  /** What was thrown. */
  readonly error?: unknown;
  /** For an overrun: how long the tick or the halt took. */
  readonly tookMs?: number;
}

export function warn({ message }: Report): void {
  console.warn("tickwood: %s", printable(message));
}
