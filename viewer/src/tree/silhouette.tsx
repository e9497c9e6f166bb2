import { useMemo } from "preact/hooks";
import type { Box } from "../../../src/observe/render/layout.ts";
import type { Page } from "../page.ts";

/** The boxes as a few SVG paths, one for each look, for when there are too many to draw one by one. */
export function Silhouette({ session, scene, least }: Page & { /** The least size of a lit box. */ least: number }) {
  const { layout, matches, selected } = scene;
  const rectangle = ({ x, y, width, height }: Box, size = 0) =>
    `M${x} ${y}h${Math.max(width, size)}v${Math.max(height, size)}H${x}z`;
  const all = useMemo(() => Array.from(layout.boxes.values(), (box) => rectangle(box)).join(""), [layout]);
  const lit = useMemo(() => {
    const paths = { skipped: "", success: "", failure: "", halted: "", running: "", match: "", selected: "" };
    for (const [uid, box] of layout.boxes) {
      const outcome = session.outcomeOf(uid);
      const look = uid === selected ? "selected" : matches.has(uid) ? "match" : outcome?.isFresh && outcome.mark;
      if (look) paths[look] += rectangle(box, least);
    }
    return Object.entries(paths);
  }, [layout, session.history, session.cursor, matches, selected, least]);
  return (
    <g class="silhouette">
      <path d={all} />
      {lit.map(([look, path]) => (
        <path key={look} data-mark={look} d={path} />
      ))}
    </g>
  );
}
