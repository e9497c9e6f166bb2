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

const labelOf = (node: OutlineNode): string => node.name + portsOf(node);

/**
 * What a step may have in common with another of its type, and how much that says: its name, all its ports together,
 * and each port. A number or a boolean says less, since those are often tuned.
 */
function traitsOf(node: OutlineNode): Map<string, number> {
  const { id, name, attributes } = node;
  const traits = new Map([[portsOf(node), 1]]);
  if (name !== id) traits.set(`${id} ${name}`, 1);
  for (const [port, text] of attributes)
    traits.set(`${id} ${port}=${text}`, /^(-?[\d.]+|true|false)$/.test(text) ? 0.5 : 1);
  return traits;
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
   * never. So two steps are paired if each is more like the other than like its partner.
   */
  private findMovedSteps(): void {
    const { partners, old, now } = this;
    const isLoose = (node: OutlineNode): boolean => {
      const partner = partners.get(node);
      if (partner === undefined || !isStep(node)) return isStep(node);
      return (node.name === node.id || node.name !== partner.name) && portsOf(node) !== portsOf(partner);
    };
    const [olds, nows] = [old.nodes.filter(isLoose), now.nodes.filter(isLoose)];
    const traits = new Map([...olds, ...nows].map((node) => [node, traitsOf(node)]));
    const owners = new Map(nows.flatMap((node) => Array.from(traits.get(node) ?? [], ([trait]) => [trait, node])));
    function likeness(node: OutlineNode, other = partners.get(node)): number {
      let sum = 0;
      for (const [trait, weight] of traits.get(node) ?? []) if (other && traits.get(other)?.has(trait)) sum += weight;
      return sum;
    }
    for (const node of olds) {
      const rivals = Array.from(traits.get(node) ?? []).flatMap(([trait]) => owners.get(trait) ?? []);
      const [best] = rivals
        .filter((each) => likeness(node, each) > Math.max(likeness(node), likeness(each)))
        .sort((a, b) => likeness(node, b) - likeness(node, a));
      if (best !== undefined && likeness(node, best) >= likeness(node, node) / 2) this.join(node, best);
    }
  }

  /**
   * A guess is only in doubt if it has a rival: a twin or, if the node has changed, any of its type. A step has none if
   * only it and its partner have some name or text.
   */
  private findDoubts(olds: OutlineNode[], nows: OutlineNode[]): void {
    const { partners, doubtful } = this;
    const textsOf = (node: OutlineNode): string[] =>
      isStep(node) ? [...traitsOf(node)].flatMap(([trait, weight]) => (weight === 1 ? trait : [])) : [];
    const counts = new Map<string, number>();
    for (const key of [...olds, ...nows].flatMap((node) => [node.id, labelOf(node), ...textsOf(node)])) {
      counts.set(key, (counts.get(key) ?? 0) + 1);
    }
    for (const node of olds) {
      const partner = partners.get(node);
      if (partner === undefined) continue;
      const isSame = labelOf(node) === labelOf(partner);
      if (Number(counts.get(isSame ? labelOf(node) : node.id)) <= 2) continue;
      const isToldApart = isSame
        ? this.keepsItsPlace(node, partner)
        : textsOf(node).some((text) => counts.get(text) === 2 && traitsOf(partner).has(text));
      if (!isToldApart) doubtful.add(node).add(partner);
    }
  }

  /** Whether a twin follows the same sibling as before, and has no twin beside it, as the pause after a waypoint. */
  private keepsItsPlace(old: OutlineNode, node: OutlineNode): boolean {
    const beside = ({ above, branch }: OutlineNode, step: number) => above?.children[branch + step];
    const before = beside(old, -1);
    if (before === undefined || this.doubtful.has(before) || this.partners.get(before) !== beside(node, -1))
      return false;
    return [before, beside(old, 1), beside(node, 1)].every((each) => !each || labelOf(each) !== labelOf(old));
  }

  /** The nodes of the other tree that come from a branch, or that it comes from. */
  across(tree: ReadOutline, top: OutlineNode): OutlineNode[] {
    const likes = tree.nodes.slice(top.uid - 1, top.end - 1).map((node) => this.likes.get(node));
    return likes.filter((like) => like !== undefined);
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
