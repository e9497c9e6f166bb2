import { nearest } from "../core/suggest.ts";

const SHORTEST = 4;
const LONGEST = 64;
/** More words than this that differ in one letter are a series, not slips. */
const MOST_ALIKE = 4;

/** Case and the marks between words aside: `goalPose` is `goal_pose`. */
const plain = (word: string) => word.toLowerCase().replace(/[_-]/g, "");

/** The word, and the word less each of its letters. Two words one edit apart always share one of these. */
function variants(word: string): Set<string> {
  return new Set([word, ...Array.from(word, (_, index) => word.slice(0, index) + word.slice(index + 1))]);
}

/** Whether two words are kept apart on purpose: `goal1` and `goal2`, `pose_x` and `pose_y`, `pose` and `poses`. */
function areSiblings(a: string, b: string): boolean {
  const stem = (word: string) =>
    word
      .replace(/(?<=[a-z])[A-Z](?![a-z])/g, "")
      .split(/[_\d-]+/)
      .filter((part) => part.length > 1)
      .map((part) => part.replace(/s$/, ""))
      .join("_");
  return plain(a) !== plain(b) && stem(a) === stem(b);
}

/** Finds the words that are one slip away from a word, without comparing every pair. */
export class SpellingIndex {
  private readonly groups = new Map<string, string[]>();

  constructor(words: readonly string[]) {
    for (const word of words.length > 1 ? words : []) {
      if (word.length > LONGEST) continue;
      for (const variant of variants(plain(word))) {
        if (!this.groups.get(variant)?.push(word)) this.groups.set(variant, [word]);
      }
    }
  }

  twinsOf(word: string): string[] {
    if (word.length > LONGEST) return [];
    const own = plain(word);
    const groups = [...variants(own)].map((variant) => this.groups.get(variant) ?? []);
    const near = groups.filter((group) => group.length <= MOST_ALIKE).flat();
    return near.filter((other) => {
      const theirs = plain(other);
      if (other === word || areSiblings(word, other)) return false;
      return (
        theirs === own || (Math.max(own.length, theirs.length) >= SHORTEST && nearest(own, [theirs], 1) !== undefined)
      );
    });
  }
}
