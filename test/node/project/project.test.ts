import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { exclusionOf } from "../../../src/node/project/exclusion.ts";
import { misfitsOf } from "../../../src/node/project/json-schema.ts";
import { findProject } from "../../../src/node/project/paths.ts";
import { readProject } from "../../../src/node/project/project.ts";
import { PROJECT_SCHEMA } from "../../../src/node/project/schema.ts";
import { settingsOf } from "../../../src/node/project/settings.ts";
import { folderWith, inProject } from "../../support/cli.ts";

async function problemsOf(text) {
  const { diagnostics } = await readProject(folderWith({ "tickwood.json": text, "trees/a.xml": "" })).catch((e) => e);
  return diagnostics.map(({ line, column, message }) => `${line}:${column} ${message}`);
}

describe("a mistake in tickwood.json is reported with its place and how to mend it", () => {
  test.each([
    ['"tress": []', '2:1 There is no field "tress". Did you mean "trees"?'],
    ['"guard": ["A:B"]', '2:1 "guard" is in the wrong place. Move it into "verify".'],
    ['"sync": ["A"]', '2:1 "sync" is in the wrong place. Move it into "declare" or "verify".'],
    ['"declare": { "colour": 1 }', '2:14 There is no field "colour". The fields here are condition, sync,'],
    ['"constructor": 1', '2:1 There is no field "constructor".'],
    ['"trees": "trees"', '2:1 "trees" must be a list in [ ], such as ["trees"].'],
    ['"given": ["a", 5]', '2:16 Each item of "given" must be a text in quotes.'],
    ['"cpp": [""]', '2:9 Each item of "cpp" is empty.'],
    ['"target": "btcpp4.6"', '2:1 "target" cannot be "btcpp4.6". Did you mean "btcpp-4.6"?'],
    ['"strict": "true"', '2:1 "strict" must be true or false.'],
    ['"declare": { "maxSeconds": 0 }', '2:14 "maxSeconds" must be above 0.'],
    ['"verify": [{ "guard": [] }]', '2:12 Each item of "verify" needs a field such as "file": "trees/main.xml".'],
    ['"verify": {}', '2:1 "verify" must be a list in [ ], such as [{"file":'],
    ['"trees": ["tres"]', '2:11 There is no file or folder "tres". Did you mean "trees"?'],
    ['"given": [], "given": []', "2:14 This field is here twice"],
    ['"given": ["a",]', "2:14 This is not valid JSON. Remove this comma"],
    ['"given": [],', "2:12 This is not valid JSON. Remove this comma"],
    ["// a note", "2:1 This is not valid JSON. JSON has no comments."],
    ["\"given\": ['a']", "2:11 This is not valid JSON. Use plain double quotes"],
    ['"cpp": ["src\\main"]', "2:13 This is not valid JSON. Write / in a path"],
    ['"given": [] "cpp": []', "2:13 This is not valid JSON. Look for a missing comma"],
    ["<<<<<<< HEAD", "2:1 This is not valid JSON. This is the mark of a merge conflict."],
  ])("%s", async (line, problem) => {
    expect(await problemsOf(`{ "version": 1,\n${line}\n}`)).toEqual([expect.stringContaining(problem)]);
  });

  test("all of them at once", async () => {
    expect(await problemsOf('{ "targte": 1, "given": 2 }')).toEqual([
      '1:1 The file needs a field such as "version": 1.',
      '1:3 There is no field "targte". Did you mean "target"?',
      '1:16 "given" must be a list in [ ], such as ["goal"].',
    ]);
  });

  test("but of another version, only that", async () => {
    expect(await problemsOf('{ "version": 2, "future": true }')).toEqual([expect.stringContaining("newer Tickwood")]);
  });
});

test("a file may have a byte-order mark, tabs, Windows' line endings and backslashes", async () => {
  const text = '\uFEFF{\r\n\t"version": 1,\r\n\t"trees": ["bot\\\\trees"]\r\n}\r\n';
  const folder = folderWith({ "tickwood.json": text, "bot/trees/a.xml": "" });
  expect(settingsOf(await readProject(folder)).with.map((path) => resolve(path))).toEqual([join(folder, "bot/trees")]);
});

test("the nearest project from a folder upward is found", () => {
  const folder = folderWith({ "tickwood.json": "", "a/tickwood.json": "", "a/b/c/x.xml": "" });
  expect(resolve(findProject(join(folder, "a/b/c")))).toBe(join(folder, "a/tickwood.json"));
});

test("a flag with one value replaces the project's, and one that repeats adds to it", async () => {
  const fields = { version: 1, target: "btcpp-4.6", nav2: "jazzy", given: ["goal"] };
  const project = await readProject(folderWith({ "tickwood.json": JSON.stringify(fields) }));
  expect(settingsOf(project, { target: "btcpp-3.8", given: ["speed"] })).toMatchObject({
    target: "btcpp-3.8",
    nav2: "jazzy",
    given: ["goal", "speed"],
  });
});

test.each([
  ["old", "old/deep/a.xml", true],
  ["./old/", "old/a.xml", true],
  ["old", "older/a.xml", false],
  ["old", "trees/old/a.xml", false],
  ["**/old", "old/a.xml", true],
  ["**/old", "trees/old/a.xml", true],
  ["trees/*_wip.xml", "trees/dock_wip.xml", true],
  ["trees/*.xml", "trees/deep/a.xml", false],
  ["a (copy).xml", "a (copy).xml", true],
  ["a.xml", "a_xml", false],
])("the pattern %s, on %s, excludes: %s", (pattern, path, isExcluded) => {
  expect(exclusionOf("bot", [pattern])(join("bot", path))).toBe(isExcluded);
});

test("the schema that ships is what `tickwood init --schema` prints", () => {
  expect(JSON.parse(readFileSync(inProject("docs/tickwood.schema.json"), "utf8"))).toEqual(PROJECT_SCHEMA);
});

test("the manual names every field, and its example fits the schema", () => {
  const page = readFileSync(inProject("docs/guides/cpp-teams.md"), "utf8");
  const { properties } = PROJECT_SCHEMA;
  const fields = Object.keys({ ...properties, ...properties.verify.items.properties });
  expect(fields.filter((field) => !page.includes(`\`${field}\``))).toEqual([]);
  expect([...misfitsOf(JSON.parse(/```json\n(.*?)```/s.exec(page)[1]), PROJECT_SCHEMA)]).toEqual([]);
});
