import type { Callback } from "../define/definition.ts";
import type { NodeError } from "../define/errors.ts";
import type { Swap } from "../define/tree-node.ts";
import type { Code } from "../model/status.ts";
import { changeOf, FAILURE, fromOf, IDLE, RUNNING, SKIPPED, SUBJECT_SHIFT, stepOf, toOf } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { isThenable } from "../model/thenable.ts";
import type { BaseContext } from "./base-context.ts";
import type { NodeRecord } from "./node-record.ts";
import { haltCause } from "./stopping/halt-cause.ts";
import type { Tape } from "./tape/cues.ts";
import { BUSY, JOURNALED, PROMPT, type TreeState } from "./tree-state.ts";
import { hasReason } from "./verdict.ts";
import { shownStatus } from "./word.ts";

// An entry is a step: a node's uid, then three bits each for the status that it leaves and the one that it takes.
// An entry that has a detail is stored as its complement. A failure's detail is its reason, and a halt's its cause.
// The entries below are no transitions. They take the place of the two statuses, and always have a detail.

/** The entry whose slot stands in the place of the uid was written. The detail is the value. */
export const WRITE = 56;
/** The node threw. The detail is the `NodeError`. */
export const ERROR = 57;
/** The detail is the tree's time, for the entries that follow. */
export const TIME = 58;

/** Big enough that most ticks are one batch, and small enough to stay in the processor's cache. */
const MOST_ENTRIES = 4096;

/** Entries, as a reader gets them. */
export type Batch = Pick<Journal, "codes" | "details" | "hasDetails" | "tick" | "time" | "tree">;

export interface JournalReader extends BatchReader<Journal> {
  /** A swap is about to replace the nodes, and it has had all their entries. What it gives is called after that. */
  beforeSwap?(swap: Swap): (() => void) | undefined;
  /** It has. The parents that it `started` are RUNNING, with no entry that says so. */
  afterSwap?(journal: Journal, swap: Swap, started: readonly NodeRecord[]): void;
  /** As `read`, for the cleanups that a swap has left in the former tree. */
  readFormer?(journal: Journal, start: number, end: number): void;
}

/** Whoever follows a tree. It must not throw. */
export interface BatchReader<Source extends Batch> {
  readonly needsWrites?: boolean;
  /** One time for a whole tick is not enough. */
  readonly needsFineTimes?: boolean;
  /** It also reads before each call of a leaf, so that it has all that led up to a call that never returns. */
  readonly isPrompt?: boolean;
  /** Takes the entries from `start` up to `end`. */
  read(journal: Source, start: number, end: number): void;
  /** The tree is at rest after a tick, which had this `status`, or after anything else. */
  rest(journal: Source, status: Code | undefined): void;
}

/** All that happens in a tick, in order. A tree has one while it has readers, who get it in batches. */
export class Journal {
  codes = new Int32Array(32);
  /** By the index of an entry. */
  readonly details: unknown[] = Array.from(this.codes, () => undefined);
  /** Some of the entries may have a detail. */
  hasDetails = false;
  /** By node: the status that the readers were last given. */
  shown: Uint8Array;
  /** The tick that is under way or, between ticks, the last one. */
  tick = 0;
  /** The tree's time when that tick, or a halt, began. */
  time = 0;
  readonly tree: TreeState;
  /** The list is replaced, never changed, since a listener may add or remove one. */
  readers: readonly JournalReader[] = [];
  /** What was written between ticks, by slot. Only the last values can matter, so the next batch starts with those. */
  readonly unwritten = new Map<number, unknown>();
  /** While the tree is recorded exactly, or replayed. It is a prompt reader too, and hears of each write at once. */
  tape: Tape | undefined = undefined;
  /** All the readers are being given the entries, so what happens now is their doing. */
  isDraining = false;
  /** The readers are being told that the tree is at rest, or of a swap. */
  isTelling = false;
  private length = 0;
  /** At this length `push` has more to do. */
  private limit = 0;
  /** How far the prompt readers have read. */
  private published = 0;
  private hasFineTimes = false;
  private keepsWrites = false;
  private isBeingRead = false;

  constructor(tree: TreeState) {
    this.tree = tree;
    this.shown = Uint8Array.from(tree.records, (node) => shownStatus(tree, node));
    this.open(undefined);
  }

  setReaders(readers: readonly JournalReader[]): void {
    const { tree } = this;
    this.readers = readers;
    this.hasFineTimes = readers.some((reader) => reader.needsFineTimes);
    this.limit = 0;
    tree.journal = readers.length > 0 ? this : undefined;
    this.keepsWrites = readers.some((reader) => reader.needsWrites);
    tree.writeLog = this.keepsWrites || this.tape !== undefined ? this : undefined;
    tree.mode &= ~(JOURNALED | PROMPT);
    for (const { isPrompt } of readers) tree.mode |= isPrompt ? JOURNALED | PROMPT : JOURNALED;
  }

  /** Begins a tick or a halt. `clockTime` saves a reading of the clock. */
  open(clockTime: number | undefined): void {
    this.tick = this.tree.ticks;
    this.time = this.tree.now(clockTime);
    if (this.unwritten.size > 0) this.takeUnwritten();
  }

  change({ index }: NodeRecord, to: Code): void {
    this.push(stepOf(index + 1, this.shown[index], to));
    this.shown[index] = to;
  }

  /** An action that has waited to start is RUNNING already. */
  start(node: NodeRecord): void {
    if (this.shown[node.index] !== RUNNING) this.change(node, RUNNING);
  }

  /** Explains the last change. */
  private explain(detail: unknown): void {
    const at = this.length - 1;
    this.codes[at] = ~this.codes[at];
    this.details[at] = detail;
    this.hasDetails = true;
  }

  /** Calls a callback of the present node, for prompt readers. */
  call(callback: Callback, context: BaseContext | undefined): unknown {
    if (this.tape !== undefined) return this.tape.call(callback, context);
    this.publish();
    return callback(context, this.tree.env);
  }

  publish(): void {
    if (this.published < this.length) this.hand(true);
  }

  result(node: NodeRecord, status: Code): void {
    if (this.shown[node.index] === status) return;
    this.change(node, status);
    if (status === SKIPPED) this.change(node, IDLE);
    else if (status === FAILURE && hasReason(this.tree.verdict)) this.explain(this.tree.reason);
  }

  /** The node is IDLE now. If it was RUNNING, `code` says why. */
  reset(node: NodeRecord, code: number): void {
    const from = this.shown[node.index];
    if (from !== IDLE) this.change(node, IDLE);
    if (from === RUNNING) this.explain(haltCause(this.tree, code));
  }

  /** A parent is done with the results of its first `count` children. */
  resetFirst({ children }: NodeRecord, count: number): void {
    for (let index = 0; index < count; index++) {
      if (this.shown[children[index].index] !== IDLE) this.change(children[index], IDLE);
    }
  }

  write(slot: number, value: unknown): void {
    if ((this.tree.mode & BUSY) === 0 || this.isBeingRead) this.unwritten.set(slot, value);
    else if (this.keepsWrites === true) this.pushDetail((slot << SUBJECT_SHIFT) | WRITE, value);
    if (this.tape !== undefined) this.tape.write(slot, value);
  }

  error(node: NodeRecord, error: NodeError): void {
    this.pushDetail((node.uid << SUBJECT_SHIFT) | ERROR, error);
  }

  /** Hands the readers all that there is. */
  drain(): void {
    if (this.unwritten.size > 0 && !this.isBeingRead) this.takeUnwritten();
    if (this.length > 0) this.hand(false);
  }

  rest(status: Code | undefined): void {
    const { readers, isTelling } = this;
    this.isTelling = true;
    for (let index = 0; index < readers.length; index++) readers[index].rest(this, status);
    this.isTelling = isTelling;
  }

  private hand(isEarly: boolean): void {
    if (this.isBeingRead) return;
    const { readers, length, details } = this;
    this.isBeingRead = true;
    this.isDraining = !isEarly;
    for (let index = 0; index < readers.length; index++) {
      const reader = readers[index];
      if (reader.isPrompt === true) reader.read(this, this.published, length);
      else if (!isEarly) reader.read(this, 0, length);
    }
    this.isBeingRead = this.isDraining = false;
    this.length = this.published = isEarly ? length : 0;
    if (isEarly || this.hasDetails === false) return;
    for (let at = 0; at < length; at++) details[at] = undefined;
    this.hasDetails = false;
  }

  private takeUnwritten(): void {
    const writes = [...this.unwritten];
    this.unwritten.clear();
    for (const [slot, value] of writes) this.pushDetail((slot << SUBJECT_SHIFT) | WRITE, value);
  }

  private push(code: number): void {
    if (this.length >= this.limit) this.prepare(code);
    this.codes[this.length++] = code;
  }

  private pushDetail(code: number, detail: unknown): void {
    this.push(code);
    this.explain(detail);
  }

  /** Makes room for an entry and, if anybody needs it, notes the time. */
  private prepare(code: number): void {
    const { codes } = this;
    if (this.length >= MOST_ENTRIES - 1) this.hand(false);
    else if (this.length >= codes.length - 1) {
      this.codes = new Int32Array(codes.length * 2);
      this.codes.set(codes);
      this.details.push(...this.details);
    }
    this.limit = this.hasFineTimes ? 0 : this.codes.length - 1;
    // The clock is the dearest part of logging, and a reset takes no time.
    if (!this.hasFineTimes || (toOf(code) === IDLE && fromOf(code) > RUNNING && changeOf(code) < WRITE)) return;
    this.codes[this.length++] = TIME;
    this.explain(this.tree.now());
  }
}

/** Watching never changes what a tree does, so a listener's throw or rejection is only reported, and only its first. */
export class Excuser {
  /** Its listeners are called no more. */
  isStopped = false;
  private hasFailed = false;
  private readonly tree: TreeState;

  constructor(tree: TreeState) {
    this.tree = tree;
  }

  tell<News>(listener: (news: News) => unknown, news: News): void {
    try {
      const answer = this.isStopped ? undefined : listener(news);
      if (isThenable(answer)) answer.then(undefined, this.excuse);
    } catch (error) {
      this.excuse(error);
    }
  }

  private readonly excuse = (error: unknown): void => {
    if (this.hasFailed) return;
    this.hasFailed = true;
    this.tree.report({ kind: "observer-failed", error, message: `An observer threw: ${messageOf(error)}` });
  };
}
