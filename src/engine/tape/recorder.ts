import { systemClock } from "../../define/clock.ts";
import type { Settlement, TickOptions } from "../../define/context.ts";
import type { Callback } from "../../define/definition.ts";
import { LogicError } from "../../define/errors.ts";
import { type Code, changeOf, codeOf, IDLE, SUBJECT_SHIFT } from "../../model/status.ts";
import { messageOf } from "../../model/text.ts";
import { isThenable } from "../../model/thenable.ts";
import type { Activation } from "../activation.ts";
import type { BaseContext } from "../base-context.ts";
import { type Batch, type BatchReader, Journal, type JournalReader, TIME, WRITE } from "../journal.ts";
import { flushJournal } from "../lifecycle.ts";
import { type NodeRecord, SYNC_ACTION } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { BUSY, NOTED, PAUSED, PROBED, type TreeState, UNWIND } from "../tree-state.ts";
import * as cues from "./cues.ts";

/** An entry, and who writes it: a node's `uid`, or 0 for the outside. A write on a tape has its site as its subject. */
export interface Site {
  readonly slot: number;
  readonly author: number;
}

const CAPACITY = 1024;
const SHORT_LIST = 64;
/** How far the time of day may be from what a reader would work out, and how often the machine's clock is checked. */
const MOST_DRIFT_MS = 5;
const CHECK_MS = 100;

/** A swap may leave what winds down with any node, a built-in one too. */
const OF_GUESTS = /^(windDown|owe|visit|cleaned|pauseGuest)/;

/** Its index in `ANSWERS`, or -1. */
const numberOf = (answer: unknown): number =>
  answer === true ? 5 : answer === undefined ? 0 : answer === false ? 6 : codeOf(answer) || -1;

const cueOf = (kind: number, subject: number): number => (subject << SUBJECT_SHIFT) | kind;

/** Adds the cues to a tree's journal, and hands both to its own readers. A tree has one while it is recorded. */
export class Recorder implements cues.Tape, JournalReader, Batch {
  readonly codes = new Int32Array(CAPACITY);
  readonly details: unknown[] = Array.from(this.codes, () => undefined);
  tick: number;
  time: number;
  readonly tree: TreeState;
  readonly sites: Site[] = [];
  /** Only for the times that come with them. */
  needsWrites = false;
  readonly isPrompt = true;
  needsFineTimes = false;
  private readonly journal: Journal;
  /** By the index of a node: whether its code is the program's. */
  private readonly isOwn: readonly boolean[];
  private readers: readonly BatchReader<Recorder>[] = [];
  private length = 0;
  private hasEvents = false;
  private hasDetails = false;
  private isBeingRead = false;
  private readonly siteNumbers = new Map<number, number>();
  /** What was written between ticks, by slot. */
  private readonly unwritten = new Map<number, unknown>();
  /** By the slots that built-in nodes read lists from: a copy of the list that was last noted there. */
  private readonly lists = new Map<number, readonly unknown[] | undefined>();
  /** The next call goes to another tree, whatever the node that it is made for. */
  private isVisiting = false;
  private landing: NodeRecord | undefined = undefined;
  /** An interceptor that is being asked. Most only look, so it is noted once it does something. */
  private unnoted: [act: cues.Act, node: NodeRecord, reason: string | undefined] | undefined = undefined;
  /** Ticks that came with hardly any time of day between them. In a long row of those, that is read more seldom. */
  private quickTicks = 0;
  private anchor = { wall: 0, checkedWall: 0, time: 0, checkedAt: 0, timeOffset: 0 };

  private constructor(tree: TreeState, isBuiltin: (node: NodeRecord) => boolean) {
    this.tree = tree;
    this.journal = tree.journal ?? new Journal(tree);
    this.isOwn = tree.records.map((node) => !isBuiltin(node));
    for (const { slot, type } of tree.records.filter(isBuiltin).flatMap(({ bindings }) => bindings)) {
      if (slot >= 0 && type.name.startsWith("std::vector")) this.lists.set(slot, undefined);
    }
    this.tick = tree.ticks;
    this.time = tree.now();
  }

  /** Gives the reader that `make` returns all that happens from now on. Returns the function that stops it. */
  static follow(
    tree: TreeState,
    isBuiltin: (node: NodeRecord) => boolean,
    make: () => BatchReader<Recorder>,
  ): () => void {
    flushJournal(tree);
    const known = tree.journal?.tape;
    const recorder = known instanceof Recorder ? known : new Recorder(tree, isBuiltin);
    if (known === recorder) recorder.noteWallClock();
    const reader = make();
    recorder.setAnchor();
    recorder.setReaders([...recorder.readers, reader]);
    return () => {
      if (!recorder.readers.includes(reader)) return;
      flushJournal(tree);
      recorder.hand();
      recorder.setReaders(recorder.readers.filter((other) => other !== reader));
    };
  }

  read(journal: Journal, start: number, end: number): void {
    if (start < end) {
      if (journal.tick !== this.tick || journal.time !== this.time) this.moveTo(journal.tick, journal.time);
      const from = journal.codes;
      const { codes } = this;
      let { length } = this;
      let at = start;
      if (length + end - start < CAPACITY / 2) while (at < end && from[at] >= 0) codes[length++] = from[at++];
      this.length = length;
      if (at < end) this.readSlowly(journal, at, end);
      this.hasEvents = true;
    }
    // What an observer does next must come after all this, and may end the program.
    if (journal.isDraining === true && journal.readers.length > 1) this.hand();
  }

  private readSlowly({ codes, details }: Journal, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const code = codes[at];
      if (code >= 0) this.push(code);
      else if (changeOf(~code) !== WRITE) this.pushDetail(~code, details[at]);
    }
  }

  rest(journal: Journal, status: Code | undefined): void {
    if (this.unwritten.size > 0) this.takeUnwritten(journal.tick, journal.time);
    if (status !== undefined) {
      if (this.needsFineTimes) this.pushDetail(TIME, this.tree.now());
      this.push(status);
    }
    this.hand();
    const { readers } = this;
    for (let index = 0; index < readers.length; index++) readers[index].rest(this, undefined);
  }

  beginTick(): void {
    const { tree, journal, anchor } = this;
    const { clock, timeOffset } = tree.services;
    this.moveTo(journal.tick, journal.time);
    if (this.unwritten.size > 0) this.takeUnwritten(journal.tick, journal.time);
    const isDue =
      clock === systemClock
        ? journal.time - anchor.checkedAt >= CHECK_MS
        : ++this.quickTicks < 64 || this.quickTicks % 16 === 0;
    if (isDue || timeOffset !== anchor.timeOffset) this.checkWallClock();
    this.push(cueOf(cues.TICK, tree.mode & PROBED));
  }

  call(callback: Callback, context: BaseContext | undefined): unknown {
    const { tree } = this;
    const index = tree.current;
    const node = tree.records[index];
    if (this.isVisiting === true) this.isVisiting = false;
    else if (this.isOwn[index] === false) {
      if (node.hasFixedInputs === false) this.noteChangedLists(node, context);
      return callback(context, tree.env);
    }
    this.journal.publish();
    // The call may never return, and then the readers must have the events that led up to it.
    if (this.hasEvents === true) this.hand();
    let answer: unknown;
    try {
      answer = callback(context, tree.env);
    } catch (thrown) {
      this.noteThrow(node, thrown);
      throw thrown;
    }
    const mayHaveReason = node.form > SYNC_ACTION ? answer !== "RUNNING" : (tree.mode & NOTED) !== 0;
    if (mayHaveReason && context?.reason !== undefined) this.cue(cues.REASON, node.uid, context.reason);
    this.noteAnswer(node, answer);
    return answer;
  }

  hook(node: NodeRecord, status: Code, ask: () => unknown, reason: string | undefined): unknown {
    this.journal.publish();
    this.unnoted = [status === IDLE ? "before" : cues.afterAct(this.tree), node, reason];
    try {
      const answer = ask();
      if (answer !== undefined || this.unnoted === undefined) this.noteAnswer(node, answer);
      return answer;
    } catch (thrown) {
      this.noteThrow(node, thrown);
      throw thrown;
    } finally {
      this.unnoted = undefined;
    }
  }

  act(act: cues.Act, node?: NodeRecord, ...values: unknown[]): void {
    if (node !== undefined && this.isOwn[node.index] === false && !OF_GUESTS.test(act)) return;
    this.isVisiting = act === "pauseGuest" || act.startsWith("visit");
    this.prepare();
    this.pushAct(act, node, values);
    this.handIfAtRest();
  }

  tickChild(parent: NodeRecord, index: number, options: TickOptions | undefined): void {
    if (this.isOwn[parent.index] === false) return;
    const { displaces, cleanup } = options ?? {};
    if (cleanup || (displaces ?? "later") !== "later" || !(index in parent.children && typeof index === "number")) {
      this.act("tickChild", parent, index, { displaces, cleanup });
    } else this.cue(displaces === undefined ? cues.TICK_CHILD : cues.TICK_DISPLACING, index);
  }

  resetChild(parent: NodeRecord, index: number, cause: "timeout" | undefined): void {
    if (cause !== undefined) this.act("resetChild", parent, index, cause);
    else if (this.isOwn[parent.index]) this.cue(cues.RESET_CHILD, index);
  }

  settle({ node, reason, settledAt }: Activation, settlement: Settlement): void {
    if (reason !== undefined) this.cue(cues.REASON, node.uid, reason);
    this.prepare();
    this.pushAct("settle", node, [settledAt]);
    if ("error" in settlement) this.pushThrow(node, settlement.error);
    else this.pushAnswer(node, settlement.answer);
    this.handIfAtRest();
  }

  write(slot: number, value: unknown): void {
    const { tree, landing } = this;
    if ((tree.mode & BUSY) === 0) {
      this.unwritten.set(slot, value);
      return;
    }
    this.prepare();
    this.landing = undefined;
    if (landing !== undefined) this.push(cueOf(cues.LAND, 0));
    this.pushWrite(slot, landing?.uid ?? (this.journal.isDraining ? 0 : tree.current + 1), value);
  }

  land(author?: NodeRecord): void {
    this.landing = author;
  }

  now(node: NodeRecord, time: number): number {
    if (this.isBuiltin(node)) this.cue(cues.NOW, node.uid, time);
    return time;
  }

  /** A time that has not come needs no cue, since the time of the tick tells as much. */
  seen(node: NodeRecord | undefined, time: number, due: number): number {
    if (time >= due && (node === undefined || this.isBuiltin(node))) this.cue(cues.SEEN, node?.uid ?? 0, time);
    return time;
  }

  draw(node: NodeRecord): void {
    const { services } = this.tree;
    services.seed ??= Math.floor(Math.random() * 2 ** 32);
    if (this.isBuiltin(node)) this.cue(cues.DRAW, node.uid, services.seed);
  }

  /** Work that has ended may still ask for the time, though a swap has taken its node away. */
  private isBuiltin(node: NodeRecord): boolean {
    return this.isOwn[node.index] === false && this.tree.records[node.index] === node;
  }

  private setReaders(readers: readonly BatchReader<Recorder>[]): void {
    const { journal } = this;
    const others = journal.readers.filter((reader) => reader !== this);
    this.readers = readers;
    this.needsWrites = this.needsFineTimes = readers.some((reader) => reader.needsFineTimes);
    journal.tape = readers.length > 0 ? this : undefined;
    // It reads first, since the others may act on what they read.
    journal.setReaders(readers.length > 0 ? [this, ...others] : others);
  }

  private cue(kind: number, subject: number, value?: unknown): void {
    this.prepare();
    if (value === undefined) this.push(cueOf(kind, subject));
    else this.pushDetail(cueOf(kind, subject), value);
  }

  /** Catches up with all that came before the next cue. */
  private prepare(): void {
    const { journal } = this;
    journal.publish();
    if ((this.tree.mode & BUSY) === 0 || this.unnoted !== undefined || journal.isDraining === true) this.noteCaller();
  }

  /** For what no callback of a node does. */
  private noteCaller(): void {
    const { tree, journal, unnoted } = this;
    if ((tree.mode & BUSY) === 0) this.takeUnwritten(tree.ticks, tree.now());
    if (unnoted !== undefined) {
      this.unnoted = undefined;
      this.pushAct(unnoted[0], unnoted[1], [unnoted[2]]);
    }
    if (journal.isDraining) this.pushAct("aside", undefined, []);
  }

  /** A list may have been changed in place since it was written. A long one is only read at a node's start. */
  private noteChangedLists(node: NodeRecord, context: BaseContext | undefined): void {
    const { bindings } = node;
    for (let index = 0; index < bindings.length; index++) {
      const { slot } = bindings[index];
      const list = slot >= 0 && this.lists.has(slot) ? this.tree.read(slot) : undefined;
      if (!Array.isArray(list) || (list.length > SHORT_LIST && (context as PolicyFrame).turn >= 0)) continue;
      const copy = this.lists.get(slot);
      if (copy?.length === list.length && copy.every((item, at) => Object.is(item, list[at]))) continue;
      this.lists.set(slot, list.slice());
      this.prepare();
      this.pushAct("change", node, [index, list.slice()]);
    }
  }

  private noteAnswer(node: NodeRecord, answer: unknown): void {
    this.prepare();
    this.pushAnswer(node, answer);
  }

  private noteThrow(node: NodeRecord, thrown: unknown): void {
    this.prepare();
    this.pushThrow(node, thrown);
  }

  private pushAnswer({ index }: NodeRecord, answer: unknown): void {
    const known = numberOf(answer);
    if (known >= 0) this.push(cueOf(cues.RETURN + known, index + 1));
    else if (typeof answer === "number") this.pushDetail(cueOf(cues.RETURN_OTHER, index + 1), answer);
    else {
      const kind = isThenable(answer) ? "promise" : typeof answer === "function" ? "function" : undefined;
      this.pushDetail(cueOf(cues.RETURN_OTHER, index + 1), kind ?? [answer]);
    }
  }

  private pushThrow(node: NodeRecord, thrown: unknown): void {
    const isOurs = thrown instanceof LogicError && thrown.path === node.path;
    const value = thrown === UNWIND ? null : isOurs ? [thrown.message] : messageOf(thrown);
    this.pushDetail(cueOf(cues.THROW, node.uid), value);
  }

  private pushAct(act: cues.Act, node: NodeRecord | undefined, values: readonly unknown[]): void {
    this.pushDetail(cueOf(cues.ACT, node?.uid ?? 0), act);
    for (const value of values) this.pushDetail(cueOf(cues.ARGUMENT, 0), value);
  }

  private pushWrite(slot: number, author: number, value: unknown): void {
    const key = slot * (this.isOwn.length + 1) + author;
    let site = this.siteNumbers.get(key);
    if (site === undefined) {
      site = this.sites.push({ slot, author }) - 1;
      this.siteNumbers.set(key, site);
    }
    this.hasEvents = true;
    const isList = Array.isArray(value) && this.lists.has(slot);
    if (isList) this.lists.set(slot, value.slice());
    this.pushDetail(cueOf(WRITE, site), isList ? this.lists.get(slot) : value);
  }

  private takeUnwritten(tick: number, time: number): void {
    this.moveTo(tick, time);
    for (const [slot, value] of this.unwritten) this.pushWrite(slot, 0, value);
    this.unwritten.clear();
  }

  private setAnchor(): void {
    const time = this.tree.now();
    this.anchor = {
      wall: Date.now(),
      checkedWall: 0,
      time,
      checkedAt: time,
      timeOffset: this.tree.services.timeOffset,
    };
  }

  /** Between two anchors the time of day follows the machine's clock, and stands still with any other. */
  private checkWallClock(): void {
    const { anchor, time } = this;
    const { clock, timeOffset } = this.tree.services;
    const expected = clock === systemClock ? anchor.wall + time - anchor.time : anchor.wall;
    const wall = Date.now();
    if (wall - anchor.checkedWall > 1) this.quickTicks = 0;
    anchor.checkedWall = wall;
    anchor.checkedAt = time;
    anchor.timeOffset = timeOffset;
    if (Math.abs(wall - expected) < MOST_DRIFT_MS) return;
    anchor.wall = wall;
    anchor.time = time;
    this.pushDetail(cueOf(cues.WALL, 0), wall);
  }

  private noteWallClock(): void {
    this.moveTo(this.tick, this.tree.now());
    this.pushDetail(cueOf(cues.WALL, 0), Date.now());
    this.hand();
  }

  private moveTo(tick: number, time: number): void {
    if (tick === this.tick && time === this.time) return;
    this.hand();
    this.tick = tick;
    this.time = time;
  }

  private push(code: number): void {
    if (this.length >= CAPACITY / 2) this.hand();
    this.codes[this.length++] = code;
  }

  private pushDetail(code: number, detail: unknown): void {
    this.push(~code);
    this.details[this.length - 1] = detail;
    this.hasDetails = true;
  }

  /** The next tick may be long in coming. */
  private handIfAtRest(): void {
    if ((this.tree.mode & BUSY) !== 0) return;
    // Where the tree's time stands still, what came before has this moment too.
    if ((this.tree.mode & PAUSED) === 0 && this.time > this.journal.time) this.checkWallClock();
    this.hand();
  }

  /** A reader that reports trouble may make the program act, which adds entries meanwhile. */
  private hand(): void {
    if (this.length === 0 || this.isBeingRead) return;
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
