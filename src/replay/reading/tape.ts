import { countLeading } from "../../model/collections.ts";
import {
  type Code,
  codeOf,
  FAILURE,
  fromOf,
  IDLE,
  RUNNING,
  SKIPPED,
  SUCCESS,
  stepOf,
  subjectOf,
  toOf,
} from "../../model/status.ts";
import type { TransitionEvent, TreeEvent, WriteEvent } from "../../observe/events.ts";
import type { Outline } from "../../observe/outline.ts";
import type { Recording } from "../../observe/recording.ts";

/** A tick, or what the program did to the tree between two ticks. */
export interface Step {
  readonly tick: number;
  readonly time: number;
  readonly isTick: boolean;
  /** Its marks are those from `first` up to `end`. */
  readonly first: number;
  end: number;
  status: Code;
  /** The program paused the tree, or halted it. */
  pauses: boolean;
  halts: boolean;
  error: { readonly uid: number; readonly message?: string } | undefined;
}

/** A write, which came just before the mark `at`. */
export interface PlacedWrite {
  readonly event: WriteEvent;
  readonly at: number;
  readonly step: number;
  /** It only tells how the blackboard stood when the recording began. */
  readonly isInitial: boolean;
}

type Detail = Pick<TransitionEvent, "halt" | "reason">;
const NO_DETAIL: Detail = {};

function firstTickOf(recording: Recording): number | undefined {
  for (const event of recording) if (event.type === "tick") return event.tick;
  return undefined;
}

/** A recording, laid out for a replay. Its *marks* are its transitions without the resets, numbered from 0. */
export class Tape {
  readonly recording: Recording;
  readonly outline: Outline;
  /** Without ticks, there are no steps. */
  readonly hasTicks: boolean;
  readonly steps: Step[] = [];
  readonly writes: PlacedWrite[] = [];
  /** By mark. */
  readonly times: number[] = [];
  /** By uid: its marks, and the number just past its last descendant. */
  readonly marksOf: number[][];
  readonly ends: number[];
  /** By uid: the statuses when the recording began. */
  readonly initial = new Map<number, Code>();
  /** By mark: the step in which its node was then reset or, without ticks, the number of marks before that; or -1. */
  private readonly resets: number[] = [];
  /** Where events were lost. A tape with ticks ends there, and any other goes on when its tree next starts. */
  readonly losses: TreeEvent[] = [];
  private gap: "first" | "later" | undefined;
  private readonly changes: number[] = [];
  private readonly details: Detail[] = [];
  private open: Step | undefined;
  private lastEnded: number;

  /** The starts of `silent` nodes are left out, as those of conditions are. */
  constructor(recording: Recording, outline = recording.outline, silent: ReadonlySet<number> = new Set()) {
    const firstTick = firstTickOf(recording);
    this.recording = recording;
    this.outline = outline;
    this.hasTicks = firstTick !== undefined;
    this.lastEnded = (firstTick ?? 1) - 1;
    this.marksOf = [[], ...outline.nodes.map(() => [])];
    this.ends = this.marksOf.map((_, uid) => uid + 1);
    for (const { uid, parent } of outline.nodes.toReversed()) {
      this.ends[parent] = Math.max(this.ends[parent], this.ends[uid]);
    }
    for (const event of recording) {
      if (event.type === "loss") this.losses.push(event);
      if (this.hasTicks && this.losses.length > 0) break;
      if (event.type === "loss") this.beginGap();
      else if (event.type === "transition" && silent.has(event.uid) && event.to !== "IDLE") {
        if (event.to !== "RUNNING") this.read({ ...event, from: "IDLE" });
      } else if (!this.isInGap(event)) this.read(event);
    }
    // A tick that has no end cannot be compared.
    if (this.open?.isTick) this.steps.pop();
  }

  get length(): number {
    return this.changes.length;
  }

  uid(mark: number): number {
    return subjectOf(this.changes[mark]);
  }

  from(mark: number): Code {
    return fromOf(this.changes[mark]);
  }

  /** IDLE is a halt. */
  to(mark: number): Code {
    return toOf(this.changes[mark]);
  }

  detail(mark: number): Detail {
    return this.details[mark];
  }

  isLeaf(uid: number): boolean {
    return this.ends[uid] === uid + 1;
  }

  holds(uid: number, other: number): boolean {
    return other >= uid && other < this.ends[uid];
  }

  /** A node's first mark from `mark` on, or -1. */
  nextOf(uid: number, mark: number): number {
    const marks = this.marksOf[uid];
    return marks[countLeading(marks, (each) => each < mark)] ?? -1;
  }

  /** A node's last mark before `mark`, or -1. */
  lastOf(uid: number, mark: number): number {
    const marks = this.marksOf[uid];
    return marks[countLeading(marks, (each) => each < mark) - 1] ?? -1;
  }

  wasRunning(uid: number, mark: number): boolean {
    const last = this.lastOf(uid, mark);
    return (last < 0 ? this.initial.get(uid) : this.to(last)) === RUNNING;
  }

  /** Whether a mark is a result that was not reset before a step or, without ticks, before a mark. Logs leave its repeats out. */
  stands(mark: number, at: number): boolean {
    if (mark < 0 || this.to(mark) <= RUNNING || this.to(mark) === SKIPPED) return false;
    return this.resets[mark] < 0 || this.resets[mark] >= (this.hasTicks ? at : at + 1);
  }

  /** The index of the step that has a mark. */
  stepAt(mark: number): number {
    return countLeading(this.steps, ({ end }) => end <= mark);
  }

  /** What ran is halted, so that the tree can start again. */
  private beginGap(): void {
    const time = this.times.at(-1) ?? 0;
    this.gap = this.length === 0 && this.initial.size === 0 ? "first" : "later";
    for (let uid = this.outline.nodes.length; uid > 0; uid--) {
      if (!this.wasRunning(uid, this.length)) continue;
      this.readTransition({ type: "transition", tick: 0, time, uid, from: "RUNNING", to: "IDLE" });
    }
  }

  /** After a loss, a log first says how the nodes stand, in depth-first order. At its beginning, that is where the tree is put. */
  private isInGap(event: TreeEvent): boolean {
    if (this.gap === undefined || event.type !== "transition") return false;
    const { uid, from, to, time } = event;
    const isAtOnce = time === this.losses.at(-1)?.time;
    if (this.gap === "first" && isAtOnce && from === "IDLE" && uid > Math.max(0, ...this.initial.keys())) {
      const { parent } = this.outline.nodes[uid - 1];
      if (parent === 0 || this.initial.get(parent) === RUNNING) this.initial.set(uid, codeOf(to));
    } else if (this.gap === "first" || (uid === 1 && from === "IDLE" && !isAtOnce)) this.gap = undefined;
    return this.gap !== undefined;
  }

  private read(event: Exclude<TreeEvent, { type: "loss" }>): void {
    const isInitial = this.hasTicks && this.steps.length === 0 && event.tick <= this.lastEnded;
    if (event.type === "write") {
      const step = event.tick > this.lastEnded ? this.stepFor(event) : this.open;
      this.writes.push({ event, at: this.length, step: this.steps.length - (step ? 1 : 0), isInitial });
    } else if (event.type === "tick") {
      this.stepFor(event).status = codeOf(event.status);
      this.lastEnded = event.tick;
      this.open = undefined;
    } else if (event.type === "error") this.stepFor(event).error ??= event;
    else if (isInitial && event.from === "IDLE") this.initial.set(event.uid, codeOf(event.to));
    else this.readTransition(event);
  }

  private readTransition(event: TransitionEvent): void {
    const { uid, halt } = event;
    const [from, to] = [codeOf(event.from), codeOf(event.to)];
    if (to === IDLE && from !== RUNNING) {
      const last = this.marksOf[uid].at(-1);
      if (last !== undefined) this.resets[last] = this.hasTicks ? this.steps.length - (this.open ? 1 : 0) : this.length;
      return;
    }
    if (this.hasHaltedItself(uid) && from === IDLE && (to === SUCCESS || to === FAILURE)) {
      this.changes[this.length - 1] = stepOf(uid, RUNNING, to);
      this.details[this.length - 1] = NO_DETAIL;
      return;
    }
    const step = this.hasTicks ? this.stepFor(event) : undefined;
    this.marksOf[uid].push(this.length);
    this.changes.push(stepOf(uid, from, to));
    this.times.push(event.time);
    this.details.push(halt === undefined && event.reason === undefined ? NO_DETAIL : event);
    this.resets.push(-1);
    if (step === undefined) return;
    if (!step.isTick && uid === 1 && halt?.kind === "caller") this.open = undefined;
    step.end = this.length;
    if (halt?.kind === "error") step.error ??= { uid: halt.uid ?? uid };
    else if (halt?.kind === "caller") step.halts = true;
    else if (halt?.kind === "pause") step.pauses = true;
  }

  /** In C++, a control such as Nav2's RecoveryNode halts itself just before it gives its result. */
  private hasHaltedItself(uid: number): boolean {
    return !this.hasTicks && !this.isLeaf(uid) && this.changes.at(-1) === stepOf(uid, RUNNING, IDLE);
  }

  private stepFor({ tick, time }: TreeEvent): Step {
    const isTick = tick > this.lastEnded;
    if (this.open?.isTick !== isTick) {
      const first = this.length;
      this.open = {
        tick,
        time,
        isTick,
        first,
        end: first,
        status: IDLE,
        pauses: false,
        halts: false,
        error: undefined,
      };
      this.steps.push(this.open);
    }
    return this.open;
  }
}
