import type { Layout } from "../blackboard/scope.ts";
import type { TreeNode } from "../define/tree-node.ts";
import { Frame } from "../engine/frame.ts";
import { ACTION, type NodeRecord, POLICY, SERIES, SYNC_ACTION } from "../engine/node-record.ts";
import { PolicyFrame } from "../engine/policy.ts";
import { PASSING } from "../engine/word.ts";
import type { Description } from "../model/description.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { RUNNING } from "../model/status.ts";

/** A checked tree, with all that its instances share. It never changes. `Env` is what its nodes need of `env`. */
export class Blueprint<in Env = unknown> {
  /** The ID of the main tree. */
  readonly id: string;
  readonly root: TreeNode;
  /** Every node, with subtrees expanded, in depth-first order: a node's index is its `uid` less one. */
  readonly nodes: readonly TreeNode[];
  readonly description: Description;
  /** What looks wrong, but does not keep the tree from running. */
  readonly warnings: readonly Diagnostic[];
  /** @internal `nodes`, as the engine sees them. */
  readonly records: readonly NodeRecord[];
  /** @internal */
  readonly layout: Layout;
  /** @internal */
  readonly blankWords: number[] = [];
  /** @internal */
  readonly blankFrames: undefined[] = [];
  /** Never set: it carries `Env` for the compiler. */
  declare readonly needs?: (env: Env) => void;

  /** @internal */
  constructor(
    id: string,
    records: readonly NodeRecord[],
    layout: Layout,
    description: Description,
    warnings: readonly Diagnostic[],
  ) {
    this.id = id;
    this.root = records[0];
    this.nodes = records;
    this.records = records;
    this.layout = layout;
    this.description = description;
    this.warnings = warnings;
    this.blankWords.push(0);
    for (const node of records) this.place(node);
    for (const node of records) this.placeStamps(node);
    const deep = new Set<NodeRecord | undefined>();
    for (const node of records.toReversed()) this.placeResumption(node, deep);
  }

  /** Decides how a node is run, and where each tree keeps what it knows of it. */
  private place(node: NodeRecord): void {
    const { parent, form, behavior } = node;
    node.Frame = form === POLICY ? PolicyFrame : Frame;
    node.firstChild = node.children[0];
    node.firstChildSlot = this.blankWords.length;
    for (const child of node.children) child.slot = this.blankWords.push(0) - 1;

    const keepsData = node.bindings.length > 0 || behavior.memory !== undefined;
    if (keepsData || form === POLICY || (form <= SYNC_ACTION && behavior.state !== undefined)) {
      node.frameSlot = this.blankFrames.push(undefined) - 1;
    }
    if (form === ACTION) node.activationSlot = this.blankFrames.push(undefined) - 1;
    node.waits =
      behavior.waits === true && node.bindings.every(({ slot, port }) => slot < 0 || port.direction === "output");
    if ((form === SERIES ? !node.reactive : node.waits) && !node.guards?._while) node.runningWord |= PASSING;

    if (parent === undefined) return;
    node.next = parent.children[node.branch + 1];
    const mayDisplace = parent.reactive ? node.branch < parent.children.length - 1 : parent.form === POLICY;
    node.contender = mayDisplace && parent.children.length > 1 ? node : parent.contender;
  }

  /** Only an action that can be tried first needs a stamp, and only the controls above one. */
  private placeStamps(node: NodeRecord): void {
    if (node.form !== ACTION || node.preempts || node.contender === undefined) return;
    node.stampSlot = this.blankWords.push(-1) - 1;
    for (let above = node.contender.parent; above?.stampSlot === -1; above = above.contender?.parent) {
      above.stampSlot = this.blankWords.push(0) - 1;
    }
  }

  /**
   * A tick resumes below a node that it may pass by, if that saves a step and it cannot always pass the parent too.
   * `deep` has the nodes with a child that is a parent and may be RUNNING.
   */
  private placeResumption(node: NodeRecord, deep: Set<NodeRecord | undefined>): void {
    const { parent, form, children, runningWord } = node;
    if (form === POLICY || deep.has(node) || children.some((child) => child.form === ACTION)) deep.add(parent);
    const isTop = parent?.form !== SERIES || parent.runningWord === RUNNING;
    if (isTop && runningWord !== RUNNING && deep.has(node)) node.resumeSlot = this.blankWords.push(node.index) - 1;
  }
}
