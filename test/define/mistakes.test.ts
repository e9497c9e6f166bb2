import { asyncAction, build, createTree, input, Sequence, Sleep, t } from "tickwood";
import { testTree } from "tickwood/testing";
import { expect, test } from "vitest";

const nap = Sleep({ msec: 1 });

test.each([
  ["a value in place of props", () => Sleep(100), "Sleep takes its props in an object, such as { msec: … }."],
  ["a name in place of props", () => Sequence("main", nap), "such as { name: … }"],
  ["a list in place of a root", () => build([nap]), "build() takes placed nodes"],
  ["a function in place of a definition", () => asyncAction("Go", async () => {}), "{ run() { … } }"],
  ["a default in place of options", () => input(t.number, 5), "input() takes an object after the type"],
  ["words that are not in an array", () => t.oneOf("left", "right"), "takes an array"],
  ["a custom type with no name", () => t.custom({ parse: Number }), "takes a name first"],
  ["a function in place of hooks", () => createTree(build(nap)).intercept("Sleep", () => "FAILURE"), "{ before"],
  ["a name in place of a node", () => createTree(build(nap)).status("Sleep"), "blueprint.nodes"],
  ["a misspelt option of a test", () => testTree(nap, { mock: { Sleep: "F" } }), 'Did you mean "mocks"?'],
  ["a path in place of XML text", () => testTree("mission.xml"), 'loadFile("mission.xml")'],
  ["a status in place of a function", () => testTree(nap).tickUntil("SUCCESS"), "takes a function"],
])("plain JavaScript is told what to write for %s", async (_, make, message) => {
  await expect(async () => make()).rejects.toThrow(message);
});
