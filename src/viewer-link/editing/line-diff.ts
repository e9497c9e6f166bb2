import { editsBetween, type TextEdit } from "../../xml/edits/text-edit.ts";

/** Bounds the time and memory of a comparison. Texts that differ in more lines count as one changed stretch. */
const MOST_CHANGED_LINES = 2000;

const linesOf = (text: string): string[] => text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];

/** The last of the lines that were dropped or added on the way to `x` lines of the old text, and where it stood. */
interface Trail {
  readonly x: number;
  readonly turn?: { readonly x: number; readonly y: number; readonly isAdded: boolean; readonly from: Trail };
}

/** Myers' search for the fewest dropped and added lines. Each diagonal `x - y` keeps the trail that gets furthest. */
function shortestTrail(old: readonly string[], now: readonly string[]): Trail | undefined {
  const best = new Map<number, Trail>();
  for (let cost = 0; cost <= MOST_CHANGED_LINES; cost++) {
    for (let diagonal = -cost; diagonal <= cost; diagonal += 2) {
      const [dropping, adding] = [best.get(diagonal - 1), best.get(diagonal + 1)];
      const isAdded = (adding?.x ?? -1) > (dropping?.x ?? -1);
      const from = isAdded ? adding : dropping;
      const turn = from && { x: from.x, y: from.x - diagonal + (isAdded ? -1 : 1), isAdded, from };
      let x = from === undefined ? 0 : from.x + (isAdded ? 0 : 1);
      if ((cost > 0 && from === undefined) || x > old.length || x - diagonal > now.length) continue;
      while (x < old.length && old[x] === now[x - diagonal]) x++;
      if (x === old.length && x - diagonal === now.length) return { x, turn };
      best.set(diagonal, { x, turn });
    }
  }
  return undefined;
}

/** Edits that turn one text into the other. Each replaces whole lines, and equal lines lie between them. */
export function changedLines(before: string, after: string): TextEdit[] {
  if (before === after) return [];
  const [old, now] = [linesOf(before), linesOf(after)];
  const trail = shortestTrail(old, now);
  if (trail === undefined) return [{ start: 0, end: before.length, text: after }];
  const starts = [0];
  for (const line of old) starts.push(starts[starts.length - 1] + line.length);
  const edits: TextEdit[] = [];
  for (let { turn } = trail; turn !== undefined; turn = turn.from.turn) {
    const [end, text] = turn.isAdded ? [starts[turn.x], now[turn.y]] : [starts[turn.x + 1], ""];
    const next = edits.at(-1)?.start === end ? edits.pop() : undefined;
    edits.push({ start: starts[turn.x], end: next?.end ?? end, text: text + (next?.text ?? "") });
  }
  return edits.reverse();
}

/** As `changedLines`, but without what each changed stretch has alike at its ends. */
export function differences(before: string, after: string): TextEdit[] {
  return changedLines(before, after).flatMap(({ start, end, text }) =>
    editsBetween(before.slice(start, end), text).map((edit) => ({
      start: start + edit.start,
      end: start + edit.end,
      text: edit.text,
    })),
  );
}
