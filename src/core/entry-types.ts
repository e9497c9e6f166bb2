import type { Binding, NodeRecord } from "./node.ts";
import type { Problems } from "./problems.ts";

interface Use {
  readonly node: NodeRecord;
  readonly binding: Binding;
}

/** Text is converted for each reader, so only a writer of something else fixes an entry's type. */
function fixesType({ port }: Binding): boolean {
  return port.direction !== "input" && port.type.family !== undefined && port.type.family !== "string";
}

/** Reports ports that share an entry but not a type. */
export function checkEntryTypes(records: readonly NodeRecord[], problems: Problems): void {
  const writers = new Map<number, Use>();
  for (const node of records) {
    for (const binding of node.bindings) {
      if (binding.slot >= 0 && fixesType(binding) && !writers.has(binding.slot))
        writers.set(binding.slot, { node, binding });
    }
  }
  for (const node of writers.size === 0 ? [] : records) {
    for (const { name, key, slot, port } of node.bindings) {
      const writer = writers.get(slot);
      const written = writer?.binding.port.type;
      if (!writer || !written || port.type.family === undefined || port.type.family === written.family) continue;
      const attribute = node.description.attributes.find((other) => other.name === name);
      problems.atNode("error", "type-conflict", node, attribute, () => {
        const other = `${writer.node.path} writes it as ${written.name} (port "${writer.binding.name}")`;
        return `uses {${key}} as ${port.type.name} (port "${name}"), but ${other}. Use two keys, or one type.`;
      });
    }
  }
}
