import { execFileSync } from "node:child_process";
import {
  build,
  createTree,
  Inverter,
  key,
  LoadError,
  Repeat,
  Script,
  Sequence,
  Sleep,
  subtree,
  syncAction,
} from "tickwood";
import { expect, test } from "vitest";
import { Act, Sync } from "../support/planned-leaves.ts";
import { rig } from "../support/rig.ts";

test("a tree from code has the nodes of the same tree from a file", () => {
  const inCode = build(
    Sequence({ name: "s" }, Sync({ plan: "S" }), Repeat({ num_cycles: 2 }, Act({ plan: key("plan") }))),
  );
  const { blueprint } = rig(
    '<Sequence name="s"><Sync plan="S"/><Repeat num_cycles="2"><Act plan="{plan}"/></Repeat></Sequence>',
  );
  expect(inCode.nodes.map(({ path }) => path)).toEqual(blueprint.nodes.map(({ path }) => path));
});

test("a subtree in code has a blackboard of its own", () => {
  const Double = subtree("Double", Script({ code: "mine := n; out := mine * 2" }));
  const tree = createTree(build(Sequence(Double({ n: 2, out: key("a") }), Double({ n: key("a"), out: key("b") }))));
  tree.tick();
  expect(Object.fromEntries(tree.blackboard.entries())).toEqual({ a: 4, b: 8 });
});

test("namesakes get paths and blackboards that tell them apart, even after a warning", () => {
  const twice = '<SubTree ID="Sub" name="go" n="1"/>'.repeat(2);
  const subtrees = '<BehaviorTree ID="Sub"><AlwaysSuccess/></BehaviorTree>';
  const { blueprint, tree } = rig(`<Sequence><Sleep/>${twice}</Sequence>`, { subtrees });
  expect(blueprint.root.children.map(({ path }) => path.split("/")[2])).toEqual(["Sleep", "go", "go[2]"]);
  expect(tree.entries().map(({ scope }) => scope)).toEqual(["go", "go[2]"]);
});

test("it is checked as a file is", () => {
  expect(() => build(Sleep({ msc: 1 }))).toThrow(/no port "msc". Did you mean "msec"/);
  expect(() => build(Sleep({ msec: -1 }))).toThrow(LoadError);
  expect(() => build(Inverter())).toThrow(/has 0 children, but takes exactly 1/);
});

test("a definition that is not called, or two with one ID, is an error that says so", () => {
  expect(() => Sequence(Sleep)).toThrow("write Sleep() to place it");
  const [first, second] = [1, 2].map(() => syncAction("Twin", { tick() {} }));
  expect(() => build(Sequence(first(), second()))).toThrow(/Two different definitions/);
});

test("a tree may be 500 nodes deep, and no more", () => {
  const nested = (depth) =>
    Array.from({ length: depth - 1 }).reduce((child) => Repeat({ num_cycles: 1 }, child), Sleep({ msec: 0 }));
  expect(createTree(build(nested(500))).tick()).toBe("SUCCESS");
  for (const depth of [501, 50_000]) expect(() => build(nested(depth))).toThrow(/more than 500 nodes deep/);
});

test("what must compile does, and what must not does not", () => {
  const tsc = ["node_modules/typescript/bin/tsc", "-p", "test/types"];
  expect(execFileSync(process.execPath, tsc, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] })).toBe("");
});
