import { isScript } from "../../define/definition.ts";
import { type FileEdit, replaceNode, type TextEdit } from "../../xml/edits/index.ts";
import { attributesEnd, contentOf } from "../../xml/edits/tokens.ts";
import { findAttribute, type XmlAttribute } from "../../xml/parse.ts";
import type { Sources } from "../sources.ts";
import type { Call } from "../symbols/calls.ts";
import { type Project, projectOf } from "../symbols/project.ts";
import { contentsOf, type Node, type Tree } from "../symbols/trees.ts";
import { checkSubtreeCount, editedPart, FileEdits, verbatim } from "./file-edits.ts";
import { inlineKeys } from "./inline-keys.ts";
import { keepMain } from "./main-tree.ts";
import { checkFitsFormat3, withMigrated } from "./other-format.ts";
import { checkOneMeaning, checkWellFormed, chosenNode, refuse, shown } from "./refusals.ts";
import { parentThatTells } from "./resets.ts";

/** These attributes have no meaning without the SubTree. */
const OF_SUBTREE = /^_(_|(autoremap|format|collapsed|uid|fullpath)$)/;

const hasScript = ({ name, value }: XmlAttribute) => isScript(name) && value.trim() !== "";

function checkMovable(project: Project, node: Node, callee: Tree): void {
  checkWellFormed([callee.source]);
  const { length } = callee.element.children;
  if (length !== 1)
    refuse(`The tree ${callee.id} has ${length} nodes at its top, but needs exactly one. Fix it first.`);
  if (callee === node.tree) refuse(`The tree ${callee.id} runs itself, so it cannot be inlined. Remove this SubTree.`);
  const { source } = node.tree;
  const lost = callee.subtrees.find((each) => project.calleeOf(each) !== project.findTree(each.id, source));
  if (lost) refuse(`In ${source.path}, ${shown(lost)} would not run the same tree. Rename or include that tree first.`);
}

/** The SubTree's name, its pre- and post-conditions, and the notes of editors. */
function ownAttributes({ node, arguments: given }: Call): XmlAttribute[] {
  return node.element.attributes.filter(({ name, value }) => {
    const isOwn = name === "name" ? value !== node.id : name[0] === "_" && !OF_SUBTREE.test(name) && !given.has(name);
    return isOwn && value.trim() !== "";
  });
}

/** The tree's nodes as they are to stand in the SubTree's place. A Sequence holds what their top node cannot. */
function inlinedXml(project: Project, call: Call, callee: Tree): string {
  const { edits, setters } = inlineKeys(project, call, callee);
  const [top] = callee.element.children;
  const own = ownAttributes(call);
  const text = own.map(({ offset, end }) => ` ${call.node.element.file.text.slice(offset, end)}`).join("");
  const clashes =
    own.some(({ name }) => findAttribute(top, name)) || (own.some(hasScript) && top.attributes.some(hasScript));
  const body = (more: TextEdit[]) => editedPart(callee.source, contentOf(callee.element), [...edits, ...more]);
  const needsReset = parentThatTells(project, call.node, callee.nodes[0]);
  if (setters.length === 0 && !clashes && !needsReset)
    return body([{ start: attributesEnd(top), end: attributesEnd(top), text }]);
  const nodes = body([]).trimEnd();
  return `<Sequence${text}>${setters.map((setter) => `\n${setter}`).join("")}${/^ *[\r\n]/.test(nodes) ? "" : "\n"}${nodes}\n</Sequence>`;
}

/** Whether the inlined tree is left as one that no other of the file runs. */
function isLastUse(node: Node, callee: Tree): boolean {
  const { source } = node.tree;
  const uses = contentsOf(source).nodes.get(callee.id) ?? [];
  return callee.source === source && uses.every((use) => use === node || !use.isSubtree);
}

function inlineIn(project: Project, node: Node): FileEdit[] {
  const { source } = node.tree;
  const callee = project.calleeOf(node) ?? refuse(`The project has no tree "${node.id}". Add or include it first.`);
  checkMovable(project, node, callee);
  checkOneMeaning(project, [node]);
  if (callee.source.format < source.format) return inlineIn(withMigrated(project, callee), node);
  if (callee.source.format > source.format) checkFitsFormat3(callee, source);
  const xml = inlinedXml(project, project.callOf(node), callee);
  const edits = [
    ...replaceNode(source.root, node.element, verbatim(xml)).edits,
    ...(isLastUse(node, callee) ? keepMain(project, source) : []),
  ];
  checkSubtreeCount(source, edits, callee.subtrees.length - 1);
  return new FileEdits().add(source, edits).finish();
}

/** Puts its tree's nodes in the place of the SubTree whose `<` is at `offset`. The tree itself stays. */
export function inline(sources: Sources, path: string, offset: number): FileEdit[] {
  const project = projectOf(sources);
  const node = chosenNode(project, path, offset);
  if (!node.isSubtree) refuse(`<${node.id}> runs no tree. Select a SubTree to inline.`);
  return inlineIn(project, node);
}
