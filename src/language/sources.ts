import type { XmlElement } from "../xml/parse.ts";
import type { NodeType } from "./language.ts";

/** A tree file as it is written. Its elements are never changed, and stay the same objects until its text changes. */
export interface Source {
  readonly path: string;
  /** As much as could be parsed. `root.file.text` is the text. */
  readonly root: XmlElement;
  readonly isWellFormed: boolean;
  readonly format: 3 | 4;
}

/** The project, as the answers to questions need it. */
export interface Sources {
  /** Another array after any change to the project, since answers are kept for as long as it is the same. */
  all(): readonly Source[];
  at(path: string): Source | undefined;
  /** The `<BehaviorTree>` that an ID means in a file, found as loading would find it. */
  findTree(id: string, from: Source): { readonly source: Source; readonly tree: XmlElement } | undefined;
  /** The type, other than a SubTree, that an ID means in a file. */
  findType(id: string, from: Source): NodeType | undefined;
  /** The keys that the project's settings say the program sets, and the words that scripts take as enums. */
  readonly given: readonly string[];
  readonly enums: readonly string[];
}
