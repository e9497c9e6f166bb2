/** What the matcher reads of a node. The nodes of an outline are such. */
export interface MatchNode {
  /** The number of its parent, or 0 for a root. Nodes are numbered from 1, in depth-first order. */
  readonly parent: number;
  /** Its type; for a SubTree, the ID of the tree that it runs. */
  readonly id: string;
  /** A node with no name of its own has its `id` here. */
  readonly name: string;
  readonly category?: string;
  /** Without `name`, in any order. */
  readonly attributes: readonly (readonly [name: string, text: string])[];
}

/** Gives equal texts equal numbers, from 1. */
export class Numbering {
  private readonly numbers = new Map<string, number>();

  get size(): number {
    return this.numbers.size;
  }

  of(text: string): number {
    const number = this.numbers.get(text) ?? this.numbers.size + 1;
    this.numbers.set(text, number);
    return number;
  }
}

/** What nodes can have in common, from the most to the least. */
export type Trait = "shape" | "label" | "title" | "type";

/** One version of a tree, as arrays by node number. Node 0 stands above the roots. */
export class Version {
  readonly count: number;
  readonly parent: Int32Array;
  /** Just past a node's last descendant. */
  readonly end: Int32Array;
  readonly type: Int32Array;
  /** Its own name, or 0. */
  readonly name: Int32Array;
  /** Its type and its own name, or 0 if it has none. */
  readonly title: Int32Array;
  /** Its type, name and attributes. */
  readonly label: Int32Array;
  /** Its title, or else its label. */
  readonly sign: Int32Array;
  /** Its label, and the shapes of its children. */
  readonly shape: Int32Array;
  /** Its number in the other version, or 0. */
  readonly partner: Int32Array;
  private readonly nodes: readonly MatchNode[];

  constructor(nodes: readonly MatchNode[], numbering: Numbering) {
    const column = () => new Int32Array(nodes.length + 1);
    this.nodes = nodes;
    this.count = nodes.length;
    this.parent = column();
    this.end = column();
    this.type = column();
    this.name = column();
    this.title = column();
    this.label = column();
    this.sign = column();
    this.shape = column();
    this.partner = column();
    this.end[0] = nodes.length + 1;
    for (let uid = nodes.length; uid > 0; uid--) {
      const { parent, id, name, category, attributes } = nodes[uid - 1];
      const texts = attributes.map(([key, text]) => numbering.of(`${key}=${text}`)).sort((a, b) => a - b);
      this.parent[uid] = parent;
      this.end[uid] ||= uid + 1;
      this.end[parent] ||= this.end[uid];
      this.type[uid] = numbering.of(category === "SubTree" ? `<${id}` : id);
      if (name !== id) {
        this.name[uid] = numbering.of(name);
        this.title[uid] = numbering.of(`${this.type[uid]} ${this.name[uid]}`);
      }
      this.label[uid] = numbering.of(`${this.type[uid]} ${this.name[uid]} ${texts}`);
      this.sign[uid] = this.title[uid] || this.label[uid];
      const shapes = this.childrenOf(uid).map((child) => this.shape[child]);
      this.shape[uid] = shapes.length === 0 ? this.label[uid] : numbering.of(`${this.label[uid]}(${shapes})`);
    }
  }

  node(uid: number): MatchNode {
    return this.nodes[uid - 1];
  }

  childrenOf(uid: number): number[] {
    const children: number[] = [];
    for (let child = uid + 1; child < this.end[uid]; child = this.end[child]) children.push(child);
    return children;
  }

  /** Whether all that a node holds is one branch of some shape. */
  wraps(uid: number, shape: number): boolean {
    return this.end[uid + 1] === this.end[uid] && this.shape[uid + 1] === shape;
  }

  readonly isLeaf = (uid: number): boolean => this.end[uid] === uid + 1;

  readonly isFree = (uid: number): boolean => this.partner[uid] === 0;

  /** The nodes that have no partner yet. */
  free(): number[] {
    const free: number[] = [];
    for (let uid = 1; uid <= this.count; uid++) if (this.partner[uid] === 0) free.push(uid);
    return free;
  }
}
