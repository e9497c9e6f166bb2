import type { Box } from "../../../../src/observe/render/layout.ts";
import type { Area } from "../../model/camera.ts";
import type { Relation } from "../actions/structure.ts";
import type { Editor } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";

/** A pointer that is further than this from every card means no place. */
const REACH = 120;
/** This much of a card, at each side, means beside it. */
const EDGE = 0.28;
const LINE = 3;
const GAP = 4;

export interface Drop {
  readonly uid: number;
  readonly relation: Exclude<Relation, "instead">;
  /** What to light up. */
  readonly area: Area;
}

function distance({ x, y, width, height }: Box, point: { x: number; y: number }): number {
  // A card is long and low, so a row counts for far more than a column.
  return Math.hypot(Math.max(x - point.x, point.x - x - width, 0) / 8, Math.max(y - point.y, point.y - y - height, 0));
}

function beside(
  { node, x, y, width, height }: Box,
  relation: "before" | "after",
  isDown: boolean,
  scale: number,
): Drop {
  const line = LINE / Math.min(scale, 1);
  const edge = (start: number, length: number) =>
    (relation === "before" ? start - GAP : start + length + GAP) - line / 2;
  const area = isDown ? { x: edge(x, width), y, width: line, height } : { x, y: edge(y, height), width, height: line };
  return { uid: node.uid, relation, area };
}

/** Where something lands that is let go at a point of the layout. Nodes that are `moving` cannot go into themselves. */
export function dropAt(
  { scene, picture }: Editor,
  point: { x: number; y: number },
  canWrap: boolean,
  moving: ReadonlySet<number>,
): Drop | undefined {
  const { boxes, direction } = scene.layout;
  let box = boxes.get(TOP);
  if (box === undefined) return undefined;
  for (const other of boxes.values()) if (distance(other, point) < distance(box, point)) box = other;
  const { uid, parent } = box.node;
  const { x, y, width, height } = box;
  if (uid === TOP) return picture.hasRoom(uid) ? { uid, relation: "inside", area: box } : undefined;
  if (moving.has(uid) || picture.shape.ancestorsOf(uid).some((node) => moving.has(node.uid))) return undefined;
  const isDown = direction === "down";
  const across = isDown ? (point.x - x) / width : (point.y - y) / height;
  const isBeyond = isDown ? point.y > y + height : point.x > x + width;
  const isOn = across > EDGE && across < 1 - EDGE;
  const isAlone = !picture.hasRoom(parent);
  if (distance(box, point) > REACH && boxes.size > 2) return undefined;
  if (picture.hasRoom(uid) && (isOn || isBeyond || isAlone)) return { uid, relation: "inside", area: box };
  if (canWrap && (isAlone || (isOn && distance(box, point) === 0))) return { uid, relation: "around", area: box };
  // In a list, what is just below a parent is its first child.
  const [first] = direction === "indented" && across >= 0.5 ? box.children : [];
  return beside(first ?? box, first || across < 0.5 ? "before" : "after", isDown, scene.camera.scale);
}
