// What passes between the tree's thread, the server's thread and the page. The page imports this file too.
//
// A page asks for `more` and gets one burst: what has changed, then `end`. So a page that stalls is sent nothing,
// and the server keeps nothing for it but its place in the backlog. Only the last burst comes unasked.

import type { Diagnostic } from "../model/diagnostic.ts";
import type { Result } from "../model/status.ts";
import type { Breakpoint, Hold, Position } from "../observe/debugger.ts";
import type { StoredOutline } from "../observe/scope-table.ts";
import type { Parting } from "../replay/result.ts";

/** A page that was left open over an upgrade sees another number, and reloads itself. */
export const PROTOCOL_VERSION = 3;

/** How long a program that ends waits for a page to take its last events. */
export const FAREWELL_MS = 2000;
/** How often pages hear that the tree's thread is alive. */
export const BEAT_MS = 1000;

/** Where a tree's events come from. */
export type SourceKind = "live" | "file" | "recording" | "groot2" | "temporal";

/** A diagnostic, with the text of its line and the nodes that it is about. */
export interface Problem extends Omit<Diagnostic, "source"> {
  readonly text?: string;
  readonly uids: readonly number[];
}

/** All that a page shows of a source besides its outline and events. */
export interface SourceState {
  readonly kind: SourceKind;
  /** What a page may do. Commands of any other type are refused. */
  readonly allowed: readonly Command["type"][];
  readonly breakpoints?: readonly Breakpoint[];
  /** Where the source can stop, if not both before and after a node. With none, it stops only between ticks. */
  readonly positions?: readonly Position[];
  readonly held?: Hold;
  /** Entries that the tree mentions, so that a page can offer those that are unset. */
  readonly mentioned?: readonly { readonly scope: string; readonly key: string }[];
  /** The leaves that are stood in for, and the plan of each. */
  readonly mocks?: readonly (readonly [uid: number, plan: string])[];
  /** The `uid`s of all nodes that are stood in for, parents too. */
  readonly standIns?: readonly number[];
  readonly problems?: readonly Problem[];
  /** Something amiss with the source as a whole, and the node at fault, if one is. */
  readonly trouble?: { readonly message: string; readonly uid?: number };
  /** For a recording that is cut off or damaged: a sentence that says where it ends. */
  readonly ending?: string;
  /** For a workflow that has ended: how. */
  readonly outcome?: { readonly mark: "success" | "failure" | "halted"; readonly message: string };
  /** For a file, or a tree in a web page: nothing ticks the tree until it is resumed. */
  readonly stopped?: boolean;
  /** For a file: the tree starts again when it has ended. */
  readonly repeat?: boolean;
  /** For a file that names no main tree: those that it could mean, and the one that is shown. */
  readonly choices?: readonly string[];
  readonly chosen?: string;
}

/** A replay, to be shown beside the recorded run. Its events come in batches of side 1. */
export interface Beside {
  readonly outline: StoredOutline;
  /** One of the two runs counts no ticks, or counts them from another start, so only their times can be compared. */
  readonly isByTime: boolean;
  readonly parting?: Parting;
}

/** What a page may ask of a source. */
export type Command =
  | { readonly type: "break"; readonly breakpoint: Breakpoint }
  | { readonly type: "clear"; readonly uid: number; readonly position: Position }
  | { readonly type: "resume"; readonly result?: Result }
  | { readonly type: "step"; readonly until: "node" | "tick"; readonly result?: Result }
  | { readonly type: "set"; readonly scope: string; readonly key: string; readonly text: string }
  | { readonly type: "plan"; readonly uids: readonly number[]; readonly plan: string }
  | { readonly type: "repeat"; readonly on: boolean }
  | { readonly type: "choose"; readonly tree: string }
  | { readonly type: "restart" };

/** From a page. A `frozen` one is looking at the past, and must not be rewound. A command names the outline it is for. */
export type PageMessage =
  | { readonly type: "more"; readonly frozen: boolean }
  | { readonly type: "command"; readonly revision: number; readonly command: Command };

/** To a page, as text. Events come between these as binary batches. */
export type ServerMessage =
  | { readonly type: "trees"; readonly version: number; readonly names: readonly string[] }
  | {
      readonly type: "open";
      readonly name: string;
      readonly revision: number;
      readonly outline: StoredOutline;
      readonly beside?: Beside;
    }
  /** Forget all events. If older ones were `dropped`, the next batch sums them up. */
  | { readonly type: "rewind"; readonly dropped: boolean }
  | { readonly type: "state"; readonly state: SourceState }
  /** The tree's thread is alive. A server that says so once says so every second or two. */
  | { readonly type: "beat" }
  /** The program is ending, and this burst has its last events. */
  | { readonly type: "farewell" }
  | { readonly type: "end" }
  | { readonly type: "refused"; readonly message: string };

/** How the server listens. */
export interface ServerSettings {
  readonly host: string;
  /** Unless given, the usual one or, if that is taken, any. */
  readonly port: number | undefined;
  readonly token: string | undefined;
  readonly editor?: EditorSettings;
}

/** What only the server of `tickwood edit` has. */
export interface EditorSettings {
  /** To try before the usual port, so that a page which is still open finds its server again. */
  readonly earlierPorts: readonly number[];
  /** The sites that may frame the pages, as a Content-Security-Policy lists them. */
  readonly frameAncestors: string | undefined;
}

/** A text from or to an editor's page. With none, that page's socket closes. */
export interface EditorMail {
  readonly type: "editor";
  readonly page: number;
  readonly text?: string;
}

/** From the tree's thread. `text` is a {@link ServerMessage}, ready to send. */
export type ToServer =
  | { readonly type: "open"; readonly name: string; readonly revision: number; readonly text: string }
  | { readonly type: "batch"; readonly name: string; readonly bytes: Uint8Array; readonly isSummary: boolean }
  | { readonly type: "state"; readonly name: string; readonly text: string }
  | { readonly type: "remove"; readonly name: string }
  | { readonly type: "beat" }
  /** Tell the pages all that they lack, and let them go. The answer is `parted`. */
  | { readonly type: "farewell" }
  | { readonly type: "answer"; readonly page: number; readonly refusal: string | undefined };

/** From the server's thread. A tree is `deserted` when no page has shown it for a moment. */
export type FromServer =
  | { readonly type: "listening"; readonly port: number }
  | { readonly type: "failed"; readonly code: string | undefined; readonly message: string }
  | { readonly type: "command"; readonly revision: number; readonly page: number; readonly command: Command }
  | { readonly type: "deserted"; readonly name: string }
  | { readonly type: "parted" };
