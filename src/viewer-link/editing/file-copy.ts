import { ChangeSet } from "@codemirror/state";
import { applyEdits, editsBetween, type TextEdit } from "../../model/text-edit.ts";
import { differences } from "./line-diff.ts";
import type { FileNews, Step, Variant, Work } from "./messages.ts";
import type { EditedFile } from "./project-link.ts";

/** With "\n" as the only separator, each "\r" keeps its place. */
function changeSetOf(edits: readonly TextEdit[], length: number): ChangeSet {
  const changes = edits.map(({ start, end, text }) => ({ from: start, to: end, insert: text }));
  return ChangeSet.of(changes, length, "\n");
}

function editsOf(changes: ChangeSet): TextEdit[] {
  const edits: TextEdit[] = [];
  changes.iterChanges((start, end, _from, _to, inserted) => edits.push({ start, end, text: inserted.toString() }));
  return edits;
}

/** A page's copy of a file: the server's text as the page knows it, and the page's own steps since. */
export class FileCopy {
  readonly path: string;
  text = "";
  pending: Step[] = [];
  /** The version on disk that the user has decided about. */
  overruled: string | undefined;
  private confirmed = "";
  private serial = 0;
  private base: string | undefined;
  private conflict: { readonly id: string; readonly disk?: string } | undefined;

  constructor(path: string) {
    this.path = path;
  }

  get shown(): EditedFile {
    const { path, text, base, conflict } = this;
    const isOpen = conflict !== undefined && conflict.id !== this.overruled;
    const isUnsaved = isOpen || text !== (conflict ? conflict.disk : base);
    return { path, text, isUnsaved, ...(isOpen && { conflict: { disk: conflict.disk } }) };
  }

  get work(): Work | undefined {
    const { path, base, serial, pending } = this;
    if (pending.length === 0 && this.confirmed === base) return undefined;
    return { path, base, confirmed: { serial, edits: editsBetween(base ?? "", this.confirmed) }, pending };
  }

  edit(step: Step): void {
    this.text = applyEdits(this.text, step.edits);
    this.pending.push(step);
  }

  confirm(serial: number): void {
    const open = this.pending.findIndex((step) => step.serial > serial);
    for (const step of this.pending.splice(0, open < 0 ? Infinity : open)) {
      this.confirmed = open < 0 ? this.text : applyEdits(this.confirmed, step.edits);
      this.serial = step.serial;
    }
  }

  /** Ends the conflict, and gives the edits that are still to be made. Without its work, a deleted file goes. */
  resolve(keep: "mine" | "disk"): TextEdit[] {
    const { conflict, base, text } = this;
    if (keep === "mine" || conflict?.disk !== undefined) this.overruled = conflict?.id;
    return keep === "mine" ? [] : differences(text, conflict?.disk ?? base ?? "");
  }

  /** Takes in what the server says, and gives the edits that this makes in `text`. */
  hear({ applied, text, base, conflict }: FileNews, isWhole: boolean): readonly TextEdit[] {
    this.confirm(applied);
    this.serial = applied;
    const before = this.confirmed;
    this.confirmed = applyEdits(isWhole ? "" : before, text ?? []);
    const variant = (edits: Variant) => (edits === null ? undefined : applyEdits(this.confirmed, edits));
    if (base !== undefined) this.base = variant(base);
    if (conflict !== undefined)
      this.conflict = conflict ? { id: conflict.id, disk: variant(conflict.disk) } : undefined;
    if (this.overruled !== this.conflict?.id) this.overruled = undefined;
    const edits = this.rebase(isWhole ? differences(before, this.confirmed) : (text ?? []), before.length);
    this.text = this.pending.length === 0 ? this.confirmed : applyEdits(this.text, edits);
    return edits;
  }

  /** Puts the pending steps after the edits of another, and gives those edits as they apply after the steps. */
  private rebase(edits: readonly TextEdit[], length: number): readonly TextEdit[] {
    if (edits.length === 0 || this.pending.length === 0) return edits;
    let theirs = changeSetOf(edits, length);
    this.pending = this.pending.map((step) => {
      const mine = changeSetOf(step.edits, theirs.length);
      const moved = mine.map(theirs);
      theirs = theirs.map(mine, true);
      return { serial: step.serial, edits: editsOf(moved) };
    });
    return editsOf(theirs);
  }
}
