import { QuoteType, type TokenizerCallbacks } from "htmlparser2";
import { refuse } from "../model/diagnostic.ts";
import { MAX_DEPTH, MAX_NODES } from "../model/limits.ts";
import type { SourceFile } from "../model/source.ts";
import { decodeText } from "./escape.ts";
import { Names, NOT_IN_NAME } from "./names.ts";
import type { XmlAttribute, XmlElement } from "./parse.ts";

/** `<root>` and `<BehaviorTree>` stand above the nodes. */
export const MAX_NESTING = MAX_DEPTH + 2;
/** Not every element is a node. This only spares building all of a file that is far past the limit. */
const MAX_ELEMENTS = MAX_NODES * 1.1;
/** With more attributes than this, a set finds a repeated one faster than a scan does. */
const FEW_ATTRIBUTES = 16;
/** Shared by all elements that have no attributes or no children, so nothing is ever added to it. */
const NONE: never[] = [];

/** Builds elements from the tokenizer's offsets, and refuses what the tokenizer would let pass. */
export class ElementBuilder implements TokenizerCallbacks {
  private readonly file: SourceFile;
  private readonly source: string;
  /** The elements that are open, below one that stands for the document. */
  protected readonly open: XmlElement[];
  protected current: XmlElement;
  private readonly names: Names;
  // V8 reserves 17 items for an array that grows. So parts are collected here, and copied to an array of the exact size.
  private readonly attributes: XmlAttribute[] = [];
  private attributeCount = 0;
  protected readonly elements: XmlElement[] = [];
  protected elementCount = 0;
  private readonly firstChildren: number[] = [];
  private total = 0;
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
    this.names = new Names(file.text);
  }

  finish(ignoresRest: boolean): XmlElement {
    const { tag, offset } = this.current;
    const children = this.elements.slice(0, this.elementCount);
    if (this.inTag) this.fail(offset, `The file ends inside the tag <${tag}>. Is a quote or a ">" missing?`);
    if (this.open.length > 0) this.fail(offset, `<${tag}> is never closed. Add </${tag}>.`);
    if (children.length === 0) this.fail(0, "This is not a tree file: it has no <root> element.");
    if (children.length > 1 && !ignoresRest) {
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
    if (++this.total > MAX_ELEMENTS)
      refuse("too-many-nodes", element, "The file has more than 1,000,000 nodes. Split it up.");
    this.enter(element);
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
    this.attributes[this.attributeCount++] = { name, value, offset, end };
  }

  onopentagend(): void {
    this.inTag = false;
    if (this.attributeCount > 0) this.current.attributes = this.attributes.slice(0, this.attributeCount);
    this.attributeCount = 0;
  }

  onselfclosingtag(last: number): void {
    this.onopentagend();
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
    if (this.source[last] !== ">") this.fail(start - 2, `</${tag} needs a ">" at its end.`);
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

  protected enter(element: XmlElement): void {
    this.elements[this.elementCount++] = element;
    this.firstChildren.push(this.elementCount);
    this.open.push(this.current);
    this.current = element;
  }

  protected element(tag: string, offset: number): XmlElement {
    return {
      tag,
      id: tag,
      category: undefined,
      file: this.file,
      offset,
      closeOffset: -1,
      end: -1,
      attributes: NONE,
      children: NONE,
      text: "",
    };
  }

  protected close(last: number): void {
    const first = this.firstChildren.pop() as number;
    if (this.elementCount > first) this.current.children = this.elements.slice(first, this.elementCount);
    this.elementCount = first;
    this.current.end = last + 1;
    this.current = this.open.pop() as XmlElement;
  }

  private nameAt(start: number, end: number): string {
    const name = this.names.at(start, end);
    if (name !== undefined) return name;
    const stray = start + this.source.slice(start, end).search(NOT_IN_NAME);
    this.fail(stray, `Unexpected ${this.source[stray]} in a tag. Is a quote or a ">" missing before it?`);
  }

  private isRepeated(name: string): boolean {
    const { attributes, attributeCount: count } = this;
    if (count < FEW_ATTRIBUTES) {
      for (let index = 0; index < count; index++) if (attributes[index].name === name) return true;
      return false;
    }
    if (count === FEW_ATTRIBUTES) this.manyNames = new Set(attributes.slice(0, count).map((each) => each.name));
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
