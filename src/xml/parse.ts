import { QuoteType, Tokenizer, type TokenizerCallbacks } from "htmlparser2";
import { refuse } from "../core/diagnostic.ts";
import { MAX_DEPTH } from "../core/limits.ts";
import type { SourceFile } from "../core/source.ts";
import { decodeText } from "./escape.ts";

export interface XmlAttribute {
  name: string;
  value: string;
  /** Where the name starts. */
  readonly offset: number;
  /** Just past the closing quote. */
  readonly end: number;
}

export interface XmlElement {
  tag: string;
  readonly file: SourceFile;
  /** Where the `<` stands. */
  readonly offset: number;
  /** Where the name in the closing tag stands, or -1 for `<Tag/>`. */
  closeOffset: number;
  /** Just past the element's last `>`. */
  end: number;
  attributes: XmlAttribute[];
  children: XmlElement[];
  /** The text directly inside, less the runs of blanks between tags. */
  text: string;
}

/** `<root>` and `<BehaviorTree>` stand above the nodes. */
const MAX_NESTING = MAX_DEPTH + 2;
/** With more attributes than this, a set finds a repeated one faster than a scan does. */
const FEW_ATTRIBUTES = 16;
/** The tokenizer takes anything for a name, so a missing `>` or quote shows up as one of these. */
const NOT_IN_NAME = /[<"'=&]/;

/** Builds elements from the tokenizer's offsets, and refuses what the tokenizer would let pass. */
class ElementBuilder implements TokenizerCallbacks {
  private readonly file: SourceFile;
  private readonly source: string;
  /** The elements that are open, below one that stands for the document. */
  private readonly open: XmlElement[];
  private current: XmlElement;
  private inTag = false;
  private name = "";
  private nameOffset = 0;
  private value = "";
  private manyNames = new Set<string>();

  constructor(file: SourceFile) {
    this.file = file;
    this.source = file.text;
    this.current = this.element("", 0);
    this.open = [];
  }

  finish(): XmlElement {
    const { tag, offset, children } = this.current;
    if (this.inTag) this.fail(offset, `The file ends inside the tag <${tag}>. Is a quote or a ">" missing?`);
    if (this.open.length > 0) this.fail(offset, `<${tag}> is never closed. Add </${tag}>.`);
    if (children.length === 0) this.fail(0, "This is not a tree file: it has no <root> element.");
    if (children.length > 1) {
      this.fail(
        children[1].offset,
        `<${children[1].tag}> stands after the end of <${children[0].tag}>. Move it inside.`,
      );
    }
    return children[0];
  }

  onopentagname(start: number, end: number): void {
    const element = this.element(this.nameAt(start, end), start - 1);
    if (this.open.length >= MAX_NESTING) {
      refuse("too-deep", element, `<${element.tag}> is nested more than ${MAX_DEPTH} deep, which is the limit.`);
    }
    this.current.children.push(element);
    this.open.push(this.current);
    this.current = element;
    this.inTag = true;
  }

  onattribname(start: number, end: number): void {
    this.name = this.nameAt(start, end);
    this.nameOffset = start;
    this.value = "";
  }

  onattribdata(start: number, end: number): void {
    this.value = decodeText(this.source.slice(start, end));
  }

  onattribend(quote: QuoteType, end: number): void {
    const { name, value, nameOffset: offset } = this;
    if (quote === QuoteType.NoValue || quote === QuoteType.Unquoted) {
      this.fail(offset, `The attribute ${name} needs a value in straight quotes, as in ${name}="…".`);
    }
    if (this.isRepeated(name)) this.fail(offset, `<${this.current.tag}> has the attribute ${name} twice. Remove one.`);
    this.current.attributes.push({ name, value, offset, end });
  }

  onopentagend(): void {
    this.inTag = false;
  }

  onselfclosingtag(last: number): void {
    this.inTag = false;
    this.close(last);
  }

  onclosetag(start: number, end: number): void {
    const { tag, offset } = this.current;
    if (end - start !== tag.length || !this.source.startsWith(tag, start)) {
      const closing = `</${this.source.slice(start, end)}>`;
      if (this.open.length === 0) this.fail(start - 2, `${closing} closes nothing. Remove it.`);
      const { line } = this.file.position(offset);
      this.fail(
        start - 2,
        `Found ${closing} while <${tag}> of line ${line} is open. Close that with </${tag}> or "/>".`,
      );
    }
    // The tokenizer skips to the next ">", and would swallow a whole node on the way.
    const last = this.skipBlanks(end);
    if (this.source[last] !== ">") this.fail(start - 2, `</${tag} lacks its ">".`);
    this.current.closeOffset = start;
    this.close(last);
  }

  ontext(start: number, end: number): void {
    if (this.skipBlanks(start) < end) this.current.text += decodeText(this.source.slice(start, end));
  }

  oncdata(start: number, end: number, endLength: number): void {
    this.current.text += this.source.slice(start, end - endLength);
  }

  oncomment(start: number, end: number): void {
    if (end === this.source.length) this.fail(start - 4, 'This comment is never closed. End it with "-->".');
  }

  ondeclaration(): void {}
  onprocessinginstruction(): void {}
  onattribentity(): void {}
  ontextentity(): void {}
  onend(): void {}

  private element(tag: string, offset: number): XmlElement {
    return { tag, file: this.file, offset, closeOffset: -1, end: -1, attributes: [], children: [], text: "" };
  }

  private close(last: number): void {
    this.current.end = last + 1;
    this.current = this.open.pop() as XmlElement;
  }

  private nameAt(start: number, end: number): string {
    const name = this.source.slice(start, end);
    const stray = name.search(NOT_IN_NAME);
    if (stray >= 0)
      this.fail(start + stray, `Unexpected ${name[stray]} in a tag. Is a quote or a ">" missing before it?`);
    return name;
  }

  private isRepeated(name: string): boolean {
    const { attributes } = this.current;
    if (attributes.length < FEW_ATTRIBUTES) return attributes.some((attribute) => attribute.name === name);
    if (attributes.length === FEW_ATTRIBUTES) this.manyNames = new Set(attributes.map((attribute) => attribute.name));
    return this.manyNames.size === this.manyNames.add(name).size;
  }

  private skipBlanks(start: number): number {
    let index = start;
    while (index < this.source.length && this.source.charCodeAt(index) <= 32) index++;
    return index;
  }

  private fail(offset: number, message: string): never {
    refuse("bad-xml", { file: this.file, offset }, message);
  }
}

/** The top element of a file. Like BehaviorTree.CPP, this accepts a raw `&` or `<` in an attribute's value. */
export function parseXml(file: SourceFile): XmlElement {
  const nul = file.text.indexOf("\0");
  if (nul >= 0) {
    refuse("bad-encoding", { file, offset: nul }, "This text has NUL bytes, as UTF-16 does. Save it as UTF-8.");
  }
  const builder = new ElementBuilder(file);
  const tokenizer = new Tokenizer({ xmlMode: true, decodeEntities: false }, builder);
  tokenizer.write(file.text);
  tokenizer.end();
  return builder.finish();
}

export function findAttribute(element: XmlElement, name: string): XmlAttribute | undefined {
  return element.attributes.find((attribute) => attribute.name === name);
}

export function attributeOf(element: XmlElement, name: string): string | undefined {
  return findAttribute(element, name)?.value;
}

export function childrenNamed(element: XmlElement, tag: string): XmlElement[] {
  return element.children.filter((child) => child.tag === tag);
}
