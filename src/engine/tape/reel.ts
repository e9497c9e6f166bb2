import { LogicError } from "../../define/errors.ts";
import { changeOf, codeOf, SUBJECT_SHIFT } from "../../model/status.ts";
import { messageOf } from "../../model/text.ts";
import { type Batch, type BatchReader, type Journal, WRITE } from "../journal.ts";
import type { NodeRecord } from "../node-record.ts";
import { type TreeState, UNWIND } from "../tree-state.ts";
import * as cues from "./cues.ts";

/** An entry, and who writes it: a node's `uid`, or 0 for the outside. A write on a reel has its site as its subject. */
export interface Site {
  readonly slot: number;
  readonly author: number;
}

/** A reel is handed on when it is half full. The other half is for what is added while it is read. */
const CAPACITY = 1024;

/** Its index in `ANSWERS`, or -1. */
const numberOf = (answer: unknown): number =>
  answer === true ? 5 : answer === undefined ? 0 : answer === false ? 6 : codeOf(answer) || -1;

const cueOf = (kind: number, subject: number): number => (subject << SUBJECT_SHIFT) | kind;

/** The journal's entries and the cues of one moment, in their order, until its readers have had them. */
export class Reel implements Batch {
  readonly codes = new Int32Array(CAPACITY);
  readonly details: unknown[] = Array.from(this.codes, () => undefined);
  tick: number;
  time: number;
  readonly tree: TreeState;
  readonly sites: Site[] = [];
  readers: readonly BatchReader<Reel>[] = [];
  /** It holds more than cues. */
  hasEvents = false;
  hasDetails = false;
  private length = 0;
  private isBeingRead = false;
  private readonly siteNumbers = new Map<number, number>();

  constructor(tree: TreeState) {
    this.tree = tree;
    this.tick = tree.ticks;
    this.time = tree.now();
  }

  moveTo(tick: number, time: number): void {
    if (tick === this.tick && time === this.time) return;
    if (this.length > 0) this.hand();
    this.tick = tick;
    this.time = time;
  }

  /** Takes all of these entries but the writes, which come with their authors through `pushWrite`. */
  copy(journal: Journal, start: number, end: number): void {
    if (journal.tick !== this.tick || journal.time !== this.time) this.moveTo(journal.tick, journal.time);
    const from = journal.codes;
    const { codes } = this;
    let { length } = this;
    let at = start;
    if (length + end - start < CAPACITY / 2) while (at < end && from[at] >= 0) codes[length++] = from[at++];
    this.length = length;
    if (at < end) this.copySlowly(journal, at, end);
    this.hasEvents = true;
  }

  private copySlowly({ codes, details }: Journal, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const code = codes[at];
      if (code >= 0) this.push(code);
      else if (changeOf(~code) !== WRITE) this.pushDetail(~code, details[at]);
    }
  }

  push(code: number): void {
    if (this.length >= CAPACITY / 2) this.hand();
    this.codes[this.length++] = code;
  }

  pushDetail(code: number, detail: unknown): void {
    this.push(~code);
    this.details[this.length - 1] = detail;
    this.hasDetails = true;
  }

  pushCue(kind: number, subject: number, value?: unknown): void {
    if (value === undefined) this.push(cueOf(kind, subject));
    else this.pushDetail(cueOf(kind, subject), value);
  }

  pushAnswer({ index }: NodeRecord, answer: unknown): void {
    const known = numberOf(answer);
    if (known >= 0) this.push(cueOf(cues.RETURN + known, index + 1));
    else this.pushDetail(cueOf(cues.RETURN_OTHER, index + 1), cues.packOtherAnswer(answer));
  }

  pushThrow(node: NodeRecord, thrown: unknown): void {
    const isOurs = thrown instanceof LogicError && thrown.path === node.path;
    const value = thrown === UNWIND ? null : isOurs ? [thrown.message] : messageOf(thrown);
    this.pushDetail(cueOf(cues.THROW, node.uid), value);
  }

  pushAct(act: cues.Act, node: NodeRecord | undefined, values: readonly unknown[]): void {
    this.pushDetail(cueOf(cues.ACT, node?.uid ?? 0), act);
    for (const value of values) this.pushDetail(cueOf(cues.ARGUMENT, 0), value);
  }

  pushWrite(slot: number, author: number, value: unknown): void {
    const key = slot * (this.tree.records.length + 1) + author;
    let site = this.siteNumbers.get(key);
    if (site === undefined) {
      site = this.sites.push({ slot, author }) - 1;
      this.siteNumbers.set(key, site);
    }
    this.pushDetail(cueOf(WRITE, site), value);
    this.hasEvents = true;
  }

  /** A reader that reports trouble may make the program act, which adds entries meanwhile. */
  hand(): void {
    if (this.length === 0 || this.isBeingRead === true) return;
    const { readers, details } = this;
    this.isBeingRead = true;
    for (let start = 0, end = this.length; start < end; start = end, end = this.length) {
      for (let index = 0; index < readers.length; index++) readers[index].read(this, start, end);
    }
    if (this.hasDetails === true) for (let at = 0; at < this.length; at++) details[at] = undefined;
    this.length = 0;
    this.isBeingRead = this.hasEvents = this.hasDetails = false;
  }
}
