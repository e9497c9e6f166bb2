import type { NodeCategory } from "../../model/description.ts";
import { spanOf } from "../../xml/edits/tokens.ts";
import { CATEGORIES, categoryByChildren, isSubtreeTag, MAIN_TREE, typeOf } from "../../xml/elements.ts";
import { attributeOf, type XmlElement } from "../../xml/parse.ts";
import type { OutlineEntry } from "../language.ts";
import type { Source, Sources } from "../sources.ts";

/** Editors refuse an entry whose name is blank. */
const labelOf = (element: XmlElement, attribute: string) => attributeOf(element, attribute)?.trim() || undefined;

function ofNodes(sources: Sources, source: Source, parent: XmlElement): OutlineEntry[] {
  return parent.children.flatMap((node): OutlineEntry | [] => {
    const { tag, children } = node;
    if (tag === "remap") return [];
    const isTree = isSubtreeTag(tag);
    const id = (isTree ? labelOf(node, "ID") : typeOf(node).trim()) || tag;
    const written = CATEGORIES.has(tag) ? (tag as NodeCategory) : categoryByChildren(children.length);
    const kind = isTree ? "SubTree" : (sources.findType(id, source)?.category ?? written);
    const name = labelOf(node, "name") ?? id;
    return {
      ...spanOf(node),
      name,
      ...(name !== id && { detail: id }),
      kind,
      children: ofNodes(sources, source, node),
    };
  });
}

/** A file's trees with their nodes, and its models. Each entry spans its whole element. */
export function outline(sources: Sources, path: string): OutlineEntry[] {
  const source = sources.at(path);
  if (source === undefined) return [];
  const main = attributeOf(source.root, MAIN_TREE);
  return source.root.children.flatMap((section): OutlineEntry | [] => {
    const name = labelOf(section, "ID") ?? section.tag;
    if (section.tag === "BehaviorTree") {
      const children = ofNodes(sources, source, section);
      return { ...spanOf(section), name, ...(name === main && { detail: "main" }), kind: "tree", children };
    }
    if (section.tag !== "TreeNodesModel") return [];
    const children = section.children.map((model): OutlineEntry => {
      return {
        ...spanOf(model),
        name: labelOf(model, "ID") ?? model.tag,
        detail: model.tag,
        kind: "model",
        children: [],
      };
    });
    return { ...spanOf(section), name, kind: "model", children };
  });
}
