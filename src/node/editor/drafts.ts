// A draft is the unsaved work on one file, as lines of JSON: a head, and then one line for each step since. Each server
// writes its own drafts, under its process ID, and takes over those of servers that have ended.

import { randomUUID } from "node:crypto";
import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import type { Step } from "../../viewer-link/editing/messages.ts";
import { applyEdits, editsBetween } from "../../xml/edits/text-edit.ts";
import { systemReason } from "../files/read-text.ts";
import { isText, listOf, oneOf, optional, readChecked, shaped } from "../viewer/shapes.ts";
import type { Document } from "./document.ts";
import { isEdits, isStep } from "./page-messages.ts";
import { isWithin } from "./tree-folder.ts";
import { stateFolder, writePrivate } from "./user-state.ts";

const VERSION = 1;
/** A draft is written anew after so many steps, which keeps it quick to read. */
const MOST_STEPS = 200;
/** A server touches its drafts far more often. One that is older has no server, whoever has its process ID now. */
export const UNTOUCHED_MS = 5000;
/** The owner of a draft that waits for its turn. */
const NOBODY = 0;

interface Head {
  readonly version: number;
  readonly file: string;
  readonly base?: string;
  readonly edits: Step["edits"];
  readonly applied: readonly { readonly page: string; readonly serial: number }[];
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
}

const isHead = shaped({
  version: oneOf(VERSION),
  file: isText,
  base: optional(isText),
  edits: isEdits,
  applied: listOf(shaped({ page: isText, serial: Number.isInteger })),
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

function isRunning(pid: number): boolean {
  try {
    return pid !== NOBODY && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** What a draft of this server has. */
interface Kept {
  readonly path: string;
  readonly base: string | undefined;
  text: string | undefined;
  steps: number;
}

/** One server's drafts. None of its methods throws: editing goes on without drafts, and `trouble` says so. */
export class Drafts {
  private readonly folder = join(stateFolder(), "drafts");
  private readonly root: string;
  private readonly kept = new Map<Document, Kept>();
  private readonly failures = new Map<Document, string>();
  /** Those of other folders, and of other versions of the format. */
  private readonly foreign = new Set<string>();

  constructor(root: string) {
    this.root = root;
  }

  get trouble(): string | undefined {
    const [reason] = this.failures.values();
    return reason && `Unsaved work cannot be kept in ${this.folder}: ${reason}. Save before you close this page.`;
  }

  /** Makes a document's draft what it should be, and says whether it is. `last` is all that has changed, if given. */
  keep(document: Document, last?: PageStep): boolean {
    const kept = this.kept.get(document);
    const isSound = !this.failures.delete(document) && kept?.base === document.base;
    try {
      if (!document.isUnsaved) this.drop(document);
      else if (!isSound || kept === undefined || !existsSync(kept.path)) this.write(document);
      else if (last !== undefined && kept.steps < MOST_STEPS) this.append(document, kept, last);
      else if (last !== undefined || kept.text !== document.text) this.write(document);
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

  /** The drafts in this server's folder that have no server, the latest first. */
  abandoned(): Draft[] {
    const own = new Set([...this.kept.values()].map(({ path }) => path));
    const found = (quietly(() => readdirSync(this.folder)) ?? []).flatMap((name) => {
      const path = join(this.folder, name);
      if (!name.endsWith(".jsonl") || own.has(path) || this.foreign.has(path)) return [];
      return quietly(() => this.readAbandoned(path, Number.parseInt(name, 10))) ?? [];
    });
    return found.sort((a, b) => b.touched - a.touched);
  }

  /** For one whose work is in a draft of this server now. */
  remove({ path }: Draft): void {
    quietly(() => rmSync(path));
  }

  private readAbandoned(path: string, owner: number): (Draft & { touched: number }) | undefined {
    const touched = statSync(path).mtimeMs;
    if (isRunning(owner) && Date.now() - touched < UNTOUCHED_MS) return undefined;
    const draft = readDraft(path);
    if (draft !== undefined && isWithin(draft.file, this.root)) return { ...draft, touched };
    this.foreign.add(path);
    return undefined;
  }

  private newPath(owner: number): string {
    return join(this.folder, `${owner}.${randomUUID()}.jsonl`);
  }

  private write(document: Document): void {
    const { base, text } = document;
    const path = this.kept.get(document)?.path ?? this.newPath(process.pid);
    const applied = [...document.applied].map(([page, serial]) => ({ page, serial }));
    const edits = editsBetween(base ?? "", text ?? "");
    const head: Head = { version: VERSION, file: join(this.root, document.path), base, edits, applied };
    writePrivate(path, `${JSON.stringify(head)}\n`);
    this.kept.set(document, { path, base, text, steps: 0 });
  }

  private append({ text }: Document, kept: Kept, last: PageStep): void {
    appendFileSync(kept.path, `${JSON.stringify(last)}\n`, { mode: 0o600 });
    kept.text = text;
    kept.steps++;
  }

  private drop(document: Document): void {
    const kept = this.kept.get(document);
    if (kept !== undefined) rmSync(kept.path, { force: true });
    this.kept.delete(document);
  }
}

/** Another server may take a draft away at any moment. */
function quietly<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}
