import { inout, input, LoadError, output, statefulAction, syncAction, t } from "tickwood";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { rig, thrownBy } from "../support/rig.ts";

/** What a port of this type reads from the attribute. */
function read(type, attribute, { port, around = (node) => node, subtrees, ...options } = {}) {
  const seen = [];
  const Probe = syncAction("Probe", {
    ports: { x: input(type, port) },
    tick: ({ inputs }) => void seen.push(inputs.x),
  });
  const probe = attribute === undefined ? "<Probe/>" : `<Probe x='${attribute}'/>`;
  rig(around(probe), { nodes: [Probe], enums: { RED: 200 }, subtrees: subtrees?.(probe), ...options }).tick();
  expect(seen).toHaveLength(1);
  return seen[0];
}

const pose = z.object({ x: z.number(), y: z.number() });

describe.each([
  [t.number, "1.23", 1.23],
  [t.number, " -1e3 ", -1000],
  [t.integer, "RED", 200],
  [t.boolean, "True", true],
  [t.string, "007", "007"],
  [t.string, "1.50", "1.50"],
  [t.array(t.number), "1;2;", [1, 2]],
  [t.array(t.string), 'json:["a;b"]', ["a;b"]],
  [t.oneOf(["left", "right"]), "left", "left"],
  [t.custom("Point", { parse: (text) => text.split(",").map(Number) }), "1,2", [1, 2]],
  [z.number().min(0), "5", 5],
  [z.string(), "5", "5"],
  [z.array(z.number()), "1;2", [1, 2]],
  [pose, '{"x": 1, "y": 2}', { x: 1, y: 2 }],
])("text is converted for the reader's type: %#", (type, text, value) => {
  test("as a literal", () => expect(read(type, text)).toEqual(value));
  test("in an entry", () => expect(read(type, "{k}", { blackboard: { k: text } })).toEqual(value));
  test("given to a SubTree", () => {
    const subtrees = (probe) => `<BehaviorTree ID="Sub">${probe}</BehaviorTree>`;
    expect(read(type, "{k}", { around: () => `<SubTree ID="Sub" k='${text}'/>`, subtrees })).toEqual(value);
  });
});

test.each([
  [t.number, "1,23"],
  [t.number, "12abc"],
  [t.integer, "1.5"],
  [t.unsigned, "-1"],
  [t.boolean, "yes"],
  [t.array(t.number), "1;;2"],
  [pose, '{"x": 1}'],
])("a literal that does not fit is a load error: %#", (type, text) => {
  expect(() => read(type, text)).toThrow(LoadError);
});

test("a value that does not fit is an error that names the port and the key", () => {
  expect(() => read(t.number, "{k}", { blackboard: { k: [] } })).toThrow(
    'cannot read its input "x" from {k}: expected a number such as 1.5, not an array',
  );
});

test("a port that is left out, or empty unless it is text, or whose entry is unset, reads its default", () => {
  const port = { default: 7 };
  expect([undefined, "", "{unset}"].map((text) => read(t.number, text, { port }))).toEqual([7, 7, 7]);
  expect(read(t.string, "", { port: { default: "x" } })).toBe("");
  expect(read(t.number, undefined, { port: { optional: true } })).toBeUndefined();
  expect(read(t.number, undefined, { port: { default: "{=}" }, blackboard: { x: 3 } })).toBe(3);
});

test("a SubTree's ports take the defaults of its model", () => {
  const model = '<TreeNodesModel><SubTree ID="Sub"><input_port name="k" default="4"/></SubTree></TreeNodesModel>';
  const subtrees = (probe) => `<BehaviorTree ID="Sub">${probe}</BehaviorTree>${model}`;
  for (const given of ["", 'k=""']) {
    expect(read(t.number, "{k}", { around: () => `<SubTree ID="Sub" ${given}/>`, subtrees })).toBe(4);
  }
});

test("a key reaches the bottom of subtrees that do not use it", () => {
  const middle = '<BehaviorTree ID="Middle"><SubTree ID="Bottom" k="{goal}"/></BehaviorTree>';
  const subtrees = (probe) => `${middle}<BehaviorTree ID="Bottom">${probe}</BehaviorTree>`;
  const around = () => '<SubTree ID="Middle" _autoremap="true"/>';
  expect(read(t.string, "{k}", { around, subtrees, blackboard: { goal: "dock" } })).toBe("dock");
});

test("an output reaches the main blackboard through a remapping to {@key}", () => {
  const subtrees = '<BehaviorTree ID="Sub"><Write value="1" to="{x}"/></BehaviorTree>';
  const { blueprint, tree, tick } = rig('<SubTree ID="Sub" x="{@y}"/>', { subtrees });
  tick();
  expect([tree.blackboard.get("y"), blueprint.warnings]).toEqual([1, []]);
});

test("a literal that trees share cannot be changed", () => {
  expect(() => read(t.array(t.number), "1;2").pop()).toThrow(/Cannot delete/);
});

test("inputs are live, can be spread, and a required one that is unset reads as it did at the start", () => {
  function look({ inputs }, env) {
    env.calls.push(JSON.stringify({ ...inputs }));
    return "RUNNING";
  }
  const Look = statefulAction("Look", { ports: { goal: input(t.string) }, onStart: look, onRunning: look });
  const { tree, tick } = rig('<Look goal="{goal}"/>', { nodes: [Look] });
  const seen = ["a", "b", undefined].map((goal) => {
    tree.blackboard.set("goal", goal);
    return tick();
  });
  expect(seen).toEqual(["a", "b", "a"].map((goal) => `RUNNING {"goal":"${goal}"}`));
});

test("writing undefined unsets the entry", () => {
  const Take = syncAction("Take", {
    ports: { item: inout(t.string) },
    tick({ inputs, outputs }, env) {
      outputs.item = undefined;
      env.calls.push(inputs.item);
    },
  });
  const { tree, tick } = rig('<Take item="{item}"/>', { nodes: [Take], blackboard: { item: "cup" } });
  expect([tick(), tree.blackboard.entries()]).toEqual(["SUCCESS cup", []]);
});

test("a write to a misspelt output is an error, not a lost value", () => {
  const Typo = syncAction("Typo", {
    ports: { result: output(t.number) },
    tick: ({ outputs }) => void Object.assign(outputs, { reslt: 1 }),
  });
  expect(thrownBy(rig("<Typo/>", { nodes: [Typo] }).tick).message).toMatch('no output "reslt". Did you mean "result"?');
});

test("keys such as __proto__ are like any other", () => {
  const { tree, tick } = rig('<Write value="{constructor}" to="{__proto__}"/>');
  expect(tick()).toBe("FAILURE");
  tree.blackboard.set("constructor", 2);
  tick();
  expect([tree.blackboard.get("__proto__"), tree.blackboard.get("toString")]).toEqual([2, undefined]);
});
