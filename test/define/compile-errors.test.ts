import ts from "typescript";
import { beforeAll, expect, test } from "vitest";
import { inProject } from "../support/cli.ts";
import { PAIRS, PRELUDE, UNTYPED } from "./typed-programs.ts";

const LONGEST = 620;
const programs = PAIRS.flatMap(([, right, wrong]) => [right, wrong]);
const text = `${PRELUDE}\n${programs.map((program) => `{ ${program}; }`).join("\n")}\n${UNTYPED}`;
const firstLine = PRELUDE.split("\n").length;
/** By index in `programs`. What lies outside them is under -1. */
const messages = new Map();

// Within the package, "tickwood" names the built declarations, as it does for its users.
// The checks are those that `tsc --init` turns on.
beforeAll(() => {
  const file = inProject("test/define/typed-programs.virtual.ts");
  const options = {
    strict: true,
    exactOptionalPropertyTypes: true,
    noUncheckedIndexedAccess: true,
    declaration: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    lib: ["lib.esnext.d.ts", "lib.dom.d.ts"],
    types: ["node"],
    skipLibCheck: true,
  };
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (name) => (name === file ? text : readFile(name));
  for (const found of ts.getPreEmitDiagnostics(ts.createProgram([file], options, host))) {
    const line = found.file.getLineAndCharacterOfPosition(found.start).line;
    const index = programs[line - firstLine] === undefined ? -1 : line - firstLine;
    const words = [found, ...(found.relatedInformation ?? []).filter(({ code }) => code === 6212)];
    const message = words.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, "\n")).join("\n");
    messages.set(index, [
      ...(messages.get(index) ?? []),
      index < 0 ? `${text.split("\n")[line]}: ${message}` : message,
    ]);
  }
});

test.each(PAIRS.map(([rule, , , message], index) => [rule, message, index * 2]))("%s", (_, part, index) => {
  expect(messages.get(index)).toBeUndefined();
  expect(messages.get(index + 1)).toEqual([expect.stringContaining(part)]);
  const [message] = messages.get(index + 1);
  expect(message).not.toMatch(/\bnever\b|No overload/);
  expect(message.length).toBeLessThan(LONGEST);
});

test("a program that declares no keys compiles, and what it exports has types that can be named", () => {
  expect(messages.get(-1)).toBeUndefined();
});
