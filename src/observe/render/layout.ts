import { hierarchy, tree } from "d3-hierarchy";
import type { Outline, OutlineNode } from "../outline.ts";
import { type Card, cardOf } from "./card.ts";

/** Where children go. To the right, leaves stand in the order of the file, and a large tree stays readable. */
export type Direction = "right" | "down";

/** `indented` puts each node on a row of its own, as the file does. It takes the least width. */
export type Arrangement = Direction | "indented";

/** How a tree is drawn. */
export interface RenderOptions {
  /** `right` unless given. */
  readonly direction?: Direction;
  /** Lists each node's ports; true unless given. */
  readonly ports?: boolean;
}

/** How a tree is laid out. Without `ports`, a node's ports share one short line. */
export interface LayoutOptions extends Omit<RenderOptions, "direction"> {
  readonly direction?: Arrangement;
  /** The `uid`s of the nodes whose descendants are left out. */
  readonly folded?: ReadonlySet<number>;
  /** What is written on a node, if not the usual. */
  readonly card?: (node: OutlineNode, ports: boolean) => Card;
}

/** A card in its place. `x` and `y` are its top left corner. */
export interface Box extends Card {
  readonly node: OutlineNode;
  readonly parent: Box | undefined;
  readonly children: Box[];
  x: number;
  y: number;
}

/** A tree as boxes, from (0, 0) to (`width`, `height`). */
export interface Layout {
  readonly direction: Arrangement;
  /** By `uid`, parents first. */
  readonly boxes: ReadonlyMap<number, Box>;
  readonly width: number;
  readonly height: number;
}

const LEVEL_GAP = 36;
const SIBLING_GAP = 8;
/** A parent stays this near to its first child, or a large branch would have its head far off the screen. */
const FARTHEST_DROP = 150;
const BEND = 7;
const INDENT = 30;

/** Each branch gets a band of its own, so that folding one moves the others but never reshapes them. */
function placeRight(boxes: readonly Box[]): void {
  const bands = new Map<Box, number>();
  // First from the leaves up, with `y` counted from the top of the box's own band.
  for (const box of boxes.toReversed()) {
    const middles: number[] = [];
    let top = 0;
    for (const child of box.children) {
      middles.push(top + child.y + child.height / 2);
      top += bands.get(child) as number;
    }
    const [first = 0] = middles;
    const middle = Math.min((first + (middles.at(-1) ?? 0)) / 2, first + FARTHEST_DROP);
    box.y = Math.max(middle - box.height / 2, 0);
    bands.set(box, Math.max(top, box.y + box.height + SIBLING_GAP));
  }
  const tops = new Map<Box, number>();
  for (const box of boxes) {
    let top = tops.get(box) ?? 0;
    box.y = Math.round(box.y + top);
    for (const child of box.children) {
      child.x = box.x + box.width + LEVEL_GAP;
      tops.set(child, top);
      top += bands.get(child) as number;
    }
  }
}

function placeDown([root]: readonly Box[]): void {
  const points = tree<Box>()
    .nodeSize([1, 1])
    .separation((a, b) => (a.data.width + b.data.width) / 2 + SIBLING_GAP * (a.parent === b.parent ? 1.5 : 3))(
      hierarchy(root),
    )
    .descendants();
  const left = points.reduce((least, { x, data }) => Math.min(least, x - data.width / 2), 0);
  // Breadth first, so a row is complete before the next begins.
  const rows = [0];
  for (const { x, depth, data: box } of points) {
    box.x = Math.round(x - box.width / 2 - left);
    box.y = rows[depth];
    rows[depth + 1] = Math.max(rows[depth + 1] ?? 0, box.y + box.height + LEVEL_GAP);
  }
}

function placeIndented(boxes: readonly Box[]): void {
  let y = 0;
  for (const box of boxes) {
    box.x = box.parent === undefined ? 0 : box.parent.x + INDENT;
    box.y = y;
    y += box.height + SIBLING_GAP;
  }
}

/** Gives every node that is not folded away a place. No two boxes overlap. */
export function layOut({ nodes }: Outline, options: LayoutOptions = {}): Layout {
  const { direction = "right", ports = true, folded, card = cardOf } = options;
  const boxes = new Map<number, Box>();
  for (const node of nodes) {
    const parent = boxes.get(node.parent);
    if (node.parent !== 0 && (parent === undefined || folded?.has(node.parent))) continue;
    const { title, lines, width, height } = card(node, ports);
    const box = { title, lines, width, height, node, parent, children: [], x: 0, y: 0 };
    parent?.children.push(box);
    boxes.set(node.uid, box);
  }
  const all = [...boxes.values()];
  ({ right: placeRight, down: placeDown, indented: placeIndented })[direction](all);
  const width = all.reduce((most, box) => Math.max(most, box.x + box.width), 0);
  const height = all.reduce((most, box) => Math.max(most, box.y + box.height), 0);
  return { direction, boxes, width, height };
}

/** The SVG path from a box's parent to the box; empty for the root. */
export function edgeTo(box: Box, direction: Arrangement): string {
  const { parent } = box;
  if (parent === undefined) return "";
  if (direction === "indented") {
    const [x, y] = [parent.x + INDENT / 2, Math.round(box.y + box.height / 2)];
    return `M${x} ${parent.y + parent.height}V${y - BEND}Q${x} ${y} ${x + BEND} ${y}H${box.x}`;
  }
  const isDown = direction === "down";
  const point = (along: number, across: number) => (isDown ? `${across} ${along}` : `${along} ${across}`);
  const middle = ({ x, y, width, height }: Box) => Math.round(isDown ? x + width / 2 : y + height / 2);
  const [start, end] = isDown ? [parent.y + parent.height, box.y] : [parent.x + parent.width, box.x];
  const [from, to] = [middle(parent), middle(box)];
  const turn = end - LEVEL_GAP / 2;
  const bend = `${point(turn, to - Math.max(Math.min(to - from, BEND), -BEND))}Q${point(turn, to)} ${point(turn + BEND, to)}`;
  return `M${point(start, from)}L${point(turn, from)} ${bend}L${point(end, to)}`;
}
