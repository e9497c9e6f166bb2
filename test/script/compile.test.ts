import { describe, expect, test } from "vitest";
import { Layout, Scope } from "../../src/blackboard/scope.ts";
import { Store } from "../../src/blackboard/store.ts";
import { compileScript, compileTest } from "../../src/script/compile.ts";
import { parseScript } from "../../src/script/parser.ts";
import { ScriptError } from "../../src/script/script-error.ts";
import { evaluate, play } from "./support.ts";

const entries = { n: 3, half: 0.5, yes: true, word: "go", digits: "12", big: 2n ** 60n, pose: { x: 1 }, none: null };

function gives(rule, cases) {
  describe(rule, () => {
    test.each(cases)("%s gives %s", (text, value) => expect(evaluate(text, entries)).toBe(value));
  });
}

gives("precedence is BehaviorTree.CPP's", [
  ["1 + n * 2 - 4 / 8", 6.5],
  ["6 & n == 2", true],
  ["1 | 2 ^ n", 0],
  ["1 + n .. 'x'", "4x"],
  ["yes || 0 && 0", true],
  ["!n == 0", true],
  ["n > 5 ? 'a' : n > 2 ? 'b' : 'c'", "b"],
]);

gives("comparisons chain, and equality has a tolerance", [
  ["1 < n < 5", true],
  ["5 > n > 4", false],
  ["0 == false == 0", true],
  ["0.1 + 0.2 == 0.3", true],
  ["half == 0.500001", false],
  ["1 / 0 == 1 / 0", true],
  ["0 / 0 <= 1", false],
]);

gives("text is read as a number beside a number, and as a condition", [
  ["digits > 9", true],
  ["digits > '9'", false],
  ["'GREEN' == GREEN", true],
  ["'true' == yes", true],
  ["!'false' && digits", true],
]);

gives("the operator .. joins values as JavaScript prints them", [
  ["'n=' .. n .. ' ' .. half .. ' ' .. yes", "n=3 0.5 true"],
  ["word + '!'", "go!"],
]);

gives("what cannot change the result is not run", [
  ["yes || missing", true],
  ["!yes && missing", false],
  ["n < 0 < missing", false],
  ["yes ? n : 1 + ('a' * 2)", 3],
]);

gives("whole numbers keep 64 bits", [
  ["0x100000000 | 1", 2 ** 32 + 1],
  ["0x80000000 & -1", 2 ** 31],
  ["big | 1", 2n ** 60n + 1n],
  ["~big & 0xFF", 255],
  ["~2.5", -3],
  ["big + 1 > big", true],
  ["big + 5 - big", 5],
  ["(0xFFFFFFFFFFFFFFFF & 0x8000000000000000) == 0x8000000000000000", true],
]);

gives("an assignment keeps the kind of its entry", [
  ["n = '5'", 5],
  ["n := 'GREEN'", 200],
  ["n = yes", 1],
  ["yes = 0", false],
  ["yes = n - 2", true],
  ["yes = 'false'", false],
  ["yes += 1", 2],
  ["big = 7", 7n],
  ["none = word", "go"],
  ["copy := pose", entries.pose],
  ["n += (n := 5)", 10],
]);

test.each([
  ["missing + 1", '"missing" is not set'],
  ["missing = 1", "missing := 0"],
  ["missing += 1", '"missing" is not set'],
  ["n = word", '"n" holds 3'],
  ["word = n + 1", '"word" holds "go"'],
  ["pose = 1", '"pose" holds an object'],
  ["big = half", "cannot take 0.5"],
  ["word + 1", "use .. to join"],
  ["word -= 'g'", "operator - needs numbers"],
  ["-word", "operator - needs a number"],
  ["half | 1", "whole numbers"],
  ["1e30 | 1", "64 bits"],
  ["word == 3", '"go" == 3'],
  ["pose == none", "an object == null"],
  ["word .. pose", "operator .. needs"],
  ["!word", "Compare text"],
])("%s is an error that says %s, and writes nothing", (text, words) => {
  const outcome = play(text, entries);
  expect(outcome.error.message).toContain(words);
  expect(outcome.entries).toEqual(entries);
});

test("each assignment is one write", () => {
  expect(play("n = n + 1; n += 1; n := n", { n: 0 }).store.versions).toEqual([4]);
});

test("an enum hides an entry of its name", () => {
  expect(evaluate("RED", { RED: 5 })).toBe(1);
});

test("keys follow remapping, and errors spell them as the script does", () => {
  const layout = new Layout();
  const scope = new Scope(layout, layout.root, "Sub", false);
  scope.remap("inner", "outer");
  const script = compileScript(parseScript("@total := inner * 2"), scope);
  const store = new Store(layout);
  expect(() => script(store)).toThrow('"inner" is not set');
  store.write(layout.root.slot("outer"), 4);
  script(store);
  expect(store.read(layout.root.slot("total"))).toBe(8);
});

describe("a condition", () => {
  test.each([
    ["n", true],
    ["n - 3", false],
    ["n = n * 0", false],
    ["'true'", true],
    ["n > 5; yes", true],
  ])("%s is %s", (text, value) => expect(evaluate(text, entries, compileTest)).toBe(value));

  test("cannot be empty", () => {
    expect(() => play(" ", {}, compileTest)).toThrow(ScriptError);
  });
});
