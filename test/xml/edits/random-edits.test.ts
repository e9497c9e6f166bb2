import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { applyEdits, EditRefused, invertEdits, switchNodes } from "../../../src/xml/edits/index.ts";
import { hasShared, shared } from "../../support/shared.ts";
import { parse } from "./editing.ts";
import { chooser, oddFile } from "./odd-files.ts";
import { all, meaningOf, modelOf, operationsOn } from "./plain-model.ts";

/** For a longer run: EDIT_ROUNDS=100. */
const ROUNDS = Number(process.env.EDIT_ROUNDS ?? 1);
const PARTS = /<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<(?:"[^"]*"|'[^']*'|[^>])*>/gs;

const commentsIn = (text) => [...text.matchAll(PARTS)].filter(([part]) => part.startsWith("<!--"));
const unindented = (tag) => tag.replace(/("[^"]*"|'[^']*')|\s+/g, (_, value) => value ?? " ");
const lineEndsIn = (text) => new Set(text.match(/\r\n?|\n/g));

function checkSpans(before, after, edits) {
  let [from, to] = [0, 0];
  for (const { start, end, text } of edits) {
    assert(from <= start && start <= end && end <= before.length, "The edits are in order and apart");
    assert(after.startsWith(before.slice(from, start), to), "The text between edits stays");
    [from, to] = [end, to + start - from + text.length];
  }
  assert.equal(after.slice(to), before.slice(from));
  if (lineEndsIn(before).size === 1) assert.deepEqual(lineEndsIn(before + after), lineEndsIn(before));
}

function checkStartTags(expected, actual) {
  for (const [index, { startTag, isShifted, children, attributes }] of expected.entries()) {
    if (startTag === undefined || attributes.name === "switched off") continue;
    const wanted = children.length > 0 ? startTag.replace(/(?<=\S)[ \t]*\/>$|\/>$/, ">") : startTag;
    const form = isShifted ? (tag) => unindented(tag).replace(/\r\n?/g, "\n") : String;
    assert.equal(form(actual[index].startTag), form(wanted));
  }
}

/** Only a comment within a removed element, or next to one and with no nodes in it, may go. */
function checkComments(before, after, removed, { adds, removes }) {
  const left = commentsIn(after).map(([comment]) => comment);
  const isNear = (index, { offset, end }) =>
    !before
      .slice(Math.min(index, end), Math.max(index, offset))
      .replace(/<!--.*?-->/gs, "")
      .trim();
  for (const { 0: comment, index } of commentsIn(before)) {
    if (left.includes(comment)) left.splice(left.indexOf(comment), 1);
    else {
      const mayGo = (each) =>
        (each.offset < index && index < each.end) || (!/<\w.*>.*-->/s.test(comment) && isNear(index, each));
      // Of equal comments, any may be the one that went.
      assert(removes && (before.indexOf(comment) < index || removed.some(mayGo)), `${comment} is lost`);
    }
  }
  if (!adds) assert.deepEqual(left, []);
}

function checkIndentation(text, step) {
  let depth = 0;
  for (const { 0: part, index } of text.matchAll(PARTS)) {
    if (part.startsWith("</")) depth--;
    const blank = /\s*$/.exec(text.slice(Math.max(0, index - 200), index))[0];
    if (/[\r\n]/.test(blank)) assert.equal(blank.replace(/^(\r\n?|\n){1,2}/, ""), step.repeat(depth), `Before ${part}`);
    else assert(index === 0 || /^<[!/]/.test(part), `${part} starts a line`);
    if (/^<\w.*[^/]>$/s.test(part) || /^<\w>$/.test(part)) depth++;
  }
}

function checkEdit(before, operate, top, step) {
  const present = all(top).map(({ element }) => element);
  const outcome = operate();
  if (outcome.refused) return void assert.throws(outcome.refused, EditRefused);
  const { edits, selected } = outcome.result;
  const after = applyEdits(before, edits);
  const actual = modelOf(parse(after));
  const [expectedNodes, actualNodes] = [all(top), all(actual)];
  checkSpans(before, after, edits);
  assert.deepEqual(meaningOf(actual), meaningOf(top));
  checkStartTags(expectedNodes, actualNodes);
  const kept = new Set(expectedNodes.map(({ element }) => element));
  checkComments(
    before,
    after,
    present.filter((element) => !kept.has(element)),
    outcome,
  );
  if (step !== undefined) checkIndentation(after, step);
  const chosen = selected.map((offset) => actualNodes.findIndex(({ element }) => element.offset === offset));
  assert(!chosen.includes(-1), "Only elements are selected");
  if (outcome.selected)
    assert.deepEqual(
      chosen,
      outcome.selected.map((each) => expectedNodes.indexOf(each)).sort((a, b) => a - b),
    );
  if (outcome.switchesOff && step !== undefined) {
    const back = switchNodes(actual.element, [actualNodes[chosen[0]].element], true);
    assert.equal(applyEdits(after, back.edits), before);
  }
  return edits;
}

/** Makes random edits, checks each, and undoes them all. Returns the names of those that changed the text. */
function editAtRandom(original, seed, count, step = undefined) {
  const choices = chooser(seed);
  const [undoings, names] = [[], []];
  let text = original;
  for (let done = 0; done < count; done++) {
    const top = modelOf(parse(text));
    const [name, operate] = choices.pick(operationsOn(top, choices));
    // With no nodes left, nothing shows that they stood at the margin.
    if (step === "" && top.children.every(({ children }) => children.length === 0)) break;
    try {
      const edits = checkEdit(text, operate, top, step) ?? [];
      undoings.unshift(invertEdits(text, edits));
      text = applyEdits(text, edits);
      if (edits.length > 0) names.push(name);
    } catch (error) {
      if (name === "switchOff" && error instanceof EditRefused) continue;
      throw new Error(`Edit ${done} (${name}) of seed ${seed}, in:\n${text.replace(/\r\n?/g, "\n")}`, { cause: error });
    }
  }
  assert.equal(undoings.reduce(applyEdits, text), original);
  return names;
}

describe("random edits give the tree that they describe, keep all else, and are undone to the same bytes", {
  timeout: 60_000 * ROUNDS,
}, () => {
  test("in files of odd styles", () => {
    const names = Array.from({ length: 120 * ROUNDS }, (_, seed) => {
      const { text, step } = oddFile(seed);
      return editAtRandom(text, seed, 12, step);
    });
    expect(new Set(names.flat()).size).toBe(16);
  });

  test.skipIf(!hasShared)("in the files of real robots", () => {
    const paths = readdirSync(shared("corpus"), { recursive: true, encoding: "utf8" }).filter((path) =>
      path.endsWith(".xml"),
    );
    const texts = paths.sort().map((path) => parse(readFileSync(shared(`corpus/${path}`), "utf8")).file.text);
    const names = texts.flatMap((text, index) =>
      Array.from({ length: ROUNDS }, (_, round) => editAtRandom(text, round * texts.length + index, 6)).flat(),
    );
    expect(names.length).toBeGreaterThan(texts.length * 4);
  });
});
