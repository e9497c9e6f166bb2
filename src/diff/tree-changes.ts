import { listOf } from "../model/suggest.ts";
import { type Change, fullLabelOf, labelOf } from "./change.ts";
import type { Call, Comparison, Side } from "./comparison.ts";
import type { ForestNode } from "./forest.ts";

/** A change, with the nodes that it is about in each version. */
export interface NodeChange {
  readonly change: Change;
  readonly old?: ForestNode;
  readonly now?: ForestNode;
}

const label = ({ forest }: Side, node: ForestNode) => labelOf(forest.item(node));
const labels = (side: Side, nodes: readonly ForestNode[]) => listOf(nodes.map((node) => label(side, node)));

function parentLabel(side: Side, node: ForestNode): string {
  const parent = side.forest.node(node.parent);
  return parent.parent === 0 ? `the top of ${parent.id}` : label(side, parent);
}

/** Such as `after Spin in Sequence "recover"`. */
function placeOf(side: Side, node: ForestNode): string {
  const { forest } = side;
  const parent = forest.node(node.parent);
  if (parent.parent === 0) return `at the top of ${parent.id}`;
  if (node.previous !== 0) return `after ${label(side, forest.node(node.previous))} in ${label(side, parent)}`;
  return `${node.end === parent.end ? "in" : "first in"} ${label(side, parent)}`;
}

/** What came or went with a node. What has a partner has moved, and is a change of its own. */
function belowOf(side: Side, top: ForestNode): Change["below"] {
  const below = [];
  for (let uid = top.uid + 1; uid < top.end; ) {
    const node = side.forest.node(uid);
    const hasMoved = side.partnerOf(node) !== undefined;
    if (!hasMoved) below.push({ ...side.forest.item(node), depth: node.depth - top.depth });
    uid = hasMoved ? node.end : uid + 1;
  }
  return below.length > 0 ? below : undefined;
}

/** Puts a comparison into changes, in the order of the new file. */
class Telling {
  private readonly comparison: Comparison;
  private readonly found: { readonly rank: number; readonly told: NodeChange }[] = [];
  /** For each old node, the number of the new node that stands where it did. */
  private readonly oldRanks: number[] = [];

  constructor(comparison: Comparison) {
    const { old, now } = comparison;
    this.comparison = comparison;
    for (const node of old.forest.nodes) {
      const partner = old.partnerOf(node);
      const { uid, parent, previous } = node;
      // A branch that has moved tells nothing of where it was.
      const start = old.partnerOf(old.forest.node(parent) ?? node)?.uid ?? this.oldRanks[parent];
      const rank = previous === 0 ? (start ?? now.forest.nodes.length + uid) : this.oldRanks[previous];
      this.oldRanks[uid] = partner && old.staying.has(node) ? partner.end - 1 : rank;
    }
  }

  tell(): NodeChange[] {
    const { old, now } = this.comparison;
    for (const node of old.forest.nodes) if (!old.partnerOf(node)) this.tellLoner(old, now, node);
    for (const node of now.forest.nodes) {
      const partner = now.partnerOf(node);
      if (partner) this.tellPair(partner, node);
      else this.tellLoner(now, old, node);
    }
    return this.found.sort((a, b) => a.rank - b.rank).map(({ told }) => told);
  }

  private add(kind: Change["kind"], message: string, old?: ForestNode, now?: ForestNode, more?: Partial<Change>): void {
    const { old: before, now: after, renamed } = this.comparison;
    const node = (now ?? old) as ForestNode;
    const { id } = (now ? after : before).forest.node(node.tree);
    const change: Change = {
      kind,
      subject: node.parent === 0 ? "tree" : "node",
      tree: now ? id : (renamed.get(id) ?? id),
      message,
      old: old && before.forest.item(old),
      new: now && after.forest.item(now),
      ...more,
    };
    this.found.push({ rank: now?.uid ?? this.oldRanks[node.uid] + 0.5, told: { change, old, now } });
  }

  private tellPair(old: ForestNode, now: ForestNode): void {
    const { comparison } = this;
    const { old: before, now: after } = comparison;
    const isGuess = comparison.isGuess(old) || undefined;
    if (now.parent === 0) {
      if (old.id !== now.id) this.add("renamed", `tree ${old.id} to ${now.id}`, old, now);
    } else if (!after.staying.has(now) && !after.called.has(now) && !before.called.has(old)) {
      const [from, to] = [before.forest.node(old.tree), after.forest.node(now.tree)];
      const isSibling = before.partnerOf(before.forest.node(old.parent))?.uid === now.parent;
      const tree = before.partnerOf(from) === to || old.depth === 1 ? "" : ` of the tree ${from.id}`;
      const origin = isSibling ? "" : `, from ${parentLabel(before, old)}${tree}`;
      this.add("moved", `${label(after, now)}: now ${placeOf(after, now)}${origin}`, old, now, { isGuess });
    }
    this.tellFields(old, now, isGuess);
  }

  private tellFields(old: ForestNode, now: ForestNode, isGuess?: true): void {
    const fields = this.comparison.fieldsBetween(old, now);
    if (fields.length === 0) return;
    const message = now.parent === 0 ? `tree ${now.id}` : label(this.comparison.now, now);
    this.add("changed", message, old, now, { fields, isGuess });
  }

  /** A node that only one version has. */
  private tellLoner(side: Side, other: Side, node: ForestNode): void {
    const isNew = side === this.comparison.now;
    const call = side.calls.get(node);
    if (call) this.tellCall(side, other, call);
    else if (side.wrappers.has(node)) this.tellWrapper(side, node);
    else if (side.isTop(node) && !side.called.has(node)) {
      const what = fullLabelOf(side.forest.item(node));
      const place = () => (isNew ? placeOf(side, node) : `from ${parentLabel(side, node)}`);
      const message = node.parent === 0 ? `tree ${what}` : `${what}, ${place()}`;
      const more = { below: belowOf(side, node) };
      if (isNew) this.add("added", message, undefined, node, more);
      else this.add("removed", message, node, undefined, more);
    }
  }

  private tellWrapper(side: Side, wrapper: ForestNode): void {
    const held = side.forest.childrenOf(wrapper).filter((child) => side.staying.has(child) || side.wrappers.has(child));
    let first = held[0];
    while (!side.staying.has(first)) first = side.forest.node(first.uid + 1);
    const holder = side.forest.item(wrapper);
    const [here, there] = [side.forest.item(first), side.partnerOf(first) as ForestNode];
    if (side === this.comparison.now) {
      const message = `${labels(side, held)} in ${fullLabelOf(holder)}`;
      this.add("wrapped", message, there, wrapper, { new: here, holder });
    } else {
      const message = `${labels(side, held)} from ${fullLabelOf(holder)}`;
      this.add("unwrapped", message, wrapper, there, { old: here, holder });
    }
  }

  private tellCall(side: Side, other: Side, { call, branches, original }: Call): void {
    const isNew = side === this.comparison.now;
    const holder = side.forest.item(call);
    const [first] = branches;
    if (isNew) this.add("extracted", `${labels(other, branches)} into ${fullLabelOf(holder)}`, first, call, { holder });
    else this.add("inlined", `${fullLabelOf(holder)} as ${labels(other, branches)}`, call, first, { holder });
    if (original === undefined) return;
    const originals = side.forest.branchOf(original);
    for (const [index, copy] of other.forest.branchOf(first).entries()) {
      if (isNew) this.tellFields(copy, originals[index]);
      else this.tellFields(originals[index], copy);
    }
  }
}

export function treeChanges(comparison: Comparison): NodeChange[] {
  return new Telling(comparison).tell();
}
