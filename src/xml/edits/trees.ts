import { EditRefused } from "../../model/text-edit.ts";
import type { Format } from "../detect-format.ts";
import { isSubtreeTag, MAIN_TREE, modelElementsOf } from "../elements.ts";
import { markup, writeDocument } from "../markup.ts";
import { attributeOf, childrenNamed, type XmlElement } from "../parse.ts";
import { setAttributes } from "./attributes.ts";
import { type Edited, edited, select } from "./changes.ts";
import { pasted } from "./clipboard.ts";
import { deleteChildren } from "./comments.ts";
import { insertChildren } from "./insertion.ts";
import type { Content } from "./layout.ts";
import { checkTreeId, tagStart } from "./new-elements.ts";
import { type ChildPlace, locate } from "./places.ts";
import { hasBreak } from "./tokens.ts";

const treesOf = (root: XmlElement) => childrenNamed(root, "BehaviorTree");
const treeCalled = (root: XmlElement, id: string) => treesOf(root).find((tree) => attributeOf(tree, "ID") === id);

function indexOfTree(root: XmlElement, tree: XmlElement): number {
  const index = root.children.indexOf(tree);
  if (index < 0 || tree.tag !== "BehaviorTree") throw new EditRefused(`<${tree.tag}> is not a tree of this file.`);
  return index;
}

function treeContent(root: XmlElement, id: string, body: Content | undefined): Content {
  return (layout) => {
    const hasLines = hasBreak(layout.separator);
    const indent = layout.indent + layout.step;
    const [separator, closing] = hasLines ? [layout.lineEnd + indent, layout.lineEnd + layout.indent] : ["", ""];
    const inner = body ? separator + body({ ...layout, indent, separator }).text : "";
    return {
      text: `${tagStart(root, markup("BehaviorTree", { ID: id }))}>${inner}${closing}</BehaviorTree>`,
      marks: [0],
    };
  };
}

/** Adds a tree after `after`, or after the last one. A tree that ran because it was alone is named as the main one. */
export function addTree(root: XmlElement, id: string, bodyXml?: string, after?: XmlElement): Edited {
  checkTreeId(id);
  if (treeCalled(root, id)) throw new EditRefused(`This file already has a tree "${id}". Choose another ID.`);
  const trees = treesOf(root);
  const previous = after ?? trees.at(-1);
  const index = previous ? indexOfTree(root, previous) : root.children.findLastIndex(({ tag }) => tag === "include");
  const body = bodyXml?.trim() ? pasted(root, 1, bodyXml) : undefined;
  const main = trees.length === 1 && !attributeOf(root, MAIN_TREE) ? attributeOf(trees[0], "ID") : undefined;
  return edited([
    ...(main ? setAttributes(root, root, [[MAIN_TREE, main]]) : []),
    insertChildren(locate(root, root), index + 1, treeContent(root, id, body)),
  ]);
}

/** Deletes a tree, with the file's model of it and its mention as the main tree. Selects a neighbouring tree. */
export function deleteTree(root: XmlElement, tree: XmlElement): Edited {
  indexOfTree(root, tree);
  const id = attributeOf(tree, "ID");
  const others = treesOf(root).filter((other) => other !== tree);
  const isGone = id !== undefined && !others.some((other) => attributeOf(other, "ID") === id);
  const models = modelElementsOf(root).filter(
    (model) => isGone && isSubtreeTag(model.tag) && attributeOf(model, "ID") === id,
  );
  const neighbour = others.find(({ offset }) => offset > tree.offset) ?? others.at(-1);
  return edited([
    ...deleteChildren([tree, ...models].map((element) => locate(root, element) as ChildPlace)),
    ...(isGone && attributeOf(root, MAIN_TREE) === id ? setAttributes(root, root, [[MAIN_TREE, undefined]]) : []),
    ...(neighbour ? [select(neighbour)] : []),
  ]);
}

/** Names the tree to run, which may be one of another file. */
export function setMainTree(root: XmlElement, id: string): Edited {
  checkTreeId(id);
  const tree = treeCalled(root, id);
  return edited([...setAttributes(root, root, [[MAIN_TREE, id]]), ...(tree ? [select(tree)] : [])]);
}

/** A file with one empty tree. */
export function newFileText(treeId: string, format: Format): string {
  checkTreeId(treeId);
  const tree = markup("BehaviorTree", { ID: treeId });
  return writeDocument(markup("root", { BTCPP_format: String(format), [MAIN_TREE]: treeId }, [tree]));
}
