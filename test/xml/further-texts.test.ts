import { createTree, loadXml } from "tickwood";
import { checkXml } from "tickwood/analysis";
import { expect, test } from "vitest";
import { errorsOf } from "../support/load-errors.ts";
import { inRoot } from "../support/rig.ts";

const library = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Dock">${body}</BehaviorTree></root>`;
const MAIN = inRoot('<SubTree ID="Dock"/>');

test("a subtree may stand in a further text, which also stands for an include", () => {
  const including = inRoot('<SubTree ID="Dock"/>', '<include path="dock.xml"/>');
  for (const text of [MAIN, including])
    expect(createTree(loadXml(text, { with: [library("<AlwaysFailure/>")] })).tick()).toBe("FAILURE");
  expect(checkXml(MAIN, { with: [library("<AlwaysFailure/>")] })).toEqual({ nodes: 2, diagnostics: [] });
});

test("a problem in a further text has its name", () => {
  expect(errorsOf(() => loadXml(MAIN, { with: { "dock.xml": library("<Inverter/>") } }))).toMatchObject([
    { file: "dock.xml", code: "child-count" },
  ]);
});

test("a missing subtree names the option, and paths are refused", () => {
  expect(() => loadXml(MAIN)).toThrow("the option `with`");
  for (const given of [["dock.xml"], library("<AlwaysFailure/>")])
    expect(() => loadXml(MAIN, { with: given })).toThrow("takes the texts of files");
});
