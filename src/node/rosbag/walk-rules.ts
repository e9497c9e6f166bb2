// What BehaviorTree.CPP and Nav2's controls can log next, given what they have logged.

import { type Code, FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS } from "../../model/status.ts";
import type { Outline } from "../../observe/outline.ts";

/** The status of a node that has not been heard of since the log began, or since changes went missing. */
const UNKNOWN = 5;
/** Changes are missing before this one. That counts as more than a broken rule, which a custom control may explain. */
const MISSING_COST = 3;

/** These become RUNNING before they tick a child. Others may do so only after it has answered. */
const START_FIRST = new Set(
  `Sequence SequenceStar SequenceWithMemory Fallback IfThenElse WhileDoElse Inverter ForceSuccess ForceFailure Repeat
   RetryUntilSuccessful RetryUntilSuccesful KeepRunningUntilFailure Timeout Delay RecoveryNode RoundRobin RateController
   DistanceController SpeedController GoalUpdatedController PathLongerOnApproach SingleTrigger`.split(/\s+/),
);
/** These start a child only while the one before it has one of these statuses. */
const GOES_ON_AFTER: ReadonlyMap<string, readonly Code[]> = new Map([
  ["Sequence", [SUCCESS]],
  ["ReactiveSequence", [SUCCESS]],
  ["Fallback", [FAILURE]],
  ["ReactiveFallback", [FAILURE]],
  ["PipelineSequence", [SUCCESS, RUNNING]],
  ["Parallel", [SUCCESS, FAILURE, RUNNING]],
]);
/** These tick no other child while one runs. */
const ONE_AT_A_TIME = new Set(
  "Sequence SequenceStar SequenceWithMemory Fallback IfThenElse RecoveryNode RoundRobin".split(" "),
);

const letter = String.fromCharCode;

/** What a log has shown so far. */
export interface Walk {
  /** A character for each uid, so that two walks are quick to compare. */
  readonly statuses: string;
  /** The deepest node that may still be in its tick, or 0. */
  readonly at: number;
  /** The node that changed last. */
  readonly last: number;
}

export class WalkRules {
  readonly start: Walk;
  private readonly nodes: Outline["nodes"];
  private readonly children: number[][];
  /** By uid, the last uid in its subtree. */
  private readonly ends: number[];

  constructor({ nodes }: Outline) {
    this.nodes = nodes;
    this.start = { statuses: letter(UNKNOWN).repeat(nodes.length + 1), at: 0, last: 0 };
    this.children = [[], ...nodes.map(() => [])];
    for (const { uid, parent } of nodes) this.children[parent].push(uid);
    this.ends = [];
    for (let uid = nodes.length; uid >= 0; uid--) this.ends[uid] = this.ends[this.children[uid].at(-1) ?? -1] ?? uid;
  }

  /** The walk after a change of a node, and what speaks against that: 0 if nothing does. */
  step(walk: Walk, uid: number, from: Code, to: Code): { walk: Walk; cost: number; isOdd: boolean } {
    const known = walk.statuses.charCodeAt(uid);
    const isMissing = known !== from && known !== UNKNOWN;
    const before = isMissing ? this.start : walk;
    const status = (node: number) => (node === uid ? from : before.statuses.charCodeAt(node));
    let { at } = before;
    let isOdd = false;
    // A node that the tick has left has answered.
    for (; uid < at || uid > this.ends[at]; at = this.nodes[at - 1].parent) isOdd ||= status(at) === IDLE;
    if (to !== RUNNING) isOdd ||= this.children[uid].some((child) => status(child) === RUNNING);
    if (to === IDLE && uid > 1) isOdd ||= !this.mayReset(uid, status);
    for (let node = uid; to !== IDLE && node > 1; node = this.nodes[node - 1].parent) {
      isOdd ||= !this.mayTick(node, status, node > at ? before.last : 0);
    }
    // A node that starts has nothing under way below it, unless it tells of its start late.
    const end = from === IDLE && this.startsFirst(uid) ? this.ends[uid] : uid;
    const below = before.statuses.slice(uid + 1, end + 1).replaceAll(letter(UNKNOWN), letter(IDLE));
    const own = letter(to === SKIPPED ? UNKNOWN : to);
    const statuses = before.statuses.slice(0, uid) + own + below + before.statuses.slice(end + 1);
    const parent = this.nodes[uid - 1].parent;
    const next = to !== IDLE ? uid : at === uid ? parent : at;
    return { walk: { statuses, at: next, last: uid }, cost: isMissing ? MISSING_COST : Number(isOdd), isOdd };
  }

  private startsFirst(uid: number): boolean {
    const { id, category } = this.nodes[uid - 1];
    return category === "SubTree" || START_FIRST.has(id);
  }

  /** A series resets its children from the first on, or else those after one that runs. */
  private mayReset(uid: number, status: (uid: number) => Code): boolean {
    const { parent } = this.nodes[uid - 1];
    if (!GOES_ON_AFTER.has(this.nodes[parent - 1].id)) return true;
    const earlier = this.children[parent].filter((each) => each < uid).map(status);
    return earlier.includes(RUNNING) || !(earlier.includes(SUCCESS) || earlier.includes(FAILURE));
  }

  /** `last` is the node that changed last, if the tick has only now entered this one. */
  private mayTick(uid: number, status: (uid: number) => Code, last: number): boolean {
    const { parent } = this.nodes[uid - 1];
    const { id } = this.nodes[parent - 1];
    const siblings = this.children[parent];
    const mayBe = (node: number, codes: readonly Code[]) => status(node) === UNKNOWN || codes.includes(status(node));
    if (this.startsFirst(parent) && !mayBe(parent, [RUNNING])) return false;
    if (ONE_AT_A_TIME.has(id) && siblings.some((each) => each !== uid && status(each) === RUNNING)) return false;
    const previous = siblings[siblings.indexOf(uid) - 1];
    if (previous === undefined || status(uid) !== IDLE) return true;
    // It resets its first child, and at once ticks its second.
    if (id === "RecoveryNode") return last === 0 || last === previous;
    return !GOES_ON_AFTER.has(id) || mayBe(previous, GOES_ON_AFTER.get(id) as Code[]);
  }
}
