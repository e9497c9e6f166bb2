import type { Scope } from "../../blackboard/scope.ts";
import type { Store } from "../../blackboard/store.ts";
import type { HaltCause } from "../../define/tree-node.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { type Batch, cues, ERROR, type Follower, Probe, WRITE } from "../../engine/probe.ts";
import { type Code, changeOf, codeOf, SUBJECT_SHIFT, stepOf, subjectOf } from "../../model/status.ts";
import {
  cutShort,
  type TransitionEvent,
  type TreeEvent,
  unpackEvent,
  withDetail,
  writeEvent,
  writtenValue,
} from "../../observe/events.ts";
import { type Entry, isEvent } from "../../observe/exact/entries.ts";
import { fromExact } from "../../observe/exact/exact-value.ts";
import { Cursor } from "../../observe/exact/passages.ts";
import type { Setup } from "../../observe/exact/setup.ts";
import type { Recording } from "../../observe/recording.ts";
import { viewEntry } from "../../run/observers.ts";
import type { Tree } from "../../run/tree.ts";
import type { Parting, ReplayResult } from "../result.ts";
import { describeEntry, subjectOfEntry } from "./wording.ts";

// In place of a step.
const END = -1;
const LOSS = -2;
const PASSED = -3;

function stepOfNote(note: Entry): number {
  switch (note.type) {
    case "transition":
      return stepOf(note.uid, codeOf(note.from), codeOf(note.to));
    case "tick":
      return codeOf(note.status);
    case "write":
      return WRITE;
    case "error":
      return (note.uid << SUBJECT_SHIFT) | ERROR;
    case "cue":
      return changeOf(note.step) === cues.WALL ? PASSED : note.step;
    default:
      return note.type === "loss" ? LOSS : PASSED;
  }
}

/** What built-in nodes write is made of what was recorded, but an object of a class is recorded only as its preview. */
function isSameValue(replayed: unknown, recorded: unknown): boolean {
  if (Array.isArray(replayed) && Array.isArray(recorded)) {
    return replayed.length === recorded.length && replayed.every((item, index) => isSameValue(item, recorded[index]));
  }
  return (
    Object.is(replayed, recorded) || [replayed, recorded].every((each) => typeof each === "object" && each !== null)
  );
}

/** Goes through a recording beside its replay, until that does something else. */
export class RecordingFollower implements Follower {
  step = END;
  verdict: ReplayResult["verdict"] = "same";
  parting: Parting | undefined;
  /** How many ticks have ended. */
  ticks = 0;
  private readonly cursor: Cursor;
  private readonly tree: Tree;
  private readonly store: Store;
  private readonly origin: number;
  private readonly run: Recording | undefined;
  private readonly scopes: ReadonlyMap<string, Scope>;
  /** By the number of a note: its step, and the slot that it writes. */
  private readonly steps: Int32Array;
  private readonly slots: Int32Array;
  /** The value that the player was last given to write. */
  private given: unknown;

  /** It begins after the recording's opening. `run` gets what the replayed tree does. */
  constructor(recording: Recording, { origin, written }: Setup, tree: Tree, run: Recording | undefined) {
    const { passages } = recording;
    const { store } = new Probe(tree);
    this.cursor = new Cursor(passages);
    this.tree = tree;
    this.store = store;
    this.origin = origin;
    this.run = run;
    this.scopes = new Map(store.layout.scopes.map((scope) => [scope.path, scope]));
    this.steps = Int32Array.from(passages.notes, stepOfNote);
    this.slots = new Int32Array(passages.notes.length).fill(-1);
    const values = new Map<number, unknown>();
    for (; !this.cursor.isDone && this.cursor.note?.type !== "setup"; this.pass()) {
      if (this.cursor.note?.type === "write") values.set(this.slot(), this.peek());
    }
    for (const { scope, key, version } of written) {
      const slot = store.slot(store.layout.scopes[scope], key);
      store.restore(slot, values.get(slot), version);
    }
    this.arrive();
  }

  get treeTime(): number {
    return this.origin + this.cursor.time;
  }

  peek(): unknown {
    const { note, value } = this.cursor;
    if (note === undefined || this.cursor.isDone) return undefined;
    if (note.type === "error") return note.message;
    if (note.type !== "write") return value === undefined ? undefined : fromExact(value);
    this.given = note.exact === undefined ? value : writtenValue(note);
    return this.given;
  }

  take(): unknown {
    if (this.step < 0) return undefined;
    const value = this.cursor.note === undefined ? undefined : this.peek();
    this.advance();
    return value;
  }

  slot(): number {
    const { item, note } = this.cursor;
    if (this.slots[~item] < 0 && note?.type === "write") {
      this.slots[~item] = this.store.slot(this.scopes.get(note.scope) as Scope, note.key);
    }
    return this.slots[~item];
  }

  hearWrite(slot: number, value: unknown): void {
    const { note, tick, time } = this.cursor;
    const isThere =
      this.step === WRITE && note?.type === "write" && this.scopes.has(note.scope) && this.slot() === slot;
    // The player writes what it was given, which is the quick case.
    const isGiven = typeof value === "object" && value !== null && value === this.given;
    if (isThere && (isGiven || isSameValue(value, this.peek()))) this.advance();
    else this.differ(writeEvent(viewEntry(this.store, slot, value), tick, time));
  }

  read({ codes, details }: Batch, start: number, end: number): void {
    for (let at = start; at < end; at++) {
      const code = codes[at];
      if (code === this.step && code >= 0 && this.cursor.note === undefined) this.advance();
      else if (code >= 0) this.hear(code, undefined);
      else if (changeOf(~code) !== WRITE) this.hear(~code, details[at]);
    }
  }

  rest({ tick }: Batch, status: Code | undefined): void {
    if (status === undefined || this.step < 0) return;
    if (status === this.step && tick === this.cursor.tick) {
      this.ticks++;
      this.advance();
    } else this.differ(unpackEvent(status, tick, this.cursor.time));
  }

  part(node: NodeRecord | undefined): void {
    this.differ(undefined, node);
  }

  private hear(step: number, detail: unknown): void {
    const { note, tick, time } = this.cursor;
    if (this.step < 0) return;
    if (step === this.step && this.explains(note, detail)) this.advance();
    else if (changeOf(step) === ERROR) {
      this.differ({ type: "error", tick, time, uid: subjectOf(step), message: cutShort((detail as Error).message) });
    } else this.differ(withDetail(unpackEvent(step, tick, time) as TransitionEvent, detail as string));
  }

  private explains(note: Entry | undefined, detail: unknown): boolean {
    const isSameText = (replayed: string, recorded?: string) =>
      replayed === recorded || cutShort(replayed) === recorded;
    if (note?.type === "error") return isSameText((detail as Error).message, note.message);
    if (note?.type !== "transition" || detail === undefined) return false;
    if (typeof detail === "string") return isSameText(detail, note.reason);
    const { kind, node, message } = detail as HaltCause;
    if (kind !== note.halt?.kind || node?.uid !== note.halt.uid) return false;
    // Those words name a node of the tree that the action ran, which is not here.
    return isSameText(message, note.halt.message) || (kind === "preempted" && (node as NodeRecord).hosts);
  }

  private differ(replayed: TreeEvent | undefined, caller?: NodeRecord): void {
    if (this.step < 0) return;
    const { nodes } = this.tree.blueprint;
    const recorded = this.cursor.entry;
    const instead = replayed
      ? describeEntry(replayed, nodes)
      : caller
        ? `${caller.path} is called`
        : "nothing does that";
    const message = `In the recording ${describeEntry(recorded, nodes)}, but in the replay ${instead}.`;
    if (replayed !== undefined) this.run?.append(replayed);
    const uids = {
      recordedUid: subjectOfEntry(recorded),
      replayedUid: replayed ? subjectOfEntry(replayed) : caller?.uid,
    };
    this.end("different", { message, ...uids });
  }

  private end(verdict: ReplayResult["verdict"], parting: Omit<Parting, "tick" | "time">): void {
    this.step = END;
    this.verdict = verdict;
    this.parting = { tick: this.cursor.tick, time: this.cursor.time, ...parting };
  }

  private pass(): void {
    const entry = this.run && this.cursor.entry;
    if (entry !== undefined && isEvent(entry)) this.run?.append(entry);
    this.cursor.next();
  }

  private advance(): void {
    this.pass();
    this.arrive();
  }

  private arrive(): void {
    const { cursor, steps } = this;
    while (!cursor.isDone && cursor.item < 0 && steps[~cursor.item] === PASSED) cursor.next();
    this.step = cursor.isDone ? END : cursor.item < 0 ? steps[~cursor.item] : cursor.item;
    if (this.step === LOSS) this.end("unanswered", { message: "Events were lost here, so the replay cannot go on." });
  }
}
