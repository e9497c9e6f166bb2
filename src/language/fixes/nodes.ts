import type { NodeCategory } from "../../model/description.ts";
import { renameTag, setAttributes } from "../../xml/edits/attributes.ts";
import { edited } from "../../xml/edits/changes.ts";
import { changeType, deleteNodes, insertXml, moveNodes, type NodeKind, wrapNodes } from "../../xml/edits/index.ts";
import { typeOf } from "../../xml/elements.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import { DID_YOU_MEAN, idOf, inPlaces, likeNodes, type Offer, type Rule, rule, type Site, typeCalled } from "./rule.ts";

/** Stands where a node is needed, until the user puts a real one there. */
export const PLACEHOLDER = "<AlwaysSuccess/>";

const control = (id: string): NodeKind => ({ id, category: "Control" });

function retype(site: Site, nodes: readonly XmlElement[], id: string, category?: NodeCategory): Offer {
  const { root, element } = site;
  const kind = { id, category: category ?? typeCalled(site, id)?.category ?? "Action" };
  // SubTree is a tag and no type: the ID beside it stays.
  const change = (node: XmlElement) => (id === "SubTree" ? renameTag(node, id) : changeType(root, node, kind).edits);
  const written = category === "SubTree" ? `<SubTree ID="${id}">` : id;
  return {
    title: `Change ${typeOf(element)} to ${written}${inPlaces(nodes)}`,
    edit: () => edited(nodes.flatMap(change)),
  };
}

/** The last of the children that a node takes holds all the rest. */
function group({ root, element }: Site, most: number): Offer[] {
  const children = element.children.slice(most - 1);
  return ["Sequence", "Fallback"].map((id) => ({
    title: `Wrap the ${most === 1 ? "" : "last "}${children.length} nodes in a ${id}`,
    edit: () => wrapNodes(root, children, control(id)),
  }));
}

function fill({ root, element }: Site, least: number): Offer {
  const index = element.children.length;
  const count = least - index;
  return {
    title: `Add ${count === 1 ? "an AlwaysSuccess" : `${count} AlwaysSuccess nodes`}, to be replaced`,
    edit: () => insertXml(root, { parent: element, index }, PLACEHOLDER.repeat(count)),
  };
}

function moveOut({ root, parent, element }: Site): Offer | undefined {
  // Other parents give each place a meaning, or take only so many children.
  if (parent === undefined || !/Sequence|Fallback/.test(typeOf(parent))) return undefined;
  return {
    title: `Move the children out, after ${idOf(element)}`,
    edit: () => moveNodes(root, element.children, { parent, index: parent.children.indexOf(element) + 1 }),
  };
}

function removeRest({ root, parent, element }: Site): Offer {
  const rest = parent?.children.slice(parent.children.indexOf(element)) ?? [];
  return {
    title: `Remove ${rest.length === 1 ? idOf(element) : `the ${rest.length} nodes that are never ticked`}`,
    edit: () => deleteNodes(root, rest),
  };
}

/** Writes a node in its other form, whichever the file prefers. */
function respell({ root, element }: Site, tag: string, id: string | undefined): Offer {
  return {
    title: `Write it as <${tag}${id === undefined ? "" : ` ID="${id}"`}>`,
    edit: () => edited([...renameTag(element, tag), ...setAttributes(root, element, [["ID", id]])]),
  };
}

export const NODE_RULES: readonly Rule[] = [
  rule("unknown-node", DID_YOU_MEAN, (site, id) => retype(site, likeNodes(site), id)),
  rule("unknown-node", /Write <(\w+)>\./, (site, id) => retype(site, [site.element], id)),
  rule("unknown-node", /write <SubTree ID="(.+)"\/>/, (site, id) => retype(site, likeNodes(site), id, "SubTree")),
  rule("missing-subtree", DID_YOU_MEAN, ({ root, element }, id) => ({
    title: `Change ${attributeOf(element, "ID")} to ${id}`,
    edit: () => setAttributes(root, element, [["ID", id]]),
  })),
  rule("old-name", /is now called (\w+)\./, (site, id) => !site.attribute && retype(site, [site.element], id)),
  rule("reactive-restart reactive-child", /(?:Use|Make it) a (Sequence|Fallback)\b/, (site, id) =>
    retype(site, [site.element], id, "Control"),
  ),
  rule("reactive-child bad-name", /(?:Write it as|that node, write) <([^\s>]+)(?: ID="(.+)")?>\./, respell),
  rule("reactive-child", /Put it in a Sequence/, ({ root, element }) => ({
    title: "Wrap it in a Sequence",
    edit: () => wrapNodes(root, [element], control("Sequence")),
  })),
  rule("child-count always-throws", /takes \D*(?:\d+ \w+ )?(\d+)\b.*Group them/, (site, most) => group(site, +most)),
  rule("child-count", /Put them in a <Sequence>/, (site) => group(site, 1)),
  rule("child-count always-throws", /takes \D*(\d+)\b.*Add the missing nodes/, (site, least) => fill(site, +least)),
  rule("child-count", /Give it one\./, (site) => fill(site, 1)),
  rule("child-count always-throws", /Move them out/, moveOut),
  rule("unreachable", /Reorder them, or remove one/, removeRest),
  // Without its second child, the third would take that one's place.
  rule("unreachable", /remove the branch/, (site) => site.parent?.children[2] === site.element && removeRest(site)),
];
