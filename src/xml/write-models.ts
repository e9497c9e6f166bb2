import type { Port } from "../blackboard/ports.ts";
import { CATEGORIES, type Definition } from "../define/definition.ts";
import type { NodeModel } from "../model/description.ts";
import { type Markup, markup, writeDocument } from "./markup.ts";

/** A port's value as a file spells it. Text, such as a `{key}`, stays as it is. */
export function formatValue(value: unknown, port: Port): string {
  return typeof value === "string" ? value : port.type.format(value);
}

/** What a `TreeNodesModel` would say of a definition. */
export function modelOf({ id, kind, ports }: Definition): NodeModel {
  return {
    id,
    category: CATEGORIES[kind],
    ports: Object.entries(ports).map(([name, port]) => ({
      name,
      direction: port.direction,
      type: port.type.name,
      default: port.default === undefined ? undefined : formatValue(port.default, port),
      description: port.description,
    })),
  };
}

function metadataMarkup({ kind, hasUnknownPorts }: NodeModel): Markup[] {
  const fields = [
    ...(kind === undefined ? [] : [markup("Metadata", { kind })]),
    ...(hasUnknownPorts ? [markup("Metadata", { unknown_ports: "true" })] : []),
  ];
  return fields.length === 0 ? [] : [markup("MetadataFields", {}, fields)];
}

export function modelsMarkup(models: readonly NodeModel[]): Markup {
  const entries = models.map((model) =>
    markup(model.category, { ID: model.id }, [
      ...model.ports.map(({ direction, name, type, default: value, description }) =>
        markup(`${direction}_port`, { name, type, default: value }, description),
      ),
      ...metadataMarkup(model),
    ]),
  );
  return markup("TreeNodesModel", {}, entries);
}

/** A file that holds these models and no tree. */
export function writeModels(models: readonly NodeModel[]): string {
  return writeDocument(markup("root", { BTCPP_format: "4" }, [modelsMarkup(models)]));
}

/** A file with the `TreeNodesModel` of these definitions, which Groot2 imports as its palette. */
export function toModelXml(definitions: readonly Definition[]): string {
  const byId = new Map(definitions.map((definition) => [definition.id, definition]));
  return writeModels([...byId.values()].map(modelOf));
}
