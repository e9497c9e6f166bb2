import fc from "fast-check";
import {
  build,
  createTree,
  inout,
  input,
  key,
  literal,
  loadXml,
  output,
  RunTree,
  Script,
  Sequence,
  SetBlackboard,
  Sleep,
  Switch2,
  subtree,
  syncAction,
  t,
  toModelXml,
  toXml,
  UnsetBlackboard,
  WasEntryUpdated,
} from "tickwood";
import { testNode, testTree } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { outlineOf } from "../../src/observe/outline.ts";
import { inRoot } from "../support/rig.ts";

const reader = (port) =>
  syncAction("Say", { ports: { text: port }, tick: ({ inputs }, said) => void said.push(inputs.text) });
const Say = reader(input(t.string));
const Show = reader(input(t.any));
const SECRETS = { apiKey: "secret", text: "secret" };
const REFERENCES = ["{apiKey}", "{=}", "{@apiKey}", " { apiKey }\n"];

function said(root, blackboard = SECRETS) {
  const env = [];
  createTree(root.definition ? build(root) : root, { env, blackboard }).tick();
  return env;
}

describe.each([
  ["t.string", input(t.string)],
  ["t.any", input(t.any)],
  ["an inout", inout(t.string)],
  ["a string schema", input(z.string())],
  ["a schema of text or a number", input(z.union([z.number(), z.string()]))],
  ["a custom type", input(t.custom("Name", { parse: (text) => text }))],
])("on %s", (_, port) => {
  const Node = reader(port);

  test.each(REFERENCES)("plain %j is refused, and a literal stays text", (text) => {
    expect(() => Node({ text })).toThrow(/^Say was given .* for "text".* Write key\(.*\) for the entry, or literal\(/);
    expect(said(Node({ text: literal(text) }))).toEqual([text]);
  });

  test("a key gives the entry", () => {
    expect(said(Sequence(...["apiKey", "@apiKey", "="].map((name) => Node({ text: key(name) }))))).toEqual(
      Array(3).fill("secret"),
    );
  });
});

test.each([
  ["a schema that would not take this very text", () => reader(input(z.email()))({ text: "{a}" })],
  ["words", () => reader(input(t.oneOf(["a"])))({ text: "{a}" })],
  ["a custom type that takes any value", () => reader(input(t.custom("Thing")))({ text: "{a}" })],
  ["an inout that is given =", () => reader(inout(t.string))({ text: "=" })],
  ["SetBlackboard's value", () => SetBlackboard({ output_key: "b", value: "{a}" })],
  ["a case of a Switch", () => Switch2({ case_1: "{a}" })],
  ["a subtree", () => subtree("S", Say())({ text: "{a}" })],
  ["a subtree's port", () => subtree("S", Say(), { ports: { text: input(t.string) } })({ text: "{a}" })],
])("a plain reference is refused on %s", (_, place) => expect(place).toThrow("literal("));

test.each([
  [t.number, 5],
  [t.boolean, true],
  [t.array(t.string), ["a"]],
  [z.number().int().optional(), 5],
  [z.object({ x: z.number() }), { x: 1 }],
  [z.array(z.string()), ["a"]],
  [t.custom("Pose", { is: (value) => "x" in value }), { x: 1 }],
  [t.custom("Pose", { parse: JSON.parse, holdsText: false }), { x: 1 }],
])("a plain reference names an entry where a port cannot hold text: %#", (type, value) => {
  expect(said(reader(input(type))({ text: "{a}" }), { a: value })).toEqual([value]);
});

test("it does so on outputs, scripts and the names of entries too", () => {
  const Write = syncAction("Write", { ports: { to: output(t.string) }, tick() {} });
  const uses = [
    Write({ to: "{a}" }),
    Script({ code: "{a}" }),
    WasEntryUpdated({ entry: "{a}" }),
    RunTree({ tree: "{b}" }),
  ];
  expect(uses.map(({ attributes }) => attributes[0].value)).toEqual(["{a}", "{a}", "{a}", "{b}"]);
});

test("where a port takes the name of an entry, a key is that entry", () => {
  const root = Sequence(SetBlackboard({ output_key: key("a"), value: 1 }), UnsetBlackboard({ key: key("b") }));
  const tree = createTree(build(root), { blackboard: { a: "c", b: "a" } });
  tree.tick();
  expect(tree.blackboard.entries()).toEqual([["a", 1]]);
});

test("any text is refused or arrives whole, by every way, and a literal always arrives", () => {
  const ways = [
    (text) => Say({ text }),
    (text) => Show({ text }),
    (text) => subtree("A", Say({ text: key("text") }))({ text, _autoremap: true }),
    (text) => subtree("A", subtree("B", Show({ text: key("text") }))({ text: key("passed") }))({ passed: text }),
    (value) => Sequence(SetBlackboard({ output_key: "copy", value }), Show({ text: key("copy") })),
  ];
  const part = fc.constantFrom("{", "}", "apiKey", "=", "@", " ", "json:", '"', "1", "{apiKey}");
  const texts = fc.array(part, { maxLength: 4 }).map((parts) => parts.join(""));
  const property = fc.property(texts, fc.constantFrom(...ways), (text, way) => {
    expect(said(way(literal(text)))).toEqual([text]);
    let root;
    try {
      root = way(text);
    } catch (error) {
      return void expect(error.message).toContain("literal(");
    }
    expect(said(root)).toEqual([text]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("a default may be a key or a literal", () => {
  const defaults = [key("apiKey"), "{apiKey}", literal("{apiKey}")];
  const texts = defaults.flatMap((value) => said(reader(input(t.string, { default: value }))()));
  expect(texts).toEqual(["secret", "secret", "{apiKey}"]);
  expect(said(reader(input(t.string, { default: literal("{apiKey}") }))({ text: key("unset") }))).toEqual(["{apiKey}"]);
});

test("a mock and a tested node get the text", () => {
  const env = [];
  const mocks = { Say: ({ inputs }) => void env.push(inputs.text) };
  testTree(Say({ text: literal("{apiKey}") }), { mocks, blackboard: SECRETS }).tick();
  testNode(Say, { inputs: { text: "{apiKey}" }, env, blackboard: SECRETS }).tick();
  expect(env).toEqual(["{apiKey}", "{apiKey}"]);
});

describe("XML", () => {
  test.each(["{apiKey}", "json:[1]"])("holds the text %s for t.any", (text) => {
    expect(said(loadXml(toXml(build(Show({ text: literal(text) }))), { nodes: [Show] }))).toEqual([text]);
  });

  test.each([
    () => toXml(build(Say({ text: literal("{apiKey}") }))),
    () => toXml(build(subtree("Say", Sleep({ msec: 1 }))({ text: literal("{apiKey}") }))),
    () => toXml(build(reader(input(t.custom("Id", { format: ({ id }) => id })))({ text: { id: "{apiKey}" } }))),
    () => toModelXml([reader(input(t.string, { default: literal("{apiKey}") }))]),
  ])("is not written where a value would become a key: %#", (write) => {
    expect(write).toThrow('"text" of Say cannot be written as XML, where "{apiKey}" would name an entry');
  });
});

test("a key is to a snapshot what its reference is, and a literal is not", () => {
  const snapshotOf = (blueprint) => createTree(blueprint, { env: [] }).snapshot().tree;
  const inFile = snapshotOf(loadXml(inRoot('<Say text="{apiKey}"/>'), { nodes: [Say] }));
  expect(snapshotOf(build(Say({ text: key("apiKey") })))).toEqual(inFile);
  expect(snapshotOf(build(Say({ text: literal("{apiKey}") })))).not.toEqual(inFile);
});

test("the viewer and logs show a literal in quotes, and link it to no entry", () => {
  const text = literal("{apiKey}");
  const { nodes } = outlineOf(build(subtree("S", Say({ text }))({ text })));
  const shown = { attributes: [["text", '"{apiKey}"']], entries: undefined };
  expect(nodes).toMatchObject([shown, shown]);
});

test.each([
  [() => key("{goal}"), "no braces"],
  [() => key(""), "cannot be a key"],
  [() => key("a, b"), "cannot be a key"],
  [() => key(undefined), "cannot be a key"],
  [() => literal(5), "takes text, not 5"],
])("a bad key or literal is refused: %#", (make, message) => expect(make).toThrow(message));
