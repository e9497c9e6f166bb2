import { memo } from "preact/compat";
import type { Result } from "../../../src/model/status.ts";
import type { Position } from "../../../src/observe/debugger.ts";
import { titleOf } from "../../../src/observe/render/card.ts";
import { iconOf } from "../../../src/observe/render/icons.ts";
import type { Box } from "../../../src/observe/render/layout.ts";
import { Icon } from "../chrome/icon.tsx";
import type { Mark } from "../model/history.ts";
import { VERBS } from "../model/words.ts";

interface NodeCardProps {
  readonly box: Box;
  readonly idPrefix?: string;
  readonly isSelected: boolean;
  readonly isMatch: boolean;
  /** How many nodes are folded away under it. */
  readonly hidden: number;
  readonly problem: "error" | "warning" | undefined;
  readonly mark?: Mark;
  readonly isFresh?: boolean;
  readonly breaks?: boolean;
  readonly forced?: Result;
  readonly held?: Position;
  /** Why it failed or was halted, or what it threw. */
  readonly why?: string;
  /** A further class. */
  readonly look?: string;
  /** A word or two on the card's edge. */
  readonly tag?: string;
}

function levelOf({ parent }: Box): number {
  return parent === undefined ? 1 : levelOf(parent) + 1;
}

/** One node. Clicks are served by the tree, which has the focus. */
export const NodeCard = memo((props: NodeCardProps) => {
  const { box, mark, isFresh, isSelected, isMatch, hidden, breaks, forced, held, problem, why, look, tag } = props;
  const { node, x, y, width, height } = box;
  const classes = [
    "node",
    node.category,
    isFresh && "fresh",
    isMatch && "match",
    hidden > 0 && "folded",
    problem,
    look,
  ];
  const label = [
    titleOf(node),
    mark && VERBS[mark],
    why,
    breaks && "breakpoint",
    forced && `forced to ${forced}`,
    tag,
    problem,
  ]
    .filter(Boolean)
    .join(", ");
  const isParent = hidden > 0 || box.children.length > 0;
  return (
    <div
      id={`${props.idPrefix ?? ""}node-${node.uid}`}
      role="treeitem"
      tabIndex={-1}
      class={classes.filter(Boolean).join(" ")}
      data-uid={node.uid}
      data-mark={mark}
      data-held={held}
      aria-label={label}
      aria-level={levelOf(box)}
      aria-selected={isSelected}
      aria-expanded={isParent ? hidden === 0 : undefined}
      title={label}
      style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
    >
      <Icon path={iconOf(node)} />
      <b>{box.title}</b>
      {box.lines.map(({ kind, text }, index) => (
        <small key={index} class={kind}>
          {text}
        </small>
      ))}
      {mark && (
        <span class="badge">
          <Icon sign={mark} />
        </span>
      )}
      {breaks && <span class="breakpoint" />}
      {forced && <span class="breakpoint forced" />}
      {tag && <span class="tag">{tag}</span>}
      {problem && <Icon sign="warning" />}
      {isParent && <span class="fold">{hidden > 0 ? `+${hidden}` : "−"}</span>}
    </div>
  );
});
