// A draft is the unsaved work on one file, as lines of JSON: a head, and then one line for each step since. Each server
// writes its own drafts, under its process ID, and takes over those of servers that have ended.
//
// A draft that a server has only taken over is spare until its text changes. A server that was started for that very
// file may claim it, and leaves it empty to say so.

import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { applyEdits, editsBetween } from "../../model/text-edit.ts";
import type { Step } from "../../viewer-link/editing/messages.ts";
import { isWithin } from "../files/folders.ts";
import { quietly, systemReason } from "../files/read-text.ts";
import { isText, oneOf, optional, readChecked, shaped } from "../viewer/shapes.ts";
import type { Document } from "./document.ts";
import { isEdits, isStep } from "./page-messages.ts";
import { addReceipts, isReceipts, type Receipt } from "./receipts.ts";
import { stateFolder, writePrivate } from "./user-state.ts";

const VERSION = 1;
/** A draft is written again after so many steps, which keeps it quick to read. */
const MOST_STEPS = 200;
/** A server touches its drafts far more often. One that is older has no server, whoever has its process ID now. */
export const UNTOUCHED_MS = 5000;
/** The owner of a draft that waits for its turn. */
const NOBODY = 0;
const SPARE = ".spare.jsonl";

interface Head {
  readonly version: number;
  readonly file: string;
  readonly base?: string;
  readonly edits: Step["edits"];
  readonly applied: readonly Receipt[];
}

/** A page's step, as a line of a draft has it. */
export interface PageStep {
  readonly page: string;
  readonly step: Step;
}

/** The work that a server left behind. */
export interface Draft {
  readonly file: string;
  readonly base: string | undefined;
  readonly text: string;
  readonly applied: ReadonlyMap<string, number>;
  /** Where it lies. */
  readonly path: string;
  /** Its server still runs, and has it to spare. */
  readonly isHeld?: boolean;
}

const isHead = shaped({
  version: oneOf(VERSION),
  file: isText,
  base: optional(isText),
  edits: isEdits,
  applied: isReceipts,
});
const isPageStep = shaped({ page: isText, step: isStep });

/** A last line that a crash has cut off is left out. */
function readDraft(path: string): Draft | undefined {
  const [first, ...lines] = readFileSync(path, "utf8").split("\n");
  const head = readChecked<Head>(first, isHead);
  if (head === undefined) return undefined;
  const applied = new Map(head.applied.map(({ page, serial }) => [page, serial]));
  let text = applyEdits(head.base ?? "", head.edits);
  for (const line of lines) {
    const entry = readChecked<PageStep>(line, isPageStep);
    if (entry === undefined) break;
    text = applyEdits(text, entry.step.edits);
    applied.set(entry.page, entry.step.serial);
  }
  return { file: head.file, base: head.base, text, applied, path };
}

const isRunning = (pid: number): boolean =>
  pid !== NOBODY && pid !== process.pid && quietly(() => process.kill(pid, 0)) === true;

const receiptsOf = ({ applied }: Document): Receipt[] => [...applied].map(([page, serial]) => ({ page, serial }));

/** What a draft of this server has. */
interface Kept {
  readonly path: string;
  readonly base: string | undefined;
  text: string | undefined;
  progress: number;
  steps: number;
}

/**
 * One server's drafts. None of its methods throws: editing goes on without drafts, and `trouble` says so.
 * Another server may take a draft away at any moment, so many calls here may fail without harm.
 */
export class Drafts {
  private readonly folder = join(stateFolder(), "drafts");
  private readonly root: string;
  private readonly wanted: string | undefined;
  /** By document, the progress that its receipts have. */
  private readonly receipted = new Map<Document, number>();
  private readonly kept = new Map<Document, Kept>();
  private readonly failures = new Map<Document, string>();
  /** Those of other folders, and of other versions of the format. */
  private readonly foreign = new Set<string>();

  /** `wanted` is the file that the server was started for. */
  constructor(root: string, wanted: string | undefined) {
    this.root = root;
    this.wanted = wanted;
  }

  get trouble(): string | undefined {
    const [reason] = this.failures.values();
    return reason && `Unsaved work cannot be kept in ${this.folder}: ${reason}. Save before you close this page.`;
  }

  /** Makes a document's draft what it should be, and says whether it is. `last` is all that has changed, if given. */
  keep(document: Document, last?: PageStep, isSpare = false): boolean {
    const kept = this.kept.get(document);
    const isSound = !this.failures.delete(document) && kept?.base === document.base;
    try {
      if (!document.isUnsaved) this.drop(document);
      else if (!isSound || kept === undefined || !existsSync(kept.path)) this.write(document, isSpare);
      else if (last && kept.steps < MOST_STEPS && !kept.path.endsWith(SPARE)) this.append(document, kept, last);
      else if (kept.text !== document.text || kept.progress !== document.progress) this.write(document, isSpare);
      return true;
    } catch (error) {
      this.failures.set(document, systemReason(error));
      return false;
    }
  }

  /** Shows that this server still runs. A draft that is gone, or that could not be written, is written now. */
  touch(): void {
    for (const document of new Set([...this.kept.keys(), ...this.failures.keys()])) {
      const path = this.keep(document) && this.kept.get(document)?.path;
      if (path) quietly(() => utimesSync(path, new Date(), new Date()));
    }
  }

  /** Leaves a document's draft as it is, for later, and says whether there was one to leave. */
  setAside(document: Document): boolean {
    const path = this.keep(document) && this.kept.get(document)?.path;
    if (path) quietly(() => renameSync(path, this.newPath(NOBODY)));
    return this.kept.delete(document);
  }

  /** The documents whose spare drafts another server has claimed. */
  claimed(): Document[] {
    const isClaimed = ({ path }: Kept) => path.endsWith(SPARE) && quietly(() => statSync(path).size) === 0;
    return [...this.kept].filter(([, kept]) => isClaimed(kept)).map(([document]) => document);
  }

  /** The drafts in this server's folder that have no server, or that it may claim, the latest first. */
  abandoned(): Draft[] {
    const own = new Set([...this.kept.values()].map(({ path }) => path));
    const found = (quietly(() => readdirSync(this.folder)) ?? []).flatMap((name) => {
      const path = join(this.folder, name);
      if (!name.endsWith(".jsonl") || own.has(path) || this.foreign.has(path)) return [];
      return quietly(() => this.readAbandoned(path, Number.parseInt(name, 10))) ?? [];
    });
    return found.sort((a, b) => b.touched - a.touched);
  }

  /** For a draft whose work the document has taken in. */
  takeOver({ path, isHeld }: Draft, document: Document, hadWork: boolean): void {
    if (!this.keep(document, undefined, !hadWork && document.path !== this.wanted)) return;
    quietly(() => (isHeld ? truncateSync(path) : rmSync(path)));
  }

  private readAbandoned(path: string, owner: number): (Draft & { touched: number }) | undefined {
    const { mtimeMs: touched, size } = statSync(path);
    if (isRunning(owner) && Date.now() - touched < UNTOUCHED_MS) {
      const spare = path.endsWith(SPARE) && this.wanted !== undefined && readDraft(path);
      return spare && spare.file === join(this.root, this.wanted) ? { ...spare, touched, isHeld: true } : undefined;
    }
    if (size === 0) return void rmSync(path);
    const draft = readDraft(path);
    if (draft !== undefined && isWithin(draft.file, this.root)) return { ...draft, touched };
    this.foreign.add(path);
    return undefined;
  }

  private newPath(owner: number, isSpare = false): string {
    return join(this.folder, `${owner}.${randomUUID()}${isSpare ? SPARE : ".jsonl"}`);
  }

  private write(document: Document, isSpare: boolean): void {
    const { base, text, progress } = document;
    const old = this.kept.get(document)?.path;
    const path = old?.endsWith(SPARE) === isSpare ? old : this.newPath(process.pid, isSpare);
    const applied = receiptsOf(document);
    const edits = editsBetween(base ?? "", text ?? "");
    const head: Head = { version: VERSION, file: join(this.root, document.path), base, edits, applied };
    writePrivate(path, `${JSON.stringify(head)}\n`);
    this.kept.set(document, { path, base, text, progress, steps: 0 });
    if (old !== undefined && old !== path) rmSync(old, { force: true });
  }

  private append({ text, progress }: Document, kept: Kept, last: PageStep): void {
    appendFileSync(kept.path, `${JSON.stringify(last)}\n`, { mode: 0o600 });
    kept.text = text;
    kept.progress = progress;
    kept.steps++;
  }

  private drop(document: Document): void {
    if (document.progress > (this.receipted.get(document) ?? 0)) {
      quietly(() => addReceipts(join(this.root, document.path), receiptsOf(document)));
      this.receipted.set(document, document.progress);
    }
    const kept = this.kept.get(document);
    if (kept !== undefined) rmSync(kept.path, { force: true });
    this.kept.delete(document);
  }
}
