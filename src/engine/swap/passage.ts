import type { NodeRecord } from "../node-record.ts";
import type { Progress } from "../progress.ts";
import type { Program, TreeState } from "../tree-state.ts";

/** How a tree goes from its program to another. All is decided before anything changes. */
export interface Passage {
  readonly to: Program;
  /** Where the new nodes stand, but for the cleanups that are owed. */
  readonly nodes: Progress["nodes"];
  /** The RUNNING nodes that go on untouched, each with the node that it becomes. */
  readonly kept: ReadonlyMap<NodeRecord, NodeRecord>;
  partnerOf(old: NodeRecord): NodeRecord | undefined;
  /** Whether an old node and its partner do just the same. */
  isSame(old: NodeRecord): boolean;
  /** Turns the old tree's entries into the new one's. */
  carryEntries(entries: Progress["entries"]): Progress["entries"];
}

/** `node` and all below it, in depth-first order. */
export function branchAt(node: NodeRecord, branch: NodeRecord[] = []): NodeRecord[] {
  branch.push(node);
  for (const child of node.children) branchAt(child, branch);
  return branch;
}

/** By slot. Unlike in a snapshot, outputs that have yet to land are left out: they stay with their actions. */
export function entriesOf(tree: TreeState): Progress["entries"] {
  return tree.versions.map((version, slot) => {
    const { scope, key } = tree.address(slot);
    return { scope: scope.index, key, value: tree.read(slot), version };
  });
}
