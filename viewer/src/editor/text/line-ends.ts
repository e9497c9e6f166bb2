import { countPassing } from "../../../../src/model/collections.ts";

/** CodeMirror counts every line end as one `\n`. This translates between its text and the file's, whose ends stay as they are. */
export class LineEnds {
  readonly text: string;
  readonly plain: string;
  /** The offsets of each `\r\n`. */
  private readonly pairs: number[];

  constructor(text: string) {
    this.text = text;
    this.plain = text.replace(/\r\n?/g, "\n");
    this.pairs = Array.from(text.matchAll(/\r\n/g), ({ index }) => index);
  }

  positionOf(offset: number): number {
    return Math.min(offset - countPassing(this.pairs.length, (index) => this.pairs[index] < offset), this.plain.length);
  }

  offsetOf(position: number): number {
    return position + countPassing(this.pairs.length, (index) => this.pairs[index] - index < position);
  }

  /** Typed text, with the ending of the line at `offset`. */
  spell(typed: string, offset: number): string {
    if (!typed.includes("\n")) return typed;
    const [ending] = /\r\n?|\n/.exec(this.text.slice(offset)) ?? /\r\n?|\n/.exec(this.text) ?? ["\n"];
    return typed.replaceAll("\n", ending);
  }
}
