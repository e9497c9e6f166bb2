import { type Misfit, SnapshotError } from "../../define/errors.ts";
import type { Report } from "../../define/report.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { EntryProgress, NodeProgress, Progress } from "../../engine/progress.ts";
import type { Result } from "../../model/status.ts";
import { messageOf } from "../../model/text.ts";
import type { OutlineNode } from "../outline.ts";
import { carryEntries } from "./entries.ts";
import type { Answer, Misfits, OnMisfit } from "./misfit.ts";
import type { Pairs } from "./pairs.ts";
import { PENDING, SPENT, Standings } from "./standings.ts";

export interface CarryOptions {
  readonly onMisfit?: OnMisfit;
  /** The old tree is at work, so an action that has changed can be halted and started again. */
  readonly isLive?: boolean;
  /** In a live tree: whether an old node's code is not that of its partner. */
  readonly hasNewCode?: (oldUid: number, newUid: number) => boolean;
  /** Likewise: whether the values of its literals are others, though they are spelt the same. */
  readonly hasNewLiterals?: (oldUid: number, newUid: number) => boolean;
  /** The outline was not stored with the progress, so it tells nothing of the code of that time. */
  readonly isOutlineInferred?: boolean;
}

export const resultOf = (answer: Answer): Result | undefined =>
  answer === "SUCCESS" || answer === "FAILURE" ? answer : undefined;

/** What is known and decided while one progress is carried over. Its maps are by nodes of the new tree, unless they say. */
export class Carrier {
  readonly pairs: Pairs;
  readonly misfits: Misfits;
  readonly options: CarryOptions;
  /** By old node. */
  readonly stored = new Map<OutlineNode | undefined, NodeProgress>();
  readonly standings: Standings;
  readonly entries: Map<string, EntryProgress>;
  readonly reports: Report[] = [];
  /** The stored progress of a node's partner, as far as it fits. */
  readonly inherited = new Map<OutlineNode, NodeProgress & { isMended?: boolean }>();
  readonly running = new Set<OutlineNode>();
  /** The running nodes that start afresh, or end with a result. */
  readonly afresh = new Map<OutlineNode, Result | undefined>();
  /** The parents whose running child is gone, and the result that it counts as. */
  readonly gaps = new Map<OutlineNode, Result | undefined>();
  readonly carried = new Map<OutlineNode, NodeProgress>();
  /** The nodes that have their progress there. */
  readonly settled = new Set<OutlineNode>();
  /** The nodes that go on as they are. */
  readonly going = new Set<OutlineNode | undefined>();
  /** Those that start again, and come to their old place by the results of their finished steps. */
  readonly replayed = new Set<OutlineNode | undefined>();
  /** Old nodes that a remedy has ended, as a halt would. */
  readonly ended = new Set<OutlineNode | undefined>();

  constructor(progress: Progress, pairs: Pairs, misfits: Misfits, options: CarryOptions) {
    this.pairs = pairs;
    this.misfits = misfits;
    this.options = options;
    for (const node of progress.nodes) this.stored.set(pairs.old.nodes[node.uid - 1], node);
    this.standings = new Standings(pairs, this.stored);
    this.entries = carryEntries(progress.entries, pairs, (subtree, key, isTaken) => {
      const problem = isTaken ? "whose place now holds another value" : "which has no place in the new tree";
      if (isTaken && this.wasRunning(subtree)) this.ask(subtree, "entry", `has an entry "${key}" ${problem}`);
      else {
        const message = `${pairs.old.pathOf(subtree)} had an entry "${key}" ${problem}, so it is dropped.`;
        this.reports.push({ kind: "entry-dropped", message });
      }
    });
  }

  record({ uid }: OutlineNode): NodeRecord {
    return this.pairs.records[uid - 1];
  }

  wasRunning(old: OutlineNode | undefined): boolean {
    return this.stored.get(old)?.status === "RUNNING";
  }

  /** `node` is of either tree. It goes by its old name, if it has one. */
  ask(node: OutlineNode, cause: Misfit["cause"], problem: string): Answer {
    const { old, now, likes } = this.pairs;
    const named = old.nodes[node.uid - 1] === node ? node : likes.get(node);
    const path = named === undefined ? now.pathOf(node) : old.pathOf(named);
    const { id, name } = named ?? node;
    const { state, memory } = this.stored.get(named) ?? {};
    return this.misfits.ask({ cause, id, name, path, message: `${path} ${problem}.`, state, memory });
  }

  call<T>(node: OutlineNode, name: string, callback: () => T): T {
    try {
      return callback();
    } catch (cause) {
      throw new SnapshotError(`The ${name} of ${this.record(node).path} threw: ${messageOf(cause)}`, { cause });
    }
  }

  note(node: OutlineNode, fields: Partial<NodeProgress>): NodeProgress {
    const progress = Object.assign(this.carried.get(node) ?? {}, fields, { uid: node.uid });
    this.carried.set(node, progress);
    return progress;
  }

  /** The node starts at its next tick, or gives `result` there. */
  restart(node: OutlineNode, result?: Result): void {
    const { carried } = this;
    const given = result && { status: result, within: node.uid };
    carried.set(node, { uid: node.uid, cleanup: carried.get(node)?.cleanup, status: "RUNNING", work: "held", given });
    // It may be one that had finished, where it takes the place of a removed node.
    const isFinished = this.standings.has(node, SPENT) && !this.standings.has(node, PENDING);
    const isPart = node.above !== undefined && carried.get(node)?.cleanup === undefined;
    if (result === undefined && isFinished && isPart) this.give(node, node.above, true);
    else if (result === undefined) this.giveWithin(node, node, true);
    else for (const old of this.pairs.across(this.pairs.now, node)) this.ended.add(old);
  }

  /** Lets the finished steps in `node`, which a tick may yet reach, answer with their results. In a replay conditions do too. */
  give(node: OutlineNode, within: OutlineNode | undefined, isReplay = false): void {
    const { standings } = this;
    const isSpent = standings.has(node, SPENT);
    if (this.carried.get(node)?.cleanup !== undefined || !(isSpent || isReplay)) return;
    let status = standings.results.get(node);
    if (status === undefined && isSpent && node.children.length === 0) {
      status = resultOf(this.ask(node, "order", "may have run already, and would run again where it stands now"));
    }
    if (status === undefined) this.giveWithin(node, within, isReplay);
    else this.note(node, { given: { status, within: within?.uid ?? 0 } });
  }

  private giveWithin(node: OutlineNode, within: OutlineNode | undefined, isReplay: boolean): void {
    if (isReplay) this.replayed.add(node);
    // A live one is halted, which undoes its steps.
    if (this.options.isLive && node.form === "cleaner" && this.wasRunning(this.pairs.partners.get(node))) return;
    for (const child of node.children) this.give(child, within, isReplay);
  }
}
