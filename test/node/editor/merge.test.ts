import fc from "fast-check";
import { expect, test } from "vitest";
import { applyEdits } from "../../../src/model/text-edit.ts";
import { merge } from "../../../src/node/editor/merge.ts";
import { changedLines, differences } from "../../../src/viewer-link/editing/line-diff.ts";
import { fitsText } from "../../../src/viewer-link/editing/messages.ts";

const texts = fc.string({
  unit: fc.constantFrom("a", "<b", ">", " ", "a\n", "b\n", "c\r\n", "\r", "\n"),
  maxLength: 30,
});

test("the differences of two texts turn one into the other", () => {
  const property = fc.property(texts, texts, (before, after) => {
    for (const edits of [changedLines(before, after), differences(before, after)]) {
      expect([fitsText(edits, before.length), applyEdits(before, edits)]).toEqual([true, after]);
    }
    expect([merge(before, after, before), merge(before, after, after)]).toEqual([after, after]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("texts that differ in very many lines are one changed stretch", () => {
  const [before, after] = ["a", "b"].map((letter) => `same\n${`${letter}\nsame\n`.repeat(5000)}`);
  const edits = differences(before, after);
  expect([edits.length, applyEdits(before, edits)]).toEqual([1, after]);
});

test.each([
  ["A b c", "a b C", "A b C"],
  ["A b c", "a B c", "A B c"],
  ["b c", "a b c d", "b c d"],
  ["A b c", "A b C", "A b C"],
  ["a X c", "a Y c", undefined],
  ["a c", "a B c", undefined],
  ["a x b c", "a y b c", undefined],
  ["a x b c", "a c", undefined],
])("of the lines a b c, %s and %s merge to %s", (one, other, merged) => {
  const [base, ...versions] = ["a b c", one, other, merged].map((words) => words && `${words.replaceAll(" ", "\n")}\n`);
  expect(merge(base, versions[0], versions[1])).toBe(versions[2]);
  expect(merge(base, versions[1], versions[0])).toBe(versions[2]);
});
