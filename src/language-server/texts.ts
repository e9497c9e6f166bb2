import type { Position, Range } from "vscode-languageserver";
import type { TextDocument } from "vscode-languageserver-textdocument";
import type { Span } from "../model/text-edit.ts";

/** A file's text as the client counts it. Some clients send a byte-order mark, which the project's offsets leave out. */
export class Text {
  private readonly document: TextDocument;
  private readonly mark: number;

  constructor(document: TextDocument) {
    this.document = document;
    this.mark = document.getText().startsWith("\uFEFF") ? 1 : 0;
  }

  get uri(): string {
    return this.document.uri;
  }

  offsetOf(position: Position): number {
    return Math.max(this.document.offsetAt(position) - this.mark, 0);
  }

  rangeOf({ start, end }: Span): Range {
    return { start: this.document.positionAt(start + this.mark), end: this.document.positionAt(end + this.mark) };
  }

  slice({ start, end }: Span): string {
    return this.document.getText().slice(start + this.mark, end + this.mark);
  }
}
