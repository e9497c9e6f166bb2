// All of a robot's navigators publish on one topic, and each goal may name its own tree.

import { addTo } from "../../model/collections.ts";
import { IDLE } from "../../model/status.ts";
import type { Outline, OutlineNode } from "../../observe/outline.ts";
import type { Change } from "./tree-log.ts";

/** Finds the nodes of a tree that a change may be about. */
export class NodeFinder {
  private readonly nodes: readonly OutlineNode[];
  private readonly byName = new Map<string, number[]>();

  constructor({ nodes }: Outline) {
    this.nodes = nodes;
    for (const { uid, id, name, category } of nodes) {
      // BehaviorTree.CPP 3 calls a SubTree by its ID, whatever its name.
      for (const each of new Set([name, category === "SubTree" ? id : name])) addTo(this.byName, each, uid);
    }
  }

  candidates({ name, uid }: Change): readonly number[] {
    const named = this.byName.get(name) ?? [];
    return uid === undefined ? named : named.filter((each) => each === uid);
  }

  /** Whether it is surely about a root: that of any tree, if it has a uid. */
  isRoot({ name, uid }: Change): boolean {
    return uid === undefined ? name === this.nodes[0].name && this.byName.get(name)?.length === 1 : uid === 1;
  }

  /** Why a change has no candidates. */
  misfit({ name, uid }: Change): string {
    const there = uid === undefined ? undefined : this.nodes[uid - 1];
    if (there !== undefined) return `node ${uid} is "${name}" in the bag and "${there.name}" in the tree`;
    if (uid !== undefined) return `node ${uid} is "${name}" in the bag, and the tree has ${this.nodes.length} nodes`;
    return `the tree has no node "${name}"`;
  }
}

/** One run of a tree, or several if the log does not show where one ends. */
export interface Goal {
  readonly changes: readonly Change[];
  /** The first change that shows it to be of another tree. */
  readonly misfit: Change | undefined;
  /** It has no misfit, and the log has enough of the tree to trust that. */
  readonly isOfTree: boolean;
}

export function splitIntoGoals(changes: readonly Change[], finder: NodeFinder): Goal[] {
  const cuts = [0];
  let [messageStart, lastOfRoot] = [0, -1];
  for (const [index, change] of changes.entries()) {
    if (change.leads) messageStart = index;
    if (!finder.isRoot(change)) continue;
    // Some roots become RUNNING only after their children.
    if (change.from === IDLE) cuts.push(Math.max(messageStart, lastOfRoot + 1));
    if (change.to === IDLE) cuts.push(index + 1);
    lastOfRoot = index;
  }
  const goals = cuts
    .map((start, index) => changes.slice(start, cuts[index + 1]))
    .filter((part) => part.length > 0)
    .map((part) => ({ changes: part, misfit: part.find((change) => finder.candidates(change).length === 0) }));
  const starts = ({ changes: part }: (typeof goals)[number]) =>
    part.some((each) => each.from === IDLE && finder.isRoot(each));
  // A few changes fit many trees. So a goal without its start counts only if a whole goal fits, or if all goals do.
  const isProven = goals.some((goal) => !goal.misfit && starts(goal)) || goals.every(({ misfit }) => !misfit);
  return goals.map((goal) => ({ ...goal, isOfTree: isProven && goal.misfit === undefined }));
}
