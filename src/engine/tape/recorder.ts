import type { Settlement, TickOptions } from "../../define/context.ts";
import type { Callback } from "../../define/definition.ts";
import { type Code, IDLE } from "../../model/status.ts";
import type { Activation } from "../activation.ts";
import type { BaseContext } from "../base-context.ts";
import { type BatchReader, Journal, type JournalReader, TIME } from "../journal.ts";
import { flushJournal } from "../lifecycle.ts";
import { type NodeRecord, SYNC_ACTION } from "../node-record.ts";
import type { PolicyFrame } from "../policy.ts";
import { BUSY, NOTED, PAUSED, PROBED, type TreeState } from "../tree-state.ts";
import * as cues from "./cues.ts";
import { Reel } from "./reel.ts";
import { WallClock } from "./wall-clock.ts";

const SHORT_LIST = 64;

/** A swap may leave what winds down with any node, a built-in one too. */
const OF_GUESTS = /^(windDown|owe|visit|cleaned|pauseGuest)/;

/** Decides which cues a replay needs, and puts them on a reel among the journal's entries. A recorded tree has one. */
export class Recorder implements cues.Tape, JournalReader {
  /** Only for the times that come with them. */
  needsWrites = false;
  readonly isPrompt = true;
  needsFineTimes = false;
  private readonly tree: TreeState;
  private readonly journal: Journal;
  private readonly reel: Reel;
  private readonly wallClock: WallClock;
  /** By the index of a node: whether its code is the program's. */
  private readonly isOwn: readonly boolean[];
  /** What was written between ticks, by slot. */
  private readonly unwritten = new Map<number, unknown>();
  /** By the slots that built-in nodes read lists from: a copy of the list that was last noted there. */
  private readonly lists = new Map<number, readonly unknown[] | undefined>();
  /** The next call goes to another tree, whatever the node that it is made for. */
  private isVisiting = false;
  private landing: NodeRecord | undefined = undefined;
  /** An interceptor that is being asked. Most only look, so it is noted once it does something. */
  private unnoted: [act: cues.Act, node: NodeRecord, reason: string | undefined] | undefined = undefined;

  private constructor(tree: TreeState, isBuiltin: (node: NodeRecord) => boolean) {
    this.tree = tree;
    this.journal = tree.journal ?? new Journal(tree);
    this.reel = new Reel(tree);
    this.wallClock = new WallClock(this.reel);
    this.isOwn = tree.records.map((node) => !isBuiltin(node));
    for (const { slot, type } of tree.records.filter(isBuiltin).flatMap(({ bindings }) => bindings)) {
      if (slot >= 0 && type.name.startsWith("std::vector")) this.lists.set(slot, undefined);
    }
  }

  /** Gives the reader that `make` returns all that happens from now on. Returns the function that stops it. */
  static follow(
    { engine: tree }: { readonly engine: TreeState },
    isBuiltin: (node: NodeRecord) => boolean,
    make: () => BatchReader<Reel>,
  ): () => void {
    flushJournal(tree);
    const known = tree.journal?.tape;
    const recorder = known instanceof Recorder ? known : new Recorder(tree, isBuiltin);
    const { reel } = recorder;
    if (known === recorder) recorder.wallClock.noteAnchor();
    const reader = make();
    recorder.wallClock.setAnchor();
    recorder.setReaders([...reel.readers, reader]);
    return () => {
      if (!reel.readers.includes(reader)) return;
      flushJournal(tree);
      reel.hand();
      recorder.setReaders(reel.readers.filter((other) => other !== reader));
    };
  }

  read(journal: Journal, start: number, end: number): void {
    if (start < end) this.reel.copy(journal, start, end);
    // What an observer does next must come after all this, and may end the program.
    if (journal.isDraining === true && journal.readers.length > 1) this.reel.hand();
  }

  rest(journal: Journal, status: Code | undefined): void {
    const { reel } = this;
    if (this.unwritten.size > 0) this.takeUnwritten(journal.tick, journal.time);
    if (status !== undefined) {
      if (this.needsFineTimes) reel.pushDetail(TIME, this.tree.now());
      reel.push(status);
    }
    reel.hand();
    const { readers } = reel;
    for (let index = 0; index < readers.length; index++) readers[index].rest(reel, undefined);
  }

  beginTick(): void {
    const { journal, reel } = this;
    reel.moveTo(journal.tick, journal.time);
    if (this.unwritten.size > 0) this.takeUnwritten(journal.tick, journal.time);
    this.wallClock.beginTick();
    reel.pushCue(cues.TICK, this.tree.mode & PROBED);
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
    if (this.reel.hasEvents === true) this.reel.hand();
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
    this.reel.pushAct(act, node, values);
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
    this.reel.pushAct("settle", node, [settledAt]);
    if ("error" in settlement) this.reel.pushThrow(node, settlement.error);
    else this.reel.pushAnswer(node, settlement.answer);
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
    if (landing !== undefined) this.reel.pushCue(cues.LAND, 0);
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

  private setReaders(readers: readonly BatchReader<Reel>[]): void {
    const { journal } = this;
    const others = journal.readers.filter((reader) => reader !== this);
    this.reel.readers = readers;
    this.needsWrites = this.needsFineTimes = readers.some((reader) => reader.needsFineTimes);
    journal.tape = readers.length > 0 ? this : undefined;
    // It reads first, since the others may act on what they read.
    journal.setReaders(readers.length > 0 ? [this, ...others] : others);
  }

  private cue(kind: number, subject: number, value?: unknown): void {
    this.prepare();
    this.reel.pushCue(kind, subject, value);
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
      this.reel.pushAct(unnoted[0], unnoted[1], [unnoted[2]]);
    }
    if (journal.isDraining) this.reel.pushAct("aside", undefined, []);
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
      this.reel.pushAct("change", node, [index, list.slice()]);
    }
  }

  private noteAnswer(node: NodeRecord, answer: unknown): void {
    this.prepare();
    this.reel.pushAnswer(node, answer);
  }

  private noteThrow(node: NodeRecord, thrown: unknown): void {
    this.prepare();
    this.reel.pushThrow(node, thrown);
  }

  private pushWrite(slot: number, author: number, value: unknown): void {
    const isList = Array.isArray(value) && this.lists.has(slot);
    if (isList) this.lists.set(slot, value.slice());
    this.reel.pushWrite(slot, author, isList ? this.lists.get(slot) : value);
  }

  private takeUnwritten(tick: number, time: number): void {
    this.reel.moveTo(tick, time);
    for (const [slot, value] of this.unwritten) this.pushWrite(slot, 0, value);
    this.unwritten.clear();
  }

  /** The next tick may be long in coming. */
  private handIfAtRest(): void {
    if ((this.tree.mode & BUSY) !== 0) return;
    // Where the tree's time stands still, what came before has this moment too.
    if ((this.tree.mode & PAUSED) === 0 && this.reel.time > this.journal.time) this.wallClock.check();
    this.reel.hand();
  }
}
