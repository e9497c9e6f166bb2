import {
  asyncAction,
  build,
  createTree,
  generatorAction,
  input,
  key,
  loadXml,
  output,
  polledCondition,
  RunLoop,
  RunTree,
  statefulAction,
  subtree,
  syncAction,
  t,
  treeAction,
} from "tickwood";
import { testTree } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { plannedLeaves } from "../support/planned-leaves.ts";
import { inRoot, Job, rig, thrownBy, watch } from "../support/rig.ts";

/** A rig whose `swap` takes XML, and gives the calls that it made. */
function live(main, options = {}) {
  const made = rig(main, options);
  function swap(next, { nodes = options.nodes ?? [], subtrees = options.subtrees, onMisfit } = {}) {
    made.tree.swap(loadXml(inRoot(next, subtrees), { nodes: [...plannedLeaves, Job, ...nodes] }), { onMisfit });
    return made.calls();
  }
  return { ...made, swap };
}

const act = (name, plan = "R") => `<Act name="${name}" plan="${plan}"/>`;
const sync = (name) => `<Sync name="${name}" plan="S"/>`;
const job = (name) => `<Job name="${name}"/>`;
const series = (...children) => `<Sequence>${children.join("")}</Sequence>`;
/** It gives every node and entry after it another number. */
const SHIFT = '<Write name="shift" value="1" to="{shifted}"/>';

describe("an action that did not change", () => {
  test.each([
    ["a later step is added", series(sync("a"), act("go"), sync("b"))],
    ["it is wrapped", series(sync("a"), `<Timeout msec="50">${act("go")}</Timeout>`)],
    ["its parent is wrapped", `<ForceSuccess>${series(sync("a"), act("go"))}</ForceSuccess>`],
    ["an earlier step is removed", series(act("go"))],
  ])("sees nothing when %s", (_, next) => {
    const { tick, swap } = live(series(sync("a"), act("go")));
    expect([tick(), swap(next), tick()]).toEqual(["RUNNING a go:start", "", "RUNNING go:running"]);
  });

  test("goes on when the Timeout above it is removed", () => {
    const { tick, swap, clock } = live(`<Timeout msec="50">${act("go")}</Timeout>`);
    tick();
    expect(swap(act("go"))).toBe("");
    clock.jump(100);
    expect(tick()).toBe("RUNNING go:running");
  });

  test("keeps its context, whose outputs and result land in the new tree", async () => {
    let context;
    let finish;
    const Fetch = asyncAction("Fetch", {
      ports: { from: input(t.string), early: output(t.any), late: output(t.any) },
      run: (given) => new Promise((resolve) => ([context, finish] = [given, resolve])),
    });
    const fetch = '<Fetch from="{url}" early="{early}" late="{late}"/>';
    const { tree, tick, swap, flush } = live(series(fetch), { nodes: [Fetch], blackboard: { url: "here" } });
    const { blackboard } = tree;
    tick();
    const { inputs, outputs, signal } = context;
    outputs.early = 1;
    swap(series(SHIFT, fetch));
    swap(`<Inverter>${series(SHIFT, fetch, sync("next"))}</Inverter>`);
    blackboard.set("url", "there");
    expect([inputs.from, signal.aborted, context.path]).toEqual(["there", false, "Main/Inverter/Sequence/Fetch"]);
    outputs.late = 2;
    finish();
    await flush();
    expect(tick()).toBe("FAILURE next");
    expect(Object.fromEntries(blackboard)).toEqual({ url: "there", early: 1, late: 2 });
  });

  test("can go on using a script and an entry that it took from its inputs", () => {
    const Count = generatorAction("Count", {
      ports: { until: input(t.test), counter: input(t.entry) },
      *run({ inputs: { until, counter } }) {
        for (; !until(); yield) counter.value += 1;
      },
    });
    const count = '<Count until="n == 3" counter="n"/>';
    const { tree, tick, swap } = live(series(count), { nodes: [Count], blackboard: { n: 0 } });
    tick();
    swap(series(SHIFT, count));
    expect([tick(), tick(), tick(), tree.blackboard.get("n")]).toEqual(["RUNNING", "RUNNING", "SUCCESS", 3]);
  });

  test("keeps the tree that it runs", () => {
    const blueprint = loadXml(inRoot(series(sync("first"), act("inner"))), { nodes: plannedLeaves });
    const { tick, swap } = live(series("<Host/>"), { nodes: [treeAction("Host", { tree: () => ({ blueprint }) })] });
    tick();
    expect([swap(series(SHIFT, "<Host/>")), tick()]).toEqual(["", "RUNNING inner:running"]);
  });
});

describe("an action that changed", () => {
  test("is halted once, for that cause, and starts again with no earlier step repeated", () => {
    const { tree, tick, swap } = live(series(sync("a"), act("go")));
    const causes = [];
    tree.observe(({ halt }) => halt && causes.push([halt.kind, halt.message]));
    tick();
    expect([swap(series(sync("a"), act("go", "RR"))), tick()]).toEqual(["go:halt", "RUNNING go:start"]);
    expect(causes).toEqual([["swap", "a swap changed or removed go"]]);
  });

  test("leaves the other branches of a Parallel alone", () => {
    const { tick, swap } = live(`<Parallel>${act("a")}${act("b")}</Parallel>`);
    tick();
    expect(swap(`<Parallel>${act("a", "RR")}${act("b")}</Parallel>`)).toBe("a:halt");
    expect(tick()).toBe("RUNNING a:start b:running");
  });

  test("holds its replacement back until it has wound down, and still reads its own inputs", async () => {
    let finish;
    const seen = [];
    const Slow = asyncAction("Slow", {
      ports: { from: input(t.string) },
      memory: () => ({ runs: 7 }),
      async run(context) {
        await new Promise((resolve) => (finish = resolve));
        seen.push(context.inputs.from, context.memory.runs);
      },
    });
    const { tick, swap, flush } = live(series('<Slow from="{url}"/>'), { nodes: [Slow], blackboard: { url: "here" } });
    tick();
    swap(series(act("new"), SHIFT));
    expect(tick()).toBe("RUNNING");
    finish();
    await flush();
    expect([tick(), seen]).toEqual(["RUNNING new:start", ["here", 7]]);
  });

  test("is not done again if its work had ended", async () => {
    const Pay = asyncAction("Pay", {
      ports: { sum: input(t.number) },
      run: async (_, env) => void env.calls.push("pay"),
    });
    const { tick, swap, flush } = live(series('<Pay sum="1"/>', sync("next")), { nodes: [Pay] });
    expect(tick()).toBe("RUNNING pay");
    await flush();
    swap(series('<Pay sum="2"/>', sync("next")));
    expect(tick()).toBe("SUCCESS next");
  });

  test("that throws in its halt stops the tree, which is the new one", () => {
    const Bad = statefulAction("Bad", { onStart: () => "RUNNING", onRunning: () => "RUNNING", onHalted: () => null.x });
    const { tick, swap, calls } = live(`<Parallel><Bad/>${act("b")}</Parallel>`, { nodes: [Bad] });
    tick();
    expect(thrownBy(() => swap(`<Parallel>${act("a")}${act("b")}</Parallel>`)).name).toBe("NodeError");
    expect([calls(), tick()]).toEqual(["b:halt", "RUNNING a:start b:start"]);
  });
});

describe("a cleanup", () => {
  const tidy = series('<Read name="read" from="{n}"/>', job("tidy"), '<Write value="9" to="{n}"/>');
  const guarded = series(`<Finally>${act("go")}${tidy}</Finally>`);

  test("of a removed Finally finishes first, with the new tree's entries, and observers see it", async () => {
    const { tree, tick, swap, jobs, flush } = live(guarded, { blackboard: { n: 1 } });
    tick();
    const seen = watch(tree);
    expect(swap(series(act("new", "RR"), SHIFT), { onMisfit: () => "restart" })).toBe("go:halt");
    tree.blackboard.set("n", 2);
    expect(tick()).toBe("RUNNING read=2 tidy:start");
    swap(series(act("new", "RR"), sync("more"), SHIFT));
    jobs.tidy.resolve();
    await flush();
    expect([tick(), tree.blackboard.get("n")]).toEqual(["RUNNING new:start", 9]);
    expect(seen.filter((each) => each.startsWith("tidy"))).toEqual(["tidy:RUNNING", "tidy:SUCCESS", "tidy:IDLE"]);
  });

  test("that is under way when it is removed is ticked and awaited by settled()", async () => {
    const { tree, tick, swap, jobs, clock } = live(guarded);
    tick();
    tree.halt();
    const settled = tree.settled().then(() => tree.blackboard.get("n"));
    await clock.advance(20);
    expect(swap(sync("new"))).toBe("go:halt read=none tidy:start");
    jobs.tidy.resolve();
    await clock.advance(20);
    expect(await settled).toBe(9);
  });

  test("of a removed Saga undoes its finished steps, last first", () => {
    const saga = `<Saga>${sync("one")}${sync("undo1")}${sync("two")}${sync("undo2")}${act("three")}</Saga>`;
    const { tick, swap } = live(series(saga, act("after", "RR")));
    tick();
    expect(swap(series(act("after", "RR")), { onMisfit: () => "restart" })).toBe("three:halt");
    expect(tick()).toBe("RUNNING undo2 undo1 after:start");
  });
});

describe("a swap keeps", () => {
  test("subtrees' entries, values that are not JSON, and RunOnce's memory", () => {
    const subtrees = `<BehaviorTree ID="Part">${series('<RunOnce><Write value="5" to="{own}"/></RunOnce>', '<Read name="own" from="{own}"/>', `<RunOnce>${sync("once")}</RunOnce>`)}</BehaviorTree>`;
    const blackboard = { socket: new (class Socket {})(), call() {} };
    const { tree, tick, swap } = live(series('<SubTree ID="Part"/>'), { subtrees, blackboard });
    expect(tick()).toBe("SUCCESS own=5 once");
    swap(series(sync("new"), '<SubTree ID="Part"/>'));
    expect(tick()).toBe("SUCCESS new own=5");
    for (const [key, value] of Object.entries(blackboard)) expect(tree.blackboard.get(key)).toBe(value);
  });

  test("a pause, and the time that a Sleep has left", () => {
    const { tree, tick, swap, clock } = live(series('<Sleep msec="100"/>'));
    tick();
    clock.jump(60);
    tree.pause();
    swap(series('<Sleep msec="100"/>', sync("next")));
    clock.jump(1000);
    expect([tree.paused, tree.now]).toEqual([true, 60]);
    tree.resume();
    expect(tick()).toBe("RUNNING");
    clock.jump(40);
    expect(tick()).toBe("SUCCESS next");
  });

  test("the runs of a loop, and wakes one that has no period", async () => {
    const { tree, swap, clock, calls } = live(series(act("go")));
    const result = new RunLoop({ periodMs: Infinity, clock }).run(tree);
    await clock.advance(10);
    calls();
    swap(series(act("go", "S")));
    await clock.advance(10);
    expect([await result, calls()]).toEqual(["SUCCESS", "go:start"]);
  });

  test("interceptors, which select again", () => {
    const { tree, tick, swap } = live(sync("a"));
    tree.intercept("Sync", { before: () => "FAILURE" });
    swap(`<Fallback>${sync("b")}${sync("a")}</Fallback>`);
    expect(tick()).toBe("FAILURE");
  });

  test("the mocks, counts and trace of a test tree", () => {
    const load = (main) => loadXml(inRoot(main), { nodes: [Job, ...plannedLeaves] });
    const run = testTree(load(series(sync("gone"), job("go"))), { mocks: { gone: "S", Job: "RS" } });
    run.tick();
    run.swap(load(series(job("go"), job("next"))));
    run.tick();
    expect(run.count("go")).toEqual({ started: 1, succeeded: 1, failed: 0, halted: 0 });
    expect(run.trace).toBe("tick 1: gone succeeds, go starts -> RUNNING\ntick 2: go succeeds, next starts -> RUNNING");
  });
});

describe("after a module is loaded again", () => {
  const load = (edition) =>
    statefulAction("Go", {
      onStart: (_, env) => env.calls.push(`start ${edition}`) && "RUNNING",
      onRunning: (_, env) => env.calls.push(`run ${edition}`) && "RUNNING",
      onHalted: (_, env) => void env.calls.push(`halt ${edition}`),
    });

  test("an action whose text is the same ends in the code that it began in", () => {
    const { tree, tick, swap } = live("<Go/>", { nodes: [load(1)] });
    tick();
    expect([swap("<Go/>", { nodes: [load(2)] }), tick()]).toEqual(["", "RUNNING run 1"]);
    tree.halt();
    expect(tick()).toBe("RUNNING halt 1 start 2");
  });

  test("an action that was edited is halted by its old code, and starts in the new", () => {
    const edited = statefulAction("Go", { onStart: () => "SUCCESS", onRunning: () => "SUCCESS" });
    const { tick, swap } = live("<Go/>", { nodes: [load(1)] });
    tick();
    expect([swap("<Go/>", { nodes: [edited] }), tick()]).toEqual(["halt 1", "SUCCESS"]);
  });

  test("a polled guard keeps its answer", async () => {
    const guard = () => polledCondition("Ok", { maxAgeMs: 100, poll: async () => true });
    const main = `<ReactiveSequence><Ok/>${act("go")}</ReactiveSequence>`;
    const { tick, swap, flush } = live(main, { nodes: [guard()] });
    tick();
    await flush();
    tick();
    expect([swap(main, { nodes: [guard()] }), tick()]).toEqual(["", "RUNNING go:running"]);
  });
});

test("a Cooldown that a swap starts again does not rest first", () => {
  const [a, b] = ['<Sync name="a" plan="S"/>', act("b")];
  const cooled = (steps) => `<Cooldown msec="900"><SequenceWithMemory>${steps}</SequenceWithMemory></Cooldown>`;
  const { tick, swap } = live(`<Parallel>${cooled(a + b)}</Parallel>`);
  tick();
  tick();
  swap(`<Parallel>${cooled(a)}${b}</Parallel>`);
  expect(tick()).toBe("RUNNING b:running");
});

describe("an action is halted if a literal from code has changed, and only then:", () => {
  const Go = statefulAction("Go", {
    ports: { to: input(t.any) },
    onStart: () => "RUNNING",
    onRunning: () => "RUNNING",
    onHalted: (_, halts) => void halts.push("halt"),
  });
  const Part = subtree("Part", Go({ to: key("to") }));
  function loop(size) {
    const knot = { size };
    return Object.assign(knot, { left: knot, right: knot });
  }

  test.each([
    ["a Map", (n) => Go({ to: new Map([["a", n]]) })],
    ["a RegExp", (n) => Go({ to: new RegExp(n) })],
    ["a function in an object", (n) => Go({ to: { pick: n === 1 ? Math.min : Math.max } })],
    ["an infinity in a list", (n) => Go({ to: [n === 1 ? Infinity : -Infinity] })],
    ["a cycle", (n) => Go({ to: loop(n) })],
    ["a Set that a subtree is given", (n) => Part({ to: new Set([n]) })],
    ["a plan", (n) => RunTree({ tree: build(Go({ to: n })) })],
  ])("%s", (_, make) => {
    const halts = [];
    const tree = createTree(build(make(1)), { env: halts });
    tree.tick();
    tree.swap(build(make(1)));
    expect(halts).toEqual([]);
    tree.swap(build(make(2)), { onMisfit: () => "restart" });
    expect(halts).toEqual(["halt"]);
  });
});

describe("a swap is refused, and changes nothing,", () => {
  test("where an action that must not be repeated has changed", () => {
    const spec = { ports: { sum: input(t.number) }, onInterrupted: "fail", run: () => new Promise(() => {}) };
    const { tree, blueprint, tick, swap } = live('<Pay sum="1"/>', { nodes: [asyncAction("Pay", spec)] });
    tick();
    const seen = watch(tree);
    expect(thrownBy(() => swap('<Pay sum="2"/>'))).toMatchObject({
      name: "SnapshotError",
      message: expect.stringContaining("Main/Pay"),
    });
    expect([tree.blueprint === blueprint, tick(), seen]).toEqual([true, "RUNNING", []]);
  });

  test("within a tick, and by an observer", () => {
    const Swap = syncAction("Swap", { tick: ({ tree }) => tree.swap(build(Job())) });
    const { tree, tick, reports } = live("<Swap/>", { nodes: [Swap] });
    tree.observe(() => {}, { onTick: () => tree.swap(build(Job())) });
    expect(tick).toThrow("swap() was called within a tick");
    expect(reports[0].message).toContain("queueMicrotask");
  });

  test("when it is not given a blueprint", () => {
    expect(() => createTree(build(Job())).swap(Job())).toThrow("swap() takes what loadXml() or build() returns.");
  });
});
