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

/** The boxes as a few SVG paths, one for each look, for when there are too many to draw one by one. */
export function Silhouette({ scene, looks, least }: Drawn & { /** The least size of a lit box. */ least: number }) {
  const { layout, matches, selected } = scene;
  const rectangle = ({ x, y, width, height }: Box, size = 0) =>
    `M${x} ${y}h${Math.max(width, size)}v${Math.max(height, size)}H${x}z`;
  const all = useMemo(() => Array.from(layout.boxes.values(), (box) => rectangle(box)).join(""), [layout]);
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
