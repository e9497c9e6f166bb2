import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { attempt } from "../../src/model/diagnostic.ts";
import { matchTrees } from "../../src/model/match/match.ts";
import { SourceFile } from "../../src/model/source.ts";
import { readTreeFile } from "../../src/xml/tree-file.ts";
import { hasShared, shared } from "../support/shared.ts";
import { EDITS, edited, flatten, fromDescription, judge, node, randomTree, seeded } from "./known-edits.ts";

/** Reads `Type:name=value[child child]`. */
function parse(text) {
  const open = [node("")];
  for (const [word, id, name, value] of text.matchAll(/(\w+)(?::(\w+))?(?:=(\w+))?|[[\]]/g)) {
    const { children } = open.at(-1);
    if (word === "[") open.push(children.at(-1));
    else if (word === "]") open.pop();
    else children.push(node(id, value ? [["port", value]] : [], [], name));
  }
  return flatten(open[0].children[0]);
}

/** The new number of each old node: `-` if it is gone, and with `?` if it is a guess. */
function partners(before, after) {
  const matching = matchTrees(parse(before), parse(after));
  const shown = (uid) => `${matching.newOf(uid) ?? "-"}${matching.isGuess(uid) ? "?" : ""}`;
  return parse(before)
    .map((_, index) => shown(index + 1))
    .join(" ");
}

test.each([
  ["twins stay in order where nothing changed", "S[W W W]", "S[W W W]", "1 2 3 4"],
  ["an insertion leaves twins certain", "S[W W]", "S[A W B W]", "1 3 5"],
  ["neighbours tell twins apart", "S[A W B W]", "S[A B W]", "1 2 - 3 4"],
  ["one of three twins is removed", "S[W W W]", "S[W W]", "1 2? 3? -"],
  ["a twin is doubled, with all below it", "S[I[A]]", "S[I[A] I[A]]", "1 2? 3?"],
  ["a twin passes a neighbour, or the neighbour a twin", "S[W A W]", "S[A W W]", "1 4? 2 3?"],
  ["one of two twins is wrapped", "S[W W]", "S[I[W] W]", "1 3 4"],
  ["some children are wrapped in their parent's like", "S[A B C]", "S[S[A B] C]", "1 3 4 5"],
  ["a node is wrapped in its like", "S[I[A] B]", "S[I[I[A]] B]", "1 3? 4 5"],
  ["the root is wrapped", "S[A B]", "R[S[A B]]", "2 3 4"],
  ["a parent is unwrapped", "S[A F[B C]]", "S[A B C]", "1 2 - 3 4"],
  ["a port changes on one of two twins", "S[W=1 W=1]", "S[W=1 W=2]", "1 2 3"],
  ["a port changes to its neighbour's value", "S[W=1 W=2]", "S[W=2 W=2]", "1 2 3"],
  ["a named node moves and changes", "S[F[A W:w=1] F[B]]", "S[F[A] F[B W:w=2]]", "1 2 3 6 4 5"],
  ["two branches swap and both change", "S[F[A B] F[C D]]", "S[F[C D E] F[A B G]]", "1 6 7 8 2 3 4"],
  ["a parent's type changes", "S[W W]", "F[W W]", "1 2 3"],
  ["a misspelt type is mended", "S[A Drve]", "S[A Drive]", "1 2 3"],
  ["a leaf gives way to one with nothing in common", "S[A W=1]", "S[A Dock]", "1 2 -"],
  ["a branch is copied into itself", "R[S[A B]]", "R[S[A S[A B] B]]", "1 2 3 7"],
])("%s", (_, before, after, expected) => expect(partners(before, after)).toBe(expected));

test("a SubTree is not the action of the same name", () => {
  const leaves = (...categories) => [
    { parent: 0, id: "S", name: "S", attributes: [] },
    ...categories.map((category) => ({ parent: 1, id: "Dock", name: "Dock", category, attributes: [] })),
  ];
  expect(matchTrees(leaves("Action", "SubTree"), leaves("SubTree")).oldOf(2)).toBe(3);
});

describe("after a known edit, a pair is the true one or is marked", () => {
  const kinds = Object.keys(EDITS);
  function rates(trees, editsOf, random) {
    const tally = trees.reduce((sum, tree) => judge(tree, edited(tree, editsOf(), random), sum), undefined);
    const total = tally.right + tally.guess + tally.lost + tally.wrong;
    return { right: tally.right / total, wrong: tally.wrong / total };
  }

  // A move or a wrap among twins can give a text that a smaller edit explains, and nothing can tell.
  test.each(kinds)("%s, in trees full of twins", (kind) => {
    const random = seeded(7);
    const trees = Array.from({ length: 150 }, () => randomTree(random, 4 + random(25)));
    const { right, wrong } = rates(trees, () => [kind], random);
    expect(wrong).toBeLessThanOrEqual(/move|wrap/.test(kind) ? 0.002 : 0);
    expect(right).toBeGreaterThan(0.97);
  });

  test.skipIf(!hasShared).each([1, 3])("%i at once, in real trees", (count) => {
    const random = seeded(count);
    const files = readdirSync(shared("corpus"), { recursive: true, encoding: "utf8" }).filter((path) =>
      path.endsWith(".xml"),
    );
    const trees = files.sort().flatMap((path) => {
      const source = new SourceFile(path, readFileSync(shared(`corpus/${path}`), "utf8"));
      return attempt([], () => readTreeFile(source).trees.map(({ root }) => fromDescription(root))) ?? [];
    });
    const { right, wrong } = rates(
      trees,
      () => Array.from({ length: count }, () => kinds[random(kinds.length)]),
      random,
    );
    expect(wrong).toBeLessThan(count * 0.002);
    expect(right).toBeGreaterThan(0.98);
  });
});

test("whatever two trees are, each node has one partner at most, which has it in turn", () => {
  const random = seeded(3);
  for (let round = 0; round < 200; round++) {
    const [before, after] = [0, 1].map(() => flatten(randomTree(random, 1 + random(20))));
    const matching = matchTrees(before, after);
    const uids = before.map((_, index) => index + 1).filter((uid) => matching.newOf(uid) !== undefined);
    expect(uids.map((uid) => matching.oldOf(matching.newOf(uid)))).toEqual(uids);
  }
});

test("among 10,000 siblings of two kinds, two far removals disturb no others", () => {
  const leaves = Array.from({ length: 10_000 }, (_, index) => node(index % 2 ? "A" : "B"));
  const fewer = leaves.filter((_, index) => index !== 100 && index !== 9001);
  const matching = matchTrees(flatten(node("S", [], leaves)), flatten(node("S", [], fewer)));
  const origins = fewer.map((_, index) => matching.oldOf(index + 2));
  expect(origins).not.toContain(undefined);
  expect(origins).toEqual(origins.toSorted((a, b) => a - b));
});

test("a change at depth 500 is found", () => {
  const chain = (value) => parse(`${"I[".repeat(499)}W=${value}${"]".repeat(499)}`);
  const matching = matchTrees(chain(1), chain(2));
  expect([matching.newOf(250), matching.newOf(500), matching.isGuess(500)]).toEqual([250, 500, false]);
});
