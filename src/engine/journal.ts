import type { NodeError } from "../define/errors.ts";
import type { Code } from "../model/status.ts";
import { FAILURE, IDLE, SKIPPED, SUBJECT_SHIFT, stepOf, toOf } from "../model/status.ts";
import { messageOf } from "../model/text.ts";
import { isThenable } from "../model/thenable.ts";
import type { NodeRecord } from "./node-record.ts";
import { BUSY, PROMPT, type TreeState } from "./tree-state.ts";
import { verdictReason } from "./verdict.ts";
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

/** Whoever follows a tree. It must not throw. */
export interface JournalReader {
  readonly needsWrites?: boolean;
  /** One time for a whole tick is not enough. */
  readonly needsFineTimes?: boolean;
  /** It also reads before each call of a leaf, so that it has all that led up to a call that never returns. */
  readonly isPrompt?: boolean;
  /** Takes the entries from `start` up to `end`. */
  read(journal: Journal, start: number, end: number): void;
  /** The tree is at rest after a tick, which had this `status`, or after anything else. */
  rest(journal: Journal, status: Code | undefined): void;
}

/** All that happens in a tick, in order. A tree has one while it has readers, who get it in batches. */
export class Journal {
  codes = new Int32Array(32);
  /** By the index of an entry. */
  readonly details: unknown[] = [];
  /** The tick that is under way or, between ticks, the last one. */
  tick = 0;
  /** The tree's time when that tick, or a halt, began. */
  time = 0;
  readonly tree: TreeState;
  /** The list is replaced, never changed, since a listener may add or remove one. */
  readers: readonly JournalReader[] = [];
  /** What was written between ticks, by slot. Only the last values can matter, so the next batch starts with those. */
  readonly unwritten = new Map<number, unknown>();
  private length = 0;
  /** At this length `push` has more to do. */
  private limit = 0;
  /** How far the prompt readers have read. */
  private published = 0;
  private hasFineTimes = false;
  private isBeingRead = false;

  constructor(tree: TreeState) {
    this.tree = tree;
    this.open(undefined);
  }

  setReaders(readers: readonly JournalReader[]): void {
    const { tree } = this;
    this.readers = readers;
    this.hasFineTimes = readers.some((reader) => reader.needsFineTimes);
    this.limit = 0;
    tree.journal = readers.length > 0 ? this : undefined;
    tree.writeLog = readers.some((reader) => reader.needsWrites) ? this : undefined;
    tree.mode = readers.some((reader) => reader.isPrompt) ? tree.mode | PROMPT : tree.mode & ~PROMPT;
  }

  /** Begins a tick or a halt. `clockTime` saves a reading of the clock. */
  open(clockTime: number | undefined): void {
    this.tick = this.tree.ticks;
    this.time = this.tree.now(clockTime);
    if (this.unwritten.size > 0) this.takeUnwritten();
  }

  /** Call it before the node's word changes. */
  change(node: NodeRecord, to: Code, detail?: unknown): void {
    const code = stepOf(node.index + 1, shownStatus(this.tree, node), to);
    if (detail === undefined) this.push(code);
    else this.pushDetail(code, detail);
  }

  result(node: NodeRecord, status: Code): void {
    if (shownStatus(this.tree, node) === status) return;
    this.change(node, status, status === FAILURE ? verdictReason(this.tree) : undefined);
    if (status === SKIPPED) this.push(stepOf(node.index + 1, SKIPPED, IDLE));
  }

  write(slot: number, value: unknown): void {
    if ((this.tree.mode & BUSY) === 0 || this.isBeingRead) this.unwritten.set(slot, value);
    else this.pushDetail((slot << SUBJECT_SHIFT) | WRITE, value);
  }

  error(node: NodeRecord, error: NodeError): void {
    this.pushDetail((node.uid << SUBJECT_SHIFT) | ERROR, error);
  }

  publish(): void {
    if (this.published < this.length) this.hand(true);
  }

  /** Hands the readers all that there is. */
  drain(): void {
    if (this.unwritten.size > 0 && !this.isBeingRead) this.takeUnwritten();
    if (this.length > 0) this.hand(false);
  }

  rest(status: Code | undefined): void {
    const { readers } = this;
    for (let index = 0; index < readers.length; index++) readers[index].rest(this, status);
  }

  private hand(isEarly: boolean): void {
    if (this.isBeingRead) return;
    const { readers, length, details } = this;
    this.isBeingRead = true;
    for (let index = 0; index < readers.length; index++) {
      const reader = readers[index];
      if (reader.isPrompt === true) reader.read(this, this.published, length);
      else if (!isEarly) reader.read(this, 0, length);
    }
    this.isBeingRead = false;
    this.length = this.published = isEarly ? length : 0;
    if (!isEarly) for (let at = Math.min(length, details.length) - 1; at >= 0; at--) details[at] = undefined;
  }

  private takeUnwritten(): void {
    const writes = [...this.unwritten];
    this.unwritten.clear();
    for (const [slot, value] of writes) this.write(slot, value);
  }

  private push(code: number): void {
    if (this.length >= this.limit) this.prepare(code);
    this.codes[this.length++] = code;
  }

  private pushDetail(code: number, detail: unknown): void {
    this.push(~code);
    this.details[this.length - 1] = detail;
  }

  /** Makes room for an entry and, if anybody needs it, notes the time. */
  private prepare(code: number): void {
    const { codes } = this;
    if (this.length >= MOST_ENTRIES - 1) this.hand(false);
    else if (this.length >= codes.length - 1) {
      this.codes = new Int32Array(codes.length * 2);
      this.codes.set(codes);
    }
    this.limit = this.hasFineTimes ? 0 : this.codes.length - 1;
    // The clock is the dearest part of logging, and a reset takes no time.
    if (!this.hasFineTimes || (code >= 0 && toOf(code) === IDLE)) return;
    this.details[this.length] = this.tree.now();
    this.codes[this.length++] = ~TIME;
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
