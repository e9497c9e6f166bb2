import type { Blueprint } from "../compile/blueprint.ts";

/** By node: its name, and `[2]` for the second node of that name in the tree. Unlike a path, it outlasts most edits. */
export function shortLabels({ nodes }: Blueprint<never>): string[] {
  const counts = new Map<string, number>();
  const taken = new Set<string>();
  return nodes.map(({ name }) => {
    let count = counts.get(name) ?? 0;
    let label: string;
    do label = ++count === 1 ? name : `${name}[${count}]`;
    while (taken.has(label));
    counts.set(name, count);
    taken.add(label);
    return label;
  });
}
