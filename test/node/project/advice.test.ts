import { checkXml } from "tickwood/analysis";
import { expect, test } from "vitest";
import { advisedForProject } from "../../../src/node/project/advice.ts";
import { inRoot } from "../../support/rig.ts";

test.each([
  ["say so with --given goal.", 'say so with "given": ["goal"] in tickwood.json.'],
  ["say so with --given.", 'say so with "given" in tickwood.json.'],
  ["Give one with --nodes or --with.", 'Give one with "nodes" or "models" in tickwood.json.'],
  [
    "name it with --package-path or, in code, the option `packagePaths`.",
    'name it with "packagePaths" in tickwood.json.',
  ],
  ["Check it with --tree.", "Check it with tickwood check --tree."],
  ["--async A,B rules that out.", '"async": ["A", "B"] under "declare" in tickwood.json rules that out.'],
  ["--period 10 rules that out.", '"period": 10 under "declare" in tickwood.json rules that out.'],
  ["Make it free (--free).", 'Make it free ("free" under "declare" in tickwood.json).'],
  ['expected a number, not "run --nodes now".', 'expected a number, not "run --nodes now".'],
  ["End the comment with -->, or pass --verbose.", "End the comment with -->, or pass --verbose."],
])("in an editor, %j advises the project's file", (message, advised) => {
  expect(advisedForProject(message)).toBe(advised);
});

test("in code, a check advises options", () => {
  const { diagnostics } = checkXml(inRoot('<Sequence><Sleep msec="{pause}"/><Go/><SubTree ID="Far"/></Sequence>'));
  expect(diagnostics.map(({ message }) => message.replace(/.*with /, ""))).toEqual([
    "the option `given`.",
    "the option `nodes` or the option `with`.",
    "the option `with`.",
  ]);
  expect(diagnostics[0].source?.text).toContain("{pause}");
});
