import type { LooseAttribute } from "../../xml/loose/tags.ts";
import type { Completion, Completions, PortType } from "../language.ts";
import type { Catalog } from "./catalog.ts";
import { completeEndTag, completeStartTag } from "./complete-tags.ts";
import { completeValue } from "./complete-values.ts";
import { type Cursor, cursorAt, shapeAt } from "./cursor.ts";
import { signatureOf } from "./wording.ts";

/** `typed` is the attribute whose name the cursor is in, if any. */
function completeName(catalog: Catalog, cursor: Cursor, typed: LooseAttribute | undefined): Completions {
  const { text, offset, tag, source } = cursor;
  const { attributes, type } = shapeAt(catalog, cursor);
  const taken = new Set(tag?.attributes.flatMap((attribute) => (attribute === typed ? [] : attribute.name)));
  // A type with no model has each port that is written, so the half-typed name would be offered as one.
  if (type?.origin === "used" && typed !== undefined && typed.written === undefined) taken.add(typed.name);
  const start = typed?.offset ?? offset;
  const end = start + (typed?.name.length ?? 0);
  const gapAfter = /[^\s/><]/.test(text.charAt(end)) ? " " : "";

  function offer(port: PortType): Completion {
    const { name, description, direction } = port;
    const detail = type?.origin !== "used" && type?.ports.includes(port) ? signatureOf(port) : undefined;
    const item = { label: name, kind: "port", detail, description } as const;
    if (typed?.written) return { ...item, text: name };
    const hasBraces = direction === "output" && !(source.format === 3 && tag?.name === "SubTree");
    const head = `${name}="${hasBraces ? "{" : ""}`;
    return { ...item, text: `${head}${hasBraces ? "}" : ""}"${gapAfter}`, cursor: head.length };
  }

  const left = attributes.filter(({ name }) => taken.size < taken.add(name).size);
  return { start, end, items: left.sort((a, b) => Number(!a.isRequired) - Number(!b.isRequired)).map(offer) };
}

function completeAt(catalog: Catalog, cursor: Cursor): Completions | undefined {
  const { tag, offset, text } = cursor;
  if (tag === undefined) return completeStartTag(catalog, cursor);
  const isInName = offset >= tag.nameOffset && offset <= tag.nameOffset + tag.name.length;
  if (tag.kind === "end") return isInName ? completeEndTag(cursor) : undefined;
  if (isInName) return completeStartTag(catalog, cursor);
  const attribute = tag.attributes.findLast((each) => each.offset <= offset && offset <= each.end);
  const { written } = attribute ?? {};
  if (attribute && written && offset >= written.start && offset <= written.end)
    return completeValue(catalog, cursor, attribute);
  if (attribute && offset <= attribute.offset + attribute.name.length) return completeName(catalog, cursor, attribute);
  return /\s/.test(text[offset - 1]) && attribute === undefined ? completeName(catalog, cursor, undefined) : undefined;
}

/** What may be typed at an offset, best first. */
export function completions(catalog: Catalog, path: string, offset: number): Completions | undefined {
  const source = catalog.at(path);
  const cursor = source && cursorAt(source, offset);
  const found = cursor && completeAt(catalog, cursor);
  return found?.items.length ? found : undefined;
}
