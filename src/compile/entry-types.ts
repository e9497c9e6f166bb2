import type { Binding, NodeRecord } from "../engine/node-record.ts";
import { attributeNamed } from "./linked-keys.ts";
import type { Problems } from "./problems.ts";

interface Use {
  readonly node: NodeRecord;
  readonly binding: Binding;
}

/** Text is converted for each reader, so only a writer of something else fixes an entry's type. */
function fixesType({ port }: Binding): boolean {
  return port.direction !== "input" && port.type.family !== undefined && port.type.family !== "string";
}

function reportConflict({ node, binding }: Use, writer: Use, problems: Problems): void {
  const { name, key, port } = binding;
  problems.atNode("error", "type-conflict", node, attributeNamed(node, name), () => {
    const other = `${writer.node.path} writes it as ${writer.binding.port.type.family} (port "${writer.binding.name}")`;
    return `uses {${key}} as ${port.type.family} (port "${name}"), but ${other}. Use two keys, or one type.`;
  });
}

/** Reports ports that share an entry but not a type. */
export function checkEntryTypes(records: readonly NodeRecord[], problems: Problems): void {
  const writers = new Array<Use | undefined>(records[0]?.scope.layout.addresses.length ?? 0);
  for (const node of records) {
    for (const binding of node.bindings) {
      if (binding.slot >= 0 && fixesType(binding)) writers[binding.slot] ??= { node, binding };
    }
  }
  for (const node of records) {
    for (const binding of node.bindings) {
      const writer = binding.slot < 0 ? undefined : writers[binding.slot];
      const { family } = binding.port.type;
      if (writer && family !== undefined && family !== writer.binding.port.type.family) {
        reportConflict({ node, binding }, writer, problems);
      }
    }
  }
}
