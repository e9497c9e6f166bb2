// What the names in tree files stand for, and where else they are. See `Language` for each question.

import type { XmlElement } from "../../xml/parse.ts";
import type { Mention, Place, Reference } from "../language.ts";
import type { Source, Sources } from "../sources.ts";
import { mayWrite, usesBelow } from "./entries.ts";
import { type Name, nameAt, namesAround } from "./mentions.ts";
import { projectOf } from "./project.ts";
import { ofModelPorts, referencesTo } from "./references.ts";
import { treeOf } from "./trees.ts";

const asMention = ({ kind, name, start, end }: Name): Mention => ({ kind, name, start, end });
const asPlace = ({ path, start, end, line, column }: Place): Place => ({ path, start, end, line, column });

/** The file that was asked about comes first. */
function inOrder<Each extends Place>(places: Each[], first: string): Each[] {
  const rank = ({ path }: Place) => (path === first ? "" : path);
  return places.sort((a, b) => (a.path === b.path ? a.start - b.start : rank(a) < rank(b) ? -1 : 1));
}

export function mentionAt(sources: Sources, path: string, offset: number): Mention | undefined {
  const name = nameAt(projectOf(sources), path, offset);
  return name && asMention(name);
}

export function mentionsIn(sources: Sources, path: string, start: number, end: number): Mention[] {
  const source = sources.at(path);
  const names = source ? namesAround(projectOf(sources), source, start, end) : [];
  return names.filter((name) => name.start < end && name.end > start).map(asMention);
}

export function references(sources: Sources, path: string, offset: number): Reference[] {
  const project = projectOf(sources);
  const name = nameAt(project, path, offset);
  return name ? inOrder(referencesTo(project, name.meaning()), path) : [];
}

/** A tree's `<BehaviorTree>`, a type's or a port's model, or the places that write a key. */
export function declarations(sources: Sources, path: string, offset: number): Place[] {
  const project = projectOf(sources);
  const name = nameAt(project, path, offset);
  if (name === undefined) return [];
  const meaning = name.meaning();
  const all = referencesTo(project, meaning);
  const having = (...roles: Reference["role"][]) => all.filter(({ role }) => roles.includes(role));
  let choices = [having("declares").filter(({ tree }) => tree !== undefined), having("declares")];
  if (meaning.is === "key" && name.kind === "key") {
    choices = [having("writes", "updates"), having("uses"), having("declares")];
  } else if (meaning.is === "key") {
    // A SubTree's port leads into its tree.
    const trees = meaning.keys.map(({ tree }) => tree);
    const inside = all.filter((each) => trees.some(({ id, source }) => each.tree === id && each.path === source.path));
    choices = [ofModelPorts(trees.flatMap(project.modelsOf), name.name), inside];
  }
  return inOrder(choices.find(({ length }) => length > 0) ?? [], path).map(asPlace);
}

/** What a tree, with all that it runs, does with a key. A port that nothing describes may both read and write. */
export interface KeyInfo {
  readonly name: string;
  readonly isRead: boolean;
  readonly isWritten: boolean;
  readonly type?: string;
}

/** The keys that a tree names, and those that its subtrees share with it. */
export function keysOf(sources: Sources, source: Source, element: XmlElement): KeyInfo[] {
  const project = projectOf(sources);
  const tree = treeOf(source, element);
  if (tree === undefined) return [];
  return [...project.keysIn(tree)].map((name) => {
    const uses = usesBelow(project, { tree, name });
    let type: string | undefined;
    for (const use of uses) type ??= project.portOf(use)?.type;
    const isRead = uses.some(({ role }) => role !== "writes" && role !== "passes");
    return { name, isRead, isWritten: uses.some(mayWrite), ...(type && { type }) };
  });
}
