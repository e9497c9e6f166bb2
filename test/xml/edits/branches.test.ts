import { describe, expect, test } from "vitest";
import {
  changeType,
  copyNodes,
  deleteNodes,
  duplicateNodes,
  EditRefused,
  insertXml,
  moveNodes,
  nodeXml,
  replaceNode,
  unwrapNode,
  wrapNodes,
} from "../../../src/xml/edits/index.ts";
import { edit, file, finder, flat, kind, parse, sequence } from "./editing.ts";

const inSequence = (...lines) => file(sequence(...lines));
const insert = (text, parent, index, xml) =>
  edit(text, (root, the) => insertXml(root, { parent: the(parent), index }, xml));
const INVERTER = kind("Inverter", "Decorator");

describe("a new node", () => {
  test.each([
    ['<Sequence><Wait s="1"/></Sequence>', kind("Drive"), '<Drive to="a &amp; b"/>'],
    ["<Sequence name='a'><Wait s='1' /><Wait s='2' /></Sequence>", kind("Drive"), "<Drive to='a &amp; b' />"],
    ['<Sequence><Action ID="Wait"/></Sequence>', kind("Near", "Condition"), '<Condition ID="Near" to="a &amp; b"/>'],
    ['<Sequence><Action ID="Wait"/></Sequence>', INVERTER, '<Inverter to="a &amp; b"/>'],
    ['<Control ID="Sequence"><Wait/></Control>', INVERTER, '<Decorator ID="Inverter" to="a &amp; b"/>'],
    ['<Sequence><A/><B/><Action ID="Drive"/></Sequence>', kind("Drive"), '<Action ID="Drive" to="a &amp; b"/>'],
    ["<Wait/>", kind("arm.Move"), '<Action ID="arm.Move" to="a &amp; b"/>'],
    ["<Wait/>", kind("Go home", "SubTree"), '<SubTree ID="Go home" to="a &amp; b"/>'],
  ])("follows the style of %s", (body, type, xml) => {
    expect(nodeXml(parse(flat(body)), type, [["to", "a & b"]])).toBe(xml);
  });

  test.each(["my node", "2nd", "", "a<b", "BehaviorTree", "Action"])("cannot be called '%s'", (id) => {
    expect(() => nodeXml(parse(flat("")), kind(id))).toThrow(EditRefused);
  });
});

describe("inserting", () => {
  test.each([
    ["two spaces", (text) => text],
    ["four spaces", (text) => text.replaceAll("  ", "    ")],
    ["tabs and CRLF", (text) => text.replaceAll("  ", "\t").replaceAll("\n", "\r\n")],
    ["no indentation and CR", (text) => text.replaceAll("  ", "").replaceAll("\n", "\r")],
    ["one line", (text) => text.replace(/\n */g, "")],
  ])("opens an empty element, and follows a file with %s", (_, styled) => {
    const result = insert(
      styled(inSequence("<Fallback />")),
      "Fallback",
      0,
      "\t\t<Inverter>\n <A/>\n</Inverter>\n<B/>",
    );
    expect(result).toBe(
      styled(inSequence("<Fallback>", "  <Inverter>", "    <A/>", "  </Inverter>", "  <B/>", "</Fallback>")),
    );
  });

  test("parts no node from its comments", () => {
    const text = inSequence("<!-- a -->", "<A/> <!-- too -->", "<!-- b -->", "<B/>");
    expect(insert(text, "Sequence", 0, "<N/>")).toBe(text.replace("<!-- a", "<N/>\n      <!-- a"));
    expect(insert(text, "Sequence", 1, "<N/>")).toBe(text.replace("<!-- b", "<N/>\n      <!-- b"));
  });

  test("leaves the end of a tag on its own line", () => {
    const result = insert(file(["<Inverter", '  name="a"', "/>"]), "a", 0, "<N/>");
    expect(result).toBe(file(["<Inverter", '  name="a"', ">", "  <N/>", "</Inverter>"]));
  });

  test("sets a node apart where its siblings are", () => {
    expect(insert(inSequence("<A/>", "", "<B/>"), "Sequence", 2, "<N/>")).toBe(
      inSequence("<A/>", "", "<B/>", "", "<N/>"),
    );
  });

  test("gives lines to text that has none", () => {
    expect(insert(file([]), "Main", 0, "<Sequence><!-- a --><A></A> <B/></Sequence>")).toBe(
      inSequence("<!-- a -->", "<A></A>", "<B/>"),
    );
  });

  test.each([
    '\uFEFF<?xml version="1.0"?>\n<root main_tree_to_execute="Y"><BehaviorTree ID="X"><B/></BehaviorTree><BehaviorTree ID="Y"><A/></BehaviorTree></root>',
    '<BehaviorTree ID="X">\n  <A/>\n</BehaviorTree>',
    '<root BTCPP_format="4"><A/><TreeNodesModel><Action ID="A"/></TreeNodesModel></root>',
    "\u00A0\u00A0<A/>\r\n",
  ])("takes the nodes of %j", (xml) => {
    expect(insert(file([]), "Main", 0, xml)).toBe(file(["<A/>"]));
  });

  test.each([
    ['<SubTreePlus ID="T" to="{goal}"/>', 4, '<SubTree ID="T" to="{goal}"/>'],
    [flat('<SubTree ID="T" to="goal"/>', 3), 4, '<SubTree ID="T" to="{goal}"/>'],
    ['<SubTree ID="T" to="goal"/>', 4, '<SubTree ID="T" to="goal"/>'],
    ['<SubTreePlus ID="T"/>', 3, '<SubTreePlus ID="T"/>'],
    ['<A _skipIf="x"/>', 3, '<A _skipIf="x"/>'],
  ])("migrates only what is plainly of format 3: %s into format %i", (xml, format, result) => {
    expect(insert(file([], format), "Main", 0, xml)).toBe(file([result], format));
  });

  test.each([
    ["<A>\n<B/>", /<A> of line 1 is open/],
    ["Drive", /has no nodes/],
    ['x="1"/> <A/>', /stands outside the nodes/],
    ["<1st/>", /cannot be a name/],
    [`${"<A>".repeat(500)}${"</A>".repeat(500)}`, /deep/],
  ])("refuses what would spoil the file (%#)", (xml, message) => {
    expect(() => insert(inSequence("<A/>"), "Sequence", 0, xml)).toThrow(message);
  });
});

describe("moving, copying and duplicating", () => {
  const BRANCH = ["<!-- why -->", '<Script code="a;\n   b"', '        name="s"/> <!-- how -->'];
  const text = inSequence("<!-- all -->", "", ...BRANCH, "<Fallback>", "  <A/>", "</Fallback>");

  test("a branch takes its comments along, and its lines are indented but not its values", () => {
    const moved = edit(text, (root, the) => moveNodes(root, [the("s")], { parent: the("Fallback"), index: 1 }));
    expect(moved).toBe(
      inSequence("<!-- all -->", "", "<Fallback>", "  <A/>", ...BRANCH.map((line) => `  ${line}`), "</Fallback>"),
    );
  });

  test("a copy stands at the margin, and holds each node once, in the file's order", () => {
    const root = parse(text);
    expect(copyNodes(root, ["A", "Fallback", "s"].map(finder(root)))).toBe(
      [...BRANCH, "<Fallback>", "  <A/>", "</Fallback>"].join("\n"),
    );
  });

  test("a move to where the nodes are changes nothing, and one into them is refused", () => {
    const root = parse(text);
    const the = finder(root);
    expect(moveNodes(root, [the("s")], { parent: the("Sequence"), index: 1 })).toEqual({
      edits: [],
      selected: [the("s").offset],
    });
    expect(() => moveNodes(root, [the("Fallback")], { parent: the("A"), index: 0 })).toThrow(/into itself/);
    expect(() => moveNodes(parse(text), [the("A")], { parent: the("s"), index: 0 })).toThrow(/no longer in this file/);
  });

  test("duplicates follow the last of their originals", () => {
    const result = edit(
      inSequence("<!-- a -->", "<A/>", "<B/>", "<C/>"),
      (root, the) => duplicateNodes(root, [the("B"), the("A")]),
      true,
    );
    expect(result).toBe(inSequence("<!-- a -->", "<A/>", "<B/>", "<!-- a -->", "▸<A/>", "▸<B/>", "<C/>"));
  });
});

describe("deleting", () => {
  test.each([
    ["its line", ["<B/>", "<A/>", "<C/>"], ["<B/>", "▸<C/>"]],
    ["no empty line between groups", ["<B/>", "", "<A/>", "<C/>"], ["<B/>", "", "▸<C/>"]],
    ["one of two empty lines", ["<B/>", "", "<A/>", "", "<C/>"], ["<B/>", "", "▸<C/>"]],
    ["its own comments", ["<B/>", "<!-- a -->", "<A/> <!-- too -->"], ["▸<B/>"]],
    ["its comment where the next has one", ["<!-- a -->", "<A/>", "<!-- b -->", "<B/>"], ["<!-- b -->", "▸<B/>"]],
    ["no comment that may cover the next", ["<!-- both -->", "<A/>", "<B/>"], ["<!-- both -->", "▸<B/>"]],
    ["no heading", ["<!-- === 1 === -->", "<A/>", "<!-- b -->", "<B/>"], ["<!-- === 1 === -->", "<!-- b -->", "▸<B/>"]],
    [
      "no commented-out node",
      ["<B/>", "<!-- <Old/> -->", "<A/> <!-- <Older/> -->"],
      ["▸<B/>", "<!-- <Old/> -->", "<!-- <Older/> -->"],
    ],
    ["no comment on a shared line", ["<B/> <A/> <!-- both -->"], ["▸<B/> <!-- both -->"]],
  ])("takes %s", (_, before, after) => {
    expect(edit(inSequence(...before), (root, the) => deleteNodes(root, [the("A")]), true)).toBe(inSequence(...after));
  });

  test("selects the parent of an only child, and may leave a tree empty", () => {
    expect(edit(flat("<Inverter><A/></Inverter>"), (root, the) => deleteNodes(root, [the("A")]), true)).toBe(
      flat("▸<Inverter></Inverter>"),
    );
    expect(edit(file(["<A/>"]), (root, the) => deleteNodes(root, [the("A")]), true)).toBe(file([]));
  });
});

describe("wrapping", () => {
  test("only adds text, and unwrapping only takes it away", () => {
    const text = inSequence("<!-- why -->", '<A code="a;\n b"/>');
    const root = parse(text);
    const { edits } = wrapNodes(root, [finder(root)("Sequence")], INVERTER);
    expect(edits.map(({ start, end, text }) => end - start || text.trim())).toEqual([
      "<Inverter>",
      "",
      "",
      "",
      "</Inverter>",
    ]);
    const wrapped = edit(text, () => ({ edits }));
    expect(wrapped).toBe(
      file(["<Inverter>", ...sequence("<!-- why -->", '<A code="a;\n b"/>').map((line) => `  ${line}`), "</Inverter>"]),
    );
    expect(edit(wrapped, (root, the) => unwrapNode(root, the("Inverter")))).toBe(text);
  });

  test("gathers siblings at the first", () => {
    const result = edit(
      inSequence("<!-- a -->", "<A/>", "<B/>", "<C/>"),
      (root, the) => wrapNodes(root, [the("C"), the("A")], kind("Fallback", "Control")),
      true,
    );
    expect(result).toBe(inSequence("▸<Fallback>", "  <!-- a -->", "  <A/>", "  <C/>", "</Fallback>", "<B/>"));
  });
});

test.each([
  ['<Sequence name="x"><A/></Sequence >', kind("Fallback", "Control"), '<Fallback name="x"><A/></Fallback >'],
  ["<Action name='x' ID='Drive'/>", kind("Near", "Condition"), "<Condition name='x' ID='Near'/>"],
  ["<Drive name='x'/>", kind("Other", "SubTree"), "<SubTree ID='Other' name='x'/>"],
  ['<SubTree ID="Other" name="x"/>', kind("Drive"), '<Drive name="x"/>'],
  ['<SubTreePlus ID="Other" name="x"/>', kind("Next", "SubTree"), '<SubTreePlus ID="Next" name="x"/>'],
])("another type for %s keeps all else", (before, type, after) => {
  expect(edit(flat(before), (root, the) => changeType(root, the("x"), type))).toBe(flat(after));
});

test("a replaced node leaves its comments to the new ones", () => {
  const result = edit(inSequence("<!-- a -->", "<A/>"), (root, the) => replaceNode(root, the("A"), "<B/><C/>"), true);
  expect(result).toBe(inSequence("<!-- a -->", "▸<B/>", "▸<C/>"));
});
