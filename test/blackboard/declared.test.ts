import {
  build,
  createTree,
  declareKeys,
  inout,
  input,
  key,
  LoadError,
  literal,
  loadXml,
  output,
  Script,
  Sequence,
  SetBlackboard,
  Sleep,
  subtree,
  syncAction,
  t,
  toModelXml,
  toXml,
} from "tickwood";
import { checkXml } from "tickwood/analysis";
import { mock, substitute, testTree } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { inRoot } from "../support/rig.ts";

const side = t.oneOf(["left", "right"]);
const keys = declareKeys({
  health: t.number,
  name: t.string,
  alive: t.boolean,
  side,
  at: z.object({ x: z.number() }),
  speed: z.number().positive(),
  loot: t.any,
});
const Heal = syncAction("Heal", {
  ports: { amount: input(t.number), left: output(t.number) },
  tick({ inputs, outputs }) {
    outputs.left = inputs.amount + 1;
  },
});
const Say = syncAction("Say", { ports: { text: input(t.string), heard: output(t.string) }, tick() {} });
const Turn = syncAction("Turn", { ports: { to: input(side, { optional: true }), took: output(side) }, tick() {} });
const Plan = syncAction("Plan", {
  ports: {
    route: output(t.string, { default: "{route}" }),
    tries: inout(t.integer, { default: "{=}", optional: true }),
  },
  tick({ outputs }) {
    outputs.route = "hall";
  },
});
const nodes = [Heal, Say, Turn, Plan];
const SUB = '<BehaviorTree ID="Sub"><Heal amount="{dose}"/></BehaviorTree>';
const load = (xml) => loadXml(inRoot(xml, SUB), { nodes, keys });

function problemsOf(make) {
  try {
    make();
    return [];
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    return error.diagnostics.map(({ code, message }) => `${code}: ${message}`);
  }
}

describe("a file that is loaded with keys", () => {
  test.each([
    '<Heal amount="{helth}"/>',
    '<Heal amount="1" left="{@helth}"/>',
    '<Script code="helth := 1"/>',
    '<Sleep msec="1" _skipIf="helth > 1"/>',
    '<Sleep msec="1" _onHalted="alive = helth"/>',
    '<SetBlackboard output_key="helth" value="1"/>',
    '<SetBlackboard output_key="loot" value="{helth}"/>',
    '<WasEntryUpdated entry="{helth}"/>',
    '<UnsetBlackboard key="helth"/>',
    '<UtilityFallback scores="helth"><AlwaysSuccess/></UtilityFallback>',
    '<SubTree ID="Sub" dose="{helth}"/>',
  ])("has one error, with a suggestion, for the key in %s", (xml) => {
    expect(problemsOf(() => load(xml))).toEqual([
      expect.stringMatching(/^undeclared-key: .*"helth". Did you mean "health"/),
    ]);
    expect(problemsOf(() => load(xml.replace("helth", "health")))).toEqual([]);
  });

  test.each([
    ['<Heal amount="{name}"/>', "as number, but it is declared as string"],
    ['<Heal amount="{at}"/>', "as number, but it is declared as object"],
    ['<Say text="{speed}"/>', "as string, but it is declared as number"],
    ['<Turn to="{name}"/>', 'as "left" | "right", but it is declared as string'],
    ['<Say text="a" heard="{side}"/>', 'as string, but it is declared as "left" | "right"'],
    ['<SubTree ID="Sub" dose="{name}"/>', "as number, but it is declared as string"],
    ['<SetBlackboard output_key="health" value="{name}"/>', "as string, but it is declared as number"],
    ['<SetBlackboard output_key="health" value="full"/>', 'cannot give "health" this value: expected a number'],
    [`<Script code="side := 'up'"/>`, "expected one of left, right"],
    ['<Script code="speed := 0"/>', 'cannot give "speed" this value'],
    ['<SubTree ID="Sub" _autoremap="true"/>', '"dose". Declare it. The keys are health, name'],
  ])("refuses %s", (xml, message) => {
    expect(problemsOf(() => load(xml))).toEqual([expect.stringContaining(message)]);
  });

  test.each([
    '<Say text="{side}"/>',
    '<Turn took="{name}"/>',
    '<Heal amount="{loot}" left="{speed}"/>',
    '<SubTree ID="Sub"/>',
    '<SubTree ID="Sub" _autoremap="true" dose="1"/>',
    '<Script code=""/>',
    "<Plan/>",
  ])("takes %s", (xml) => expect(problemsOf(() => load(xml))).toEqual([]));

  test("points at the attribute, and does not take an enum for a key", () => {
    const text =
      '<root BTCPP_format="4"><BehaviorTree ID="A">\n<Script name="a" code="helth := FULL"/></BehaviorTree></root>';
    const diagnostics = [expect.objectContaining({ code: "undeclared-key", line: 2, column: 18 })];
    expect(() => loadXml(text, { keys, enums: { FULL: 100 } })).toThrow(expect.objectContaining({ diagnostics }));
  });

  test("is checked in the same way, and its declared keys count as set", () => {
    const codesOf = (xml) => checkXml(inRoot(xml), { nodes, keys }).diagnostics.map(({ code }) => code);
    expect(codesOf('<Heal amount="{health}"/>')).toEqual([]);
    expect(codesOf('<Heal amount="{helth}"/>')).toContain("undeclared-key");
  });

  test("reports a bad script once, as it would without keys", () => {
    expect(problemsOf(() => load('<Script code="a +" _while="("/>'))).toEqual([
      expect.stringMatching(/^bad-script/),
      expect.stringMatching(/^bad-script/),
    ]);
  });
});

describe("a declared blackboard", () => {
  const blueprint = build(Heal({ amount: keys.health, left: keys.speed }), { keys });

  test.each([
    ["helth", 1, 'no key "helth". Did you mean "health"?'],
    ["@helth", 1, 'no key "helth"'],
    ["constructor", 1, 'no key "constructor"'],
    ["health", "5", '"health" cannot be set: expected a number'],
    ["health", true, "expected number, not true"],
    ["name", 5, "expected string, not 5"],
    ["side", "up", "expected one of left, right"],
    ["at", { x: "1" }, '"at" cannot be set: x:'],
  ])("refuses %s = %j, and keeps what it had", (name, value, message) => {
    const tree = createTree(blueprint, { blackboard: { health: 1 } });
    expect(() => tree.blackboard.set(name, value)).toThrow(message);
    expect(tree.blackboard.entries()).toEqual([["health", 1]]);
    expect(() => createTree(blueprint, { blackboard: new Map([[name, value]]) })).toThrow(message);
    expect(() => testTree(blueprint, { mocks: { Heal: true }, blackboard: { [name]: value } })).toThrow(message);
  });

  test("keeps the very value that it was given, and lets it be unset", () => {
    const at = { x: 1 };
    const { blackboard } = createTree(blueprint, { blackboard: { at, loot: "json:1" } });
    expect(blackboard.get("at")).toBe(at);
    blackboard.set("at", undefined);
    expect([...blackboard]).toEqual([["loot", "json:1"]]);
    expect(() => blackboard.get("ta")).toThrow('no key "ta". Did you mean "at"?');
  });

  test("gives what the tree wrote as the declared type, or says that it cannot", () => {
    const writes = [
      SetBlackboard({ output_key: keys.health, value: "5" }),
      Script({ code: "alive := 2 - 1; speed := -1" }),
    ];
    const tree = createTree(build(Sequence(...writes), { keys }));
    tree.tick();
    expect([tree.blackboard.get("health"), tree.blackboard.get("alive")]).toEqual([5, true]);
    expect(() => tree.blackboard.get("speed")).toThrow('"speed" does not hold its declared type');
  });

  test("can be copied with the entries that ports' defaults name", () => {
    const planning = build(Plan(), { keys });
    const first = createTree(planning);
    first.tick();
    expect(createTree(planning, { blackboard: first.blackboard }).blackboard.get("route")).toBe("hall");
  });

  test("does not keep a snapshot of the same tree from restoring", () => {
    const root = Sequence(Heal({ amount: 1, left: "{health}" }), Sleep({ msec: 1000 }));
    const old = createTree(build(root));
    old.tick();
    expect(createTree(build(root, { keys }), { snapshot: old.snapshot() }).blackboard.get("health")).toBe(2);
  });

  test("has keys that can be awaited and printed", async () => {
    expect(await keys).toBe(keys);
    expect(Object.keys(JSON.parse(JSON.stringify(keys)))).toEqual(Object.keys(keys));
  });

  test("has __proto__ as a key like any other", () => {
    const odd = declareKeys({ ["__proto__"]: t.number });
    const tree = createTree(build(Heal({ amount: 1, left: key("__proto__") }), { keys: { ...keys, ...odd } }));
    tree.tick();
    expect(tree.blackboard.get("__proto__")).toBe(2);
  });

  test.each([
    [() => declareKeys({ health: input(t.number) }), 'The key "health" cannot be declared'],
    [() => declareKeys({ health: 5 }), "expected a port type"],
    [() => declareKeys({ code: t.script }), "a type of values"],
    [() => declareKeys({ "@a": t.number }), "plain name"],
    [() => declareKeys(["health"]), "a type for each key"],
    [() => build(Plan(), { keys: { health: t.number } }), '"keys" takes what declareKeys() returns'],
    [() => testTree(blueprint, { keys }), "has its keys already"],
    [() => Heal({ amount: 1, left: keys.helth }), '"helth", which is not declared. Did you mean "health"?'],
    [() => Heal({ amount: declareKeys({ ...keys, mana: t.number }).mna }), 'Did you mean "mana"?'],
    [() => Heal({ amount: keys.name }), '"amount" of Heal uses the key "name" as number, but it is declared as string'],
    [() => build(Heal({ amount: "{helth}" }), { keys }), 'Did you mean "health"?'],
    [() => testTree(inRoot('<Walk to="{helth}"/>'), { keys }), 'Did you mean "health"?'],
    [() => createTree(blueprint).blackboard.get(5), "a key or its name"],
  ])("says what JavaScript got wrong: %#", (make, message) => expect(make).toThrow(message));

  test("stays declared when nodes are mocked", () => {
    const mocks = [
      mock(Heal, ({ inputs, outputs }) => {
        outputs.left = inputs.amount * 2;
      }),
    ];
    const tree = createTree(substitute(blueprint, mocks), { blackboard: { health: 4 } });
    tree.tick();
    expect(tree.blackboard.get("speed")).toBe(8);
    expect(() => tree.blackboard.set("sped", 1)).toThrow('Did you mean "speed"?');
  });
});

describe("a subtree with ports", () => {
  const ports = { amount: input(t.number), bonus: input(t.number, { default: 10 }), total: output(t.number) };
  const Pay = subtree(
    "Pay",
    ({ amount, part }) => Sequence(Heal({ amount, left: part }), Script({ code: "total := part + bonus" })),
    { ports, keys: declareKeys({ part: t.number }) },
  );
  function healthAfter(blueprint, blackboard) {
    const tree = createTree(blueprint, { blackboard });
    tree.tick();
    return tree.blackboard.get("health");
  }

  test("takes values, keys and defaults", () => {
    expect(healthAfter(build(Pay({ amount: 1, total: keys.health }), { keys }))).toBe(12);
    expect(healthAfter(build(Pay({ amount: "{speed}", bonus: 0, total: "{health}" })), { speed: 3 })).toBe(4);
    expect(healthAfter(build(Pay({ _autoremap: true, total: keys.health })), { amount: 1, bonus: 1 })).toBe(3);
  });

  test.each([
    [{ amount: 1, bonsu: 5 }, 'has no port "bonsu". Did you mean "bonus"?'],
    [{}, 'needs the port "amount"'],
    [{ amount: 1, bonus: [] }, 'cannot give "bonus" this value'],
    [{ amount: 1, bonus: literal("{health}") }, 'not "{health}"'],
    [{ amount: 1, bonus: key("name") }, "as number, but it is declared as string"],
  ])("refuses the props %j", (props, message) => {
    expect(problemsOf(() => build(Pay(props), { keys }))).toEqual([expect.stringContaining(message)]);
  });

  test("refuses a key within it that it does not declare, but for the main tree's", () => {
    const using = (code) => () => build(subtree("Pay", Script({ code }), { ports })({ amount: 1 }), { keys });
    expect(problemsOf(using("totl := 1"))).toEqual([
      expect.stringContaining('by the subtree Pay: "totl". Did you mean "total"?'),
    ]);
    expect(problemsOf(using("@health := amount"))).toEqual([]);
  });

  test.each([
    [() => subtree("S", Plan(), { amount: input(t.number) }), 'and no "amount"'],
    [() => subtree("S", Plan(), { ports: { amount: t.number } }), "with input(), output() or inout()"],
    [() => subtree("S", ({ amuont }) => Heal({ amount: amuont }), { ports }), 'Did you mean "amount"?'],
    [() => subtree("S", Plan(), { ports, keys: declareKeys({ total: t.string }) }), "in both ports and keys"],
    [() => subtree("S", Plan), "write Plan() to place it"],
  ])("says what is wrong with its definition: %#", (make, message) => expect(make).toThrow(message));

  test("has its model in XML, which loads as the same tree", () => {
    const text = toXml(build(Pay({ amount: 1, total: key("health") })));
    for (const written of [text, toModelXml([Pay])]) {
      expect(written).toMatch(/<SubTree ID="Pay">\s*<input_port name="amount" type="double"\/>/);
      expect(written).toContain('<input_port name="bonus" type="double" default="10"/>');
    }
    expect(healthAfter(loadXml(text, { nodes, keys }))).toBe(12);
  });

  test("can be mocked by its definition", () => {
    const mocks = [
      mock(Pay, ({ inputs, outputs }) => {
        outputs.total = inputs.amount + inputs.bonus;
      }),
    ];
    expect(healthAfter(substitute(build(Pay({ amount: 1, total: keys.health }), { keys }), mocks))).toBe(11);
  });
});

test("a blackboard takes a key in place of its name", () => {
  const keys = declareKeys({ health: t.number });
  const { blackboard } = createTree(build(Script({ code: "health := 1" }), { keys }));
  blackboard.set(keys.health, 5);
  expect([blackboard.get(keys.health), blackboard.get("health")]).toEqual([5, 5]);
  expect(() => blackboard.get(keys.helth)).toThrow('Did you mean "health"?');
});
