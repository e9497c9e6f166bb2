// What passes between the editor and a trial: a thread that runs or verifies one tree.

import type { PropertyVerdict } from "../../viewer-link/editing/project-link.ts";
import type { FeedMail } from "../../viewer-link/feeds.ts";
import type { ToServer } from "../../viewer-link/protocol.ts";
import type { Setup } from "../setup/reading-options.ts";
import type { MailEnd } from "../workers/mailbox.ts";

/** By absolute path. A file without a text is read from the disk. */
export type Texts = ReadonlyMap<string, string | undefined>;

export interface Trial {
  readonly file: string;
  readonly tree: string;
  readonly texts: Texts;
  readonly folder: string;
  readonly project: string | undefined;
  readonly setup: Omit<Setup, "isExcluded">;
  /** The feed that a run fills. A trial without one verifies. */
  readonly feed?: { readonly name: string; readonly revision: number };
  readonly end: MailEnd;
}

export type ToTrial = FeedMail | { readonly type: "texts"; readonly texts: Texts };

/** `recording` is the counterexample, as the text of a `.twlog`. */
export type Verdict = Omit<PropertyVerdict, "url"> & { readonly recording?: string };

/** A run is `ready` once its tree shows, and a search once it has its verdicts. */
export type FromTrial =
  | ToServer
  | { readonly type: "ready"; readonly verdicts: readonly Verdict[] }
  | { readonly type: "failed"; readonly message: string };
