import { describe, expect, test } from "vitest";
import { parseScript } from "../../src/script/parser.ts";
import { ScriptError } from "../../src/script/script-error.ts";
import { evaluate, play } from "./support.ts";

function syntaxError(text) {
  try {
    parseScript(text);
  } catch (error) {
    expect(error).toBeInstanceOf(ScriptError);
    return error;
  }
  throw new Error(`${text} was accepted`);
}

describe("the parser", () => {
  test("gives plain data, with operators of one precedence in one list", () => {
    const [a, one] = [
      { kind: "name", name: "a" },
      { kind: "literal", value: 1 },
    ];
    const sum = { kind: "arithmetic", operators: ["+", "-"], operands: [a, one, a] };
    expect(parseScript("x := a + 1 - a;")).toEqual([{ kind: "assignment", operator: ":=", key: "x", value: sum }]);
  });

  test.each([
    ["007", 7],
    ["0X1f", 31],
    ["0xe+1", 15],
    ["1.5E-3", 0.0015],
    ["1..2", "12"],
    ["9007199254740993", 9007199254740993n],
    ["0xFFFFFFFFFFFFFFFF", 2n ** 64n - 1n],
    ["10000000000000000", 1e16],
    ["1000000000000000000000001", 1e24],
    ["True", true],
    ["False", false],
    [`"it's" + ' "a\\b;"'`, `it's "a\\b;"`],
    ["größe := 1;\r\n\t速度 := 2;\u00a0größe + 速度", 3],
    ["A:=1; A!=-1", true],
    ["__proto__ := 1; constructor := 2; __proto__ + constructor", 3],
    [" ; ", undefined],
  ])("reads %s", (text, value) => {
    expect(evaluate(text)).toBe(value);
  });

  test("reads a text of many megabytes in any alphabet", () => {
    expect(evaluate(`'${"한".repeat(9_000_000)}'`)).toHaveLength(9_000_000);
  });

  test("needs no semicolon after an assignment", () => {
    expect(play("a := 1\nb := 2\na == 1 ? (c := 3) : 0\nd := 4").entries).toEqual({ a: 1, b: 2, c: 3, d: 4 });
  });

  test.each([
    ["x :=", 4, "Expected a value at character 5, but found the end of the script."],
    ["(1", 2, 'Each "(" needs its ")".'],
    ["1)", 1, 'found ")"'],
    ["a ? 1", 5, 'Each "?" needs its ":".'],
    ["x := 'open", 5, "Close the text"],
    ["x := ‘a’", 5, "straight quotes"],
    ["{a} > 1", 0, "without braces"],
    ["a and b", 2, "&&"],
    ["x := a or b", 7, "||"],
    ["not a", 0, "!"],
    ["x := 1.5.2", 5, "Numbers look like"],
    ["x := 3foo", 5, "Numbers look like"],
    ["x := .5", 5, "Numbers look like"],
    ["pose.x > 1", 4, "no fields"],
    ["x := 1,5", 6, "dot"],
    ["a && b = 1", 7, "Compare with =="],
    ["a === 1", 4, "Compare with =="],
    ["x := f(1)", 6, "no functions"],
    ["x := a % 2", 7, 'found "%"'],
    ["@ := 1", 0, 'found "@"'],
  ])("says where %s goes wrong, and how to mend it", (text, offset, words) => {
    const error = syntaxError(text);
    expect(error.message).toContain(words);
    expect(error.offset).toBe(offset);
  });
});

describe("nesting", () => {
  const shapes = [
    ["(", ")"],
    ["-", ""],
    ["a + (", ")"],
    ["(", " * a + a & a | a < a && a || a)"],
    ["a := ", ""],
    ["a ? a : ", ""],
  ];

  test.each(shapes)("of %s…%s runs at 500 levels and is refused beyond", (open, close) => {
    const nest = (levels) => `${open.repeat(levels)}a${close.repeat(levels)}`;
    expect(play(nest(500), { a: 1 }).error).toBeUndefined();
    expect(syntaxError(nest(501)).message).toContain("500 levels");
    expect(syntaxError(nest(100_000)).message).toContain("500 levels");
  });

  test("counts an operator in the right operand of another", () => {
    expect(
      syntaxError(`${"a || (a) && (a) < (a) | (a) & (a) + (a) * (".repeat(100)}a${")".repeat(100)}`).message,
    ).toContain("500");
  });

  test.each([
    [" + a", 100_001],
    ["; a += 1", 100_001],
    ["; a = a + 1", 100_001],
    [" && a > 0", true],
    [" <= a", true],
    [" .. ''", "1"],
    ["..1", "1".repeat(100_001)],
  ])("does not count a flat chain of %s", (link, value) => {
    expect(evaluate(`a${link.repeat(100_000)}`, { a: 1 })).toBe(value);
  });
});
