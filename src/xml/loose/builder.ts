import { ElementBuilder, MAX_NESTING } from "../element-builder.ts";
import type { XmlElement } from "../parse.ts";
import type { ElementSink } from "./nesting.ts";
import type { Tag } from "./tags.ts";

/** Builds the same elements from tags that the tokenizer cannot get past. */
export class LooseBuilder extends ElementBuilder implements ElementSink {
  openElement({ name, offset, attributes }: Tag): boolean {
    this.enter(this.element(name, offset));
    this.current.attributes = attributes.map(({ name, value, offset, end }) => ({ name, value, offset, end }));
    return this.open.length < MAX_NESTING;
  }

  addText(text: string): void {
    this.current.text += text;
  }

  closeElement(end: number, endTag?: Tag): void {
    this.current.closeOffset = endTag?.name === this.current.tag ? endTag.nameOffset : -1;
    this.close(end - 1);
  }

  /** The `<root>`, or else the first element, or else one with no tag and no length. */
  top(): XmlElement {
    const tops = this.elements.slice(0, this.elementCount);
    return tops.find(({ tag }) => tag === "root") ?? tops[0] ?? { ...this.current, end: 0 };
  }
}
