import type { Outline, OutlineNode } from "../outline.ts";
import { oneLine } from "./card.ts";
import type { RenderOptions } from "./layout.ts";

function describe({ id, name, category, attributes }: OutlineNode, ports: boolean): string {
  const words = [category === "SubTree" ? `SubTree ${id}` : id];
  if (name !== id) words.push(`"${name}"`);
  for (const [key, value] of attributes) if (ports || key.startsWith("_")) words.push(`${key}="${value}"`);
  return oneLine(words.join(" "));
}

/** A tree as indented text, a node a line, that is safe to print on a terminal. */
export function renderText({ nodes }: Outline, { ports = true }: Pick<RenderOptions, "ports"> = {}): string {
  const lastChildren = new Map(nodes.map(({ parent, uid }) => [parent, uid]));
  const indents = new Map<number, string>();
  const lines = nodes.map((node) => {
    const indent = indents.get(node.parent);
    const isLast = lastChildren.get(node.parent) === node.uid;
    indents.set(node.uid, indent === undefined ? "" : indent + (isLast ? "   " : "│  "));
    return `${indent === undefined ? "" : indent + (isLast ? "└─ " : "├─ ")}${describe(node, ports)}\n`;
  });
  return lines.join("");
}
