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
  const beside: Relation[] = ["after", "before"];
  const inPlace: Relation[] = ["around", "instead"];
  const isAlone = !picture.hasRoom(picture.shape.node(uid).parent);
  return [
    ...(picture.hasRoom(uid) ? ["inside" as const] : []),
    ...(isAlone ? [...inPlace, ...beside] : [...beside, ...inPlace]),
  ];
}

/** Where a node that has no children of its own goes, unless the user says. */
export function leafRelationAt({ picture }: Editor, uid: number): "inside" | "after" {
  return picture.hasRoom(uid) ? "inside" : "after";
}

export const takesChildren = ({ category }: NodeKind): boolean => category === "Control" || category === "Decorator";

export function addNode(editor: Editor, kind: NodeKind, uid: number, relation: Relation): void {
  const { picture, scene } = editor;
  const element = picture.element(uid);
  editor.edit((root) => {
    if (relation === "instead") return changeType(root, element, kind);
    if (relation === "around") return wrapNodes(root, scene.chosen.has(uid) ? editor.nodes : [element], kind);
    return insertXml(root, picture.slot(uid, relation), nodeXml(root, kind), editor.answers.format);
  });
}

export function copy({ source, nodes }: Editor): string | undefined {
  return source && nodes.length > 0 ? copyNodes(source.root, nodes) : undefined;
}

export function paste(editor: Editor, xml: string): void {
  const uid = anchorOf(editor);
  editor.edit((root) =>
    insertXml(root, editor.picture.slot(uid, leafRelationAt(editor, uid)), xml, editor.answers.format),
  );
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
