// A file that names no main tree runs its only one, or else the one that no other runs.

import type { TextEdit } from "../../model/text-edit.ts";
import { setAttributes } from "../../xml/edits/attributes.ts";
import { MAIN_TREE } from "../../xml/elements.ts";
import { attributeOf, childrenNamed } from "../../xml/parse.ts";
import { fileNameOf } from "../assist/wording.ts";
import type { Source } from "../sources.ts";
import type { Project } from "../symbols/project.ts";
import { contentsOf, type Tree } from "../symbols/trees.ts";

/** The main trees that some files name, or else the trees that no other of theirs runs. */
function mainIds(files: readonly Source[]): string[] {
  const named = new Set(files.flatMap(({ root }) => attributeOf(root, MAIN_TREE) || []));
  const trees = files.flatMap((file) => contentsOf(file).trees);
  const run = new Set(trees.flatMap(({ subtrees }) => subtrees.map(({ id }) => id)));
  return named.size > 0 ? [...named] : trees.flatMap(({ id }) => (run.has(id) ? [] : id));
}

/** Whether a file of includes alone, as a `.btproj` is, takes another main tree from them and would lose it to this one. */
function wouldDisplace({ sources }: Project, { source, id }: Tree): boolean {
  return sources.all().some((file) => {
    if (attributeOf(file.root, MAIN_TREE) || contentsOf(file).trees.length > 0) return false;
    const names = new Set(
      childrenNamed(file.root, "include").map((each) => fileNameOf(attributeOf(each, "path") ?? "")),
    );
    const included = sources.all().filter(({ path }) => names.has(fileNameOf(path)));
    const mains = included.includes(source) ? mainIds(included) : [];
    return mains.length === 1 && mains[0] !== id;
  });
}

/** Names the tree that a file runs now, for when its trees would no longer show it. */
export function keepMain(project: Project, source: Source): TextEdit[] {
  const { root } = source;
  const ids = attributeOf(root, MAIN_TREE) ? [] : mainIds([source]);
  const main = ids.length === 1 && contentsOf(source).trees.find(({ id }) => id === ids[0]);
  if (!main || wouldDisplace(project, main)) return [];
  return [
    ...setAttributes(root, root, [[MAIN_TREE, main.id]]),
    ...setAttributes(root, main.element, [["ID", main.id]]),
  ];
}
