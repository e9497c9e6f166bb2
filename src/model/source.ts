import { countLeading } from "./collections.ts";

/** A place in a file. Lines and columns count from 1. */
export interface SourcePosition {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

/** The text of a tree file. Lines are only counted once somebody asks for one. */
export class SourceFile {
  readonly name: string;
  readonly text: string;
  private lineStarts: number[] | undefined;

  constructor(name: string, text: string) {
    this.name = name;
    // Editors do not count a byte-order mark as a column.
    this.text = text.startsWith("\uFEFF") ? text.slice(1) : text;
  }

  position(offset: number): SourcePosition {
    const starts = this.starts();
    const line = countLeading(starts, (start) => start <= offset) || 1;
    return { file: this.name, line, column: offset - starts[line - 1] + 1 };
  }

  offset(line: number, column: number): number {
    return this.starts()[line - 1] + column - 1;
  }

  /** The text of a line, without its ending. */
  line(line: number): string {
    const starts = this.starts();
    return this.text.slice(starts[line - 1], starts[line]).replace(/\r?\n$|\r$/, "");
  }

  private starts(): number[] {
    if (this.lineStarts !== undefined) return this.lineStarts;
    const ending = /\r\n?|\n/g;
    this.lineStarts = [0];
    while (ending.test(this.text)) this.lineStarts.push(ending.lastIndex);
    return this.lineStarts;
  }
}

/** `file:line:column`, as editors and terminals link it. */
export function formatPosition({ file, line, column }: SourcePosition): string {
  return `${file}:${line}:${column}`;
}
