import fc from "fast-check";
import {
  asyncAction,
  build,
  condition,
  declareKeys,
  Fallback,
  ForceSuccess,
  input,
  key,
  literal,
  loadXml,
  output,
  ReactiveSequence,
  Sequence,
  SetBlackboard,
  Sleep,
  subtree,
  syncAction,
  Timeout,
  t,
} from "tickwood";
import { checkXml } from "tickwood/analysis";
import { nav2Controls } from "tickwood/nav2";
import { substitute } from "tickwood/testing";
import { expect, test } from "vitest";
import { randomTree } from "../support/random-trees.ts";

const Near = condition("Near", { ports: { to: input(t.any) }, tick: () => true });
const Find = syncAction("Find", { ports: { found: output(t.any) }, tick() {} });
const Drive = asyncAction("Drive", { ports: { goal: input(t.any) }, async run() {} });
const nodes = [Near, Find, Drive, ...nav2Controls];
const said = (root) => build(root).warnings.map(({ message }) => message);

test("a tree in code is warned of its flow, keys and timeouts, in the order of its nodes", () => {
  const { warnings } = build(
    Sequence(
      Timeout({ msec: 10 }, Sleep({ msec: 50 })),
      Find({ found: key("target") }),
      ReactiveSequence(Drive({ goal: key("traget") }), Drive()),
      Fallback(ForceSuccess(Find()), Near({ to: 1 })),
    ),
  );
  expect(warnings.map(({ code, path }) => `${code} ${path}`)).toEqual([
    "always-times-out Main/Sequence/Timeout",
    "reactive-restart Main/Sequence/ReactiveSequence",
    "similar-key Main/Sequence/ReactiveSequence/Drive",
    "missing-input Main/Sequence/ReactiveSequence/Drive[2]",
    "unreachable Main/Sequence/Fallback/Near",
  ]);
});

test("the advice is in terms of code", () => {
  expect(said(Near({ to: key("door") }))[0]).toMatch(/if the program sets it, say so with build's option `keys`\.$/);
  expect(said(subtree("Go", Near({ to: key("door") }))())[0]).toMatch(/Add door: key\("door"\) or a value\.$/);
  expect(said(Find({ found: "door" }))[0]).toMatch(/Write found: key\("door"\)\.$/);
  expect(said(SetBlackboard({ value: 1, output_key: key("door") }))).toEqual([]);
});

test("a declared key counts as given", () => {
  const keys = declareKeys({ door: t.string });
  expect(build(Near({ to: keys.door }), { keys }).warnings).toEqual([]);
});

test("a value from code is never taken for a key", () => {
  const values = [literal("{door}"), ["{door}"], Object.create(null), Symbol("door"), { toString: () => "{door}" }];
  const Inner = subtree("Inner", Near({ to: key("to") }));
  expect(said(Sequence(values.flatMap((to) => [Near({ to }), Inner({ to })])))).toEqual([]);
});

test("the warnings are found once, and a mocked blueprint has them too", () => {
  const blueprint = build(Near({ to: key("door") }));
  expect(substitute(blueprint, { Near: true }).warnings).toEqual(blueprint.warnings);
  expect(blueprint.warnings).toBe(blueprint.warnings);
});

test("a clash of types is told in TypeScript's terms", () => {
  const Count = syncAction("Count", { ports: { all: output(t.array(t.integer)) }, tick() {} });
  const Say = syncAction("Say", { ports: { text: input(t.string) }, tick() {} });
  expect(() => build(Sequence(Count({ all: key("x") }), Say({ text: key("x") })))).toThrow(
    /uses \{x\} as string .* writes it as number\[\] /,
  );
});

/** The same tree, placed in code. */
function inCode({ definition, description, children, isSubtree, id }, subtrees = new Map()) {
  const propOf = ({ name, value }) => [name, /^\{.*\}$/.test(value) ? key(value.slice(1, -1)) : value];
  const props = Object.fromEntries(description.attributes.map(propOf));
  const placed = children.map((child) => inCode(child, subtrees));
  if (!isSubtree) return definition(props, ...placed);
  if (!subtrees.has(id)) subtrees.set(id, subtree(id, placed[0]));
  return subtrees.get(id)(props);
}

test("build and check agree on random trees", () => {
  const keys = ["door", "target", "traget", "goal_pose", "goalPose", "@far"];
  const leaves = [
    ...keys.flatMap((name) => [`Near to="{${name}}"`, `Find found="{${name}}"`, `Drive goal="{${name}}"`]),
    ...["Drive", 'Find found="x"', "AlwaysSuccess", "AlwaysFailure", 'Sleep msec="20"', 'Sleep msec="40"'],
    ...['Script code="g := door"', 'SetBlackboard value="1" output_key="door"', 'UnsetBlackboard key="target"'],
  ];
  const calls = ["", 'door="{target}"', 'dor="1"', '_autoremap="true"'].map((ports) => `SubTree ID="Sub" ${ports}`);
  const trees = [randomTree(fc.constantFrom(...leaves, ...calls)), randomTree(fc.constantFrom(...leaves))];
  // Up to the advice, which differs.
  const problemsOf = (found) => found.map(({ code, message }) => `${code} ${message.split(/\. (?=[A-Z])/)[0]}`).sort();
  const seen = new Set();
  const agree = (main, sub) => {
    const text = `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree><BehaviorTree ID="Sub">${sub}</BehaviorTree></root>`;
    const { diagnostics } = checkXml(text, { nodes, tree: "Main" });
    fc.pre(diagnostics.every(({ severity }) => severity === "warning"));
    const { warnings } = build(inCode(loadXml(text, { nodes }).root));
    expect(problemsOf(warnings)).toEqual(problemsOf(diagnostics));
    for (const { code, message } of warnings) {
      seen.add(code);
      expect(message).not.toMatch(/--\w|="/);
    }
  };
  fc.assert(fc.property(...trees, agree), { seed: 17, numRuns: 400 });
  expect([...seen].sort().join(" ")).toBe(
    "always-times-out missing-input missing-remap output-literal reactive-restart similar-key slow-cleanup unreachable unwritten-key",
  );
});
