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

export function modelsMarkup(models: readonly NodeModel[]): Markup {
  const entries = models.map(({ id, category, kind, ports }) =>
    markup(category, { ID: id }, [
      ...ports.map(({ direction, name, type, default: value, description }) =>
        markup(`${direction}_port`, { name, type, default: value }, description),
      ),
      ...(kind === undefined ? [] : [markup("MetadataFields", {}, [markup("Metadata", { kind })])]),
    ]),
  );
  return markup("TreeNodesModel", {}, entries);
}

/** A file with the `TreeNodesModel` of these definitions, which Groot2 imports as its palette. */
export function toModelXml(definitions: readonly Definition[]): string {
  const byId = new Map(definitions.map((definition) => [definition.id, definition]));
  return writeDocument(markup("root", { BTCPP_format: "4" }, [modelsMarkup([...byId.values()].map(modelOf))]));
}
