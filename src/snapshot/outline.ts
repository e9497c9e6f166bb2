import type { Program } from "../engine/tree-state.ts";

/**
 * All that is needed of a tree to carry its progress into an edited one. It is text, so that snapshots share it, no
 * database reorders it, and `===` says whether two trees are the same.
 */
export type Outline = string;

const outlines = new WeakMap<Program, Outline>();

/** Layout, comments and the order of attributes do not count, nor whether the tree came from code or a file. */
export function outlineOf(program: Program): Outline {
  const outline =
    outlines.get(program) ??
    JSON.stringify(
      program.records.map(({ id, name, parent, description, isSubtree, kind, scope }) => ({
        id,
        name,
        parent: parent?.uid ?? 0,
        category: isSubtree ? "SubTree" : kind,
        scope: scope.index,
        attributes: description.attributes
          .filter((each) => each.name !== "name")
          .map((each) => [each.name, String(each.value)])
          .sort(),
      })),
    );
  outlines.set(program, outline);
  return outline;
}
