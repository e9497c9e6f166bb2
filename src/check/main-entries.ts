import { referencedKey } from "../blackboard/scope.ts";
import { Expander, UNKNOWN } from "../compile/expand.ts";
import { keyUses } from "../compile/warnings/key-uses.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Description } from "../model/description.ts";
import { isPort } from "../model/ports.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { builtinsFor } from "../xml/builtins.ts";

/** The entries of the main tree's blackboard, each with the C++ types that models and definitions give its ports. */
export function mainEntries(description: Description, nodes?: readonly Definition[]): Map<string, Set<string>> {
  const entries = new Map<string, Set<string>>();
  const main = description.trees.get(description.main ?? "");
  const expander = new Expander(description, { nodes }, builtinsFor(description, false));
  if (main === undefined || !expander.measurer.count(main)) return entries;
  const records = expander.expand(main);
  const models = nodeModelsOf(description);

  function note(node: NodeRecord, name: string | undefined, type?: string): void {
    const address = name === undefined ? undefined : node.scope.locate(name);
    if (!address || address.scope.parent || referencedKey(`{${address.key}}`, "") !== address.key) return;
    const types = entries.get(address.key) ?? new Set();
    entries.set(address.key, type ? types.add(type) : types);
  }
  for (const { node, key } of keyUses(records, models)) note(node, key);
  for (const node of records) {
    const given = new Map(node.description.attributes.filter(isPort).map(({ name, value }) => [name, String(value)]));
    if (node.isSubtree) for (const name of given.keys()) note(node, node.children[0]?.scope.parentKey(name));
    for (const { key, type } of node.bindings) note(node, key, type.family && type.name);
    for (const port of (node.definition === UNKNOWN && models.get(node.id)?.ports) || []) {
      note(node, referencedKey(given.get(port.name) || (port.default ?? ""), port.name), port.type);
    }
  }
  return entries;
}
