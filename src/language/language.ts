// What the editor's page and the language server may ask about a project. All of it is plain data.

import type { NodeCategory, PortDirection } from "../model/description.ts";
import type { FileEdit, Span } from "../model/text-edit.ts";

/** A place in a tree file, or in C++, TypeScript or JavaScript. `line` and `column` are those of `start`, from 1. */
export interface Place extends Span {
  readonly path: string;
  readonly line: number;
  readonly column: number;
}

export interface Fix {
  readonly title: string;
  readonly changes: readonly FileEdit[];
}

/** One of `check`'s findings, in the file that was asked about. */
export interface Finding extends Span {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly message: string;
}

export interface PortType {
  readonly name: string;
  readonly direction: PortDirection;
  readonly type?: string;
  readonly default?: string;
  readonly description?: string;
  readonly isRequired?: boolean;
  /** Its value is a script. */
  readonly isScript?: boolean;
  /** Its value is the name of a key, without braces. */
  readonly namesKey?: boolean;
  /** The literals that it takes, where they are few. */
  readonly choices?: readonly string[];
}

/** A node that a file may use under the project's target. A SubTree's ports are its model's, or else the keys it uses. */
export interface NodeType {
  readonly id: string;
  readonly category: NodeCategory;
  /** A type is `used` if trees have it, but nothing describes it. */
  readonly origin: "built-in" | "nav2" | "model" | "code" | "defined" | "tree" | "used";
  readonly description?: string;
  readonly ports: readonly PortType[];
  /** The file that declares it, if one does. */
  readonly path?: string;
}

export interface Completion {
  readonly label: string;
  readonly kind: "node" | "tree" | "port" | "key" | "value";
  /** Takes the place of the span. The cursor goes to `cursor` within it, or else to its end. */
  readonly text: string;
  readonly cursor?: number;
  readonly detail?: string;
  readonly description?: string;
}

export interface Completions extends Span {
  readonly items: readonly Completion[];
}

/** Plain text, never markup. */
export interface Hover extends Span {
  readonly title: string;
  readonly lines: readonly string[];
}

/** What a name in a file stands for. The span is that of the name. */
export interface Mention extends Span {
  readonly kind: "key" | "tree" | "type" | "port";
  readonly name: string;
}

export interface Reference extends Place {
  /** A SubTree `passes` a key. A port that nothing describes `uses` it. */
  readonly role: "declares" | "uses" | "reads" | "writes" | "updates" | "passes";
  /** The tree and the node that it stands in, if any. `offset` is that of the node's `<`. */
  readonly tree?: string;
  readonly node?: { readonly name: string; readonly offset: number };
  /** The attribute that holds it. */
  readonly attribute?: string;
}

export interface OutlineEntry extends Span {
  readonly name: string;
  readonly detail?: string;
  readonly kind: "tree" | "model" | NodeCategory;
  readonly children: readonly OutlineEntry[];
}

/** Every question works on half-typed text too. One that gives edits throws `EditRefused` if it cannot be done safely. */
export interface Language {
  findings(path: string): Finding[];
  fixes(path: string, finding: Finding): Fix[];
  /** The format in which the target reads the file. */
  format(path: string): 3 | 4;
  nodeTypes(path: string): NodeType[];
  completions(path: string, offset: number): Completions | undefined;
  hover(path: string, offset: number): Hover | undefined;
  outline(path: string): OutlineEntry[];
  mentionAt(path: string, offset: number): Mention | undefined;
  /** The names between two offsets, such as the keys in a start tag. */
  mentionsIn(path: string, start: number, end: number): Mention[];
  definitions(path: string, offset: number): Place[];
  /** For a key, these follow remappings into and out of subtrees. */
  references(path: string, offset: number): Reference[];
  rename(path: string, offset: number, name: string): FileEdit[];
  /** Makes the branch whose `<` is at `offset` a tree of its own. */
  extract(path: string, offset: number, id: string): FileEdit[];
  /** Puts its tree's nodes in the place of the SubTree whose `<` is at `offset`. */
  inline(path: string, offset: number): FileEdit[];
}
