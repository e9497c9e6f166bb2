import { applyEdits, type TextEdit } from "../../model/text-edit.ts";
import { changedLines } from "../../viewer-link/editing/line-diff.ts";

const isInsertion = ({ start, end }: TextEdit): boolean => start === end;

/** Joins two versions of a text, unless both change one line, or one adds lines right beside a change of the other. */
export function merge(base: string, one: string, other: string): string | undefined {
  const all = [...changedLines(base, one), ...changedLines(base, other)].sort((a, b) => a.start - b.start);
  const edits: TextEdit[] = [];
  for (const edit of all) {
    const last = edits.at(-1);
    if (last?.start === edit.start && last.end === edit.end && last.text === edit.text) continue;
    if (last !== undefined && edit.start < last.end) return undefined;
    if (last?.end === edit.start && (isInsertion(last) || isInsertion(edit))) return undefined;
    edits.push(edit);
  }
  return applyEdits(base, edits);
}
