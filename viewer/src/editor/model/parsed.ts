import { valueSpan } from "../../../../src/language/symbols/spans.ts";
import type { Diagnostic } from "../../../../src/model/diagnostic.ts";
import { SourceFile } from "../../../../src/model/source.ts";
import type { EditedFile } from "../../../../src/viewer-link/editing/project-link.ts";
import { MAIN_TREE } from "../../../../src/xml/elements.ts";
import { attributeOf, childrenNamed, findAttribute, parseLoosely, type XmlElement } from "../../../../src/xml/parse.ts";

export interface Parsed {
  readonly path: string;
  readonly root: XmlElement;
  /** Why the text is not well formed. */
  readonly problem?: Diagnostic;
  readonly trees: readonly XmlElement[];
  readonly main: XmlElement | undefined;
}

const byPath = new Map<string, Parsed>();

export const idOf = (tree: XmlElement): string => attributeOf(tree, "ID") ?? "";

/** The same object for as long as the file's text is the same. */
export function parsed({ path, text }: EditedFile): Parsed {
  const known = byPath.get(path);
  if (known?.root.file.text === text) return known;
  const { root, problem } = parseLoosely(new SourceFile(path, text));
  const trees = childrenNamed(root, "BehaviorTree");
  const main = trees.find((tree) => idOf(tree) === attributeOf(root, MAIN_TREE));
  const fresh = { path, root, problem, trees, main };
  byPath.set(path, fresh);
  return fresh;
}

/** The tree whose text holds `offset`. */
export function treeAt(source: Parsed | undefined, offset: number | undefined): XmlElement | undefined {
  return source?.trees.find((tree) => offset !== undefined && tree.offset <= offset && offset < tree.end);
}

/** Where the value of an attribute begins. */
export function valueOffset(element: XmlElement, name: string): number | undefined {
  const attribute = findAttribute(element, name);
  return attribute && valueSpan(element, attribute).start;
}

/** Where a node's type, or a tree's ID, is named. */
export function typeOffset(element: XmlElement): number {
  return valueOffset(element, "ID") ?? element.offset + 1;
}
