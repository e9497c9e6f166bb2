import fc from "fast-check";
import { expect, test } from "vitest";
import { compileScript, compileTest } from "../../src/script/compile.ts";
import { ARITHMETIC, arithmetic, COMPARISONS, compare, MULTIPLY, negate, XOR } from "../../src/script/operators.ts";
import { parseScript } from "../../src/script/parser.ts";
import { ScriptError } from "../../src/script/script-error.ts";
import { toBoolean, toKindOf } from "../../src/script/values.ts";
import { ENUMS, play } from "./support.ts";

const RUNS = { seed: 4, numRuns: 10_000 };
const BINARY = [...ARITHMETIC, ...COMPARISONS, "&&", "||"];
const ASSIGNMENTS = [":=", "=", "+=", "-=", "*=", "/="];
const KEYS = ["a", "b", "c"];
const ATOMS = [...KEYS, ...KEYS, ...KEYS, "0", "1", "2", "3", "0.5", "true", "false", "'1'", "RED"];

test("any text is a script or a ScriptError, and a script throws only plain errors", () => {
  const piece = fc.constantFrom(
    ...ATOMS,
    ...BINARY,
    ...ASSIGNMENTS,
    ...` ()?:;!~'".@_e\n`,
    "0x",
    "1e999",
    "9".repeat(19),
  );
  const text = fc.oneof(fc.string({ unit: piece }), fc.string({ unit: "binary" }));
  const property = fc.property(text, (script) => {
    let outcome: { error?: Error };
    try {
      outcome = play(script, { a: 1, b: "x" });
    } catch (error) {
      return error instanceof ScriptError && error.offset >= 0 && error.offset <= script.length;
    }
    return outcome.error === undefined || outcome.error.constructor === Error;
  });
  fc.assert(property, RUNS);
});

/** The plainest way to run a syntax tree, with none of the compiler's folding. */
function walk(node, entries) {
  const value = (child) => walk(child, entries);
  const defined = (result) => (result === undefined ? expect.unreachable() : result);
  const { operator, operators, operands } = node;
  switch (node.kind) {
    case "literal":
      return node.value;
    case "name":
      return ENUMS.get(node.name) ?? defined(entries[node.name]);
    case "unary":
      if (operator === "!") return !toBoolean(value(node.operand), ENUMS);
      return negate(operator === "~" ? XOR : MULTIPLY, value(node.operand));
    case "conditional":
      return value(toBoolean(value(node.test), ENUMS) ? node.ifTrue : node.ifFalse);
    case "logic":
      return operands[operators[0] === "&&" ? "every" : "some"]((operand) => toBoolean(value(operand), ENUMS));
    case "arithmetic":
      return operators.reduce(
        (left, text, i) => arithmetic(ARITHMETIC.indexOf(text), left, value(operands[i + 1])),
        value(operands[0]),
      );
    case "comparison": {
      let right = value(operands[0]);
      return operators.every((text, i) => {
        const left = right;
        right = value(operands[i + 1]);
        return compare(COMPARISONS.indexOf(text), left, right, ENUMS);
      });
    }
    default: {
      const given = value(node.value);
      const held = operator === ":=" ? entries[node.key] : defined(entries[node.key]);
      const code = ARITHMETIC.indexOf(operator[0]);
      entries[node.key] = defined(toKindOf(held, code < 0 ? given : arithmetic(code, held, given), ENUMS));
      return entries[node.key];
    }
  }
}

test("a compiled script does what its syntax tree says", () => {
  const any = (list) => fc.constantFrom(...list);
  const joined = (...parts) =>
    fc
      .tuple(...parts.map((part) => (typeof part === "string" ? fc.constant(part) : part)))
      .map((words) => words.join(" "));
  const { expression } = fc.letrec((tie) => {
    const inner = tie("expression");
    const shapes = [
      joined(inner, any(BINARY), inner),
      joined(any(KEYS), any(BINARY), any(ATOMS)),
      joined("(", inner, ")"),
      joined(any("-~!"), inner),
      joined("(", inner, "?", inner, ":", inner, ")"),
      joined("(", any(KEYS), any(ASSIGNMENTS), inner, ")"),
    ];
    return { expression: fc.oneof({ maxDepth: 4, depthSize: "max" }, any(ATOMS), ...shapes) };
  });
  const held = any([0, 1, 2, 3, 4, -1, 0.5, true, false, "1", 2n ** 60n, undefined]);
  const statements = fc.array(expression, { minLength: 1, maxLength: 3 });
  const property = fc.property(
    statements,
    fc.record({ a: held, b: held, c: held }),
    fc.boolean(),
    (list, entries, asTest) => {
      const text = list.join(";");
      const outcome = play(text, entries, asTest ? compileTest : compileScript);
      const expected = { ...entries };
      let value: unknown;
      try {
        for (const statement of parseScript(text)) value = walk(statement, expected);
        if (asTest) value = toBoolean(value, ENUMS);
      } catch {
        value = undefined;
      }
      expect([outcome.value, outcome.entries]).toEqual([value, expected]);
    },
  );
  fc.assert(property, RUNS);
});
