import type { Description, NodeCategory, TreeDescription } from "../../model/description.ts";
import type { Release } from "../../model/release.ts";
import type { SourceFile } from "../../model/source.ts";
import { CATEGORIES, nodesBelow, treeIdsOf } from "../../xml/elements.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import { parseRoot } from "../../xml/tree-file.ts";

/** A tree as its file spells it. Its `root` is the `<BehaviorTree>` itself if that is empty. */
export interface WrittenTree extends TreeDescription {
  readonly element: XmlElement;
}

/** A file as it was written. A description will not do here, since old names and slips are mended in it. */
export interface WrittenFile {
  readonly root: XmlElement;
  readonly trees: readonly WrittenTree[];
}

/** What a program has registered when it creates a file's trees. */
export interface Loaded extends Description {
  readonly files: readonly WrittenFile[];
  readonly trees: ReadonlyMap<string, WrittenTree>;
}

/** The check of every file may draw on the same library. A source is only ever read for one target. */
const parsed = new WeakMap<SourceFile, WrittenFile>();

function nameNode(element: XmlElement, { format }: Release): void {
  const tag = element.tag === "SubTreePlus" && format === 3 ? "SubTree" : element.tag;
  const id = attributeOf(element, "ID");
  if (!id || !CATEGORIES.has(tag)) return;
  element.id = id;
  element.category = tag as NodeCategory;
  if (tag !== element.tag) element.writtenTag = element.tag;
}

function read(source: SourceFile, release: Release): WrittenFile {
  const known = parsed.get(source);
  if (known) return known;
  const root = parseRoot(source, true);
  const trees = [...treeIdsOf(root)].map(([element, id]) => {
    for (const node of nodesBelow(element)) nameNode(node, release);

    return { id, element, root: element.children[0] ?? element, file: source, offset: element.offset };
  });
  parsed.set(source, { root, trees });
  return { root, trees };
}

/** Format 3 also runs a tree as `<Action ID="Dock"/>`, unless a node has that ID. */
function markCalls(trees: Loaded["trees"], isNode: (id: string) => boolean): void {
  for (const node of [...trees.values()].flatMap(({ element }) => nodesBelow(element))) {
    if (node.category === undefined || node.category === "SubTree" || !trees.has(node.id) || isNode(node.id)) continue;
    node.category = "SubTree";
    node.writtenTag = node.tag;
  }
}

/** A description's file, its includes, and the files of the `used` trees, as a release reads them. */
export function loadedBy(
  release: Release,
  description: Description,
  used: readonly TreeDescription[],
  isNode: (id: string) => boolean,
): Loaded {
  const sources = new Set([description.origin?.file, ...(description.included ?? []), ...used.map(({ file }) => file)]);
  const files = [...sources].flatMap((source) => (source ? read(source, release) : []));
  const trees = new Map<string, WrittenTree>();
  for (const tree of files.flatMap((file) => file.trees)) {
    // Of two in one file, format 4 keeps the later.
    const replaces = !trees.has(tree.id) || release.format === 4;
    if (replaces && description.trees.get(tree.id)?.file === tree.file) trees.set(tree.id, tree);
  }
  if (release.format === 3) markCalls(trees, isNode);
  return { files, trees, models: [] };
}
