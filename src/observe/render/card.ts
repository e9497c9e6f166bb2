import { isScript } from "../../define/definition.ts";
import { printable } from "../../model/text.ts";
import type { OutlineNode } from "../outline.ts";
import { fitText } from "./text-width.ts";

/** The measures of a card, in pixels. The viewer's style sheet agrees with them. */
export const CARD = { left: 28, right: 26, padding: 6, title: 13, titleHeight: 18, line: 11, lineHeight: 14 } as const;
/** A title is semibold. */
const TITLE_WIDTH = CARD.title * 1.07;
const WIDEST_TEXT = { brief: 220, full: 340 };
const MOST_LINES = 16;

/** A line under a card's title. */
export interface CardLine {
  readonly kind: "type" | "port" | "script" | "verdict" | "before" | "after";
  readonly text: string;
}

/** What is written on a node, and the room that it takes. */
export interface Card {
  readonly title: string;
  readonly lines: readonly CardLine[];
  readonly width: number;
  readonly height: number;
}

/** Text on one line, with nothing that a terminal would obey or that XML forbids. */
export function oneLine(text: string): string {
  return printable(text.replace(/\s+/g, " ").trim()).replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}

/** What a node is called in a picture or on the page: its name or, where that is blank, its type. */
export function titleOf({ id, name }: OutlineNode): string {
  return oneLine(name) || oneLine(id);
}

/** All that there is to say under a node's name: its type if that differs, its ports, then its scripts. */
export function linesOf({ id, name, attributes }: OutlineNode): CardLine[] {
  const lines: CardLine[] = name === id || name.trim() === "" ? [] : [{ kind: "type", text: oneLine(id) }];
  const scripts: CardLine[] = [];
  for (const [key, value] of attributes) {
    if (isScript(key)) scripts.push({ kind: "script", text: oneLine(`${key}: ${value}`) });
    else lines.push({ kind: "port", text: oneLine(`${key}=${value}`) });
  }
  return [...lines, ...scripts];
}

/** Scripts decide whether a node runs, so they keep their lines. The rest shares one. */
function abridge(lines: readonly CardLine[]): CardLine[] {
  const plain = lines.filter(({ kind, text }) => kind !== "script" && !text.startsWith("_autoremap="));
  const summary = plain.slice(0, 1).map(({ kind }) => ({ kind, text: plain.map(({ text }) => text).join(" · ") }));
  return [...summary, ...lines.filter(({ kind }) => kind === "script")];
}

/** With `ports`, each port has a line of its own. */
export function cardOf(node: OutlineNode, ports: boolean, wanted = linesOf(node)): Card {
  const widest = ports ? WIDEST_TEXT.full : WIDEST_TEXT.brief;
  const title = fitText(titleOf(node), TITLE_WIDTH, widest);
  const all = ports ? [...wanted] : abridge(wanted);
  if (all.length > MOST_LINES)
    all.splice(MOST_LINES, Infinity, { kind: "port", text: `… ${all.length - MOST_LINES} more` });
  let { width } = title;
  const lines = all.map(({ kind, text }) => {
    // In brief, ports alone do not make a card much wider than its name.
    const room = ports || kind === "script" ? widest : Math.max(title.width, widest * 0.6);
    const line = fitText(text, CARD.line, room);
    width = Math.max(width, line.width);
    return { kind, text: line.text };
  });
  return {
    title: title.text,
    lines,
    width: Math.ceil(CARD.left + width + CARD.right),
    height: 2 * CARD.padding + CARD.titleHeight + lines.length * CARD.lineHeight,
  };
}
