import {
  build,
  Finally,
  LoadError,
  Parallel,
  Script,
  ScriptCondition,
  Sequence,
  Sleep,
  syncAction,
  WaitUntil,
} from "tickwood";
import { describe, expect, test } from "vitest";
import { Act, Sync } from "../support/planned-leaves.ts";
import { Job, rig, thrownBy } from "../support/rig.ts";

const act = (name, plan = "R") => `<Act name="${name}" plan="${plan}"/>`;
const sync = (name, plan = "S") => `<Sync name="${name}" plan="${plan}"/>`;

test.each([
  `<Sequence>${sync("a")}${act("b")}</Sequence>`,
  `<AsyncFallback>${sync("a", "F")}${sync("b", "F")}${act("c")}</AsyncFallback>`,
  `<Parallel>${sync("a")}${act("b")}</Parallel>`,
  `<ParallelAll>${sync("a", "F")}${act("b")}</ParallelAll>`,
  `<IfThenElse>${sync("a")}${act("b")}</IfThenElse>`,
  `<TryCatch>${sync("a", "F")}${act("b")}</TryCatch>`,
  `<RetryUntilSuccessful num_attempts="3">${sync("a", "F")}</RetryUntilSuccessful>`,
  `<LoopString queue="x;y">${sync("a")}</LoopString>`,
  `<ForEach items="x;y;z">${sync("a")}</ForEach>`,
  `<RecoveryNode>${sync("a", "F")}${act("b")}</RecoveryNode>`,
  `<RoundRobin>${sync("a", "F")}${act("b")}</RoundRobin>`,
  `<PipelineSequence><SingleTrigger>${sync("a")}</SingleTrigger>${act("b")}</PipelineSequence>`,
  `<PipelineSequence><RateController hz="1">${sync("a")}</RateController>${act("b")}</PipelineSequence>`,
])("after a halt at any step, a node acts as new: %s", (xml) => {
  for (let steps = 1; steps <= 4; steps++) {
    const { tree, ticks, calls } = rig(xml);
    ticks(steps);
    tree.halt();
    calls();
    expect(ticks(4)).toEqual(rig(xml).ticks(4));
  }
});

test("catch_on_halt gives its one tick to a catch that was still waiting", () => {
  const steps = `<Sequence>${sync("once")}${act("tidy")}</Sequence>`;
  const xml = `<TryCatch catch_on_halt="true"><Timeout msec="5"><Job/></Timeout>${steps}</TryCatch>`;
  const { tree, tick, clock, calls } = rig(xml);
  tick();
  clock.jump(5);
  expect(tick()).toBe("RUNNING Job:abort once");
  tree.halt();
  expect(calls()).toBe("tidy:start tidy:halt");
});

describe("Backoff", () => {
  async function attempts(ports, options) {
    const times = [];
    const Try = syncAction("Try", { tick: ({ now, fail }) => times.push(now) && fail("no") });
    const { tree, clock } = rig(`<Backoff ${ports}><Try/></Backoff>`, { nodes: [Try], ...options });
    const result = tree.run({ periodMs: Infinity });
    await clock.advance(10_000);
    expect([await result, tree.lastFailure.reason]).toEqual(["FAILURE", "no"]);
    return times;
  }

  test("waits longer after each failure, up to its limit, and not after the last", async () => {
    expect(await attempts('num_attempts="5" jitter="0" max_delay_msec="500"')).toEqual([0, 100, 300, 700, 1200]);
  });

  test("cuts each wait by a share that follows from the seed", async () => {
    const [first, same, other] = await Promise.all([1, 1, 2].map((seed) => attempts('num_attempts="3"', { seed })));
    expect(same).toEqual(first);
    expect(other).not.toEqual(first);
    expect(first[1] >= 75 && first[1] <= 100 && first[2] - first[1] >= 150).toBe(true);
  });

  test("ends with its child's success, and starts over after a halt", () => {
    const { tree, tick, clock } = rig(`<Backoff num_attempts="2">${sync("a", "FFFS")}</Backoff>`);
    tick();
    tree.halt();
    expect([tick(), tick(), clock.jump(100) ?? tick()]).toEqual(["RUNNING a", "RUNNING", "SUCCESS a"]);
  });

  test.each(['factor="0.5"', 'jitter="2"'])("refuses %s at load", (port) => {
    expect(() => rig(`<Backoff num_attempts="2" ${port}>${sync("a")}</Backoff>`)).toThrow(port);
  });
});

test("SequenceWithMemory does not repeat a step that finished in a tick that then threw", () => {
  const { tick } = rig(`<SequenceWithMemory>${act("pay", "RS")}${sync("ship", "SXS")}</SequenceWithMemory>`);
  tick();
  thrownBy(tick);
  expect(tick()).toBe("SUCCESS pay:running ship ship");
});

test("RunOnce remembers a child that stopped the tree and then succeeded", () => {
  const Stop = syncAction("Stop", { tick: () => tree.halt() });
  const { tree, ticks } = rig("<RunOnce><Stop/></RunOnce>", { nodes: [Stop] });
  expect(ticks(2)).toEqual(["IDLE", "SKIPPED"]);
});

describe("Cooldown", () => {
  test("fails until its time has passed since the child succeeded", () => {
    const { tick, clock } = rig(`<Cooldown msec="100">${sync("a")}</Cooldown>`);
    const seen = [0, 99, 1].map((ms) => clock.jump(ms) ?? tick());
    expect(seen).toEqual(["SUCCESS a", "FAILURE", "SUCCESS a"]);
  });

  test.each([
    ["", "FAILURE a"],
    ['after_failure="true"', "FAILURE"],
  ])("rests after a failure only if told to: %s", (port, second) => {
    expect(rig(`<Cooldown msec="100" ${port}>${sync("a", "F")}</Cooldown>`).ticks(2)[1]).toBe(second);
  });

  test.each([
    ["", "FAILURE a:halt"],
    ['clear_on_halt="true"', "RUNNING a:halt a:start"],
  ])("rests after a halt unless told not to: %s", (port, next) => {
    const { tree, tick } = rig(`<Cooldown msec="100" ${port}>${act("a")}</Cooldown>`);
    tick();
    tree.halt();
    expect(tick()).toBe(next);
  });
});

describe("the random controls", () => {
  const choice = `<RandomFallback weights="3;1;0">${sync("a")}${sync("b")}${sync("c")}</RandomFallback>`;

  test("choose in proportion to the weights", () => {
    const picks = rig(choice, { seed: 1 }).ticks(4000);
    const share = (name) => picks.filter((pick) => pick.endsWith(name)).length / picks.length;
    expect([share("a"), share("c")]).toEqual([expect.closeTo(0.75, 1), 0]);
  });

  test("repeat from a seed", () => {
    const [first, again, other] = [0.1, 0.1, 0.9].map((seed) => rig(choice, { seed }).ticks(30));
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
  });

  test("run each child once", () => {
    const orders = rig(`<RandomSequence>${sync("a")}${sync("b")}</RandomSequence>`, { seed: 1 }).ticks(20);
    expect(new Set(orders)).toEqual(new Set(["SUCCESS a b", "SUCCESS b a"]));
  });

  test("need a weight for each child", () => {
    expect(() => rig(choice.replace("3;1;0", "3;1"))).toThrow(LoadError);
  });
});

describe("UtilityFallback", () => {
  test("halts the running child before one with a higher score starts, but not for a tie", () => {
    const xml = `<UtilityFallback scores="hunger * 2; 4">${act("eat")}${act("roam")}</UtilityFallback>`;
    const { tree, tick } = rig(xml);
    const seen = [1, 2, 3].map((hunger) => tree.blackboard.set("hunger", hunger) ?? tick());
    expect(seen).toEqual(["RUNNING roam:start", "RUNNING roam:running", "RUNNING roam:halt eat:start"]);
  });

  test("falls back down the scores, which may be an array in an entry", () => {
    const xml = `<UtilityFallback scores="{s}">${sync("a")}${sync("b", "F")}${sync("c")}</UtilityFallback>`;
    expect(rig(xml, { blackboard: { s: [1, 3, 2] } }).tick()).toBe("SUCCESS b c");
  });
});

describe("ForEach", () => {
  const xml = '<ForEach items="{list}" item="{item}" index="{i}"><Read from="{i}"/></ForEach>';

  test("gives each item of any array, and leaves the array as it was", () => {
    const list = [{ id: 1 }, { id: 2 }];
    const { tree, ticks } = rig(xml, { blackboard: { list } });
    expect(ticks(2)).toEqual(["RUNNING Read=0", "SUCCESS Read=1"]);
    expect([tree.blackboard.get("item"), list.length]).toEqual([list[1], 2]);
  });

  test("succeeds at once for an empty one", () => {
    expect(rig(xml, { blackboard: { list: [] } }).tick()).toBe("SUCCESS");
  });
});

describe("RunTree", () => {
  const running = (root, after = "") =>
    rig(`<Sequence><RunTree tree="{job}" blackboard="{given}" result="{result}"/>${after}</Sequence>`, {
      blackboard: { job: build(root), given: { n: 1 } },
    });

  test("runs a blueprint on the tree's clock, and hands entries in and out", async () => {
    const { tree, clock } = running(Sequence(Sleep({ msec: 30 }), Script({ code: "n += 1" })));
    const result = tree.run({ periodMs: Infinity });
    await clock.advance(30);
    expect([await result, tree.blackboard.get("result")]).toEqual(["SUCCESS", { n: 2 }]);
  });

  test("passes on why it failed", () => {
    const { tree, tick } = running(Sync({ name: "grip", plan: "F" }));
    tick();
    expect(tree.lastFailure.reason).toBe("Main/grip failed");
  });

  test("passes a halt in, and the wind-down out", async () => {
    const { tree, tick, jobs, flush } = running(Job());
    tick();
    tree.halt();
    expect(tick()).toBe("RUNNING Job:abort");
    jobs.Job.resolve();
    await flush();
    expect(tick()).toBe("RUNNING Job:start");
  });

  test("that keeps failing at once does not keep restarting the running branch", () => {
    const xml = `<ReactiveFallback><RunTree tree="{job}"/>${act("work")}</ReactiveFallback>`;
    const { ticks } = rig(xml, { blackboard: { job: build(Sync({ plan: "F" })) } });
    expect(ticks(2)[1]).toBe("RUNNING Sync work:running");
  });

  test("follows its own writes in a run with no period", async () => {
    const { tree, flush } = running(
      Parallel(WaitUntil(ScriptCondition({ code: "n == 2" })), Script({ code: "n = 2" })),
    );
    expect(await Promise.race([tree.run({ periodMs: Infinity }), flush()])).toBe("SUCCESS");
  });

  test("ticks no other node after an emergency stop from within", () => {
    const Stop = syncAction("Stop", { tick: () => tree.halt() });
    const { tree, tick } = running(Sequence(Stop(), Act({ plan: "R" })));
    expect(tick()).toBe("IDLE");
  });

  test("keeps its place through a pause", () => {
    const { tree, tick } = running(Finally(Sync({ plan: "S" }), Act({ plan: "R" }), Sync({ name: "tidy", plan: "S" })));
    tick();
    tree.pause();
    tree.resume();
    expect(tick()).toBe("RUNNING Act:halt Act:start");
  });
});

test("Switch compares numbers, enums and booleans by value, and halts the old case first", () => {
  const xml = `<Switch3 variable="{v}" case_1="RED" case_2="2.0" case_3="go">${["a", "b", "c", "d"].map((n) => act(n)).join("")}</Switch3>`;
  const { tree, tick } = rig(xml, { enums: { RED: 1 } });
  const seen = [true, "2", "go", undefined].map((v) => tree.blackboard.set("v", v) ?? tick().slice(8));
  expect(seen).toEqual(["a:start", "a:halt b:start", "b:halt c:start", "c:halt d:start"]);
});

test("a Parallel that could never reach its count is a load error", () => {
  expect(() => rig(`<Parallel success_count="2">${sync("a")}</Parallel>`)).toThrow(/success_count="2", but only 1/);
});

test("SetBlackboard keeps the kind of an entry, and UnsetBlackboard unsets it", () => {
  const set = '<SetBlackboard output_key="n" value="5"/><SetBlackboard output_key="copy" value="{n}"/>';
  const { tree, tick } = rig(`<Sequence>${set}<UnsetBlackboard key="n"/></Sequence>`, { blackboard: { n: 1 } });
  tick();
  expect(tree.blackboard.entries()).toEqual([["copy", 5]]);
});

test.each([
  ['<WasEntryUpdated entry="{k}"/>', "FAILURE"],
  ['<SkipUnlessUpdated entry="k"><AlwaysSuccess/></SkipUnlessUpdated>', "SKIPPED"],
  ['<WaitValueUpdate entry="{k}"><AlwaysSuccess/></WaitValueUpdate>', "RUNNING"],
])("each write counts as one update, even of the same value: %s", (xml, otherwise) => {
  const { tree, tick, ticks } = rig(xml);
  expect(tick()).toBe(otherwise);
  for (const value of [1, 1]) {
    tree.blackboard.set("k", value);
    expect(ticks(2)).toEqual(["SUCCESS", otherwise]);
  }
});

test("a script may come from an entry", () => {
  const { tree, tick } = rig('<Script code="{code}"/>', { blackboard: { code: "fresh := 1" } });
  tick();
  expect(tree.blackboard.get("fresh")).toBe(1);
});

test("RateController under a PipelineSequence runs its child at its rate", async () => {
  const { tree, clock, calls } = rig(
    `<PipelineSequence><RateController hz="2">${sync("plan")}</RateController><Job/></PipelineSequence>`,
  );
  void tree.run({ periodMs: Infinity });
  await clock.advance(1200);
  expect(calls()).toBe("plan Job:start plan plan");
});
