import type { NodeModel, PortModel } from "./description.ts";

/** Whether an attribute of a node is a port, and not its name or one of the engine's own. */
export function isPort({ name }: { readonly name: string }): boolean {
  return name !== "ID" && name !== "name" && !name.startsWith("_");
}

/** Likely an enum that the program registers. */
export const ENUM_LIKE = /^[A-Z][A-Z\d_]+$/;

/** With more ports than this, an index finds one faster than a scan does. */
const FEW_PORTS = 32;
const portIndexes = new WeakMap<NodeModel, Map<string, PortModel>>();

/** The port of a model that has this name. */
export function portOf(model: NodeModel, name: string): PortModel | undefined {
  if (model.ports.length <= FEW_PORTS) return model.ports.find((port) => port.name === name);
  const index = portIndexes.get(model) ?? new Map(model.ports.map((port) => [port.name, port]));
  portIndexes.set(model, index);
  return index.get(name);
}
