import { decode } from "@msgpack/msgpack";
import { IDLE, RUNNING } from "../model/status.ts";
import { TRANSITION_BYTES, TransitionReader, unpackTransition } from "../observe/btcpp-transitions.ts";
import { type BtcppTree, blackboardName, fromBtcppXml, instancesOf } from "../observe/btcpp-xml.ts";
import { roundTime, type TreeEvent } from "../observe/events.ts";
import { preview } from "../observe/preview.ts";
import { IDLE_AFTER, MOST_TRANSITIONS, STATUS_BYTES, shownCode } from "./protocol.ts";

/** The decoder refuses a whole message for one key named `__proto__`, so that key is shown in brackets. */
const keyDecoder = {
  canBeCached: (length: number) => length === "__proto__".length,
  decode: (bytes: Uint8Array, start: number, length: number) =>
    new TextDecoder().decode(bytes.subarray(start, start + length)).replace("__proto__", "[$&]"),
};

const LEAST_SLEEP_MS = 1000;

function decodeBlackboards(reply: Buffer): Map<string, object | null> {
  return new Map(Object.entries(decode(reply, { keyDecoder }) ?? {}));
}

/** What a client knows of a publisher's tree. It turns replies into the events that they imply. */
export class RemoteTree {
  tree: BtcppTree;
  readonly xml: string;
  /** A reply had zeros in the place of transitions. */
  hasSentZeros = false;
  /** The body of a request for every blackboard. */
  readonly blackboardNames: string;
  private readonly reader: TransitionReader;
  private readonly blackboards: { readonly name: string; readonly scope: string; known: Map<string, string> }[];
  /** By wire uid, what a reply to STATUS should say. */
  private readonly codes = new Map<number, number>();
  private readonly startedAt = Date.now();
  private origin = performance.now();
  private events: TreeEvent[] = [];
  /** One loss stands for all that is missing from a poll. */
  private hasNotedLoss = false;
  private time = 0;
  /** Our time at which the publisher's recording began, and the last time that it gave. */
  private recordingFrom = 0;
  private lastMicros = 0;

  constructor(xml: string) {
    const tree = fromBtcppXml(xml);
    this.xml = xml;
    this.tree = tree;
    this.reader = new TransitionReader(tree);
    const names = new Map(instancesOf(tree.outline).map((instance) => [blackboardName(instance), instance.scope]));
    this.blackboards = Array.from(names, ([name, scope]) => ({ name, scope, known: new Map() }));
    this.blackboardNames = [...names.keys()].join(";");
  }

  get elapsed(): number {
    return performance.now() - this.origin;
  }

  /** Finds the entry of each port. A blackboard lists those that it owns, even while they are unset. */
  placeEntries(reply: Buffer): void {
    const dump = decodeBlackboards(reply);
    this.tree = fromBtcppXml(this.xml, (scope, key) => !dump.has(scope) || Object.hasOwn(dump.get(scope) ?? {}, key));
  }

  /** A node's number in the outline, or 0 if there is no such node. */
  uidOf(wireUid: number): number {
    return this.reader.uids.get(wireUid) ?? 0;
  }

  isRunning(wireUid: number): boolean {
    return this.codes.get(wireUid) === RUNNING;
  }

  /** The events since the last call. */
  take(): TreeEvent[] {
    const { events } = this;
    this.events = [];
    this.hasNotedLoss = false;
    return events;
  }

  /** The time of day at which its events' times are 0. `clock` is a reply to the start of a recording, just now. */
  startBy(clock: Buffer | undefined): number {
    const micros = Number(String(clock));
    return Number.isSafeInteger(micros) && micros > 0 ? Math.round(micros / 1000 - this.recordingFrom) : this.startedAt;
  }

  noteRecordingStart(): void {
    // The steady clock stands still while this computer sleeps, and the program's does not.
    const slept = Date.now() - this.startedAt - this.elapsed;
    if (slept > LEAST_SLEEP_MS) this.origin -= slept;
    this.recordingFrom = this.elapsed;
    this.lastMicros = 0;
  }

  noteLoss(): void {
    this.reader.skip();
    if (!this.hasNotedLoss) this.events.push({ type: "loss", tick: 0, time: this.time, count: 0 });
    this.hasNotedLoss = true;
  }

  /**
   * Takes the replies to STATUS and to the TRANSITIONS that followed it. Transitions go missing when they are too many
   * or another client takes them, so a node that they do not mention is put right by its status.
   */
  update(statuses: Buffer, transitions: Buffer, askedAt: number): void {
    const view = new DataView(transitions.buffer, transitions.byteOffset, transitions.length);
    const length = Math.floor(transitions.length / TRANSITION_BYTES);
    const records = Array.from({ length }, (_, index) => unpackTransition(view, index * TRANSITION_BYTES));
    const changes = records.filter(({ uid }) => this.uidOf(uid) > 0);
    const mentioned = new Set(changes.map(({ uid }) => uid));
    if (length === MOST_TRANSITIONS) this.noteLoss();
    // What the first poll finds was there from the start.
    if (length === 0 && this.time > 0) this.advance(askedAt);
    for (let offset = 0; offset + STATUS_BYTES <= statuses.length; offset += STATUS_BYTES) {
      const uid = statuses.readUint16LE(offset);
      if (!mentioned.has(uid)) this.putRight(uid, statuses[offset + 2]);
    }
    for (const { micros, uid, status } of changes) {
      // Another client has started the recording anew.
      if (micros < this.lastMicros) this.recordingFrom = this.time - micros / 1000;
      this.lastMicros = micros;
      this.advance(this.recordingFrom + micros / 1000);
      this.change(uid, status);
    }
    if (changes.length < length) {
      this.hasSentZeros = true;
      this.noteLoss();
    }
    this.advance(askedAt);
  }

  updateBlackboards(reply: Buffer): void {
    const dump = decodeBlackboards(reply);
    for (const blackboard of this.blackboards) {
      const { name, scope, known } = blackboard;
      const write = { type: "write", tick: 0, time: this.time, scope } as const;
      blackboard.known = new Map();
      for (const [key, raw] of Object.entries(dump.get(name) ?? {})) {
        // An entry is null while it is unset, and if its type has no JSON converter.
        if (raw === null) continue;
        const value = preview(raw);
        const text = JSON.stringify(value);
        blackboard.known.set(key, text);
        if (known.get(key) !== text) this.events.push({ ...write, key, value });
      }
      for (const key of known.keys()) if (!blackboard.known.has(key)) this.events.push({ ...write, key });
    }
  }

  private advance(time: number): void {
    this.time = Math.max(this.time, roundTime(time));
  }

  private putRight(uid: number, code: number): void {
    const known = this.codes.get(uid) ?? IDLE;
    if (code === known) return;
    const status = code % IDLE_AFTER;
    this.noteLoss();
    if (status !== known) this.change(uid, status);
    if (code >= IDLE_AFTER) this.change(uid, IDLE);
    this.reader.skip();
    this.codes.set(uid, code);
  }

  private change(uid: number, status: number): void {
    const event = this.reader.read(uid, status, this.time);
    if (event === undefined || event.from === event.to) return;
    this.codes.set(uid, shownCode(this.codes.get(uid) ?? IDLE, status));
    this.events.push(event);
  }
}
