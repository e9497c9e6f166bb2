import { addTo } from "../../model/collections.ts";
import type { NodeModel, PortModel } from "../../model/description.ts";
import { EditRefused } from "../../model/text-edit.ts";
import { modelElementsOf, takesId } from "../elements.ts";
import type { Markup } from "../markup.ts";
import { attributeOf, childrenNamed, findAttribute, type XmlElement } from "../parse.ts";
import { readPort } from "../read-models.ts";
import { modelsMarkup } from "../write-models.ts";
import { checkName, renameTag, setAttributes } from "./attributes.ts";
import { type Change, type Edited, edited, select } from "./changes.ts";
import { deleteChildren } from "./comments.ts";
import { insertChildren } from "./insertion.ts";
import type { Content } from "./layout.ts";
import { checkKind, contentFrom, elementText } from "./new-elements.ts";
import { childOf, locate } from "./places.ts";
import { linesAt } from "./style.ts";
import { attributesEnd, contentOf, tokensIn, withLineEnds } from "./tokens.ts";

const childrenOf = ({ content }: Markup) => content as readonly Markup[];
const unselected = (change: Change): Change => ({ ...change, marks: [] });

function checkPorts({ id, ports }: NodeModel, present: ReadonlySet<string>): void {
  const names = new Set<string>();
  for (const { name } of ports) {
    if (names.size === names.add(name).size) throw new EditRefused(`${id} has two ports called ${name}. Rename one.`);
    if (present.has(name)) continue;
    checkName(name);
    if (name === "ID" || name === "name")
      throw new EditRefused(`Every node has "${name}", so a port needs another name.`);
  }
}

/** Changes the text between a port's tags. Comments there stay. */
function describe(root: XmlElement, port: XmlElement, description: string): Change[] {
  const text = withLineEnds(elementText(description), linesAt(locate(root, port)).lineEnd);
  if (port.closeOffset < 0)
    return text ? [{ start: attributesEnd(port), end: port.end, text: `>${text}</${port.tag}>` }] : [];
  const content = contentOf(port);
  const old = tokensIn(port.file.text, content).filter(({ kind }) => kind === "text");
  if (old.length === 0) return [{ start: content.start, end: content.start, text }];
  return old.map(({ start, end }, index) => ({ start, end, text: index === 0 ? text : "" }));
}

function changePort(root: XmlElement, element: XmlElement, old: PortModel, port: PortModel): Change[] {
  const tag = old.direction === port.direction ? element.tag : `${port.direction}_port`;
  const description = port.description?.trim() ?? "";
  const isSame = description === (old.description?.trim() ?? "");
  const hasAttribute = findAttribute(element, "description") !== undefined;
  const values: [string, string | undefined][] = [
    ["type", port.type],
    ["default", port.default],
  ];
  if (!isSame && hasAttribute) values.push(["description", description || undefined]);
  const needsText = !isSame && (!hasAttribute || element.text.trim() !== "");
  return [
    ...renameTag(element, tag),
    ...setAttributes(root, element, values),
    ...(needsText ? describe(root, element, description).map((change) => closedAs(change, element, tag)) : []),
  ];
}

/** An empty element that opens while it is renamed must close under its new name. */
function closedAs(change: Change, { tag, closeOffset }: XmlElement, name: string): Change {
  return closeOffset < 0 ? { ...change, text: `${change.text.slice(0, -tag.length - 1)}${name}>` } : change;
}

/** Sets the fields that the model has, in an entry that has some. */
function changeFields(root: XmlElement, section: XmlElement, wanted: readonly Markup[]): Change[] {
  const holderOf = ({ attributes: [[name]] }: Markup) => section.children.find((field) => findAttribute(field, name));
  const added = wanted.filter((field) => !holderOf(field));
  const changes: Change[] = wanted.flatMap((field) => {
    const holder = holderOf(field);
    return holder ? setAttributes(root, holder, field.attributes) : [];
  });
  if (added.length === 0) return changes;
  return [...changes, insertChildren(locate(root, section), section.children.length, contentFrom(root, added))];
}

function changeEntry(root: XmlElement, entry: XmlElement, model: NodeModel, wanted: Markup): Change[] {
  const place = locate(root, entry);
  const present = entry.children.flatMap((element, index) =>
    readPort(element).map((port) => ({ element, index, port })),
  );
  const byName = new Map(present.map((each) => [each.port.name, each]));
  checkPorts(model, new Set(byName.keys()));
  const gone = present.filter(({ port }) => !model.ports.some(({ name }) => name === port.name));
  const leaving = new Set(gone.map(({ element }) => element));
  const tag = entry.tag === "SubTreePlus" && model.category === "SubTree" ? entry.tag : model.category;
  const changes: Change[] = renameTag(entry, tag);

  // A new port follows the one that it follows in the model.
  const added = new Map<number, Markup[]>();
  let slot = 0;
  for (const [index, part] of childrenOf(wanted).entries()) {
    const old = byName.get(model.ports[index]?.name);
    const [fields] = part.tag === "MetadataFields" ? childrenNamed(entry, part.tag) : [];
    if (old) {
      changes.push(...changePort(root, old.element, old.port, model.ports[index]));
      slot = old.index + 1;
    } else if (fields) changes.push(...changeFields(root, fields, childrenOf(part)));
    else addTo(added, slot, part);
  }
  for (const [index, parts] of added)
    changes.push(closedAs(insertChildren(place, index, contentFrom(root, parts), leaving), entry, tag));
  return [select(entry), ...changes.map(unselected), ...deleteChildren(gone.map(({ index }) => childOf(place, index)))];
}

/** Writes a model into `<TreeNodesModel>`, and selects its entry. Of an entry that is there, only what differs changes. */
export function declareNode(root: XmlElement, model: NodeModel): Edited {
  checkKind(root, model);

  const newSection = modelsMarkup([model]);
  const [wanted] = childrenOf(newSection);
  const entry = modelElementsOf(root).find((each) => attributeOf(each, "ID") === model.id && takesId(each.tag));
  if (entry) return edited(changeEntry(root, entry, model, wanted));
  checkPorts(model, new Set());
  const section = childrenNamed(root, "TreeNodesModel").at(-1);
  if (section)
    return edited([insertChildren(locate(root, section), section.children.length, contentFrom(root, [wanted]))]);
  const content: Content = (layout) => {
    const { text } = contentFrom(root, [newSection])(layout);
    return { text, marks: [text.indexOf("<", 1)] };
  };
  return edited([insertChildren(locate(root, root), root.children.length, content)]);
}
