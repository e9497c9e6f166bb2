import type { EntryAddress } from "../blackboard/scope.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { keyUses } from "../compile/warnings/key-uses.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { isStandIn } from "../stand-ins/stand-ins.ts";

/** An entry that a script or a defined node reads. */
export interface NeededEntry {
  readonly address: EntryAddress;
  /** The nodes that read it, with the key by which each does. */
  readonly readers: { readonly node: NodeRecord; readonly key: string }[];
  /** A stand-in that is given the entry, and so may be the node that would write it. */
  writer?: NodeRecord;
  /** Some node that really runs may write it. */
  isWritten: boolean;
}

/** The entries that something needs in a tree with stand-ins, which neither read nor write theirs. */
export function neededEntries({ records, layout }: Blueprint<never>): NeededEntry[] {
  const entries = new Map<number, NeededEntry>();
  for (const { node, attribute, key, access } of keyUses(records, new Map())) {
    const address = node.scope.locate(key);
    const slot = address.scope.slots.get(address.key);
    if (slot === undefined) continue;
    const entry = entries.get(slot) ?? { address, readers: [], isWritten: layout.initial[slot] !== undefined };
    entries.set(slot, entry);
    const isScript = attribute?.name.startsWith("_");
    if (isStandIn(node.definition) && !isScript) entry.writer = access === "read" ? (entry.writer ?? node) : node;
    else if (access === "write") entry.isWritten = true;
    else entry.readers.push({ node, key });
  }
  return [...entries.values()].filter(({ readers }) => readers.length > 0);
}
