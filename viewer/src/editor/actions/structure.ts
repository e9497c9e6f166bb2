import {
  changeType,
  copyNodes,
  EditRefused,
  insertXml,
  moveNodes,
  type NodeKind,
  nodeXml,
  switchNodes,
  wrapNodes,
} from "../../../../src/xml/edits/index.ts";
import type { Editor } from "../model/editor.ts";
import { TOP } from "../model/picture.ts";

/** Where something goes, as seen from a node. */
export type Relation = "inside" | "after" | "before" | "around" | "instead";

/** The node that an edit starts from: the selected one, or else the tree's first. */
export function anchorOf({ scene, picture }: Editor): number {
  const uid = scene.selected ?? TOP;
  return uid === TOP ? (picture.shape.childrenOf(TOP)[0] ?? TOP) : uid;
}

/** The relations that make sense at a node, the likeliest first. */
export function relationsAt({ picture }: Editor, uid: number): Relation[] {
  if (uid === TOP) return ["inside"];
  return [...(picture.hasRoom(uid) ? ["inside" as const] : []), "after", "before", "around", "instead"];
}

export const takesChildren = ({ category }: NodeKind): boolean => category === "Control" || category === "Decorator";

/** An only child cannot have a sibling, so it goes into a Sequence first. */
function insert(editor: Editor, xml: string, uid: number, relation: "inside" | "before" | "after"): void {
  const { picture, answers } = editor;
  const isOnlyChild = relation !== "inside" && uid !== TOP && !picture.hasRoom(picture.shape.node(uid).parent);
  const insertAt = (at: number) =>
    editor.edit((root) => insertXml(root, editor.picture.slot(at, relation), xml, answers.format));
  if (!isOnlyChild) {
    insertAt(uid);
    return;
  }
  editor.together(() => {
    editor.edit((root) => wrapNodes(root, [picture.element(uid)], { id: "Sequence", category: "Control" }));
    insertAt(uid + 1);
  });
}

export function addNode(
  editor: Editor,
  kind: NodeKind,
  uid = anchorOf(editor),
  relation = relationsAt(editor, uid)[0],
): void {
  const { picture, scene, source } = editor;
  const element = picture.element(uid);
  if (relation === "instead") editor.edit((root) => changeType(root, element, kind));
  else if (relation === "around")
    editor.edit((root) => wrapNodes(root, scene.chosen.has(uid) ? editor.nodes : [element], kind));
  else if (source) insert(editor, nodeXml(source.root, kind), uid, relation);
}

export function copy({ source, nodes }: Editor): string | undefined {
  return source && nodes.length > 0 ? copyNodes(source.root, nodes) : undefined;
}

export function paste(editor: Editor, xml: string): void {
  const uid = anchorOf(editor);
  insert(editor, xml, uid, editor.picture.hasRoom(uid) ? "inside" : "after");
}

/** Moves the selection past a sibling, out to follow its parent, or into the sibling before it. */
export function nudge(editor: Editor, way: "previous" | "next" | "parent" | "child"): void {
  const { picture, scene, nodes } = editor;
  const { shape } = picture;
  const uids = [...scene.chosen].filter((uid) => uid !== TOP);
  const first = uids.reduce((a, b) => Math.min(a, b));
  const { parent } = shape.node(first);
  const siblings = shape.childrenOf(parent);
  const before = siblings[siblings.indexOf(first) - 1];
  const after = siblings[siblings.findLastIndex((uid) => scene.chosen.has(uid)) + 1];
  const [uid, relation] = (
    {
      previous: [before, "before"],
      next: [after, "after"],
      parent: [shape.node(parent).parent > TOP ? parent : undefined, "after"],
      child: [before, "inside"],
    } as const
  )[way];
  if (uid === undefined) return;
  if (relation === "inside" && !picture.hasRoom(uid))
    throw new EditRefused(`${shape.node(uid).name} takes no further child.`);
  editor.edit((root) => moveNodes(root, nodes, picture.slot(uid, relation)));
}

/** Whether a selected node is the one that was switched off. */
export function isOff({ scene, picture }: Editor): boolean {
  const { switches, shape } = picture;
  const isWrapped = (uid: number) =>
    switches.has(shape.node(uid).parent) && shape.childrenOf(shape.node(uid).parent).length === 1;
  return [...scene.chosen].some((uid) => switches.has(uid) || isWrapped(uid));
}

export function toggleOff(editor: Editor): void {
  editor.edit((root) => switchNodes(root, editor.nodes, isOff(editor), editor.answers.format));
}
