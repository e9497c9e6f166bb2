import type { OutlineNode } from "../outline.ts";

/** Strokes on a grid of 16 by 16, so that no picture depends on the reader's fonts. */
const ICONS = {
  sequence: "M2.5 8h11M9.5 4l4 4-4 4",
  fallback: "M5 5.5a3 3 0 1 1 4.6 2.5C8.6 8.7 8 9.2 8 10.5M8 13.4v.1",
  parallel: "M2.5 5h11M11 2.5L13.5 5 11 7.5M2.5 11h11M11 8.5l2.5 2.5-2.5 2.5",
  Control: "M2.5 8h4M6.5 8l3-4h4M6.5 8l3 4h4",
  Decorator: "M8 2.5L13.5 8 8 13.5 2.5 8z",
  Condition: "M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z",
  Action: "M9 2L3.5 9H8l-1 5 5.5-7H8z",
  SubTree: "M6 2.5h4v3H6zM2 10.5h4v3H2zM10 10.5h4v3h-4zM8 5.5V8M4 10.5V8h8v2.5",
};

/** The path of the sign for a kind of node. */
export function iconOf({ category, id }: Pick<OutlineNode, "category" | "id">): string {
  if (category !== "Control") return ICONS[category] ?? ICONS.Action;
  if (id.includes("Sequence")) return ICONS.sequence;
  if (id.includes("Fallback")) return ICONS.fallback;
  return id.includes("Parallel") ? ICONS.parallel : ICONS.Control;
}
