import {
  MODEL_KINDS,
  type NodeCategory,
  type NodeModel,
  type PortDirection,
  type PortModel,
} from "../model/description.ts";
import { CATEGORIES, modelElementsOf } from "./elements.ts";
import { interned } from "./names.ts";
import { attributeOf, childrenNamed, type XmlElement } from "./parse.ts";

const DIRECTIONS = new Map<string, PortDirection>([
  ["input_port", "input"],
  ["output_port", "output"],
  ["inout_port", "inout"],
  ["bidirectional_port", "inout"],
]);

export function readPort(element: XmlElement): PortModel[] {
  const direction = DIRECTIONS.get(element.tag);
  const name = attributeOf(element, "name");
  if (direction === undefined || name === undefined) return [];
  const { file, offset } = element;
  const description = element.text.trim() || attributeOf(element, "description");
  const type = attributeOf(element, "type");
  return [
    { name: interned(name), direction, type, default: attributeOf(element, "default"), description, file, offset },
  ];
}

function readMetadata(model: XmlElement): Pick<NodeModel, "kind" | "hasUnknownPorts"> {
  const fields = childrenNamed(model, "MetadataFields").flatMap(({ children }) => children);
  const says = (name: string, value: string) => fields.some((field) => attributeOf(field, name) === value);
  return {
    kind: MODEL_KINDS.find((kind) => says("kind", kind)),
    hasUnknownPorts: says("unknown_ports", "true") || undefined,
  };
}

/** The entries of a file's `<TreeNodesModel>`. Editors keep more in there, which is passed over. */
export function readModels(root: XmlElement): NodeModel[] {
  return modelElementsOf(root).flatMap((element) => {
    const { tag, file, offset } = element;
    const id = attributeOf(element, "ID");
    if (id === undefined || !CATEGORIES.has(tag)) return [];
    const ports = element.children.flatMap(readPort);
    return { id: interned(id), category: tag as NodeCategory, ...readMetadata(element), ports, file, offset };
  });
}
