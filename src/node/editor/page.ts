import { applyEdits, editsBetween, type TextEdit } from "../../model/text-edit.ts";
import { differences } from "../../viewer-link/editing/line-diff.ts";
import type { FileNews, ToPage, Variant } from "../../viewer-link/editing/messages.ts";
import type { Conflict, Document } from "./document.ts";

/** A change of a file whose edits are known, so that nobody has to compare its texts. */
export interface KnownChange {
  readonly before: string;
  readonly edits: readonly TextEdit[];
}

interface Told {
  text: string;
  readonly base: string | undefined;
  readonly conflict: Conflict | undefined;
}

/** A page as the server sees it: what it has been told of each file. */
export class Page {
  readonly id: string;
  readonly send: (message: ToPage) => void;
  epoch = 0;
  notice: string | undefined;
  private readonly told = new Map<string, Told>();

  constructor(id: string, send: (message: ToPage) => void) {
    this.id = id;
    this.send = send;
  }

  /** The page knows of its own edit. */
  noteEdit(path: string, text: string): void {
    const told = this.told.get(path);
    if (told !== undefined) told.text = text;
  }

  /** What the page does not know yet of a document. From now on, it counts as told. */
  newsOf(document: Document, change?: KnownChange): FileNews | undefined {
    const { path, text, base, conflict } = document;
    const applied = document.applied.get(this.id) ?? 0;
    const told = this.told.get(path);
    if (text === undefined) return this.told.delete(path) ? { path, applied, text: null } : undefined;
    if (told?.text === text && told.base === base && told.conflict === conflict) return undefined;
    this.told.set(path, { text, base, conflict });
    const variant = (other: string | undefined): Variant => (other === undefined ? null : editsBetween(text, other));
    return {
      path,
      applied,
      text: told === undefined ? [{ start: 0, end: 0, text }] : editsTo(text, told.text, change),
      ...((told === undefined || told.base !== base) && { base: variant(base) }),
      ...((told === undefined || told.conflict !== conflict) && {
        conflict: conflict ? { id: conflict.id, disk: variant(conflict.disk) } : null,
      }),
    };
  }
}

function editsTo(text: string, told: string, change: KnownChange | undefined): readonly TextEdit[] {
  return change?.before === told && applyEdits(told, change.edits) === text ? change.edits : differences(told, text);
}
