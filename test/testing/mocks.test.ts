import { AlwaysFailure, asyncAction, condition, createTree, input, loadXml, output, syncAction, t } from "tickwood";
import { Coverage, substitute, substitutionRules, testTree } from "tickwood/testing";
import { describe, expect, test, vi } from "vitest";

const file = (main, rest = "") =>
  `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree>${rest}</root>`;

const unreachable = () => {
  throw new Error("There is no robot.");
};
const BatteryOk = condition("BatteryOk", { tick: unreachable });
const Drive = asyncAction("Drive", { ports: { goal: input(t.string), metres: output(t.number) }, run: unreachable });
const nodes = [BatteryOk, Drive];
const patrol = loadXml(file('<ReactiveSequence><BatteryOk/><Drive goal="{goal}" metres="{far}"/></ReactiveSequence>'), {
  nodes,
});

describe("a mock", () => {
  test("follows a plan or a list, whose last answer repeats, and needs no inputs", async () => {
    const rig = testTree(patrol, { mocks: { BatteryOk: [true, true, true, true, false], Drive: "R" } });
    expect(await rig.tickUntil()).toBe("FAILURE");
    expect(rig.trace).toMatchInlineSnapshot(`
      "tick 1: BatteryOk succeeds, Drive starts -> RUNNING
      ticks 2-4: BatteryOk succeeds -> RUNNING
      tick 5: BatteryOk fails, Drive is halted (BatteryOk failed) -> FAILURE"
    `);
    expect(rig.count("Drive")).toEqual({ started: 1, succeeded: 0, failed: 0, halted: 1 });
  });

  test("may be a function with the ports of its node", () => {
    const drive = ({ inputs, outputs }) => {
      outputs.metres = inputs.goal.length;
    };
    const rig = testTree(patrol, { mocks: { BatteryOk: true, Drive: drive }, blackboard: { goal: "dock" } });
    expect([rig.tick(), rig.tree.blackboard.get("far")]).toEqual(["SUCCESS", 4]);
  });

  test("goes by path before name, and by name before type", () => {
    const text = file('<Parallel failure_count="3" success_count="1"><Go/><Go name="b"/><Go name="b"/></Parallel>');
    const rig = testTree(text, { mocks: { "Main/Parallel/b[2]": "SUCCESS", b: "RUNNING", Go: "FAILURE" } });
    rig.tick();
    expect(rig.trace).toMatch("Go fails, b starts, b[2] succeeds");
  });

  test("keeps its place for each tree apart, until a reset", () => {
    const blueprint = substitute(patrol, { BatteryOk: "SF", Drive: "S" });
    const [one, other] = [createTree(blueprint), createTree(blueprint)];
    expect([one.tick(), one.tick(), other.tick()]).toEqual(["SUCCESS", "FAILURE", "SUCCESS"]);
    one.reset();
    expect(one.tick()).toBe("SUCCESS");
  });

  test("of an async action halts the displaced branch first, as the action would", () => {
    const text = file('<ReactiveFallback><Drive goal="a"/><Patrol/></ReactiveFallback>');
    const rig = testTree(text, { nodes, mocks: { Drive: "FR", Patrol: "R" } });
    rig.tick();
    rig.tick();
    expect(rig.trace).toMatch(/tick 2: Patrol is halted .*, Drive starts/);
  });

  test("replaces one use of a subtree, and writes through its remapping", () => {
    const main = '<Sequence><SubTree ID="Find" name="first" at="{a}"/><SubTree ID="Find" at="{b}"/></Sequence>';
    const text = file(main, '<BehaviorTree ID="Find"><Script code="at := 2"/></BehaviorTree>');
    const rig = testTree(text, { mocks: { first: ({ outputs }) => void Object.assign(outputs, { at: 1 }) } });
    rig.tick();
    expect(rig.tree.blackboard.entries()).toEqual([
      ["a", 1],
      ["b", 2],
    ]);
  });

  test("may be a definition, which gets the ports that it has and the node's scripts", () => {
    const Fake = syncAction("Fake", { ports: { goal: input(t.string) }, tick: ({ inputs }) => inputs.goal === "a" });
    const rig = testTree(file('<Drive goal="a" metres="{m}" _onSuccess="done := 1"/>'), {
      nodes,
      mocks: [[Drive, Fake]],
    });
    expect([rig.tick(), rig.tree.blackboard.get("done")]).toEqual(["SUCCESS", 1]);
  });

  test.each([
    [{ Driv: "S" }, 'Did you mean "Drive"?'],
    [{ Drive: "RX" }, "Write R, S or F"],
    [{ Drive: [] }, "must be a plan"],
    [{ Drive: 3 }, "must be a plan"],
    [{ BatteryOk: "RS" }, "is a condition"],
  ])("that cannot work is refused: %j", (mocks, message) => {
    expect(() => substitute(patrol, mocks)).toThrow(message);
  });
});

describe("substitution rules", () => {
  const text = file(
    '<Sequence><Script code="n := 0"/><SubTree ID="Sub" name="sub" n="{n}"/><Talk name="last"/></Sequence>',
    '<BehaviorTree ID="Sub"><Sequence><Talk name="action_a"/><Talk/></Sequence></BehaviorTree>',
  );
  const run = async (rules) => {
    const rig = testTree(text, { mocks: substitutionRules(`\ufeff${JSON.stringify(rules)}`) });
    return [await rig.tickUntil(), rig.tree.blackboard.get("n"), rig.clock.now()];
  };

  test("match a name, an ID or a path with wildcards, and wait and run scripts as a TestNode does", async () => {
    const TestNodeConfigs = {
      Slow: { return_status: "SUCCESS", async_delay: 200, success_script: "n += 1", failure_script: "n += 100" },
      Judge: { return_status_script: "n == 2 ? FAILURE : SUCCESS", post_script: "n *= 10" },
    };
    const SubstitutionRules = { "sub/action_*": "Slow", "sub/Talk::?": "Slow", last: "Judge", unused: "Slow" };
    expect(await run({ TestNodeConfigs, SubstitutionRules })).toEqual(["FAILURE", 20, 400]);
  });

  test("may name a node type, and replace a subtree", async () => {
    expect(await run({ SubstitutionRules: { sub: AlwaysFailure.id } })).toEqual(["FAILURE", 0, 0]);
  });

  test.each([
    ["{", "not JSON"],
    ["null", "SubstitutionRules must be"],
    ['{"SubstitutionRules": {"a": "AlwaysSucess"}}', 'Did you mean "AlwaysSuccess"?'],
    ['{"TestNodeConfigs": {"T": {}}}', "needs a return_status"],
    ['{"TestNodeConfigs": {"T": {"async_delay": "5"}}}', "must be a number"],
    ['{"TestNodeConfigs": {"T": {"async_dealy": 5}}}', 'Did you mean "async_delay"?'],
  ])("that are wrong are refused: %s", (json, message) => {
    expect(() => substitutionRules(json)).toThrow(message);
  });
});

describe("a test tree", () => {
  const waiting = file('<Sequence><Sleep msec="5000"/><Drive/><Park/></Sequence>');

  test("ticks until a condition on the virtual clock, and lists the nodes never ticked", async () => {
    const rig = testTree(waiting, { mocks: { Drive: "R" }, periodMs: 100 });
    await rig.tickUntil(() => rig.isRunning("Drive"));
    expect(rig.clock.now()).toBe(5000);
    expect(await rig.tickFor(250)).toBe("RUNNING");
    expect([rig.clock.now(), rig.tree.ticks, rig.neverTicked]).toEqual([5250, 53, ["Main/Sequence/Park"]]);
    rig.tree.halt();
    expect(rig.trace).toMatchInlineSnapshot(`
      "tick 1: Sleep starts -> RUNNING
      ticks 2-50: RUNNING
      tick 51: Sleep succeeds, Drive starts -> RUNNING
      ticks 52-53: RUNNING
      then: Drive is halted (the caller halted the tree)"
    `);
  });

  test("says in its trace which node threw", () => {
    const rig = testTree(file("<Parallel><Drive/><Park/></Parallel>"), { mocks: { Drive: "R", Park: unreachable } });
    expect(() => rig.tick()).toThrow("There is no robot.");
    expect(rig.trace).toBe(
      "tick 1: Drive starts, Park starts, Drive is halted (Park threw an error), Park throws -> IDLE",
    );
  });

  test("throws, with its last ticks, if time runs out or the tree ends first", async () => {
    await expect(testTree(waiting).tickUntil(undefined, { withinMs: 30 })).rejects.toThrow(/30 ms .*\ntick 1: Sleep/);
    await expect(testTree(file("<Go/>")).tickUntil(() => false)).rejects.toThrow("ended with SUCCESS");
  });
});

test("coverage gathers nodes and outcomes over tests and processes", async () => {
  const [here, elsewhere] = [new Coverage(), new Coverage()];
  testTree(patrol, { mocks: { BatteryOk: false, Drive: "S" }, coverage: here }).tick();
  expect(String(here)).toMatchInlineSnapshot(`
    "2 of 3 nodes, 1 of 5 outcomes
      Main/ReactiveSequence/BatteryOk: never SUCCESS
      Main/ReactiveSequence/Drive: never ticked"
  `);
  await testTree(patrol, { mocks: { BatteryOk: "SF", Drive: "R" }, coverage: elsewhere }).tickUntil();
  here.merge(JSON.parse(JSON.stringify(elsewhere)));
  expect(here.neverTicked).toEqual([]);
  expect(here.missing).toEqual(["Main/ReactiveSequence/Drive: SUCCESS", "Main/ReactiveSequence/Drive: FAILURE"]);
});

describe("a spy as a mock", () => {
  const Say = syncAction("Say", { ports: { goal: input(t.string), count: input(t.number) }, tick: unreachable });

  test.each(["Say", "Drive"])("of %s keeps the inputs that each call had", (id) => {
    const spy = vi.fn(() => true);
    const rig = testTree(file(`<${id} goal="{goal}"/>`), { nodes: [Say, Drive], mocks: { [id]: spy } });
    for (const goal of ["gate", "dock"]) {
      rig.tree.blackboard.set("goal", goal);
      rig.tick();
    }
    expect(spy.mock.calls).toEqual(["gate", "dock"].map((goal) => [{ name: id, inputs: { goal } }]));
  });

  test("does not mind an input that it never reads", () => {
    const options = { nodes: [Say], mocks: { Say: vi.fn() }, blackboard: { count: "many" } };
    expect(testTree(file('<Say count="{count}"/>'), options).tick()).toBe("SUCCESS");
  });
});

test("tickUntil names an async action that never ends", async () => {
  const Wait = asyncAction("Wait", { run: () => new Promise(() => {}) });
  await expect(testTree(Wait()).tickUntil(undefined, { withinMs: 50 })).rejects.toThrow("Main/Wait is still running");
});
