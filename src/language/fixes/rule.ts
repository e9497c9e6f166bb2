import type { Edited, TextEdit } from "../../xml/edits/index.ts";
import { isSubtreeTag, nodesOf, typeOf } from "../../xml/elements.ts";
import { attributeOf, childrenNamed, type XmlAttribute, type XmlElement } from "../../xml/parse.ts";
import { chainAt } from "../assist/spans.ts";
import type { Finding, NodeType } from "../language.ts";
import type { Source, Sources } from "../sources.ts";

/** What a finding points at. */
export interface Site {
  readonly sources: Sources;
  readonly types: readonly NodeType[];
  readonly finding: Finding;
  readonly source: Source;
  readonly root: XmlElement;
  /** The child of the root that holds it, or else the root. */
  readonly section: XmlElement;
  readonly parent: XmlElement | undefined;
  readonly element: XmlElement;
  readonly attribute: XmlAttribute | undefined;
}

/** A fix before it is worked out. It is left out if it is refused, or changes nothing. */
export interface Offer {
  readonly title: string;
  edit(root: XmlElement): Edited | readonly TextEdit[];
  /** The files to edit, if not the finding's. */
  readonly files?: readonly Source[];
}

/**
 * Carries out one piece of advice. What to do is decided once, by the check that words the message, and a rule only
 * takes the names out of those words. So a fix never differs from what the user reads.
 */
export interface Rule {
  readonly codes: readonly string[];
  readonly advice: RegExp;
  /** `words` are the groups of `advice`. */
  offer(site: Site, ...words: string[]): Offer | readonly Offer[] | undefined | false;
}

export const rule = (codes: string, advice: RegExp, offer: Rule["offer"]): Rule => ({
  codes: codes.split(" "),
  advice,
  offer,
});

export const ANY = /^/;
export const DID_YOU_MEAN = /Did you mean "(.+?)"\?/;
/** More fixes of one kind than this are a list to search, which completion does better. */
export const MOST_CHOICES = 6;

export function siteOf(sources: Sources, types: readonly NodeType[], path: string, finding: Finding): Site | undefined {
  const source = sources.at(path);
  if (source === undefined) return undefined;
  const { root } = source;
  const chain = chainAt(root, finding.start);
  const element = chain.at(-1) ?? root;
  const attribute = element.attributes.find(({ offset }) => offset === finding.start);
  return { sources, types, finding, source, root, section: chain[1] ?? root, parent: chain.at(-2), element, attribute };
}

/** The ID of a node's type, or of the tree that it runs. */
export const idOf = (node: XmlElement): string => (isSubtreeTag(node.tag) && attributeOf(node, "ID")) || typeOf(node);

export function typeCalled({ types }: Site, id: string, isTree = false): NodeType | undefined {
  return types.find((type) => type.id === id && (type.category === "SubTree") === isTree);
}

export const typeAt = (site: Site, node = site.element): NodeType | undefined =>
  typeCalled(site, idOf(node), isSubtreeTag(node.tag));

/** The nodes of the file that have the type of the finding's. One finding may stand for them all. */
export function likeNodes({ root, element }: Site): XmlElement[] {
  return nodesOf(root).filter((node) => typeOf(node) === typeOf(element) && idOf(node) === idOf(element));
}

export const inPlaces = ({ length }: readonly unknown[]): string => (length > 1 ? ` in ${length} places` : "");

/** The names in a list that `listOf` wrote, unless it is cut short. */
export function namesIn(list: string): string[] {
  return / and \d+ more$/.test(list) ? [] : list.split(/, | and /).map((name) => name.replace(/^"|"$/g, ""));
}

export const treeIdsIn = (root: XmlElement): string[] =>
  childrenNamed(root, "BehaviorTree").flatMap((tree) => attributeOf(tree, "ID") || []);

/** The first of `stem`, `stem2`, `stem3`… that no tree of the project has, and no type of node. */
export function freeTreeId(sources: Sources, from: Source, stem: string): string {
  const taken = new Set([from, ...sources.all()].flatMap(({ root }) => treeIdsIn(root)));
  let id = stem;
  for (let number = 2; taken.has(id) || sources.findType(id, from); number++) id = `${stem}${number}`;
  return id;
}
