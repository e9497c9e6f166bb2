// A tree that is inlined from a file of the other format.

import { isScript } from "../../define/definition.ts";
import { attempt, type Diagnostic } from "../../model/diagnostic.ts";
import { builtinModels } from "../../model/release-nodes.ts";
import { editsBetween } from "../../model/text-edit.ts";
import { builtinOf } from "../../xml/builtins.ts";
import { migrateText } from "../../xml/migrate.ts";
import type { Source } from "../sources.ts";
import { Project } from "../symbols/project.ts";
import { contentsOf, type Node, type Tree } from "../symbols/trees.ts";
import { sourceAfter } from "./file-edits.ts";
import { refuse, shown } from "./refusals.ts";
import { setPort } from "./rekey.ts";

function migrated(project: Project, tree: Tree): Source {
  const { source } = tree;
  // Migration knows only the outputs that the file itself describes.
  const outputs = [...project.usesOf(tree).values()]
    .flat()
    .filter(({ form, role, takesEntry }) => form === "bare" && role === "writes" && !takesEntry);
  const braced = sourceAfter(
    source,
    outputs.flatMap(({ node, port, key }) => setPort(node, port, `{${key}}`)),
  );
  const problems: Diagnostic[] = [];
  const before = braced.root.file.text;
  const after = attempt(problems, () => migrateText(before, { file: source.path, presumed: 3 }).text);
  if (after === undefined) refuse(`${source.path} is in format 3 and cannot be migrated. ${problems[0].message}`);
  return { ...sourceAfter(braced, editsBetween(before, after)), format: 4 };
}

/** The project as it would be if the file of this tree were migrated to format 4. */
export function withMigrated(project: Project, tree: Tree): Project {
  const { sources } = project;
  const [old, fresh] = [tree.source, migrated(project, tree)];
  const real = (source: Source) => (source === fresh ? old : source);
  const all = sources.all().map((source) => (source === old ? fresh : source));
  return new Project({
    given: sources.given,
    enums: sources.enums,
    all: () => all,
    at: (path) => (path === old.path ? fresh : sources.at(path)),
    findType: (id, from) => sources.findType(id, real(from)),
    findTree(id, from) {
      const found = sources.findTree(id, real(from));
      if (found?.source !== old) return found;
      const index = contentsOf(old).trees.findIndex(({ element }) => element === found.tree);
      return { source: fresh, tree: contentsOf(fresh).trees[index].element };
    },
  });
}

function isAlikeInFormat3({ id, meant, isSubtree }: Node): boolean {
  const builtin = builtinOf(id, meant);
  if (isSubtree || id === "RoundRobin" || builtin !== builtinOf(id, { ...meant, format: 3 })) return false;
  if (builtin && !builtinModels("btcpp-3.8").has(id)) return false;
  return !meant.attributes.some(({ name, value }) => isScript(name) || /^(=$|\{\s*[=@]|\$\{)/.test(value));
}

/** Refuses a tree of format 4 that would mean something else in the file `into`. */
export function checkFitsFormat3({ nodes }: Tree, into: Source): void {
  const node = nodes.find((each) => !isAlikeInFormat3(each));
  if (node)
    refuse(`${into.path} is in format 3, where ${shown(node)} would not work the same way. Migrate that file first.`);
}
