import { addTo } from "../model/collections.ts";
import { type Matching, matchTrees } from "../model/match/match.ts";
import { longestRise } from "../model/match/order.ts";
import { type FieldChange, fieldChanges } from "./change.ts";
import type { Forest, ForestNode } from "./forest.ts";

/** A SubTree that only one version has, and the branches that stand in its place in the other. */
export interface Call {
  readonly call: ForestNode;
  readonly branches: ForestNode[];
  /** The root of the called tree, if the branch is a copy of that and has not moved there. */
  readonly original?: ForestNode;
}

/** One version, and what became of its nodes in the other. */
export class Side {
  readonly forest: Forest;
  /** The paired nodes that have kept their place. */
  readonly staying = new Set<ForestNode>();
  /** The nodes without a partner that hold one that has kept its place. */
  readonly wrappers = new Set<ForestNode>();
  /** By their SubTree nodes. */
  readonly calls = new Map<ForestNode, Call>();
  /** The branches for which the other version has a SubTree. */
  readonly called = new Set<ForestNode>();
  readonly partnerOf: (node: ForestNode) => ForestNode | undefined;
  private readonly keepers: (ForestNode | undefined)[] = [];

  constructor(forest: Forest, partnerOf: Side["partnerOf"]) {
    this.forest = forest;
    this.partnerOf = partnerOf;
    for (const { uid, parent } of forest.nodes) {
      const above = forest.node(parent);
      this.keepers[uid] = above && partnerOf(above) ? above : this.keepers[parent];
    }
  }

  /** The nearest node above that has a partner. */
  keeperOf({ uid }: ForestNode): ForestNode | undefined {
    return this.keepers[uid];
  }

  /** Whether a node is the top of a branch that only this version has. */
  isTop(node: ForestNode): boolean {
    const isOwn = (each: ForestNode | undefined) => each && !this.partnerOf(each) && !this.wrappers.has(each);
    return isOwn(node) === true && !isOwn(this.forest.node(node.parent));
  }

  stay(node: ForestNode): void {
    const { forest, wrappers } = this;
    this.staying.add(node);
    let above = forest.node(node.parent);
    for (; above && !this.partnerOf(above) && !wrappers.has(above); above = forest.node(above.parent))
      wrappers.add(above);
  }
}

/** New IDs by old ones. A tree was renamed if it holds much of what one that is gone held. */
function renamedTrees(old: Forest, now: Forest): Map<string, string> {
  const gone = old.trees.filter(({ id }) => !now.treesById.has(id));
  if (gone.length === 0 || now.trees.every(({ id }) => old.treesById.has(id))) return new Map();
  const matching = matchTrees(old.forMatching(), now.forMatching());
  const isAlone = old.trees.length === 1 && now.trees.length === 1;
  return new Map(
    gone.flatMap((tree): [string, string][] => {
      const heir = now.node(matching.newOf(tree.uid) ?? 0);
      if (heir?.parent !== 0 || old.treesById.has(heir.id)) return [];
      const kept = old.branchOf(tree).filter(({ uid, id }) => {
        const partner = now.node(matching.newOf(uid) ?? 0);
        return partner?.tree === heir.uid && partner.id === id;
      });
      // Most trees share a Sequence at the top.
      const [shared, size] = [kept.length, Math.min(tree.end - tree.uid, heir.end - heir.uid) - 1];
      return isAlone || shared === size || (shared > 1 && shared * 2 >= size) ? [[tree.id, heir.id]] : [];
    }),
  );
}

/** The types of a branch's nodes, and how they nest. */
function skeletonOf(forest: Forest, top: ForestNode): string {
  return JSON.stringify(forest.branchOf(top).map(({ id, depth }) => [id, depth - top.depth]));
}

/** Finds the SubTrees of one side that stand where the other has the content of their trees. */
function findCalls(here: Side, there: Side): void {
  const calls = new Map<string, ForestNode[]>();
  const skeletons = new Map<ForestNode, string>();
  for (const call of here.forest.nodes.toReversed()) {
    const tree = call.category === "SubTree" && here.isTop(call) && here.forest.treesById.get(call.id);
    const keeper = here.keeperOf(call);
    if (!tree || !keeper || tree.end === tree.uid + 1) continue;
    const skeleton = skeletons.get(tree) ?? skeletonOf(here.forest, here.forest.node(tree.uid + 1));
    skeletons.set(tree, skeleton);
    for (const sign of [tree.uid, skeleton]) addTo(calls, `${here.partnerOf(keeper)?.uid} ${sign}`, call);
  }
  if (calls.size === 0) return;
  const callsAt = (branch: ForestNode, sign: unknown) => calls.get(`${there.keeperOf(branch)?.uid} ${sign}`);
  for (const branch of there.forest.nodes) {
    const partner = there.partnerOf(branch);
    const call = partner && !here.keeperOf(partner) && callsAt(branch, partner.tree)?.at(-1);
    if (!call) continue;
    if (!here.calls.get(call)?.branches.push(branch)) here.calls.set(call, { call, branches: [branch] });
    there.called.add(branch);
  }
  for (const branch of there.forest.nodes.filter((node) => there.isTop(node))) {
    if (there.forest.branchOf(branch).some(there.partnerOf)) continue;
    const waiting = callsAt(branch, skeletonOf(there.forest, branch));
    let call = waiting?.pop();
    while (call && here.calls.has(call)) call = waiting?.pop();
    if (!call) continue;
    const original = here.forest.node((here.forest.treesById.get(call.id) as ForestNode).uid + 1);
    here.calls.set(call, { call, branches: [branch], original });
    there.called.add(branch);
  }
}

/** The trees of two versions of a file, paired node by node. */
export class Comparison {
  readonly old: Side;
  readonly now: Side;
  /** The new IDs of trees, by their old ones. */
  readonly renamed: ReadonlyMap<string, string>;
  private readonly matching: Matching;

  constructor(old: Forest, now: Forest) {
    const renamed = renamedTrees(old, now);
    const matching = matchTrees(
      old.forMatching((id) => renamed.get(id) ?? id),
      now.forMatching((id) => id),
    );
    const kept = new Set(old.trees.map(({ id }) => renamed.get(id) ?? id).filter((id) => now.treesById.has(id)));
    function fits(a: ForestNode | undefined, b: ForestNode | undefined): boolean {
      if (!a || !b || (a.parent === 0) !== (b.parent === 0)) return false;
      const [{ id }, { id: to }] = [old.node(a.tree), now.node(b.tree)];
      const from = renamed.get(id) ?? id;
      // A tree that came has nothing from one that went, or it would count as renamed.
      return a.parent === 0 ? from === to : kept.has(from) || kept.has(to);
    }
    this.renamed = renamed;
    this.matching = matching;
    this.old = new Side(old, (node) => {
      const partner = now.node(matching.newOf(node.uid) ?? 0);
      return fits(node, partner) ? partner : undefined;
    });
    this.now = new Side(now, (node) => {
      const partner = old.node(matching.oldOf(node.uid) ?? 0);
      return fits(partner, node) ? partner : undefined;
    });
    this.findStaying();
    findCalls(this.now, this.old);
    findCalls(this.old, this.now);
  }

  isGuess(old: ForestNode): boolean {
    return this.matching.isGuess(old.uid);
  }

  /** What differs between two nodes themselves. A SubTree that follows its renamed tree has not changed. */
  fieldsBetween(old: ForestNode, now: ForestNode): FieldChange[] {
    const fields = fieldChanges(old.fields, now.fields);
    if (old.parent === 0) return fields;
    const [wasCall, isCall] = [old, now].map(({ category }) => category === "SubTree");
    const hasSameId = old.id === now.id || (isCall && this.renamed.get(old.id) === now.id);
    if (wasCall !== isCall || (old.category && now.category && old.category !== now.category)) {
      fields.unshift({ name: "(category)", old: old.category, new: now.category });
    }
    if (!hasSameId) fields.unshift({ name: wasCall && isCall ? "ID" : "(type)", old: old.id, new: now.id });
    return fields;
  }

  /** A node has kept its place if it is still below the same node, and in order with most of the others there. */
  private findStaying(): void {
    const { old, now } = this;
    const families = new Map<ForestNode, [ForestNode, ForestNode][]>();
    for (const node of old.forest.nodes) {
      const [partner, keeper] = [old.partnerOf(node), old.keeperOf(node)];
      if (partner && keeper && old.partnerOf(keeper) === now.keeperOf(partner))
        addTo(families, keeper, [node, partner]);
    }
    for (const family of families.values()) {
      for (const [node, partner] of longestRise(family, ([, { uid }]) => uid)) {
        old.stay(node);
        now.stay(partner);
      }
    }
  }
}
