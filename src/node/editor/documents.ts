import { messageOf } from "../../model/text.ts";
import { applyEdits } from "../../model/text-edit.ts";
import { fitsText, type Step, type Work } from "../../viewer-link/editing/messages.ts";
import { Document } from "./document.ts";
import { Drafts, type PageStep } from "./drafts.ts";
import { readReceipts } from "./receipts.ts";
import type { Scope } from "./scope.ts";
import { Stamps } from "./stamps.ts";
import { holdsTrees, isBlank, isTreePath, type TreeFolder } from "./tree-folder.ts";

/** Who has done some work, and what is known of the server that they did it on. */
export interface Author {
  readonly page: string;
  readonly knewThisServer: boolean;
  readonly hadDrafts: boolean;
}

function after(text: string | undefined, { edits }: Step): string {
  if (text === undefined || !fitsText(edits, text.length)) throw new RangeError("The edits do not fit the text.");
  return applyEdits(text, edits);
}

/** The tree files of the folder, with their unsaved work. It keeps them, the disk and the drafts in step. */
export class Documents {
  readonly drafts: Drafts;
  /** The files of which another unsaved version waits among the drafts. */
  waiting: string[] = [];
  private readonly folder: TreeFolder;
  private readonly onChange: (document: Document) => void;
  private readonly documents = new Map<string, Document>();
  private readonly stamps = new Stamps();

  /** `onChange` is called whenever a document may have changed. */
  constructor({ folder, wanted }: Scope, onChange: (document: Document) => void) {
    this.folder = folder;
    this.onChange = onChange;
    this.drafts = new Drafts(folder.root, wanted);
  }

  get all(): Document[] {
    return [...this.documents.values()];
  }

  textAt(path: string): string | undefined {
    return this.documents.get(path)?.text;
  }

  /** Takes in what has changed on disk, in the known files and in `others`. */
  poll(others: readonly string[] = []): void {
    for (const path of new Set([...this.documents.keys(), ...others])) {
      if (this.stamps.compare(this.folder.absolute(path)) !== "same") this.read(path);
    }
  }

  /** Gives the text that the step has made. The document may have gone on to that of the disk. */
  edit(path: string, last: PageStep): string {
    const document = this.at(path);
    const text = after(document.text, last.step);
    document.noteApplied(last.page, last.step.serial);
    document.edit(text);
    this.changed(document, last);
    if (!document.isUnsaved && this.waiting.includes(path)) this.takeDrafts();
    return text;
  }

  overrule(path: string, id: string): void {
    const document = this.documents.get(path);
    document?.overrule(id);
    if (document !== undefined) this.changed(document);
  }

  create(path: string, text: string): void {
    const disk = this.folder.read(path);
    if (this.documents.get(path)?.isUnsaved || (disk !== undefined && !isBlank(disk))) {
      throw new Error(`${path} exists already. Give another name.`);
    }
    this.folder.write(path, text, disk);
    this.read(path);
  }

  /** Saves all that it can, and then throws what it could not. */
  save(): void {
    const failures = this.all.flatMap((document) => {
      try {
        if (document.isUnsaved && document.conflict === undefined) this.write(document);
        return [];
      } catch (error) {
        return messageOf(error);
      }
    });
    if (this.waiting.length > 0) this.takeDrafts();
    if (failures.length > 0) throw new Error(failures.join("\n"));
  }

  /** Takes over the work of servers that have ended. What clashes with unsaved work waits until that is gone. */
  takeDrafts(): void {
    this.waiting = [];
    for (const draft of this.drafts.abandoned()) {
      const path = this.folder.pathOf(draft.file);
      if (!isTreePath(path)) continue;
      const document = this.withDisk(path);
      const hadWork = document.isUnsaved;
      if (document.takeIn(draft.base, draft.text)) {
        for (const [page, serial] of draft.applied) document.noteApplied(page, serial);
        this.drafts.takeOver(draft, document, hadWork);
      } else this.waiting.push(path);
      this.onChange(document);
    }
  }

  /** Keeps the drafts alive, and lets go of the work that another server has taken. */
  touchDrafts(): void {
    for (const document of this.drafts.claimed()) {
      document.dropWork();
      this.changed(document);
    }
    this.drafts.touch();
  }

  /**
   * Takes in the work of a page that has come back. Where the file has unsaved work here too, the page's last steps
   * are left to the page, which moves them over that work.
   */
  rejoin({ path, base, confirmed, pending }: Work, { page, knewThisServer, hadDrafts }: Author): void {
    if (!isTreePath(path)) throw new RangeError(`${path} is not the path of a tree file.`);
    const document = this.withDisk(path);
    const receipt = readReceipts(this.folder.absolute(path)).find((each) => each.page === page);
    document.noteApplied(page, receipt?.serial ?? 0);
    const applied = document.applied.get(page) ?? 0;
    const known = pending.filter(({ serial }) => serial <= applied).reduce(after, after(base ?? "", confirmed));
    const open = pending.filter(({ serial }) => serial > applied);
    const lacksSteps = !document.isUnsaved || applied < confirmed.serial;
    // If the file has moved on since, a draft has brought the work here, and somebody has saved or dropped it.
    const isLost = !knewThisServer && known !== base && lacksSteps && (document.base === base || !hadDrafts);
    if (isLost || (!document.isUnsaved && open.length > 0)) {
      const [from, text] = [isLost ? base : known, open.reduce(after, known)];
      if (!document.takeIn(from, text)) {
        if (this.drafts.setAside(document)) this.waiting.push(path);
        document.replaceWork(from, text);
      }
      document.noteApplied(page, (pending.at(-1) ?? confirmed).serial);
    }
    this.changed(document);
  }

  private at(path: string): Document {
    const document = this.documents.get(path) ?? new Document(path);
    this.documents.set(path, document);
    return document;
  }

  /** A document that is about to get work, which must be judged against whatever the disk has. */
  private withDisk(path: string): Document {
    const document = this.at(path);
    document.seeOnDisk(this.folder.read(path));
    return document;
  }

  private changed(document: Document, last?: PageStep): void {
    this.drafts.keep(document, last);
    this.onChange(document);
  }

  private read(path: string): void {
    const disk = this.folder.read(path);
    const known = this.documents.get(path);
    // A program that writes a file empties it first.
    const isShown =
      disk !== undefined &&
      (known?.isUnsaved || disk === known?.text || holdsTrees(disk) || (known?.text !== undefined && isBlank(disk)));
    if (known === undefined && !isShown) return;
    const document = this.at(path);
    document.seeOnDisk(isShown ? disk : undefined);
    this.changed(document);
  }

  private write(document: Document): void {
    const { path } = document;
    this.read(path);
    if (document.conflict !== undefined) throw new Error(`${path} has changed on disk, and was not saved.`);
    if (!document.isUnsaved || document.text === undefined) return;
    this.folder.write(path, document.text, document.base);
    document.seeOnDisk(document.text);
    this.changed(document);
  }
}
