import type { TreeNode } from "../engine/node-record.ts";

/** Trouble that changes no result. Unless a tree has `onReport`, the message goes to `console.warn`. */
export interface Report {
  readonly kind: "overrun" | "wind-down-overdue" | "wind-down-failed" | "observer-failed" | "log" | "node";
  readonly message: string;
  readonly node?: TreeNode;
  /** What was thrown. */
  readonly error?: unknown;
  /** For an overrun: how long the tick or the halt took. */
  readonly tookMs?: number;
}

/** Text that is safe to print: control characters, which a terminal would obey, are spelled out. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === "\n" ? "\\n" : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function warn({ message }: Report): void {
  console.warn("tickwood: %s", printable(message));
}
