/** Whether `a` from `i` on and `b` from `j` on differ by at most `limit` edits: insert, delete, replace, swap two. */
export function isWithin(a: string, b: string, limit: number, i = 0, j = 0): boolean {
  if (Math.abs(a.length - i - (b.length - j)) > limit) return false;
  let same = 0;
  while (i + same < a.length && a[i + same] === b[j + same]) same++;
  const x = i + same;
  const y = j + same;
  if (x === a.length || y === b.length) return true;
  return (
    limit > 0 &&
    (isWithin(a, b, limit - 1, x + 1, y + 1) ||
      isWithin(a, b, limit - 1, x + 1, y) ||
      isWithin(a, b, limit - 1, x, y + 1) ||
      (a[x] === b[y + 1] && a[x + 1] === b[y] && isWithin(a, b, limit - 1, x + 2, y + 2)))
  );
}

const LONGEST_WORD = 100;

/** Whether over `limit` ASCII characters of `text` are not among `letters`, a set of bits that ignores case. */
function hasStrangers(text: string, letters: number, limit: number): boolean {
  let count = 0;
  for (let index = 0; index < text.length && count <= limit; index++) {
    const code = text.charCodeAt(index);
    if (code < 128 && !(letters & (1 << code))) count++;
  }
  return count > limit;
}

/** The candidate that `word` is most likely a misspelling of, within `limit` edits. Case costs nothing. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  limit = Math.min(3, Math.ceil(word.length / 4)),
): string | undefined {
  if (word.length > LONGEST_WORD) return undefined;
  const lower = word.toLowerCase();
  let letters = 0;
  for (let index = 0; index < lower.length; index++) letters |= 1 << lower.charCodeAt(index);
  let best: string | undefined;
  let allowed = limit;
  for (const candidate of candidates) {
    if (
      Math.abs(candidate.length - word.length) > allowed ||
      hasStrangers(candidate, letters, allowed) ||
      candidate === word
    )
      continue;
    for (const other = candidate.toLowerCase(); allowed >= 0 && isWithin(lower, other, allowed); allowed--)
      best = candidate;
  }
  return best;
}

/** ` Did you mean "goal"?`, or nothing. */
export function didYouMean(word: string, candidates: Iterable<string>): string {
  const match = nearest(word, candidates);
  return match === undefined ? "" : ` Did you mean "${match}"?`;
}

/** Refuses an option that is nearly a `known` one. Plain JavaScript would let it through, and nothing would read it. */
export function refuseMisspelt(owner: string, options: object, known: readonly string[]): void {
  for (const name of Object.keys(options)) {
    const hint = known.includes(name) ? "" : didYouMean(name, known);
    if (hint !== "") throw new TypeError(`${owner} has "${name}", which nothing reads.${hint}`);
  }
}

/** `a, b and c`, cut short after a dozen. */
export function listOf(words: readonly string[]): string {
  if (words.length > 12) return `${words.slice(0, 12).join(", ")} and ${words.length - 12} more`;
  return words.length < 2 ? words.join("") : `${words.slice(0, -1).join(", ")} and ${words.at(-1)}`;
}

/** "1 file" or "2 files". */
export const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
