import { describe, expect, test } from "vitest";
import { addTree, declareNode, deleteTree, insertXml, newFileText, setMainTree } from "../../../src/xml/edits/index.ts";
import { edit, file, flat } from "./editing.ts";

const withSection = (...lines) =>
  file(["<A/>"]).replace("</root>", `${lines.map((line) => `  ${line}\n`).join("")}</root>`);
const withMain = (text, id) => text.replace('"4"', `"4" main_tree_to_execute="${id}"`);

describe("trees", () => {
  test("a new file takes its first node", () => {
    const text = edit(newFileText("Main", 4), (root, the) =>
      insertXml(root, { parent: the("Main"), index: 0 }, "<A/>"),
    );
    expect(text).toBe(`<?xml version="1.0" encoding="UTF-8"?>\n${withMain(file(["<A/>"]), "Main")}`);
  });

  test("a second tree leaves the first the one that runs", () => {
    const text = edit(withSection("<TreeNodesModel/>"), (root) => addTree(root, "Go home", "<B/>"), true);
    expect(text).toBe(
      withMain(withSection('▸<BehaviorTree ID="Go home">', "  <B/>", "</BehaviorTree>", "<TreeNodesModel/>"), "Main"),
    );
  });

  test("an ID must be there, and be new", () => {
    expect(() => edit(flat(""), (root) => addTree(root, "Main"))).toThrow(/already has a tree/);
    expect(() => edit(flat(""), (root) => addTree(root, " "))).toThrow(/needs an ID/);
  });

  test("a deleted tree is no longer the main one, nor has a model", () => {
    const text = withSection('<BehaviorTree ID="T"/>', "<TreeNodesModel>", '  <SubTree ID="T"/>', "</TreeNodesModel>");
    const named = edit(text, (root) => setMainTree(root, "T"));
    expect(named).toBe(withMain(text, "T"));
    expect(edit(named, (root, the) => deleteTree(root, the("T")))).toBe(
      withSection("<TreeNodesModel>", "</TreeNodesModel>"),
    );
  });
});

describe("declaring a node", () => {
  const withModel = (...lines) =>
    withSection("<TreeNodesModel>", ...lines.map((line) => `  ${line}`), "</TreeNodesModel>");
  const declare = (text, ports, more = {}) =>
    edit(text, (root) => declareNode(root, { id: "A", category: "Action", ports, ...more }));
  const GOAL = { name: "goal", direction: "input", type: "vector<int>", description: `The "goal" & more` };

  test("makes the section if there is none", () => {
    const port = '  <input_port name="goal" type="vector&lt;int&gt;">The "goal" &amp; more</input_port>';
    expect(declare(file(["<A/>"]), [GOAL])).toBe(withModel('<Action ID="A">', port, "</Action>"));
  });

  test("changes only what differs", () => {
    const entry = (...ports) =>
      withModel("<Action editable='true' ID='A'>", ...ports.map((port) => `  ${port}`), "</Action>");
    const goal = `<input_port type='vector<int>' name='goal'> The "goal" &amp; more </input_port> <!-- stays -->`;
    const text = entry(
      goal,
      "<input_port name='old'/>",
      "<bidirectional_port name='a' description='x'/>",
      "<input_port name='b' default='1'/>",
    );
    const ports = [
      GOAL,
      { name: "new", direction: "output" },
      { name: "a", direction: "inout", description: "y" },
      { name: "b", direction: "output", description: "z" },
    ];
    const result = entry(
      goal,
      "<output_port name='new'/>",
      "<bidirectional_port name='a' description='y'/>",
      "<output_port name='b'>z</output_port>",
    );
    expect(declare(text, ports)).toBe(result);
    expect(declare(result, ports)).toBe(result);
  });

  test("sets the kind, and leaves one that the model does not speak of", () => {
    const entry = (kind) =>
      withModel(
        '<Action ID="A">',
        "  <MetadataFields>",
        `    <Metadata kind="${kind}"/>`,
        "  </MetadataFields>",
        "</Action>",
      );
    expect(declare(withModel('<Condition ID="A"/>'), [], { kind: "sync" })).toBe(entry("sync"));
    expect(declare(entry("sync"), [], { kind: "stateful" })).toBe(entry("stateful"));
    expect(declare(entry("sync"), [])).toBe(entry("sync"));
  });

  test.each([[["a", "a"]], [["name"]], [["my port"]]])("refuses the ports %j", (names) => {
    expect(() =>
      declare(
        flat(""),
        names.map((name) => ({ name, direction: "input" })),
      ),
    ).toThrow(names[0]);
  });
});
