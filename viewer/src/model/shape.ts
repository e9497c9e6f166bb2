import { referencedKey } from "../../../src/blackboard/scope.ts";
import { groupBy } from "../../../src/model/collections.ts";
import { type Matching, matchTrees } from "../../../src/model/match/match.ts";
import type { Outline, OutlineNode } from "../../../src/observe/outline.ts";
import { titleOf } from "../../../src/observe/render/card.ts";
import { Mentions } from "./mentions.ts";

/** How many of the subtrees around a node are tried, to tell it from its namesakes. */
const SUBTREES_TRIED = 4;

/** An outline, with the ways through it that the page needs. */
export class Shape {
  readonly outline: Outline;
  private readonly children: number[][];
  private readonly sizes: number[];
  private readonly surnames = new Map<number, string | undefined>();
  private namesakes: Map<string, OutlineNode[]> | undefined;
  private known: Mentions | undefined;

  constructor(outline: Outline) {
    const { nodes } = outline;
    this.outline = outline;
    this.children = Array.from({ length: nodes.length + 1 }, () => []);
    this.sizes = new Array(nodes.length + 1).fill(0);
    for (const { uid, parent } of nodes) this.children[parent].push(uid);
    for (const { uid, parent } of nodes.toReversed()) this.sizes[parent] += this.sizes[uid] + 1;
  }

  get mentions(): Mentions {
    this.known ??= new Mentions(this.outline);
    return this.known;
  }

  node(uid: number): OutlineNode {
    return this.outline.nodes[uid - 1];
  }

  childrenOf(uid: number): readonly number[] {
    return this.children[uid];
  }

  descendantCount(uid: number): number {
    return this.sizes[uid];
  }

  /** From the root down to the node's parent. */
  ancestorsOf(uid: number): OutlineNode[] {
    const ancestors: OutlineNode[] = [];
    for (let node = this.node(this.node(uid).parent); node !== undefined; node = this.node(node.parent)) {
      ancestors.push(node);
    }
    return ancestors.reverse();
  }

  /** What tells a node from others of its name, if there are any: a subtree around it, its parent, or else its number. */
  surnameOf(uid: number): string | undefined {
    if (this.surnames.has(uid)) return this.surnames.get(uid);
    this.namesakes ??= groupBy(this.outline.nodes, titleOf);
    const group = this.namesakes.get(titleOf(this.node(uid))) ?? [];
    if (group.length < 2) return undefined;
    const choices = group.map((node) => {
      const ancestors = this.ancestorsOf(node.uid).reverse();
      const subtrees = [...ancestors.filter(({ category }) => category === "SubTree").map(titleOf), this.outline.id];
      const parent = ancestors.slice(0, 1).filter(({ id, name }) => name !== id);
      return [...subtrees.slice(0, SUBTREES_TRIED), ...parent.map(titleOf)];
    });
    const bearers = groupBy(
      choices.flatMap((each) => [...new Set(each)]),
      (surname) => surname,
    );
    for (const [at, node] of group.entries()) {
      const own = choices[at];
      const isInMain = own[0] === this.outline.id;
      const isAloneInMain = () => choices.every((other) => other === own || other[0] !== own[0]);
      const unique = own.find((surname) => bearers.get(surname)?.length === 1);
      const numbered = isInMain ? (isAloneInMain() ? own[0] : `#${node.uid}`) : `${own[0]} #${node.uid}`;
      this.surnames.set(node.uid, unique ?? numbered);
    }
    return this.surnames.get(uid);
  }

  /** Maps the `uid`s of an earlier version of the tree to those of this one, where a node is still there. */
  renumbering(earlier: Shape): (uid: number) => number | undefined {
    let matching: Matching | undefined;
    return (uid) => {
      matching ??= matchTrees(earlier.outline.nodes, this.outline.nodes);
      return matching.newOf(uid);
    };
  }

  /** The nodes whose name, type, ports or scripts hold `query`; for `{key}`, those that use that entry. */
  search(query: string): number[] {
    const key = referencedKey(query, "=");
    if (key !== undefined && key !== "=") return this.mentions.usersOf(key);
    const wanted = query.trim().toLowerCase();
    if (wanted === "") return [];
    const holds = (text: string) => text.toLowerCase().includes(wanted);
    return this.outline.nodes
      .filter(({ id, name, attributes }) => holds(name) || holds(id) || attributes.some((pair) => pair.some(holds)))
      .map(({ uid }) => uid);
  }
}
