/** Edits (insert, delete, replace, swap two neighbours) between two words, or more than `limit`. */
function distance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) > limit) return limit + 1;
  let beforeLast: number[] = [];
  let last = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(last[j] + 1, row[j - 1] + 1, last[j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1));
      if (i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1]) {
        row[j] = Math.min(row[j], beforeLast[j - 2] + 1);
      }
    }
    if (Math.min(...row) > limit) return limit + 1;
    beforeLast = last;
    last = row;
  }
  return last[b.length];
}

const LONGEST_WORD = 100;

/** The candidate that `word` is most likely a misspelling of, within `limit` edits. Case costs nothing. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  limit = Math.min(3, Math.ceil(word.length / 4)),
): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  let best: string | undefined;
  let allowed = limit;
  for (const candidate of candidates) {
    const edits = candidate === word ? Infinity : distance(word.toLowerCase(), candidate.toLowerCase(), allowed);
    if (edits > allowed) continue;
    best = candidate;
    allowed = edits - 1;
  }
  return best;
}

/** ` Did you mean "goal"?`, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = nearest(word, candidates);
  return match === undefined ? "" : ` Did you mean "${match}"?`;
}

/** `a, b and c`, cut short after a dozen. */
export function listOf(words: readonly string[]): string {
  if (words.length > 12) return `${words.slice(0, 12).join(", ")} and ${words.length - 12} more`;
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} and ${words.at(-1)}`;
}
