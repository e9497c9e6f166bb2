import type { MatchNode } from "../model/match/match.ts";
import { treeIdsOf } from "../xml/elements.ts";
import type { XmlElement } from "../xml/parse.ts";
import type { Item } from "./change.ts";
import { fieldsOf, itemOf, readNode } from "./elements.ts";

/** The category of the node that stands for a `<BehaviorTree>`, whose `id` is the tree's. */
export const TREE = "BehaviorTree";

export interface ForestNode {
  readonly uid: number;
  readonly parent: number;
  /** The `uid` of its `<BehaviorTree>`. */
  readonly tree: number;
  /** The `uid` of the sibling before it, or 0. */
  readonly previous: number;
  readonly depth: number;
  /** Just past its last descendant. */
  end: number;
  readonly id: string;
  readonly category?: string;
  readonly fields: Map<string, string>;
  readonly element: XmlElement;
}

/** All the trees of one version of a file, as they are written. Nodes are numbered from 1, in the file's order. */
export class Forest {
  readonly nodes: ForestNode[] = [];
  readonly trees: ForestNode[];
  readonly treesById: ReadonlyMap<string, ForestNode>;

  constructor(root: XmlElement | undefined) {
    this.trees = [...(root ? treeIdsOf(root) : [])].map(([element, id]) =>
      this.add(element, undefined, 0, { id, category: TREE, fields: fieldsOf(element, "ID") }),
    );
    this.treesById = new Map(this.trees.toReversed().map((tree) => [tree.id, tree]));
  }

  node(uid: number): ForestNode {
    return this.nodes[uid - 1];
  }

  childrenOf({ uid, end }: ForestNode): ForestNode[] {
    const children: ForestNode[] = [];
    for (let child = uid + 1; child < end; child = this.node(child).end) children.push(this.node(child));
    return children;
  }

  /** A node and all below it. */
  branchOf({ uid, end }: ForestNode): ForestNode[] {
    return this.nodes.slice(uid - 1, end - 1);
  }

  item(node: ForestNode): Item {
    return itemOf(node.element, node, node.parent === 0 ? undefined : this.node(node.tree).id);
  }

  /** For the matcher. With `treeIds`, each tree fits only the tree that has the ID given there. */
  forMatching(treeIds?: (id: string) => string): MatchNode[] {
    return this.nodes.map(({ parent, id: written, category, fields }) => {
      const attributes = [...fields].filter(([key]) => key !== "name");
      const id = parent === 0 || category === "SubTree" ? (treeIds?.(written) ?? written) : written;
      if (parent === 0) return { parent, id: treeIds ? `${TREE} ${id}` : TREE, name: id, attributes };
      const name = fields.get("name");
      return { parent, id, name: !name || name === written ? id : name, category, attributes };
    });
  }

  private add(element: XmlElement, parent: ForestNode | undefined, previous: number, read = readNode(element)) {
    const uid = this.nodes.length + 1;
    const [tree, depth] = parent ? [parent.tree, parent.depth + 1] : [uid, 0];
    const { id, category, fields } = read;
    const node: ForestNode = {
      uid,
      parent: parent?.uid ?? 0,
      tree,
      previous,
      depth,
      end: 0,
      id,
      category,
      fields,
      element,
    };
    this.nodes.push(node);
    let last = 0;
    for (const child of element.children) last = this.add(child, node, last).uid;
    node.end = this.nodes.length + 1;
    return node;
  }
}
