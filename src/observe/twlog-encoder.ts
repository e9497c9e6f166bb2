import { changeOf, fromOf, subjectOf, toOf } from "../model/status.ts";
import { EventEncoder } from "./event-encoder.ts";
import { type TreeEvent, unpackEvent } from "./events.ts";
import type { ScopeTable } from "./scope-table.ts";

/** A piece of a line, in words of four bytes, so that it is copied quickly. */
interface Piece {
  readonly words: Int32Array;
  readonly length: number;
}

function pieceOf(text: string): Piece {
  const bytes = new TextEncoder().encode(text);
  const view = new DataView(new ArrayBuffer(bytes.length + 3));
  new Uint8Array(view.buffer).set(bytes);
  const words = Int32Array.from({ length: (bytes.length + 3) >> 2 }, (_, index) => view.getInt32(index * 4, true));
  return { words, length: bytes.length };
}

/** Room for the numbers of any line, and for the last word of a piece. */
const SLACK = 160;
const COMMA = ",".charCodeAt(0);
const ZERO = "0".charCodeAt(0);

/** Makes the lines of a `.twlog`. Most of them differ from earlier ones only in numbers, so they are made of pieces. */
export class TwlogEncoder extends EventEncoder {
  private tick = -1;
  private time = -1;
  /** Where in `bytes` the first short line of that moment starts, and how much of it the others share. */
  private startAt = -1;
  private startLength = 0;
  /** By uid and then by both statuses: the rest of a short line. */
  private readonly endings: Piece[][] = [];
  /** For an event that is repeated: its line up to its tick, and from its time on. */
  private readonly frames = new WeakMap<TreeEvent, { readonly head: Piece; readonly tails: Map<number, Piece> }>();
  private readonly beforeTime = pieceOf('"time":');
  private readonly scopes: ScopeTable;

  constructor(scopes: ScopeTable) {
    super((event) => `${JSON.stringify(scopes.shortenIn(event))}\n`);
    this.scopes = scopes;
  }

  override step(step: number, tick: number, time: number): void {
    this.reserve(SLACK);
    const { view, length: offset, startAt, startLength } = this;
    if (tick === this.tick && time === this.time) {
      for (let at = 0; at < startLength; at += 4) view.setInt32(offset + at, view.getInt32(startAt + at, true), true);
      this.length += startLength;
    } else {
      this.ascii("[");
      this.whole(tick);
      this.whole(Math.round(time * 1000));
      this.startAt = offset;
      this.startLength = this.length - offset;
      this.tick = tick;
      this.time = time;
    }
    this.put(this.endings[subjectOf(step)]?.[changeOf(step)] ?? this.addEnding(step));
  }

  override clear(): void {
    super.clear();
    this.tick = -1;
  }

  override repeat(earlier: TreeEvent, number: number, tick: number, time: number): void {
    const isWrite = earlier.type === "write";
    const frame = this.frames.get(earlier) ?? { head: pieceOf(`{"type":"${earlier.type}","tick":`), tails: new Map() };
    const kind = isWrite ? 0 : number;
    let tail = frame.tails.get(kind);
    if (tail === undefined) {
      const {
        type: _,
        tick: __,
        time: ___,
        ...rest
      } = { ...earlier, ...(isWrite ? { value: 0 } : unpackEvent(number, 0, 0)) };
      tail = pieceOf(`,${JSON.stringify(this.scopes.shortenIn(rest)).slice(1, isWrite ? -2 : -1)}`);
      frame.tails.set(kind, tail);
      this.frames.set(earlier, frame);
    }
    this.reserve(SLACK + tail.length);
    this.put(frame.head);
    this.whole(tick);
    this.put(this.beforeTime);
    this.ascii(String(time));
    this.put(tail);
    if (isWrite) this.ascii(String(number));
    this.ascii("}\n");
  }

  private addEnding(step: number): Piece {
    const uid = subjectOf(step);
    this.endings[uid] ??= [];
    this.endings[uid][changeOf(step)] = pieceOf(`${uid === 0 ? "" : `${uid},${fromOf(step)},`}${toOf(step)}]\n`);
    return this.endings[uid][changeOf(step)];
  }

  private put({ words, length }: Piece): void {
    const { view, length: offset } = this;
    for (let index = 0; index < words.length; index++) view.setInt32(offset + index * 4, words[index], true);
    this.length += length;
  }

  private ascii(text: string): void {
    const { bytes, length } = this;
    for (let index = 0; index < text.length; index++) bytes[length + index] = text.charCodeAt(index);
    this.length += text.length;
  }

  /** Writes a whole number and a comma. */
  private whole(value: number): void {
    if (value !== (value & 0x7fffffff)) {
      this.ascii(`${value},`);
      return;
    }
    const { bytes, length } = this;
    let end = length + 1;
    for (let limit = 10; limit <= value; limit *= 10) end++;
    for (let at = end - 1, rest = value | 0; at >= length; at--, rest = (rest / 10) | 0) bytes[at] = ZERO + (rest % 10);
    bytes[end] = COMMA;
    this.length = end + 1;
  }
}
