import { editsBetween, type TextEdit } from "../../model/text-edit.ts";

/** Bounds the time and memory of a comparison. Texts that differ in more pieces count as one changed stretch. */
const MOST_CHANGES = 1500;
const LINES = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;
/** Tags, cut at their spaces. */
const WORDS = /\s+|<[^<>\s]*>?|[^<>\s]+>?|>/g;

/** The last of the pieces that were dropped or added on the way to `x` pieces of the old text, and where it stood. */
interface Trail {
  readonly x: number;
  readonly turn?: { readonly x: number; readonly y: number; readonly isAdded: boolean; readonly from: Trail };
}

/** Myers' search for the fewest dropped and added pieces. Each diagonal `x - y` keeps the trail that gets furthest. */
function shortestTrail(old: readonly string[], now: readonly string[]): Trail | undefined {
  const best = new Map<number, Trail>();
  for (let cost = 0; cost <= MOST_CHANGES; cost++) {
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

/** Edits that turn one text into the other. Each replaces whole pieces, and equal pieces lie between them. */
function changedPieces(before: string, after: string, pieces: RegExp): TextEdit[] {
  if (before === after) return [];
  const [old, now] = [before, after].map((text): string[] => text.match(pieces) ?? []);
  const trail = shortestTrail(old, now);
  if (trail === undefined) return [{ start: 0, end: before.length, text: after }];
  const starts = [0];
  for (const piece of old) starts.push(starts[starts.length - 1] + piece.length);
  const edits: TextEdit[] = [];
  for (let { turn } = trail; turn !== undefined; turn = turn.from.turn) {
    const [end, text] = turn.isAdded ? [starts[turn.x], now[turn.y]] : [starts[turn.x + 1], ""];
    const next = edits.at(-1)?.start === end ? edits.pop() : undefined;
    edits.push({ start: starts[turn.x], end: next?.end ?? end, text: text + (next?.text ?? "") });
  }
  return edits.reverse();
}

export const changedLines = (before: string, after: string): TextEdit[] => changedPieces(before, after, LINES);

/** Splits each edit into the finer ones that `compare` finds within it. */
function refined(before: string, edits: TextEdit[], compare: (old: string, now: string) => TextEdit[]): TextEdit[] {
  return edits.flatMap(({ start, end, text }) =>
    compare(before.slice(start, end), text).map((edit) => ({
      ...edit,
      start: start + edit.start,
      end: start + edit.end,
    })),
  );
}

/** Small edits that turn one text into the other. Only one within a single word cuts a word, so others can go between. */
export function differences(before: string, after: string): TextEdit[] {
  const words = refined(before, changedLines(before, after), (old, now) => changedPieces(old, now, WORDS));
  return refined(before, words, (old, now) =>
    [old, now].every((text) => text.match(WORDS)?.length === 1)
      ? editsBetween(old, now)
      : [{ start: 0, end: old.length, text: now }],
  );
}
