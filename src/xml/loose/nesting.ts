import { addTo } from "../../model/collections.ts";
import type { Filling, Tag } from "./tags.ts";

/** Takes the elements of a text in order, each closed once. */
export interface ElementSink {
  /** Gives false if the element may have no children. */
  openElement(tag: Tag): boolean;
  addText(text: string): void;
  /** `endTag` is absent for an empty element, and for one that is never closed. */
  closeElement(end: number, endTag?: Tag): void;
}

/** How many open elements of its name an end tag may choose from. */
const REACH = 64;

const isTag = (piece: Tag | Filling): piece is Tag => "name" in piece;

/** The indentation of each tag that starts its line. It is empty if the text is not indented. */
function indentsOf(text: string, tags: readonly Tag[]): Map<Tag, number> {
  const indents = new Map<Tag, number>();
  let isIndented = false;
  for (const tag of tags) {
    let start = tag.offset;
    while (text[start - 1] === " " || text[start - 1] === "\t") start--;
    if (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") continue;
    indents.set(tag, tag.offset - start);
    isIndented ||= start < tag.offset;
  }
  return isIndented ? indents : new Map();
}

/** The start tag of each end tag that has one. Names decide; where they do not add up, indentation does. */
function pairTags(tags: readonly Tag[], indents: ReadonlyMap<Tag, number>): Map<Tag, Tag> {
  const starts = new Map<Tag, Tag>();
  const open: Tag[] = [];
  const openByName = new Map<string, Tag[]>();
  /** By name, how many more start tags than end tags are left. */
  const surplus = new Map<string, number>();
  const surplusOf = ({ name }: Tag) => surplus.get(name) ?? 0;
  const count = (tag: Tag, step: number) => surplus.set(tag.name, surplusOf(tag) + step);
  for (const tag of tags) if (tag.kind !== "empty") count(tag, tag.kind === "start" ? 1 : -1);

  function startOf(end: Tag): Tag | undefined {
    const isLevel = (start: Tag) => indents.has(end) && indents.get(start) === indents.get(end);
    const namesakes = (openByName.get(end.name) ?? []).slice(-REACH);
    const nearest = namesakes.at(-1);
    if (surplusOf(end) > 0)
      return namesakes.findLast(isLevel) ?? namesakes.findLast((tag) => tag.isFinished) ?? nearest;
    const top = open.at(-1);
    if (surplusOf(end) === 0 || top === undefined) return nearest;
    const mayBeLevel = isLevel(top) || !indents.has(end);
    // One of the two names is being changed, or else this end tag is one too many.
    return mayBeLevel && (top === nearest || surplusOf(top) > 0)
      ? top
      : nearest && isLevel(nearest)
        ? nearest
        : undefined;
  }

  for (const tag of tags) {
    if (tag.kind === "start") {
      open.push(tag);
      addTo(openByName, tag.name, tag);
    } else if (tag.kind === "end") {
      const start = startOf(tag);
      count(tag, 1);
      if (start === undefined) continue;
      starts.set(tag, start);
      for (const closed of open.splice(open.lastIndexOf(start))) {
        openByName.get(closed.name)?.pop();
        count(closed, -1);
      }
    }
  }
  return starts;
}

/** Nests tags that do not match up. An element that is never closed holds what is indented below it. */
export function nest(text: string, pieces: readonly (Tag | Filling)[], sink: ElementSink): void {
  const named = pieces.filter((piece) => !isTag(piece) || piece.name !== "" || piece.kind === "end");
  const tags = named.filter(isTag);
  const indents = indentsOf(text, tags);
  const starts = pairTags(tags, indents);
  const closed = new Set(starts.values());
  const open: Tag[] = [];
  let end = 0;

  function closeLast(endTag?: Tag): void {
    open.pop();
    end = endTag?.end ?? end;
    sink.closeElement(end, endTag);
  }

  function holds(parent: Tag, child: Tag): boolean {
    return closed.has(parent) || (indents.get(child) ?? Number.POSITIVE_INFINITY) > (indents.get(parent) ?? -1);
  }

  for (const piece of named) {
    if (!isTag(piece)) {
      if (open.length > 0) sink.addText(piece.text);
    } else if (piece.kind === "end") {
      const start = starts.get(piece);
      if (start === undefined || !closed.has(start)) continue;
      while (open.at(-1) !== start) closeLast();
      closeLast(piece);
    } else {
      while (open.length > 1 && !holds(open.at(-1) as Tag, piece)) closeLast();
      const mayHold = sink.openElement(piece) && piece.kind === "start";
      open.push(piece);
      end = piece.end;
      if (mayHold && (piece.isFinished || closed.has(piece) || piece.name === "root")) continue;
      closed.delete(piece);
      closeLast();
    }
  }
  while (open.length > 0) closeLast();
}
