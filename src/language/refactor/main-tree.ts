// A file that names no main tree runs its only one, or else the one that no other runs.

import { setAttributes } from "../../xml/edits/attributes.ts";
import type { TextEdit } from "../../xml/edits/text-edit.ts";
import { attributeOf, childrenNamed } from "../../xml/parse.ts";
import type { Source } from "../sources.ts";
import type { Project } from "../symbols/project.ts";
import { contentsOf, type Tree } from "../symbols/trees.ts";

const MAIN = "main_tree_to_execute";

/** Such a file, as a `.btproj` is, runs the main tree that any of its includes names. */
function leavesMainToIncludes(source: Source): boolean {
  const { root } = source;
  return contentsOf(source).trees.length === 0 && !attributeOf(root, MAIN) && childrenNamed(root, "include").length > 0;
}

function impliedMain(source: Source): Tree | undefined {
  const { trees, nodes } = contentsOf(source);
  const tops = trees.filter(({ id }) => !nodes.get(id)?.some(({ isSubtree }) => isSubtree));
  return tops.length === 1 && !attributeOf(source.root, MAIN) ? tops[0] : undefined;
}

/** Names the tree that a file runs now, for when its trees would no longer show it. */
export function keepMain(project: Project, source: Source): TextEdit[] {
  const { root } = source;
  const main = impliedMain(source);
  if (main === undefined) return [];
  const isInProject = (file: Source) => leavesMainToIncludes(file) && project.findTree(main.id, file) === main;
  if (!project.isTop(main) && project.sources.all().some(isInProject)) return [];
  return [...setAttributes(root, root, [[MAIN, main.id]]), ...setAttributes(root, main.element, [["ID", main.id]])];
}
