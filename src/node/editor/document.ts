import { createHash } from "node:crypto";
import { merge } from "./merge.ts";

/** A version on disk that unsaved work cannot be merged with. */
export interface Conflict {
  readonly id: string;
  readonly disk: string | undefined;
}

/** A file that is open in the editor. Each version of it is `undefined` while there is no such file. */
export class Document {
  readonly path: string;
  text: string | undefined;
  /** The version that the work began from, and that a save may replace. */
  base: string | undefined;
  conflict: Conflict | undefined;
  /** By page, the serial of its last step that `text` has. */
  readonly applied = new Map<string, number>();
  /** Grows whenever `applied` changes. */
  progress = 0;
  private disk: string | undefined;

  constructor(path: string) {
    this.path = path;
  }

  get isUnsaved(): boolean {
    return this.text !== this.base;
  }

  noteApplied(page: string, serial: number): void {
    if (serial <= (this.applied.get(page) ?? 0)) return;
    this.applied.set(page, serial);
    this.progress++;
  }

  /** Work on a file that is not on disk is dropped by emptying it. */
  edit(edited: string): void {
    const text = edited === "" && this.base === undefined ? undefined : edited;
    this.text = text;
    if (this.conflict !== undefined && (text === this.base || text === this.disk)) this.settle();
  }

  seeOnDisk(disk: string | undefined): void {
    if (disk === this.disk) return;
    this.disk = disk;
    this.settle();
  }

  /** Lets the work replace the version that was shown as this conflict, and no later one. */
  overrule(id: string): void {
    if (this.conflict?.id !== id) return;
    this.base = this.disk;
    this.conflict = undefined;
  }

  /** Takes in work from elsewhere. Gives false, and changes nothing, if it clashes with the unsaved work here. */
  takeIn(base: string | undefined, text: string): boolean {
    if (!this.isUnsaved) this.replaceWork(base, text);
    else if (text !== this.text) {
      const merged = base === undefined || this.text === undefined ? undefined : merge(base, text, this.text);
      if (merged === undefined) return false;
      this.edit(merged);
    }
    return true;
  }

  replaceWork(base: string | undefined, text: string): void {
    this.base = base;
    this.text = text;
    this.settle();
  }

  dropWork(): void {
    this.text = this.base;
    this.settle();
  }

  private settle(): void {
    const { base, text, disk } = this;
    this.conflict = undefined;
    if (disk === base) return;
    const isSettled = text === base || text === disk;
    const canMerge = !isSettled && base !== undefined && text !== undefined && disk !== undefined;
    const merged = canMerge ? merge(base, text, disk) : undefined;
    if (isSettled || merged !== undefined) {
      this.text = merged ?? disk;
      this.base = disk;
    } else {
      this.conflict = { id: disk === undefined ? "deleted" : createHash("sha256").update(disk).digest("hex"), disk };
    }
  }
}
