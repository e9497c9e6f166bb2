/** A part of a file's text. Offsets count UTF-16 units, after any byte-order mark. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** Puts `text` in the place of a span. */
export interface TextEdit extends Span {
  readonly text: string;
}

/** Edits of one file. They are in order, do not overlap, and all speak of the text as it was before them. */
export interface FileEdit {
  readonly path: string;
  readonly edits: readonly TextEdit[];
}

/** An edit that cannot be made. The message tells the user why, and what to do. */
export class EditRefused extends Error {
  override readonly name = "EditRefused";
}

export function applyEdits(source: string, edits: readonly TextEdit[]): string {
  const pieces = edits.map(({ start, text }, index) => source.slice(edits[index - 1]?.end ?? 0, start) + text);
  return pieces.join("") + source.slice(edits.at(-1)?.end ?? 0);
}

/** The edits that bring `source` back, once `edits` are applied to it. */
export function invertEdits(source: string, edits: readonly TextEdit[]): TextEdit[] {
  let shift = 0;
  return edits.map(({ start, end, text }) => {
    const from = start + shift;
    shift += text.length - (end - start);
    return { start: from, end: from + text.length, text: source.slice(start, end) };
  });
}

/** Where the character at `offset` stands after the edits, unless they take it out. */
export function offsetAfter(offset: number, edits: readonly TextEdit[]): number | undefined {
  let shift = 0;
  for (const { start, end, text } of edits) {
    if (start > offset) break;
    if (end > offset) return undefined;
    shift += text.length - (end - start);
  }
  return offset + shift;
}

/** The one edit that spans all that differs between two texts; none if they are equal. */
export function editsBetween(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const shorter = Math.min(before.length, after.length);
  let start = 0;
  while (start < shorter && before[start] === after[start]) start++;
  let tail = 0;
  while (tail < shorter - start && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  return [{ start, end: before.length - tail, text: after.slice(start, after.length - tail) }];
}
