import type { NodeRecord } from "../engine/node-record.ts";
import type { PolicyFrame } from "../engine/policy.ts";
import type { TreeState } from "../engine/tree-state.ts";
import { statusOf } from "../engine/word.ts";
import { ANSWERED, BRANCH_SHIFT, RUNNING } from "../model/status.ts";
import type { Calls } from "./calls.ts";
import type { Key } from "./key.ts";

/** A series never looks at a child that has finished. It only resets it, before it ticks it again. */
export function isSeries(node: NodeRecord | undefined): boolean {
  return node !== undefined && node.children.length > 0 && node.tick === undefined;
}

/** An action that may be tried first, with the branches on its way up that may displace a sibling. */
interface Contender {
  readonly action: NodeRecord;
  readonly branches: readonly NodeRecord[];
}

/** Writes where a tree's nodes stand into a key, and leaves out all that cannot change what the tree does next. */
export class NodeKeys {
  private readonly engine: TreeState;
  private readonly calls: Calls;
  /** By node: whether it can have one child displace another. */
  private readonly displacing: readonly boolean[];
  private readonly contenders: Contender[] = [];
  private readonly remembering: readonly NodeRecord[];
  /** By node: the slot whose updates it watches. */
  private readonly watchedSlots: readonly (number | undefined)[];

  constructor(
    engine: TreeState,
    calls: Calls,
    displacing: readonly boolean[],
    watchedSlots: readonly (number | undefined)[],
  ) {
    const { records } = engine.blueprint;
    this.engine = engine;
    this.calls = calls;
    this.displacing = displacing;
    this.watchedSlots = watchedSlots;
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
    const { engine } = this;
    key.count(statusOf(engine, engine.root));
    if (statusOf(engine, engine.root) === RUNNING) this.writeRunning(key, engine.root);
    for (const { index, frameSlot } of this.remembering) {
      const memory = engine.frames[frameSlot]?.memory;
      const slot = this.watchedSlots[index];
      // Versions only grow, so all that is kept is whether the node has seen the latest.
      key.value(
        slot === undefined ? memory : (memory as { seenVersion: number }).seenVersion === engine.versions[slot],
      );
    }
    for (const contender of this.contenders) this.writeTurns(key, contender, isWithin);
  }

  private writeRunning(key: Key, node: NodeRecord): void {
    const { engine } = this;
    const { children } = node;
    if (children.length === 0) key.value(engine.frames[node.activationSlot]?.state);
    else if (isSeries(node)) this.writeSeries(key, node);
    else {
      const { state, repeated } = engine.frames[node.frameSlot] as PolicyFrame;
      const call = this.calls.of(node);
      key.value(state);
      key.count((this.displacing[node.index] ? (engine.words[node.slot] >> BRANCH_SHIFT) * 2 : 0) + Number(repeated));
      if (call !== undefined) {
        key.count(call.skipped);
        key.append(call.heard);
      }
      for (const child of children) {
        key.count(statusOf(engine, child));
        if (statusOf(engine, child) === RUNNING) this.writeRunning(key, child);
      }
    }
  }

  /** Its running child says where it is, and within a tick so does the node that the tick has come to. */
  private writeSeries(key: Key, node: NodeRecord): void {
    const { children, reactive } = node;
    const word = this.engine.words[node.slot];
    const branch = word >> BRANCH_SHIFT;
    const call = this.calls.of(node);
    const hasAnswered = (call !== undefined && call.turns - 1 > call.skipped) || (!reactive && (word & ANSWERED) !== 0);
    const isAhead = call !== undefined && reactive && call.wasRunning && call.child <= branch;
    key.count((isAhead ? 2 * (branch + 1) : 0) + Number(hasAnswered));
    if (call !== undefined && call.child !== branch) this.writeChild(key, children[call.child]);
    this.writeChild(key, children[branch]);
    key.count(0);
  }

  private writeChild(key: Key, child: NodeRecord): void {
    if (statusOf(this.engine, child) !== RUNNING) return;
    key.count(child.branch + 1);
    this.writeRunning(key, child);
  }

  /** In place of tick numbers: whether an action has started in this tick, and in the present turn of each control above. */
  private writeTurns(key: Key, { action, branches }: Contender, isWithin: boolean): void {
    const { words, ticks } = this.engine;
    const stamp = words[action.stampSlot];
    key.count(Number(isWithin && stamp === ticks));
    for (const { parent, branch } of branches) {
      const control = parent as NodeRecord;
      const matters = !isSeries(control) || branch < words[control.slot] >> BRANCH_SHIFT;
      key.count(Number(matters && stamp >= words[control.stampSlot]));
    }
  }
}
