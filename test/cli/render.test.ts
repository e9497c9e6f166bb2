import { expect, test } from "vitest";
import { folderWith, tickwood } from "../support/cli.ts";
import { treeFile } from "../support/view.ts";

const render = (body, ...words) =>
  tickwood(
    ["render", "tree.xml", ...words],
    folderWith({ "tree.xml": `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>` }),
  );

test("render writes SVG to stdout, with none of the user's code", async () => {
  const { code, stdout, stderr } = await render('<Sequence><Drive goal="{goal}"/></Sequence>');
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  expect(stdout).toMatch(/^<svg .*>Drive<.*>goal=\{goal\}<.*<\/svg>\n$/s);
});

test("render draws a tree that would not load, and warns of the subtrees that it cannot show", async () => {
  const body = '<Sequence><Sleep msec="soon"/><SubTree ID="Gone"/><SubTree ID="Main"/></Sequence>';
  const { code, lines, stderr } = await render(body, "--format", "text");
  expect(code).toBe(0);
  expect(lines).toEqual(["Sequence", '├─ Sleep msec="soon"', "├─ SubTree Gone", "└─ SubTree Main"]);
  expect(stderr).toMatch(/warning missing-subtree.*warning recursive-subtree/s);
});

test.each([
  ["<Sequence>", [], "tree.xml:1:"],
  ["<Drive/>", ["--tree", "Mian"], 'Did you mean "Main"'],
  ["<Drive/>", ["--format", "png"], "svg, mermaid, text"],
])("render writes nothing, and exits with 2, for %s %j", async (body, words, message) => {
  const { code, stdout, stderr } = await render(body, ...words);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
  expect(stderr).toContain(message);
});

test.each(["run.twlog", "run.btlog"])("render draws the tree of the recording %s", async (name) => {
  const folder = folderWith({ "tree.xml": treeFile('<Inverter><AlwaysFailure name="no"/></Inverter>') });
  await tickwood(["run", "tree.xml", "--record", name], folder);
  const { code, lines } = await tickwood(["render", name, "--format", "text"], folder);
  expect([code, lines]).toEqual([0, ["Inverter", '└─ AlwaysFailure "no"']]);
});
