import { build, createTree, input, key, output, Script, Sequence, subtree, syncAction, t } from "tickwood";
import { describe, expect, test } from "vitest";
import { rig } from "../support/rig.ts";

const reader = (id, type) =>
  syncAction(id, { ports: { v: input(type) }, tick: ({ inputs }, env) => void env.read.push(inputs.v) });
const [Any, Text] = [reader("Any", t.any), reader("Text", t.string)];
const Say = syncAction("Say", {
  ports: { text: input(t.string), to: output(t.string) },
  tick({ inputs, outputs }) {
    outputs.to = inputs.text;
  },
});
const set = (key, value) => `<SetBlackboard output_key="${key}" value="${value}"/>`;

function read(xml, subtrees) {
  const { tree, env } = rig(`<Sequence>${xml}</Sequence>`, { nodes: [Any, Text, Say], subtrees });
  env.read = [];
  expect(tree.tick()).toBe("SUCCESS");
  return env.read;
}

describe("a literal of SetBlackboard", () => {
  const given = set("a", "9") + set("b", "20") + set("pin", "007") + set("on", "true") + set("copy", "{b}");

  test.each([
    ["a > b", false],
    ["b - a", 11],
    ["a + b", 29],
    ["a += 1", 10],
    ["-a", -9],
    ["(on ? a : b) < copy", true],
    ["a == '9.0'", true],
    ["a == 'idle'", false],
    ["a = 'idle'", "idle"],
    ["on = false", false],
    ["'pin ' .. pin", "pin 007"],
    ["'pin ' + pin", "pin 007"],
  ])("gives %s the value %s", (code, expected) => {
    expect(read(`${given}<Script code="r := (${code})"/><Any v="{r}"/>`)).toEqual([expected]);
  });

  test("is the exact text to a port", () => {
    expect(read(`${given}${set("v", "1.10")}<Text v="{pin}"/><Text v="{v}"/>`)).toEqual(["007", "1.10"]);
  });

  test("is a number in an entry that another names, and after a snapshot", () => {
    const xml = `<Sequence>${set("k", "a")}${set("{k}", "9")}<Act plan="RS"/><Script code="a *= 2"/></Sequence>`;
    const { tree, tick } = rig(xml);
    tick();
    const restored = rig(xml, { snapshot: tree.snapshot() });
    restored.ticks(2);
    expect(restored.tree.blackboard.get("a")).toBe(18);
  });

  test("turns no other text into a number", () => {
    expect(read(`${given}<Say text="9" to="{s}"/><Script code="r := s + s"/><Any v="{r}"/>`)).toEqual(["99"]);
  });
});

test.each(["json: is a format", "json:[1]", "01234"])("an output's text %s stays text for t.any", (text) => {
  expect(read(`<Say text="${text}" to="{s}"/>${set("c", "{s}")}<Any v="{s}"/><Any v="{c}"/>`)).toEqual([text, text]);
});

test.each([
  ["5", 5],
  ["json:[1]", [1]],
  ["01234", "01234"],
  ["12345678901234567890", "12345678901234567890"],
])("a SubTree's literal %s is %j for t.any", (text, expected) => {
  const inner = '<BehaviorTree ID="S"><Any v="{x}"/></BehaviorTree>';
  expect(read(`<SubTree ID="S" x="${text}"/>`, inner)).toEqual([expected]);
});

test("text that code gives a subtree stays text for t.any, and is a number for scripts", () => {
  const reads = ["zip", "flag", "note", "sum"].map((name) => Any({ v: key(name) }));
  const Inner = subtree("Inner", Sequence(Script({ code: "sum := zip + 1" }), ...reads));
  const env = { read: [] };
  createTree(build(Inner({ zip: "01234", flag: "true", note: "json: is a format" })), { env }).tick();
  expect(env.read).toEqual(["01234", "true", "json: is a format", 1235]);
});

test.each(["{greeting} dear {name}", '{{"fast": true}}', "{a}{b}", "{fast: true}", "{1, 2}", "{'a':1}"])(
  "%s is text, and no key",
  (text) => {
    const attribute = text.replaceAll('"', "&quot;");
    expect(read(`<Text v="${attribute}"/>`)).toEqual([text]);
  },
);
