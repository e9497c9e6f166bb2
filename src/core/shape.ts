import type { NodeRecord } from "./node.ts";
import type { Problems } from "./problems.ts";

/** Reports a node that does not have from `min` to `max` children. Returns whether it has. */
export function checkChildCount(node: NodeRecord, min: number, max: number, problems: Problems): boolean {
  const count = node.description.children.length;
  if (count >= min && count <= max) return true;
  problems.atNode("error", "child-count", node, undefined, () => {
    const wanted =
      max === 0 ? "none" : min === max ? `exactly ${min}` : max === Infinity ? `at least ${min}` : `${min} to ${max}`;
    const mend = count < min ? "Add the missing nodes." : max === 0 ? "Move them out." : "Group them in a Sequence.";
    return `has ${count} ${count === 1 ? "child" : "children"}, but takes ${wanted}. ${mend}`;
  });
  return false;
}

/** Checks a node's children against its definition and then, if its ports were sound, its literals against them. */
export function checkShape(node: NodeRecord, isBound: boolean, problems: Problems): void {
  const { children, check } = node.behavior;
  const usual = node.kind === "decorator" && !node.isSubtree ? 1 : 0;
  const min = node.kind === "control" ? (children?.min ?? 1) : usual;
  const max = node.kind === "control" ? (children?.max ?? Infinity) : usual;
  if (!checkChildCount(node, min, max, problems) || !isBound || check === undefined) return;
  const literals = node.bindings.filter(({ slot }) => slot < 0).map(({ name, constant }) => [name, constant]);
  const problem = check(Object.fromEntries(literals) as never, node.description.children.length);
  if (problem !== undefined) problems.atNode("error", "bad-literal", node, undefined, () => problem);
}
