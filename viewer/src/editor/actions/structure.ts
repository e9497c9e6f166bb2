import {
  changeType,
  copyNodes,
  duplicateNodes,
  type Edited,
  EditRefused,
  insertXml,
  moveNodes,
  type NodeKind,
  nodeXml,
  type Slot,
  setAttributeText,
  switchNodes,
  wrapNodes,
} from "../../../../src/xml/edits/index.ts";
import { findAttribute, type XmlElement } from "../../../../src/xml/parse.ts";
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

type Side = "inside" | "before" | "after";

/** Makes an edit that fills a place. An only child that can have no sibling goes into a Sequence first. */
function fill(editor: Editor, uid: number, side: Side, operation: (root: XmlElement, slot: Slot) => Edited): void {
  const { picture } = editor;
  const { parent } = picture.shape.node(uid);
  const isOnlyChild =
    side !== "inside" && uid !== TOP && !picture.hasRoom(parent) && picture.shape.childrenOf(parent).length === 1;
  editor.together(() => {
    if (isOnlyChild) {
      const chosen = [...editor.scene.chosen];
      editor.edit((root) => wrapNodes(root, [picture.element(uid)], { id: "Sequence", category: "Control" }));
      editor.scene.choose(chosen.map((each) => (each < uid ? each : each + 1)));
    }
    editor.edit((root) => operation(root, editor.picture.slot(isOnlyChild ? uid + 1 : uid, side)));
  });
}

function insert(editor: Editor, xml: string, uid: number, side: Side): void {
  fill(editor, uid, side, (root, slot) => insertXml(root, slot, xml, editor.answers.format));
}

/** Moves the selection. */
export function move(editor: Editor, uid: number, side: Side): void {
  fill(editor, uid, side, (root, slot) => moveNodes(root, editor.nodes, slot));
}

export function duplicate(editor: Editor): void {
  fill(editor, anchorOf(editor), "after", (root) => duplicateNodes(root, editor.nodes));
}

/** The old type's ports go if the new one is known to lack them, since the engine would not load the node. */
function retype(editor: Editor, uid: number, kind: NodeKind): void {
  const { types } = editor.answers;
  const element = () => editor.picture.element(uid);
  const had = types.of(element())?.ports ?? [];
  editor.together(() => {
    editor.edit((root) => changeType(root, element(), kind));
    const type = types.of(element());
    if (type === undefined || type.origin === "used" || type.category === "SubTree") return;
    const lost = had
      .map(({ name }) => name)
      .filter(
        (name) => name !== "name" && findAttribute(element(), name) && !type.ports.some((port) => port.name === name),
      );
    for (const name of lost) editor.edit((root) => setAttributeText(root, element(), name, undefined));
    if (lost.length > 0) editor.tell("plain", `Removed the ports that ${type.id} does not have: ${lost.join(", ")}.`);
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
  if (relation === "instead") retype(editor, uid, kind);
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
  const { picture, scene } = editor;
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
    throw new EditRefused(`${shape.node(uid).name} cannot have another child.`);
  move(editor, uid, relation);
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
