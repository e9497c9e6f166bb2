import { SourceFile } from "../../model/source.ts";
import { MAIN_TREE } from "../../xml/elements.ts";
import { findAttribute, parseLoosely } from "../../xml/parse.ts";

const SECTIONS = ["BehaviorTree", "TreeNodesModel"];

/** Whether a text is a tree file, even a half-typed one. It gives no answer while the text is too short to show that. */
export function isTreeText(text: string): boolean | undefined {
  if (!/^\s*(<|$)/.test(text)) return false;
  const { root, problem } = parseLoosely(new SourceFile("", text));
  if (findAttribute(root, "BTCPP_format") || findAttribute(root, MAIN_TREE)) return true;
  if ([root, ...root.children].some(({ tag }) => SECTIONS.includes(tag))) return true;
  if (root.tag !== "root") return "root".startsWith(root.tag) && root.children.length === 0 ? undefined : false;
  if (root.children.some((child) => child.tag === "include" && findAttribute(child, "path"))) return true;
  if (!root.children.every(({ tag }) => SECTIONS.some((section) => section.startsWith(tag)))) return false;
  return problem === undefined ? undefined : true;
}
