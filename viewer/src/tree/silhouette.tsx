import { useMemo } from "preact/hooks";
import type { Box } from "../../../src/observe/render/layout.ts";
import type { Mark } from "../model/history.ts";
import type { Scene } from "../model/scene.ts";

/** How nodes stand out. It is a new object whenever an answer changes. */
export interface Looks {
  /** Of the edge that leads to a node. */
  edge(uid: number): "idle" | "ticked" | "running";
  /** Of a node that is seen from afar. */
  mark(uid: number): Mark | "selected" | undefined;
}

export interface Drawn {
  readonly scene: Scene;
  readonly looks: Looks;
}

interface SilhouetteProps extends Drawn {
  /** The least size of a lit box. */
  readonly least: number;
  /** How many boxes are worth drawing, besides the lit ones. */
  readonly most?: number;
}

/** The boxes as a few SVG paths, one for each look, for when there are too many to draw one by one. */
export function Silhouette({ scene, looks, least, most = Infinity }: SilhouetteProps) {
  const { layout, matches, selected } = scene;
  const rectangle = ({ x, y, width, height }: Box, size: number) =>
    `M${x} ${y}h${Math.max(width, size)}v${Math.max(height, size)}H${x}z`;
  const all = useMemo(() => {
    const stride = Math.max(Math.ceil(layout.boxes.size / most), 1);
    const isDown = layout.direction === "down";
    // A box that is drawn for several takes the room of them all.
    const swell = (box: Box) =>
      isDown ? { ...box, width: box.width * stride } : { ...box, height: box.height * stride };
    return [...layout.boxes.values()]
      .filter((_, index) => index % stride === 0)
      .map((box) => rectangle(swell(box), 0))
      .join("");
  }, [layout]);
  const lit = useMemo(() => {
    const paths = { skipped: "", success: "", failure: "", halted: "", running: "", match: "", selected: "" };
    for (const [uid, box] of layout.boxes) {
      const look = uid === selected ? "selected" : matches.has(uid) ? "match" : looks.mark(uid);
      if (look) paths[look] += rectangle(box, least);
    }
    return Object.entries(paths);
  }, [layout, looks, matches, selected, least]);
  return (
    <g class="silhouette">
      <path d={all} />
      {lit.map(([look, path]) => (
        <path key={look} data-mark={look} d={path} />
      ))}
    </g>
  );
}
