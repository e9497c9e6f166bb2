import { type Matching, matchTrees } from "../../../src/model/match/match.ts";
import type { Outline, OutlineNode } from "../../../src/observe/outline.ts";

/** An outline, with the ways through it that the page needs. */
export class Shape {
  readonly outline: Outline;
  private readonly children: number[][];
  private readonly sizes: number[];

  constructor(outline: Outline) {
    const { nodes } = outline;
    this.outline = outline;
    this.children = Array.from({ length: nodes.length + 1 }, () => []);
    this.sizes = new Array(nodes.length + 1).fill(0);
    for (const { uid, parent } of nodes) this.children[parent].push(uid);
    for (const { uid, parent } of nodes.toReversed()) this.sizes[parent] += this.sizes[uid] + 1;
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

  /** Maps the `uid`s of an earlier version of the tree to those of this one, where a node is still there. */
  renumbering(earlier: Shape): (uid: number) => number | undefined {
    let matching: Matching | undefined;
    return (uid) => {
      matching ??= matchTrees(earlier.outline.nodes, this.outline.nodes);
      return matching.newOf(uid);
    };
  }

  /** The nodes whose name, type, ports or scripts hold `query`. */
  search(query: string): number[] {
    const wanted = query.trim().toLowerCase();
    if (wanted === "") return [];
    const holds = (text: string) => text.toLowerCase().includes(wanted);
    return this.outline.nodes
      .filter(({ id, name, attributes }) => holds(name) || holds(id) || attributes.some((pair) => pair.some(holds)))
      .map(({ uid }) => uid);
  }
}
