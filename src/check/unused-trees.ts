import type { Problems } from "../compile/problems.ts";
import type { Description, TreeDescription } from "../model/description.ts";
import { listOf } from "../model/suggest.ts";
import { descend, ownTrees, subtreesOf } from "../model/walk.ts";
import type { CheckRun } from "./check-run.ts";

/** The IDs of the trees that a file runs, or names as its main one, but does not hold. */
export function treesNeededBy(trees: readonly TreeDescription[], main: string | undefined): string[] {
  const own = new Set(trees.map(({ id }) => id));
  return [...trees.flatMap(subtreesOf), ...(main === undefined ? [] : [main])].filter((id) => !own.has(id));
}

/** How the program uses trees. */
export interface Callers {
  /** The trees that the program is known to run. */
  readonly mains: readonly string[];
  /** The names that its code spells out, by which it may create further ones. */
  readonly named: readonly string[];
}

/** A file with more unused trees than this carries a stock of them, and one warning says so. */
const FEW_TREES = 3;
const NAMED_AS_MAIN = /^main|[_ -]main|Main/;
/** Such a tree is started by hand. */
const NAMED_AS_TRIAL = /(^|[_ -])(test|demo)|Test|Demo/;

/** A node may create a tree whose ID it is given. */
const valuesIn = ({ root }: TreeDescription) =>
  descend(root).flatMap(({ attributes }) => attributes.flatMap(({ name, value }) => (name === "name" ? [] : value)));

/**
 * Warns of a tree that nothing runs, where the file shows that its trees are not the program's to choose from: it has a
 * main tree, or other files run its other trees.
 */
export function checkUnusedTrees(
  description: Description,
  { mains, named }: Callers,
  run: CheckRun,
  problems: Problems,
): void {
  const trees = ownTrees(description);
  if (trees.length < 2) return;
  const included = new Set(description.included);
  const near = [...trees, ...[...description.trees.values()].filter(({ file }) => file && included.has(file))];
  const called = new Set(near.flatMap(subtreesOf));
  const isMain = ({ id }: TreeDescription) => id === description.main || mains.includes(id) || NAMED_AS_MAIN.test(id);
  const mainIds = new Set(trees.filter(isMain).map(({ id }) => id));
  // A tree around a main one is another way to start it.
  const idle = trees.filter(
    (tree) =>
      !called.has(tree.id) &&
      !isMain(tree) &&
      !NAMED_AS_TRIAL.test(tree.id) &&
      !subtreesOf(tree).some((id) => mainIds.has(id)),
  );
  if (idle.length === 0) return;
  const elsewhere = run.needed();
  if (mainIds.size === 0 && !trees.some(({ id }) => elsewhere.has(id))) return;
  const mentioned = new Set([...named, ...near.flatMap(valuesIn)]);
  // Editors copy a stock of trees into every file.
  const unused = idle.filter(({ id }) => !elsewhere.has(id) && !mentioned.has(id) && run.isNew(`unused-tree ${id}`));
  const others = unused.length > FEW_TREES ? unused.splice(1).map(({ id }) => id) : [];
  const more = others.length > 0 ? ` The same goes for ${listOf(others)}.` : "";
  for (const tree of unused) {
    problems.add("warning", "unused-tree", tree, () => {
      return `No tree runs "${tree.id}". Unless your program creates it by that ID, add <SubTree ID="${tree.id}"/> where it belongs, or remove it.${more}`;
    });
  }
}
