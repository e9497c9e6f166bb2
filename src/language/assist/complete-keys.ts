import { cppType } from "../../model/release-types.ts";
import type { XmlElement } from "../../xml/parse.ts";
import type { Source, Sources } from "../sources.ts";
import { type KeyInfo, keysOf } from "../symbols/index.ts";
import { type Project, projectOf } from "../symbols/project.ts";
import { portsOf, type Tree, treeOf } from "../symbols/trees.ts";

/** A key that a tree may use. */
export interface KnownKey extends Pick<KeyInfo, "name" | "type" | "isWritten"> {
  /** Where it comes from, if the tree does not name it yet. */
  readonly origin?: string;
}

/** The keys that a tree gets from outside. With `isGlobal`, they are those of the main trees above it, with their `@`. */
function outerKeys(project: Project, start: Tree, isGlobal: boolean): KnownKey[] {
  const found: KnownKey[] = [];
  const add = (names: Iterable<string>, origin: string) => {
    for (const name of names) found.push({ name, isWritten: true, origin });
  };
  const trees = new Set([start]);
  // The loop also visits what is added to the set.
  for (const tree of trees) {
    const isTop = project.isTop(tree);
    if (isTop) add(project.sources.given, "given by the program");
    if (isGlobal && isTop) add(project.keysIn(tree), `of ${tree.id}`);
    for (const call of project.callsTo(tree)) if (isGlobal || call.sharesKeys) trees.add(call.node.tree);
    if (isGlobal) continue;
    for (const model of project.modelsOf(tree))
      add(
        portsOf(model).map(({ name }) => name.value),
        `port of ${tree.id}`,
      );
    for (const call of project.callsTo(tree)) add(call.arguments.keys(), `passed by ${call.node.tree.id}`);
    if (tree !== start) add(project.keysIn(tree), `shared by ${tree.id}`);
  }
  return isGlobal ? found.map((key) => ({ ...key, name: key.name.replace(/^@?/, "@") })) : found;
}

/** The keys for a port of some type, best first. `offset` is in the key that is being `typed`. */
export function keysToOffer(
  sources: Sources,
  source: Source,
  element: XmlElement,
  typed: { readonly name: string; readonly offset: number; readonly type?: string },
): KnownKey[] {
  const project = projectOf(sources);
  const tree = treeOf(source, element);
  if (tree === undefined) return [];
  const isElsewhere = (name: string) =>
    project.sharersIn(tree).has(name) ||
    project
      .usesOf(tree)
      .get(name)
      ?.some(({ start, end }) => start > typed.offset || end < typed.offset);
  const own = keysOf(sources, source, element).filter(({ name }) => name !== typed.name || isElsewhere(name));
  const keys = new Map<string, KnownKey>(own.map((key) => [key.name, key]));
  const isItself = (key: KnownKey) => key.name === typed.name && /^(of|shared by) /.test(key.origin ?? "");
  for (const key of outerKeys(project, tree, typed.name.startsWith("@"))) {
    if (!keys.has(key.name) && !isItself(key)) keys.set(key.name, key);
  }
  const wanted = cppType(typed.type);
  const ranked = [...keys.values()].map((key) => {
    const type = wanted && cppType(key.type);
    const misfit = type === undefined ? 1 : type === wanted ? 0 : 2;
    return { key, rank: misfit * 2 + Number(!key.isWritten) };
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ key }) => key);
}
