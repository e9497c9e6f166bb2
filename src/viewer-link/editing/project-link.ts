import type { Language } from "../../language/language.ts";
import type { Target } from "../../model/target.ts";
import type { FileEdit } from "../../model/text-edit.ts";

/** A tree file as a page holds it. Each change makes a new object. */
export interface EditedFile {
  /** From the folder, with forward slashes. The answers of `ask` have such paths too. */
  readonly path: string;
  /** With its line ends as they are, and without a byte-order mark. */
  readonly text: string;
  readonly isUnsaved: boolean;
  /** The file changed on disk under unsaved work. `disk` is missing if it was deleted. */
  readonly conflict?: { readonly disk?: string };
}

export interface ProjectFacts {
  readonly name: string;
  readonly target: Target;
  /** The file that the command named. It need not exist yet. */
  readonly wanted?: string;
}

/** What `verify` says of one property. */
export interface PropertyVerdict {
  readonly property: string;
  readonly verdict: "holds" | "violated" | "incomplete";
  readonly reasons: readonly string[];
  /** The viewer's address for the counterexample. */
  readonly url?: string;
}

export interface ProjectListener {
  /** Anything of the link has changed, or the answers of `ask` may have. */
  onChange(): void;
  /** Text came from the disk, from another page, or from `resolve`. It is already in `files`. */
  onOutsideEdit(change: FileEdit, before: string): void;
}

/** A page's side of `tickwood edit`. Each promise rejects with a message for the user. */
export interface ProjectLink {
  readonly state: "connecting" | "open" | "lost";
  readonly facts: ProjectFacts | undefined;
  /** Something amiss that the user should know, such as that unsaved work cannot be kept. */
  readonly notice?: string;
  readonly files: ReadonlyMap<string, EditedFile>;
  /** Takes effect in `files` at once, even while the server is away. */
  change(changes: readonly FileEdit[]): void;
  /** Writes a new file. */
  create(path: string, text: string): Promise<void>;
  /** Saves every unsaved file that has no conflict. */
  save(): Promise<void>;
  /** Ends a conflict, and writes nothing: `mine` stays unsaved. With `disk`, it also drops the unsaved work of a file that has none. */
  resolve(path: string, keep: "mine" | "disk"): void;
  /** The answer is for the texts as they were at the call. */
  ask<Question extends keyof Language>(
    question: Question,
    ...about: Parameters<Language[Question]>
  ): Promise<ReturnType<Language[Question]>>;
  /** Runs a tree's unsaved text under mocks, anew at each change. Gives the viewer's address, for a frame. */
  run(path: string, tree: string): Promise<string>;
  /** Verifies the unsaved text against the tree's properties in the project, or the default ones. */
  verify(path: string, tree: string): Promise<PropertyVerdict[]>;
  /** Ends what `run` and `verify` began. */
  stop(): void;
  /** Disconnects for good. */
  close(): void;
}
