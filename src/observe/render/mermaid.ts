import type { NodeCategory } from "../../model/description.ts";
import type { Outline, OutlineNode } from "../outline.ts";
import { linesOf, titleOf } from "./card.ts";
import type { RenderOptions } from "./layout.ts";

const SHAPES: Readonly<Record<NodeCategory, readonly [string, string]>> = {
  Action: ["(", ")"],
  Condition: ["([", "])"],
  Control: ["[", "]"],
  Decorator: ["{{", "}}"],
  SubTree: ["[[", "]]"],
};

/** Mermaid reads HTML, Markdown, icons, formulas and directives in a label, so all but plain signs become entities. */
function asLabel(text: string): string {
  const plain = /[^\p{L}\p{N}\p{M} .,={}()/?!'+-]/gu;
  // An underscore within a word is no emphasis.
  // Formulas, icons and `\n` are looked for after entities are resolved, so a space of no width breaks them up.
  const escaped = text
    .replace(/\$(?=\$)|\\(?=n)|:(?=fa-)/g, "$&\u200b")
    .replace(plain, (sign, at: number, whole: string) =>
      sign === "_" && /^[a-z\d]_[a-z\d]$/i.test(whole.slice(at - 1, at + 2)) ? sign : `#${sign.codePointAt(0)};`,
    );
  // A numbered list, a bullet, and a statement that Mermaid looks for even within quotes.
  return escaped.replace(/(?<=^\d+)[.)]|^[+-]|(?<=direction) /g, (sign) => `#${sign.charCodeAt(0)};`);
}

function declare(node: OutlineNode, ports: boolean): string {
  const lines = linesOf(node).filter(({ kind }) => ports || kind !== "port");
  const label = [titleOf(node), ...lines.map(({ text }) => text)].map(asLabel).join("<br>");
  const [open, close] = SHAPES[node.category] ?? SHAPES.Action;
  return `  ${node.parent === 0 ? "" : `n${node.parent} --> `}n${node.uid}${open}"${label}"${close}\n`;
}

/** A tree as a Mermaid flowchart. */
export function renderMermaid(outline: Outline, { direction, ports = true }: RenderOptions = {}): string {
  return `flowchart ${direction === "down" ? "TD" : "LR"}\n${outline.nodes.map((node) => declare(node, ports)).join("")}`;
}
