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
  /** Gives a new array after each change to the project. Answers are cached for as long as the array is the same. */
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
