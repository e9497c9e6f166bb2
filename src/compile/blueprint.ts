import type { Untyped } from "../blackboard/keys.ts";
import type { PortType } from "../blackboard/port-type.ts";
import type { Layout } from "../blackboard/scope.ts";
import type { TreeNode } from "../define/tree-node.ts";
import { SharedContext } from "../engine/base-context.ts";
import { Frame } from "../engine/frame.ts";
import {
  ACTION,
  ALWAYS,
  AT_START,
  LOOP,
  type NodeRecord,
  POLICY,
  QUORUM,
  SERIES,
  SYNC_ACTION,
} from "../engine/node-record.ts";
import { LoopFrame, QuorumFrame } from "../engine/parent-frame.ts";
import { PolicyFrame } from "../engine/policy.ts";
import { finishSettled } from "../engine/stopping/settled-work.ts";
import type { TreeState } from "../engine/tree-state.ts";
import { STATUS_BITS } from "../engine/word.ts";
import type { Description } from "../model/description.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import { codeOf, FAILURE, type Result, SUCCESS } from "../model/status.ts";
import type { Builtins, NodeOptions } from "./expand.ts";
import { noteNumerals } from "./numerals.ts";

type Warnings = readonly Diagnostic[] | (() => readonly Diagnostic[]);

const FRAMES: Record<number, new (tree: TreeState, node: NodeRecord) => Frame> = {
  [LOOP]: LoopFrame,
  [QUORUM]: QuorumFrame,
  [POLICY]: PolicyFrame,
};
const RESULTS: readonly unknown[] = ["SUCCESS", "FAILURE", "SKIPPED"];

/** The sibling that a series ticks after this result of `child`. If there is none, it notes how the series ends. */
function follow({ id, children, behavior }: NodeRecord, child: NodeRecord, result: Result): NodeRecord | undefined {
  const { proceedOn, results, next } = behavior;
  const { branch } = child;
  if (next === undefined && (result === proceedOn || result === "SKIPPED")) {
    if (branch + 1 < children.length) return children[branch + 1];
    if (result === "SKIPPED") return undefined;
  }
  const step = next ? next(branch, result, children.length) : (results?.[result as "SUCCESS"] ?? result);
  if (typeof step === "number" ? !(step > branch && step in children) : !RESULTS.includes(step)) {
    throw new RangeError(`After child ${branch} of ${id}, next() gives ${step}. Give a later child, or a result.`);
  }
  if (typeof step === "number") return children[step];
  child.endings |= codeOf(step) << (codeOf(result) * 3);
  return undefined;
}

function linkSeries(series: NodeRecord): void {
  for (const child of series.children) {
    child.afterSuccess = follow(series, child, "SUCCESS");
    child.afterFailure = follow(series, child, "FAILURE");
    child.afterSkip = follow(series, child, "SKIPPED");
  }
}

/**
 * A checked tree, with all that its instances share. It never changes. `Env` is what its nodes need of `env`,
 * and `Entries` has the types of its declared keys.
 */
export class Blueprint<in Env = unknown, in out Entries = Untyped> {
  /** The ID of the main tree. */
  readonly id: string;
  readonly root: TreeNode;
  /** Every node, with subtrees expanded, in depth-first order: a node's index is its `uid` less one. */
  readonly nodes: readonly TreeNode[];
  readonly description: Description;
  /** @internal The warnings, or what finds them when they are first read. */
  found: Warnings;
  /** @internal `nodes`, as the engine sees them. */
  readonly records: readonly NodeRecord[];
  /** @internal */
  readonly layout: Layout;
  /** @internal */
  readonly blankWords: number[] = [];
  /** @internal */
  readonly blankFrames: undefined[] = [];
  /** @internal */
  readonly forgetful: readonly NodeRecord[];
  /** @internal The types of node that it was given, used or not. The plans in its snapshots are built from these. */
  vocabulary: Pick<NodeOptions, "nodes" | "standIn"> & { readonly builtins?: Builtins } = {};
  /** @internal */
  readonly finishSettled = finishSettled;
  /** Never set: it carries `Env` for the compiler. */
  declare readonly needs?: (env: Env) => void;
  /** Never set: it carries `Entries` for the compiler. */
  declare readonly holds?: (entries: Entries) => Entries;

  /** @internal */
  constructor(
    id: string,
    records: readonly NodeRecord[],
    layout: Layout,
    description: Description,
    warnings: Warnings,
  ) {
    this.id = id;
    this.root = records[0];
    this.nodes = records;
    this.records = records;
    this.layout = layout;
    this.description = description;
    this.found = warnings;
    this.forgetful = records.filter(({ behavior }) => behavior.forgetsOnHalt);
    noteNumerals(records, layout);
    this.blankWords.push(0);
    for (const node of records) this.place(node);
    for (const node of records) this.placeStamps(node);
  }

  /** What looks wrong, but does not keep the tree from running. */
  get warnings(): readonly Diagnostic[] {
    if (typeof this.found === "function") this.found = this.found();
    return this.found;
  }

  /** The types of the main blackboard's entries, by key, if it was declared. */
  get declared(): ReadonlyMap<string, PortType> | undefined {
    return this.layout.declared;
  }

  /** @internal */
  makeFrame(tree: TreeState, node: NodeRecord): Frame {
    return new (FRAMES[node.form] ?? Frame)(tree, node);
  }

  /** Decides how a node is run, and where each tree keeps what it knows of it. */
  private place(node: NodeRecord): void {
    const { parent, form, behavior } = node;
    node.firstChild = node.children[0] ?? node;
    node.firstChildSlot = this.blankWords.length;
    for (const child of node.children) child.slot = this.blankWords.push(0) - 1;

    const { guards, bindings } = node;
    const isInstant = form <= SYNC_ACTION;
    const needsPreparing =
      isInstant &&
      ((behavior.state ?? behavior.waitsFor) !== undefined || node.preempts || guards?._onHalted !== undefined);
    if (bindings.length > 0 || behavior.memory !== undefined || form > SERIES || needsPreparing) {
      node.frameSlot = this.blankFrames.push(undefined) - 1;
    } else if (isInstant) node.context = new SharedContext(node);
    const maySettle = behavior.settles ?? behavior.settledAt !== undefined;
    for (let above: NodeRecord | undefined = node; maySettle && above?.maySettle === false; above = above.parent) {
      above.maySettle = true;
    }
    if (form === ACTION) node.activationSlot = this.blankFrames.push(undefined) - 1;
    if (form === SERIES) linkSeries(node);
    node.resultBits =
      parent !== undefined && parent.form >= QUORUM ? STATUS_BITS : isInstant && !needsPreparing ? -1 : 0;
    node.preconditions = guards?._while
      ? ALWAYS
      : (guards?._failureIf ?? guards?._successIf ?? guards?._skipIf)
        ? AT_START
        : 0;
    node.postconditions = (guards?._onSuccess ?? guards?._onFailure ?? guards?._post) ? ALWAYS : 0;
    // A script that is an input is a fixed function, but what a form makes of it may change.
    node.hasFixedInputs = bindings.every(
      ({ slot, port, link }) => port.direction === "output" || (slot < 0 && (!link || form === POLICY)),
    );
    // A cleanup may outlive its parent, so no place above that may lead into it.
    const waits = behavior.waits === true && behavior.cleanupChild === undefined;
    node.passes =
      form === SERIES ? !node.reactive : (form === LOOP || (form === POLICY && waits)) && node.hasFixedInputs;

    if (parent === undefined) return;
    const before = node.branch === 0 ? undefined : parent.children[node.branch - 1];
    if (isInstant && node.preconditions === 0 && before?.resultBits === -1 && before.postconditions === 0) {
      before.flowsOn = before.afterSuccess === node ? SUCCESS : before.afterFailure === node ? FAILURE : -1;
      before.nextLeaf = node;
    }
    if (before !== undefined && parent.form === QUORUM && parent.hasFixedInputs) before.beside = node;
    if (parent.passes) {
      node.outermost = parent.outermost;
      if (node.passes && guards?._while === undefined) node.top = parent.top;
      else node.stopOf = parent.top;
    }
    const mayDisplace = parent.reactive ? node.branch < parent.children.length - 1 : parent.form === POLICY;
    node.contender = mayDisplace && parent.children.length > 1 ? node : parent.contender;
  }

  /** Only an action that can be tried first needs a stamp, and only the controls above one. */
  private placeStamps(node: NodeRecord): void {
    node.startsFreely = node.contender === undefined && node.canStart === undefined;
    if (node.form !== ACTION || node.preempts || node.contender === undefined) return;
    node.stampSlot = this.blankWords.push(-1) - 1;
    for (let above = node.contender.parent; above?.stampSlot === -1; above = above.contender?.parent) {
      above.stampSlot = this.blankWords.push(0) - 1;
    }
  }
}
