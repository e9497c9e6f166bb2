import { literalsOf, type NodeRecord } from "../engine/node-record.ts";
import type { Problems } from "./problems.ts";

function reportChildCount(node: NodeRecord, min: number, max: number, problems: Problems): void {
  problems.atNode("error", "child-count", node, undefined, () => {
    const count = node.description.children.length;
    const wanted =
      max === 0 ? "none" : min === max ? `exactly ${min}` : max === Infinity ? `at least ${min}` : `${min} to ${max}`;
    const mend = count < min ? "Add the missing nodes." : max === 0 ? "Move them out." : "Group them in a Sequence.";
    return `has ${count} ${count === 1 ? "child" : "children"}, but takes ${wanted}. ${mend}`;
  });
}

/** Reports a node that does not have from `min` to `max` children. Returns whether it has. */
export function checkChildCount(node: NodeRecord, min: number, max: number, problems: Problems): boolean {
  const count = node.description.children.length;
  const fits = count >= min && count <= max;
  if (!fits) reportChildCount(node, min, max, problems);
  return fits;
}

function checkLiterals(node: NodeRecord, problems: Problems): void {
  const problem = node.behavior.check?.(literalsOf(node) as never, node.description.children.length);
  if (problem !== undefined) problems.atNode("error", "bad-literal", node, undefined, () => problem);
}

/** Checks a node's children against its definition and then, if its ports were sound, its literals against them. */
export function checkShape(node: NodeRecord, isBound: boolean, problems: Problems): void {
  const { behavior, kind } = node;
  const usual = kind === "decorator" && !node.isSubtree ? 1 : 0;
  const min = kind === "control" ? (behavior.children?.min ?? 1) : usual;
  const max = kind === "control" ? (behavior.children?.max ?? Infinity) : usual;
  if (checkChildCount(node, min, max, problems) && isBound && behavior.check) checkLiterals(node, problems);
}
