import { Literal } from "../blackboard/keys.ts";
import { showValue } from "../blackboard/literals.ts";
import { formatAny } from "../blackboard/port-type.ts";
import type { Port } from "../blackboard/ports.ts";
import { keyOnPort } from "../blackboard/scope.ts";
import { any } from "../blackboard/value-types.ts";
import { CATEGORIES, type Definition } from "../define/definition.ts";
import type { NodeModel } from "../model/description.ts";
import { type Markup, markup, writeDocument } from "./markup.ts";

/** A port's value as a file spells it. Text, such as a `{key}`, stays as it is. Throws if a file would take a value for a key. */
export function formatValue(id: string, name: string, value: unknown, port: Port | undefined): string {
  if (typeof value === "string") return value;
  if (value instanceof Literal && port?.type === any) return `json:${JSON.stringify(value.text)}`;
  const text = value instanceof Literal ? value.text : port ? port.type.format(value) : formatAny(value);
  if (keyOnPort(text, name, port?.direction ?? "input") === undefined) return text;
  throw new TypeError(
    `"${name}" of ${id} cannot be written as XML, where ${showValue(text)} would name an entry. Pass that text through the blackboard.`,
  );
}

/** What a `TreeNodesModel` would say of a definition. */
export function modelOf({
  id,
  kind,
  ports,
  subtree,
}: Pick<Definition, "id" | "kind" | "ports" | "subtree">): NodeModel {
  return {
    id,
    category: subtree ? "SubTree" : CATEGORIES[kind],
    ports: Object.entries(ports).map(([name, port]) => ({
      name,
      direction: port.direction,
      type: port.type.name,
      default: port.default === undefined ? undefined : formatValue(id, name, port.default, port),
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
