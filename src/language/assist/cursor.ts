import { readTag, scanTags, type Tag } from "../../xml/loose/tags.ts";
import type { XmlElement } from "../../xml/parse.ts";
import type { NodeType, PortType } from "../language.ts";
import type { Source } from "../sources.ts";
import { type Catalog, typeOfNode } from "./catalog.ts";
import { commonAttributes, type Level, levelWithin, type Structure, structuresAt } from "./grammar.ts";
import { chainAt } from "./spans.ts";

/** What surrounds a place in a file. */
export interface Cursor {
  readonly source: Source;
  readonly text: string;
  readonly offset: number;
  /** The tag that it is in. Absent between tags. */
  readonly tag?: Tag;
  /** The element that this tag starts. */
  readonly element?: XmlElement;
  /** The elements that are open there, outermost first. */
  readonly parents: readonly XmlElement[];
  readonly level: Level | undefined;
}

/** Where the `<` of an element's end tag stands, even if the name in that is another or is half-typed. */
export function endTagOf({ file: { text }, offset, end, children }: XmlElement): number | undefined {
  const last = text.lastIndexOf("<", end - 1);
  return text[last + 1] === "/" && last >= (children.at(-1)?.end ?? readTag(text, offset).end) ? last : undefined;
}

function isOpenAt(element: XmlElement, offset: number): boolean {
  const endTag = endTagOf(element);
  if (endTag !== undefined) return offset <= endTag;
  const { kind, isFinished, name } = readTag(element.file.text, element.offset);
  return kind === "start" && (isFinished || name === "root");
}

/** There is none in a comment. */
export function cursorAt(source: Source, offset: number): Cursor | undefined {
  const { text } = source.root.file;
  if (!(offset >= 0 && offset <= text.length)) return undefined;
  const chain = chainAt(source.root, offset - 1);
  let tag: Tag | undefined;
  for (const piece of scanTags(text, chain.at(-1)?.offset)) {
    if (piece.offset >= offset) break;
    if (piece.kind === "ignored" && (offset < piece.end || (offset === piece.end && text[offset - 1] !== ">")))
      return undefined;
    const isOpen = "name" in piece && !piece.isFinished && piece.name !== "";
    const holdsCursor = offset < piece.end || isOpen || (offset === piece.end && text[offset - 1] !== ">");
    tag = "name" in piece && holdsCursor ? piece : undefined;
  }
  const element = tag && chain.find((each) => each.offset === tag.offset);
  const parents = chain.filter((each) => each !== element && isOpenAt(each, tag?.offset ?? offset));
  return { source, text, offset, tag, element, parents, level: levelWithin(parents) };
}

/** What the element at a cursor is, and the attributes that it may have. */
export interface Shape {
  readonly structure?: Structure;
  readonly type?: NodeType;
  readonly attributes: readonly PortType[];
}

export function shapeAt(catalog: Catalog, { source, element, level }: Cursor): Shape {
  if (element === undefined) return { attributes: [] };
  const structure = structuresAt(level, source.format).find(({ tag }) => tag === element.tag);
  const own = structure?.attributes ?? [];
  if (level !== "node") return { structure, attributes: own };
  const type = typeOfNode(catalog, element, source);
  return {
    structure,
    type,
    attributes: [...own, ...(type?.ports ?? []), ...commonAttributes(element.tag, source.format)],
  };
}
