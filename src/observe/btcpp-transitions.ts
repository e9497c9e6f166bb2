import { type Code, FAILURE, IDLE, RUNNING, SKIPPED, STATUSES } from "../model/status.ts";
import type { BtcppTree } from "./btcpp-xml.ts";
import type { RecordedHalt, TransitionEvent } from "./events.ts";
import type { Outline } from "./outline.ts";
import type { Recording } from "./recording.ts";
import { refuseLongPaths } from "./scoped-names.ts";

/** In a `.btlog` and on the wire, a transition is six bytes of microseconds, two of uid and one of status. */
export const TRANSITION_BYTES = 9;
const MOST_NODES = 0xffff;
/** The XML has each subtree's path twice, and must fit in one string. */
const MOST_PATH_CHARACTERS = 2 ** 26;

/** Throws for a tree that BehaviorTree.CPP's formats cannot hold. */
export function refuseOversized(outline: Outline, format: string): void {
  const { nodes } = outline;
  refuseLongPaths(outline, format, MOST_PATH_CHARACTERS);
  if (nodes.length <= MOST_NODES) return;
  const problem = `${format} numbers at most ${MOST_NODES} nodes, and this tree has ${nodes.length}.`;
  throw new RangeError(`${problem} Tickwood's own recordings (.twlog) and viewer have no such limit.`);
}

export function packTransition(view: DataView, offset: number, micros: number, uid: number, status: Code): void {
  view.setUint32(offset, micros, true);
  view.setUint16(offset + 4, micros / 2 ** 32, true);
  view.setUint16(offset + 6, uid, true);
  view.setUint8(offset + 8, status);
}

export function unpackTransition(view: DataView, offset: number): { micros: number; uid: number; status: Code } {
  return {
    micros: view.getUint32(offset, true) + view.getUint16(offset + 4, true) * 2 ** 32,
    uid: view.getUint16(offset + 6, true),
    status: view.getUint8(offset + 8),
  };
}

/** The status that BehaviorTree.CPP would log for a transition, or -1 for none: to it, a skipped node is just IDLE. */
export function loggedStatus(from: Code, to: Code): Code {
  if (to === SKIPPED) return from === IDLE ? -1 : IDLE;
  return from === SKIPPED ? -1 : to;
}

/** Says of a recording that its end is missing, why, and how far it goes. */
export function markEnd(recording: Recording, problem: string): void {
  const { length, startedAt } = recording;
  const time = length > 0 ? recording.at(length - 1).time : 0;
  const clock = new Date(startedAt + time).toJSON();
  const last = `Its last event is ${(time / 1000).toFixed(3)} s after its start${clock ? `, at ${clock}` : ""}`;
  recording.cutOff = true;
  recording.ending = `${problem}. ${length > 0 ? last : "It has no event before that"}.`;
}

/** A halt that comes later than this after a leaf's answer is not put down to it. */
const CAUSE_WINDOW_MS = 100;

/**
 * Makes whole events of BehaviorTree.CPP's transitions, which give only a new status. It records no cause for a halt,
 * so the likely one is named: the leaf that had just started, or just changed its answer.
 */
export class TransitionReader {
  /** By wire uid. */
  readonly uids: ReadonlyMap<number, number>;
  private readonly outline: Outline;
  private readonly statuses: Uint8Array;
  private readonly results: Uint8Array;
  private suspect = 0;
  private suspectStatus: Code = IDLE;
  private suspectUntil = 0;

  constructor({ outline, wireUids }: BtcppTree) {
    this.outline = outline;
    this.uids = new Map(wireUids.map((wireUid, index) => [wireUid, index + 1]));
    this.statuses = new Uint8Array(wireUids.length + 1);
    this.results = new Uint8Array(wireUids.length + 1);
  }

  /** Gives `undefined` for a node or a status that does not exist. */
  read(wireUid: number, status: Code, time: number): TransitionEvent | undefined {
    const uid = this.uids.get(wireUid);
    if (uid === undefined || STATUSES[status] === undefined) return undefined;
    const from = this.statuses[uid];
    this.statuses[uid] = status;
    const isLeaf = this.outline.nodes[uid]?.parent !== uid;
    if (isLeaf && status !== IDLE) this.noteAnswer(uid, from, status, time);
    const halt = from === RUNNING && status === IDLE ? this.guessCause(uid, time) : undefined;
    return { type: "transition", tick: 0, time, uid, from: STATUSES[from], to: STATUSES[status], halt };
  }

  /** Forgets what came last, since transitions are missing after it. */
  skip(): void {
    this.suspect = 0;
  }

  private noteAnswer(uid: number, from: Code, status: Code, time: number): void {
    const isNews = status === RUNNING || from === RUNNING || status !== this.results[uid];
    if (status !== RUNNING) this.results[uid] = status;
    this.suspect = isNews && status !== SKIPPED ? uid : 0;
    this.suspectStatus = status;
    this.suspectUntil = time + CAUSE_WINDOW_MS;
  }

  private guessCause(halted: number, time: number): RecordedHalt | undefined {
    if (halted === this.suspect || time > this.suspectUntil) this.skip();
    const { suspect: uid, suspectStatus: status } = this;
    if (uid === 0) return undefined;
    const verb = status === RUNNING ? "started" : status === FAILURE ? "failed" : "succeeded";
    const message = `probably because ${this.outline.nodes[uid - 1].name} ${verb}`;
    return { kind: status === RUNNING ? "preempted" : "result", uid, message };
  }
}
