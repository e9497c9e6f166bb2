import type { Layout } from "../blackboard/scope.ts";
import { runAction } from "../engine/action.ts";
import { siteOf } from "../engine/bare-leaves.ts";
import { runInstant } from "../engine/instant.ts";
import {
  ACTION,
  BARE_LEAF,
  BARE_SERIES,
  GENERAL,
  type NodeRecord,
  PLAIN_ACTION,
  PLAIN_SERIES,
  POLICY,
  type Runner,
  SCRIPTED_LEAF,
  SERIES,
  SINGLE_LEAF,
  SYNC_ACTION,
  type TreeNode,
} from "../engine/node-record.ts";
import { runPolicy } from "../engine/policy.ts";
import { runSeries } from "../engine/series.ts";
import type { Description } from "../model/description.ts";
import type { Diagnostic } from "../model/diagnostic.ts";

/** By the form of a node. */
const RUNNERS: readonly Runner[] = [runInstant, runInstant, runAction, runSeries, runPolicy];

function linkChildren(series: NodeRecord): void {
  const { children } = series;
  const isBare = (child: NodeRecord | undefined): boolean =>
    child !== undefined && child.route <= SINGLE_LEAF && child.frameSlot < 0;
  let next: NodeRecord | undefined;
  for (let index = children.length - 1; index >= 0; index--) {
    const child = children[index];
    if (isBare(child) && (children.length === 1 || isBare(next) || (index > 0 && isBare(children[index - 1])))) {
      child.route = BARE_LEAF;
      child.site = siteOf(child.tick);
    }
    child.next = next;
    child.afterBare = next?.route === BARE_LEAF ? next.afterBare : next;
    next = child;
  }
  series.firstChild = next;
  const isAllBare = next?.route === BARE_LEAF && next.afterBare === undefined;
  if (isAllBare && series.route === PLAIN_SERIES) series.route = BARE_SERIES;
}

function routeOf({ form, guards, preempts, makeState, script }: NodeRecord): number {
  if (form > SYNC_ACTION) {
    return guards !== undefined || form === POLICY ? GENERAL : form === ACTION ? PLAIN_ACTION : PLAIN_SERIES;
  }
  if (preempts || makeState || guards?._onSuccess || guards?._onFailure || guards?._post || guards?._onHalted)
    return GENERAL;
  return guards || script ? SCRIPTED_LEAF : SINGLE_LEAF;
}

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
  /** @internal What a new tree copies. */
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
    for (const node of records) {
      this.placeStamps(node);
      if (node.form === SERIES) linkChildren(node);
    }
  }

  /** Decides how a node is run, and where each tree keeps what it knows of it. */
  private place(node: NodeRecord): void {
    const { parent, form, behavior } = node;
    node.run = RUNNERS[form];
    node.firstChildSlot = this.blankWords.length;
    for (const child of node.children) child.slot = this.blankWords.push(0) - 1;

    const keepsData = node.bindings.length > 0 || behavior.memory !== undefined;
    if (keepsData || form === POLICY || (form <= SYNC_ACTION && behavior.state !== undefined)) {
      node.frameSlot = this.blankFrames.push(undefined) - 1;
    }
    if (form === ACTION) node.activationSlot = this.blankFrames.push(undefined) - 1;
    if (behavior.isScript) node.script = node.bindings[0].link?.script;
    node.route = routeOf(node);

    if (parent === undefined) return;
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
}
