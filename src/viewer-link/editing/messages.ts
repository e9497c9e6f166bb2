// What passes between the editor's page and its server.
//
// The server's text is the one that counts. A page sends its edits at once, and keeps each until it is `applied`.
// Whenever text changes behind a page's back, the server tells it so with a new `epoch`, and ignores what the page
// sent in an earlier one. The page then moves its edits over that change, and sends them again.

import type { Language } from "../../language/language.ts";
import type { TextEdit } from "../../model/text-edit.ts";
import type { ProjectFacts } from "./project-link.ts";

export const EDITING_VERSION = 1;

/** One change of a file by a page. The page's serials only grow. */
export interface Step {
  readonly serial: number;
  readonly edits: readonly TextEdit[];
}

/** A page's unsaved work on a file, for a server that may not have all of it. */
export interface Work {
  readonly path: string;
  /** What was on disk when the work began, if anything was. */
  readonly base?: string;
  /** From `base` to the server's text as the page last knew it, which had the page's steps up to `serial`. */
  readonly confirmed: Step;
  readonly pending: readonly Step[];
}

export interface Hello {
  readonly type: "hello";
  readonly version: number;
  readonly page: string;
  /** The server that the page knew, and whether that one could keep drafts. */
  readonly server?: string;
  readonly hadDrafts: boolean;
  readonly work: readonly Work[];
}

export type Question = { readonly type: "ask"; readonly question: keyof Language; readonly about: readonly unknown[] };

export type Call =
  | Question
  | { readonly type: "create"; readonly path: string; readonly text: string }
  | { readonly type: "save" }
  | { readonly type: "run" | "verify"; readonly path: string; readonly tree: string };

export type FromPage =
  | Hello
  | { readonly type: "edit"; readonly epoch: number; readonly path: string; readonly step: Step }
  /** The work may replace the version on disk that has this `id`. */
  | { readonly type: "overrule"; readonly epoch: number; readonly path: string; readonly id: string }
  | { readonly type: "call"; readonly epoch: number; readonly id: number; readonly call: Call }
  | { readonly type: "stop" };

/** Another version of a file, as edits of its text; `null` if there is no such file. */
export type Variant = readonly TextEdit[] | null;

/** What has changed of a file. What is missing is as it was. */
export interface FileNews {
  readonly path: string;
  /** The page's last step that the text has. */
  readonly applied: number;
  /** From what the page has been told; from nothing in a welcome, and for a new file. */
  readonly text: Variant;
  readonly base?: Variant;
  readonly conflict?: { readonly id: string; readonly disk: Variant } | null;
}

export interface News {
  readonly type: "news";
  /** In answer to a hello. `files` then has every file. */
  readonly isWelcome: boolean;
  readonly server: string;
  readonly facts: ProjectFacts;
  readonly epoch: number;
  readonly files: readonly FileNews[];
  readonly hasDrafts: boolean;
  readonly notice?: string;
}

export type Outcome =
  { readonly value?: unknown } | { readonly error: string; readonly name?: string } | { readonly isStale: true };

export type ToPage =
  | News
  | { readonly type: "applied"; readonly path: string; readonly serial: number }
  | { readonly type: "answer"; readonly id: number; readonly outcome: Outcome }
  | { readonly type: "outdated" };

/** Whether edits are in order, and within a text of this length. */
export function fitsText(edits: readonly TextEdit[], length: number): boolean {
  return edits.every(({ start, end }, index) => (edits[index - 1]?.end ?? 0) <= start && start <= end && end <= length);
}
