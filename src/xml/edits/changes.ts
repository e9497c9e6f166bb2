import { applyEdits, type Span, type TextEdit } from "../../model/text-edit.ts";
import type { XmlElement } from "../parse.ts";
import { blankAfter, blankBefore, countBreaks, lastLine } from "./tokens.ts";

/** What an operation gives. */
export interface Edited {
  edits: TextEdit[];
  /** Where the `<` of each resulting element stands in the new text. */
  selected: number[];
}

/** New text, and the places in it of the elements to select. */
export interface Written {
  readonly text: string;
  readonly marks?: readonly number[];
}

export interface Change extends TextEdit, Written {}

export function joined(parts: readonly (Written | string)[]): Written {
  const marks: number[] = [];
  let text = "";
  for (const part of parts) {
    if (typeof part !== "string") for (const mark of part.marks ?? []) marks.push(text.length + mark);
    text += typeof part === "string" ? part : part.text;
  }
  return { text, marks };
}

export function insertAt(offset: number, ...parts: (Written | string)[]): Change {
  return { start: offset, end: offset, ...joined(parts) };
}

/** Selects an element that stays in the text. */
export const select = ({ offset }: XmlElement): Change => ({ start: offset, end: offset, text: "", marks: [0] });

const isIdle = ({ start, end, text }: TextEdit) => start === end && text === "";

/** Puts changes in the file's order. Insertions at one place keep theirs. */
export function edited(changes: readonly Change[]): Edited {
  const result: Edited = { edits: [], selected: [] };
  const ordered = changes.toSorted((a, b) => a.start - b.start || a.end - b.end || +isIdle(a) - +isIdle(b));
  let shift = 0;
  for (const change of ordered) {
    const { start, end, text, marks } = change;
    if (marks) for (const mark of marks) result.selected.push(start + shift + mark);
    if (!isIdle(change)) result.edits.push({ start, end, text });
    shift += text.length - (end - start);
  }
  return result;
}

/** Adds an edit of the new text, which lies wholly within one of the edits or wholly outside them. */
export function amended({ edits, selected }: Edited, later: TextEdit): Edited {
  const growth = ({ start, end, text }: TextEdit) => text.length - (end - start);
  const moved = (by: number) => ({ start: later.start - by, end: later.end - by, text: later.text });
  let [index, shift] = [0, 0];
  while (index < edits.length && edits[index].start + shift + edits[index].text.length <= later.start)
    shift += growth(edits[index++]);
  const next = edits.at(index);
  return {
    edits:
      next && next.start + shift <= later.start
        ? edits.with(index, { ...next, text: applyEdits(next.text, [moved(next.start + shift)]) })
        : edits.toSpliced(index, 0, moved(shift)),
    selected: selected.map((offset) => (offset < later.start ? offset : offset + growth(later))),
  };
}

function cutOne(text: string, { start, end }: Span, within: Span): TextEdit {
  const [before, after] = [blankBefore(text, start), blankAfter(text, end)];
  const [above, below] = [countBreaks(before), countBreaks(after)];
  const isFirst = start - before.length <= within.start;
  const isLast = end + after.length >= within.end;
  if (isLast || (!isFirst && below > above)) return { start: start - before.length, end, text: "" };
  if (above === 0 || below === 0) return { start, end: end + after.length, text: "" };
  return { start: start - lastLine(before).length, end: end + after.length - lastLine(after).length, text: "" };
}

/**
 * Takes spans out of a list of attributes or children, which fills `within`. Of the blanks on the two sides of each,
 * one stays, so that no empty line is made and none between two groups is lost.
 */
export function cut(text: string, spans: readonly Span[], within: Span): TextEdit[] {
  const runs: { start: number; end: number }[] = [];
  for (const { start, end } of spans) {
    const last = runs.at(-1);
    if (last && last.end + blankAfter(text, last.end).length === start) last.end = end;
    else runs.push({ start, end });
  }
  return runs.map((run) => cutOne(text, run, within));
}
