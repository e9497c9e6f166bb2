import { isWithin } from "../../model/suggest.ts";

/** In a shorter word, one letter makes another word. */
const SHORTEST = 4;
/** More keys than this were made by a program, which makes no slips. It also bounds the pairs to compare. */
const MOST_WORDS = 500;

/** Case and the marks between words aside: `goalPose` is `goal_pose`. */
const plain = (word: string) => word.toLowerCase().replace(/[_-]/g, "");

/** What is left without the numbers, single letters and plurals that keep words apart on purpose: `goal2`, `pose_x`. */
function stem(word: string): string {
  const parts = word.replace(/(?<=[a-z])[A-Z](?![a-z])/g, "").split(/[_\d-]+/);
  return parts
    .map((part) => (part.length > 1 ? part.replace(/s$/, "") : ""))
    .join("")
    .toLowerCase();
}

/** Makes a function that finds those of `words` that are one slip away from one of them. */
export function twinFinder(words: readonly string[]): (word: string) => string[] {
  let plains: string[] | undefined;
  return (word) => {
    if (words.length < 2 || words.length > MOST_WORDS) return [];
    plains ??= words.map(plain);
    const own = plain(word);
    return words.filter((other, index) => {
      const theirs = (plains as string[])[index];
      if (theirs === own) return other !== word;
      return Math.max(own.length, theirs.length) >= SHORTEST && isWithin(own, theirs, 1) && stem(word) !== stem(other);
    });
  };
}
