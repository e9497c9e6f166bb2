import { Tokenizer } from "htmlparser2";
import type { NodeCategory } from "../model/description.ts";
import { attempt, type Diagnostic, refuse } from "../model/diagnostic.ts";
import type { SourceFile } from "../model/source.ts";
import { ElementBuilder } from "./element-builder.ts";
import { LooseBuilder } from "./loose/builder.ts";
import { nest } from "./loose/nesting.ts";
import { scanTags } from "./loose/tags.ts";

export interface XmlAttribute {
  name: string;
  value: string;
  /** Where the name starts. */
  readonly offset: number;
  /** Just past the closing quote, or past what there is of a half-typed attribute. */
  readonly end: number;
  key?: string;
}

/** An element. With `id` and `category` filled in, it is the description of a node, and need not be copied. */
export interface XmlElement {
  tag: string;
  id: string;
  category: NodeCategory | undefined;
  readonly file: SourceFile;
  /** Where the `<` stands. */
  readonly offset: number;
  /** Where the name in the closing tag stands, or -1 if there is none of this name, as for `<Tag/>`. */
  closeOffset: number;
  /** Just past the element's last `>`. */
  end: number;
  attributes: readonly XmlAttribute[];
  children: readonly XmlElement[];
  /** The text directly inside, less the runs of blanks between tags. */
  text: string;
  format?: 3;
  writtenTag?: string;
  counterpart?: { readonly id: string; readonly attributes: readonly XmlAttribute[] };
}

/**
 * The top element of a file. Like BehaviorTree.CPP, this accepts a raw `&` or `<` in an attribute's value and, with
 * `ignoresRest`, further elements after that one.
 */
export function parseXml(file: SourceFile, ignoresRest = false): XmlElement {
  const nul = file.text.indexOf("\0");
  if (nul >= 0) {
    refuse("bad-encoding", { file, offset: nul }, "This text has NUL bytes, as UTF-16 does. Save it as UTF-8.");
  }
  const builder = new ElementBuilder(file);
  const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, builder);
  tokenizer.write(file.text);
  tokenizer.end();
  return builder.finish(ignoresRest);
}

/**
 * The top element of any text, with the `problem` for which `parseXml` refuses it, if it does. A half-typed tag or
 * attribute is there as far as it goes, and what follows it keeps its place in the tree.
 */
export function parseLoosely(file: SourceFile): { root: XmlElement; problem?: Diagnostic } {
  const problems: Diagnostic[] = [];
  const root = attempt(problems, () => parseXml(file));
  if (root !== undefined) return { root };
  const builder = new LooseBuilder(file);
  if (problems[0].code !== "too-many-nodes") nest(file.text, [...scanTags(file.text)], builder);
  return { root: builder.top(), problem: problems[0] };
}

export function findAttribute(element: XmlElement, name: string): XmlAttribute | undefined {
  for (const attribute of element.attributes) if (attribute.name === name) return attribute;
  return undefined;
}

export function attributeOf(element: XmlElement, name: string): string | undefined {
  return findAttribute(element, name)?.value;
}

export function childrenNamed(element: XmlElement, tag: string): XmlElement[] {
  return element.children.filter((child) => child.tag === tag);
}
