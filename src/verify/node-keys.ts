import { type NodeRecord, SERIES } from "../engine/node-record.ts";
import { Probe } from "../engine/probe.ts";
import { RUNNING } from "../model/status.ts";
import type { Tree } from "../run/tree.ts";
import type { Calls } from "./calls.ts";
import type { Key } from "./key.ts";

/** A series never looks at a child that has finished. It only resets it, before it ticks it again. */
export function isSeries(node: NodeRecord | undefined): boolean {
  return node?.form === SERIES;
}

/** An action that may be tried first, with the branches on its way up that may displace a sibling. */
interface Contender {
  readonly action: NodeRecord;
  readonly branches: readonly NodeRecord[];
}

/** Writes where a tree's nodes stand into a key, and leaves out all that cannot change what the tree does next. */
export class NodeKeys {
  private readonly tree: Tree;
  private readonly probe: Probe;
  private readonly calls: Calls;
  /** By node: whether it can have one child displace another. */
  private readonly displacing: readonly boolean[];
  private readonly contenders: Contender[] = [];
  private readonly hasCleanups: boolean;
  private readonly remembering: readonly NodeRecord[];
  /** By node: the slot whose updates it watches. */
  private readonly watchedSlots: readonly (number | undefined)[];

  constructor(tree: Tree, calls: Calls, displacing: readonly boolean[], watchedSlots: readonly (number | undefined)[]) {
    const { records } = tree.blueprint;
    this.tree = tree;
    this.probe = new Probe(tree);
    this.calls = calls;
    this.displacing = displacing;
    this.watchedSlots = watchedSlots;
    this.hasCleanups = records.some(({ behavior }) => behavior.cleanupChild !== undefined);
    this.remembering = records.filter(({ behavior }) => behavior.memory !== undefined);
    for (const action of records.filter(({ stampSlot, children }) => stampSlot >= 0 && children.length === 0)) {
      const branches: NodeRecord[] = [];
      for (let branch = action.contender; branch?.parent !== undefined; branch = branch.parent.contender) {
        if (displacing[branch.parent.index]) branches.push(branch);
      }
      if (branches.length > 0) this.contenders.push({ action, branches });
    }
  }

  /** `isWithin` says that a tick is under way. */
  write(key: Key, isWithin: boolean): void {
    const { probe } = this;
    const [root] = this.tree.blueprint.records;
    key.count(probe.statusOf(root));
    if (probe.statusOf(root) === RUNNING) this.writeRunning(key, root);
    if (this.hasCleanups) this.writeCleanups(key);
    for (const node of this.remembering) {
      const memory = probe.memoryOf(node);
      const slot = this.watchedSlots[node.index];
      // Versions only grow, so all that is kept is whether the node has seen the latest.
      key.value(
        slot === undefined ? memory : (memory as { seenVersion: number }).seenVersion === probe.store.versions[slot],
      );
    }
    for (const contender of this.contenders) this.writeTurns(key, contender, isWithin);
  }

  /** What a parent that is over has left of its children. */
  writeLeft(key: Key, node: NodeRecord): void {
    if (this.probe.statusOf(node) !== RUNNING) this.writeChildren(key, node);
  }

  private writeChildren(key: Key, { children }: NodeRecord): void {
    for (const child of children) {
      key.count(this.probe.statusOf(child));
      if (this.probe.statusOf(child) === RUNNING) this.writeRunning(key, child);
    }
  }

  private writeCleanups(key: Key): void {
    const { probe } = this;
    for (const node of probe.cleanups) {
      key.count(node.uid * 2 + Number(probe.statusOf(node) === RUNNING));
      if (probe.statusOf(node) === RUNNING) this.writeRunning(key, node);
    }
    key.count(0);
  }

  private writeRunning(key: Key, node: NodeRecord): void {
    const { probe } = this;
    const { children } = node;
    if (node.behavior.cleanupChild !== undefined) key.count(Number(probe.isHeld(node)));
    if (probe.isHeld(node)) return;
    if (children.length === 0) key.value(probe.stateOf(node));
    else if (isSeries(node)) this.writeSeries(key, node);
    else {
      const { repeated } = probe.policyOf(node);
      const call = this.calls.of(node);
      key.value(probe.stateOf(node));
      key.count((this.displacing[node.index] ? probe.branchOf(node) * 2 : 0) + Number(repeated === true));
      if (call !== undefined) {
        key.count(call.skipped);
        if (node.tick === undefined) key.value(probe.localsOf(node));
        else key.append(call.heard);
      }
      this.writeChildren(key, node);
    }
  }

  /** Its running child says where it is, and within a tick so does the node that the tick has come to. */
  private writeSeries(key: Key, node: NodeRecord): void {
    const { children, reactive } = node;
    const call = this.calls.of(node);
    const branch = call === undefined || reactive ? this.probe.branchOf(node) : call.child;
    const hasAnswered = (call !== undefined || !reactive) && !this.probe.hasOnlySkipped(node, call?.child ?? branch);
    const isAhead = call !== undefined && reactive && call.wasRunning && call.child <= branch;
    key.count((isAhead ? 2 * (branch + 1) : 0) + Number(hasAnswered));
    if (call !== undefined && call.child !== branch) this.writeChild(key, children[call.child]);
    this.writeChild(key, children[branch]);
    key.count(0);
  }

  private writeChild(key: Key, child: NodeRecord): void {
    if (this.probe.statusOf(child) !== RUNNING) return;
    key.count(child.branch + 1);
    this.writeRunning(key, child);
  }

  /** In place of tick numbers: whether an action has started in this tick, and in the present turn of each control above. */
  private writeTurns(key: Key, { action, branches }: Contender, isWithin: boolean): void {
    const { probe } = this;
    const stamp = probe.stampOf(action);
    key.count(Number(isWithin && stamp === this.tree.ticks));
    for (const { parent, branch } of branches) {
      const control = parent as NodeRecord;
      const matters = !isSeries(control) || branch < probe.branchOf(control);
      key.count(Number(matters && stamp >= probe.stampOf(control)));
    }
  }
}
