import { EventEncoder } from "./event-encoder.ts";
import { type Entry, hasNumber } from "./exact/entries.ts";
import { type PackedSink, Packer } from "./exact/packer.ts";
import type { ScopeTable } from "./scope-table.ts";

/** Room for any number, and the mark after it. */
const NUMBER_BYTES = 32;
const ZERO = "0".charCodeAt(0);

/** Makes the lines of a `.twlog` that follow its header: see recording-format.ts. */
export class TwlogEncoder extends EventEncoder implements PackedSink {
  private readonly packer = new Packer(this);
  private readonly scopes: ScopeTable;
  private noteCount = 0;
  private patternCount = 0;
  private tick = 0;
  private micros = 0;

  constructor(scopes: ScopeTable) {
    super(
      () => "",
      () => {
        this.catchUp();
        return "";
      },
    );
    this.scopes = scopes;
  }

  override step(step: number, tick: number, time: number): void {
    this.packer.step(step, tick, time);
  }

  override repeat(earlier: Entry, number: number, tick: number, time: number): void {
    this.packer.repeat(earlier, number, tick, time);
  }

  override event(entry: Entry): void {
    this.packer.entry(entry);
  }

  override catchUp(): void {
    this.packer.endPassage();
  }

  addNote(note: Entry): number {
    const open = hasNumber(note) ? { value: 0 } : {};
    this.text(`${JSON.stringify(this.scopes.shortenIn({ ...note, tick: undefined, time: undefined, ...open }))}\n`);
    return this.noteCount++;
  }

  addPattern(items: readonly number[]): number {
    this.text(`{"pattern":[${items.join(",")}]}\n`);
    return this.patternCount++;
  }

  addPassage(pattern: number, tick: number, time: number, numbers: ArrayLike<number>, start: number, end: number) {
    const micros = Math.round(time * 1000);
    this.reserve((end - start + 4) * NUMBER_BYTES);
    this.number("[", pattern);
    this.number(",", tick - this.tick);
    this.number(",", micros - this.micros);
    for (let at = start; at < end; at++) this.number(",", numbers[at]);
    this.ascii("]\n");
    this.tick = tick;
    this.micros = micros;
  }

  private ascii(text: string): void {
    const { bytes, length } = this;
    for (let index = 0; index < text.length; index++) bytes[length + index] = text.charCodeAt(index);
    this.length += text.length;
  }

  private number(mark: string, value: number): void {
    this.ascii(mark);
    if (value !== (value & 0x7fffffff)) {
      this.ascii(String(value));
      return;
    }
    const { bytes, length } = this;
    let end = length + 1;
    for (let limit = 10; limit <= value; limit *= 10) end++;
    for (let at = end - 1, rest = value | 0; at >= length; at--, rest = (rest / 10) | 0) bytes[at] = ZERO + (rest % 10);
    this.length = end;
  }
}
