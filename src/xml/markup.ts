import { printable } from "../model/text.ts";
import { escapeAttribute } from "./escape.ts";

/** An element to be written. Attributes without a value are left out. */
export interface Markup {
  readonly tag: string;
  readonly attributes: readonly (readonly [name: string, value: string | undefined])[];
  readonly content: readonly Markup[] | string;
  /** They are written before it. */
  readonly comments?: readonly string[];
}

export function markup(
  tag: string,
  attributes: Readonly<Record<string, string | undefined>> = {},
  content: Markup["content"] = [],
): Markup {
  return { tag, attributes: Object.entries(attributes), content };
}

/** Whether strict XML readers take this for the name of an element or an attribute. */
export function isXmlName(name: string): boolean {
  return /^[_\p{L}][\p{L}\p{M}\d_.-]*$/u.test(name);
}

function writeElement({ tag, attributes, content, comments = [] }: Markup, indent: string, lines: string[]): void {
  for (const comment of comments) lines.push(`${indent}<!-- ${printable(comment).replace(/-(?=-)/g, "- ")} -->`);
  let start = `${indent}<${tag}`;
  for (const [name, value] of attributes) if (value !== undefined) start += ` ${name}="${escapeAttribute(value)}"`;
  if (content.length === 0) lines.push(`${start}/>`);
  else if (typeof content === "string") lines.push(`${start}>${escapeAttribute(content)}</${tag}>`);
  else {
    lines.push(`${start}>`);
    for (const child of content) writeElement(child, `${indent}  `, lines);
    lines.push(`${indent}</${tag}>`);
  }
}

/** A whole XML file, one element a line. */
export function writeDocument(root: Markup): string {
  const lines = ['<?xml version="1.0" encoding="UTF-8"?>'];
  writeElement(root, "", lines);
  return `${lines.join("\n")}\n`;
}
