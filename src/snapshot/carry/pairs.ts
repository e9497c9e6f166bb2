import type { NodeRecord } from "../../engine/node-record.ts";
import type { Program } from "../../engine/tree-state.ts";
import { matchTrees } from "../../model/match/match.ts";
import { type Outline, type OutlineNode, outlineOf, type ReadOutline, readOutline } from "../outline.ts";

/** Missions of several deploys may be restored side by side. */
const MOST_KEPT = 16;

const kept = new WeakMap<Program, Map<Outline, Pairs>>();

export const isStep = ({ form }: OutlineNode): boolean => form === "action" || form === "syncAction";

export const isWithin = (node: OutlineNode | undefined, top: OutlineNode): node is OutlineNode =>
  node !== undefined && node.uid >= top.uid && node.uid < top.end;

export const stepsIn = ({ now }: Pairs, { uid, end }: OutlineNode): OutlineNode[] =>
  now.nodes.slice(uid - 1, end - 1).filter(isStep);

export const portsOf = (node: OutlineNode): string => JSON.stringify([node.id, node.attributes]);

/** What a step may have in common with another of its type: its name, all its ports, and each of them. */
function traitsOf(node: OutlineNode): string[] {
  const { id, name, attributes } = node;
  const own = name === id ? [] : [`${id} ${name}`];
  return [...own, portsOf(node), ...attributes.map(([port, text]) => `${id} ${port}=${text}`)];
}

/** Which node of an old tree is which of a new one. */
export class Pairs {
  readonly old: ReadOutline;
  readonly now: ReadOutline;
  readonly records: readonly NodeRecord[];
  /** Both ways: the nodes that the matcher has paired, whatever their types. */
  readonly likes = new Map<OutlineNode, OutlineNode>();
  /** Both ways: those of them that are of one type. */
  readonly partners = new Map<OutlineNode, OutlineNode>();
  /** New nodes that may well be another of the old ones, and such old nodes. */
  readonly doubtful = new Set<OutlineNode>();

  constructor(from: Outline, to: Program) {
    this.old = readOutline(from);
    this.now = readOutline(outlineOf(to));
    this.records = to.records;
    const { partners, old, now } = this;
    const { newOf, isGuess } = matchTrees(old.nodes, now.nodes);
    for (const node of old.nodes) {
      const like = now.nodes[(newOf(node.uid) ?? 0) - 1];
      if (like !== undefined) this.join(node, like);
    }
    this.findMovedSteps();
    const olds = old.nodes.filter((node) => !partners.has(node) || isGuess(node.uid));
    const nows = now.nodes.filter((node) => !partners.has(node) || isGuess(partners.get(node)?.uid as number));
    this.findDoubts(olds, nows);
  }

  private join(old: OutlineNode, node: OutlineNode): void {
    const { likes, partners } = this;
    for (const each of [likes.get(old), likes.get(node)] as OutlineNode[]) {
      likes.delete(each);
      partners.delete(each);
    }
    likes.set(old, node).set(node, old);
    if (old.form === node.form && (old.id === node.id || old.form === "subtree"))
      partners.set(old, node).set(node, old);
  }

  /**
   * The matcher goes by place, so it may miss a step that was both moved and changed. That step would run twice, or
   * never. So a new step that is more like an old one than its partner is takes over.
   */
  private findMovedSteps(): void {
    const { partners, old, now } = this;
    const spare = new Map<string, OutlineNode>();
    for (const node of now.nodes.filter((each) => isStep(each) && !partners.has(each))) {
      for (const trait of traitsOf(node)) spare.set(trait, node);
    }
    for (const node of spare.size === 0 ? [] : old.nodes.filter(isStep)) {
      const traits = new Set(traitsOf(node));
      const score = (other?: OutlineNode) => (other ? traitsOf(other).filter((each) => traits.has(each)).length : 0);
      const least = Math.max(score(partners.get(node)) + 1, traits.size / 2);
      const rivals = [...traits].flatMap((trait) => spare.get(trait) ?? []);
      const [best] = rivals.filter((each) => !partners.has(each)).sort((a, b) => score(b) - score(a));
      if (score(best) >= least) this.join(node, best);
    }
  }

  /** A guess is only in doubt if it has a rival: a twin or, if the node has changed, any of its type. */
  private findDoubts(olds: OutlineNode[], nows: OutlineNode[]): void {
    const counts = new Map<string, number>();
    const labelOf = (node: OutlineNode): string => node.name + portsOf(node);
    for (const key of [...olds, ...nows].flatMap((node) => [node.id, labelOf(node)])) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    for (const node of olds) {
      const partner = this.partners.get(node);
      if (partner && Number(counts.get(labelOf(node) === labelOf(partner) ? labelOf(node) : node.id)) > 2) {
        this.doubtful.add(node).add(partner);
      }
    }
  }

  /** The nodes of the other tree that come from a branch, or that it comes from. */
  across(tree: ReadOutline, top: OutlineNode): OutlineNode[] {
    return tree.nodes.slice(top.uid - 1, top.end - 1).flatMap((node) => this.likes.get(node) ?? []);
  }
}

export function pairsOf(from: Outline, to: Program): Pairs {
  const known = kept.get(to) ?? new Map<Outline, Pairs>();
  const pairs = known.get(from) ?? new Pairs(from, to);
  known.delete(from);
  kept.set(to, known.set(from, pairs));
  if (known.size > MOST_KEPT) known.delete(known.keys().next().value as Outline);
  return pairs;
}
