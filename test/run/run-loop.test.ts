import { AsyncLocalStorage } from "node:async_hooks";
import { getEventListeners } from "node:events";
import { createTree, input, NodeError, output, RunLoop, statefulAction, syncAction, t } from "tickwood";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { rig } from "../support/rig.ts";

const Busy = syncAction("Busy", {
  ports: { ms: input(t.number) },
  tick: ({ inputs }, env) => env.clock.jump(inputs.ms),
});

/** Starts a run, and notes the time of each tick. */
function start(xml, runOptions, options = {}) {
  const stage = rig(xml, { ...options, nodes: [Busy, ...(options.nodes ?? [])] });
  const times = [];
  stage.env.clock = stage.clock;
  stage.tree.intercept((node) => node.uid === 1, { before: () => void times.push(stage.clock.now()) });
  return { ...stage, times, result: stage.tree.run(runOptions).catch((error) => error) };
}

const EVENTS = { periodMs: Infinity };
const busyFor = (ms) => `<ReactiveSequence><Busy ms="${ms}"/><Act plan="R"/></ReactiveSequence>`;

describe("with a period", () => {
  test("ticks do not drift by the time that they take", async () => {
    const { clock, times } = start(busyFor(3), { periodMs: 10 });
    await clock.advance(40);
    expect(times).toEqual([0, 10, 20, 30, 40]);
  });

  test("beats that were missed are not made up in a burst", async () => {
    const { clock, times } = start(busyFor(25), { periodMs: 10 });
    await clock.advance(70);
    expect(times).toEqual([0, 30, 60, 90]);
  });

  test("a settled action and a due timer each get a tick at once", async () => {
    const { clock, times, jobs, result } = start('<Sequence><Job/><Sleep msec="20"/></Sequence>', { periodMs: 1000 });
    await clock.advance(7);
    jobs.Job.resolve();
    await clock.advance(100);
    expect([await result, times, clock.pending]).toEqual(["SUCCESS", [0, 7, 27], 0]);
  });

  test("an endless loop over an instant child goes at the period's pace", async () => {
    const { clock, times } = start(
      '<RetryUntilSuccessful num_attempts="-1"><Cond plan="F"/></RetryUntilSuccessful>',
      {},
    );
    await clock.advance(30);
    expect(times).toEqual([0, 10, 20, 30]);
  });

  test("an overrun is reported with its time and its budget, the next with its node too, and not every one", async () => {
    const { clock, reports } = start(busyFor(25), { periodMs: 10 });
    await clock.advance(6000);
    expect(reports.map(({ message }) => message)).toEqual([
      "A tick took 25.0 ms, but the period is 10 ms.",
      "A tick took 25.0 ms, but the period is 10 ms. Main/ReactiveSequence/Busy took 25.0 ms of that.",
      expect.stringMatching(/There were 166 more like it/),
    ]);
  });

  test("so is a halt that overruns", () => {
    const running = () => "RUNNING";
    const Slow = statefulAction("Slow", {
      onStart: running,
      onRunning: running,
      onHalted: (_, env) => env.clock.jump(40),
    });
    const { tree, reports } = start("<Sequence><Slow/></Sequence>", {}, { nodes: [Slow] });
    tree.halt();
    expect(reports).toMatchObject([{ kind: "overrun", tookMs: 40, node: { name: "Slow" }, message: /^A halt took/ }]);
  });
});

describe("with no period", () => {
  const waiting = '<WaitUntil><ScriptCondition code="open"/></WaitUntil>';
  const closed = { blackboard: { open: false } };

  test("a waiting tree has nothing scheduled, and a blackboard write wakes it", async () => {
    const { tree, clock, times, result } = start(waiting, EVENTS, closed);
    await clock.advance(1000);
    expect([times, clock.pending]).toEqual([[0], 0]);
    tree.blackboard.set("open", true);
    expect(await result).toBe("SUCCESS");
  });

  test("a write in a later branch reaches an earlier one", async () => {
    const xml = `<Parallel>${waiting}<Delay delay_msec="5"><Script code="open := true"/></Delay></Parallel>`;
    const { clock, result } = start(xml, EVENTS, closed);
    await clock.advance(5);
    expect(await result).toBe("SUCCESS");
  });

  test.each([1, 2, 3])("so does the last of %i writes in a row to one entry", async (count) => {
    const counting = `<Repeat num_cycles="${count}"><Script code="n += 1"/></Repeat>`;
    const xml = `<Parallel><WaitUntil><ScriptCondition code="n == ${count}"/></WaitUntil>${counting}</Parallel>`;
    const { result, flush } = start(xml, EVENTS, { blackboard: { n: 0 } });
    expect(await Promise.race([result, flush()])).toBe("SUCCESS");
  });

  test("branches may answer each other through one entry", async () => {
    const until = (n) => `<WaitUntil><ScriptCondition code="s == ${n}"/></WaitUntil>`;
    const xml = `<Parallel>${until(2)}<Sequence>${until(1)}<Script code="s = 2"/></Sequence><Script code="s = 1"/></Parallel>`;
    const { result, flush } = start(xml, EVENTS, { blackboard: { s: 0 } });
    expect(await Promise.race([result, flush()])).toBe("SUCCESS");
  });

  test("an action's wakeAt stands through other ticks, and may be called between them", async () => {
    const Nap = statefulAction("Nap", {
      onStart(context, env) {
        env.context = context;
        context.wakeAt(50);
        return "RUNNING";
      },
      onRunning: () => "RUNNING",
    });
    const { tree, env, clock, times } = start("<Nap/>", EVENTS, { nodes: [Nap] });
    tree.blackboard.set("other", 1);
    await clock.advance(60);
    env.context.wakeAt(80);
    await clock.advance(60);
    expect(times).toEqual([0, 0, 50, 80]);
  });

  test("a heartbeat does not keep the tree awake", async () => {
    const xml = `<ReactiveSequence><Script code="beats += 1"/>${waiting}</ReactiveSequence>`;
    const { clock, times } = start(xml, EVENTS, { blackboard: { open: false, beats: 0 } });
    await clock.advance(1000);
    expect(times).toEqual([0, 0]);
  });

  test("loops go on without being woken", async () => {
    const xml =
      '<Repeat num_cycles="2"><LoopInt queue="1;2"><AsyncSequence><Sync plan="S"/><Sync plan="S"/></AsyncSequence></LoopInt></Repeat>';
    expect(await start(xml, EVENTS).result).toBe("SUCCESS");
  });

  test("an output that is written between ticks wakes the tree", async () => {
    const Feed = statefulAction("Feed", {
      ports: { out: output(t.boolean) },
      onStart({ outputs }, env) {
        env.outputs = outputs;
        return "RUNNING";
      },
      onRunning: () => "RUNNING",
    });
    const xml = `<Parallel success_count="1">${waiting}<Feed out="{open}"/></Parallel>`;
    const { env, result } = start(xml, EVENTS, { ...closed, nodes: [Feed] });
    env.outputs.out = true;
    expect(await result).toBe("SUCCESS");
  });
});

test("however often a node wakes the tree, the event loop gets its turns", async () => {
  function restless({ wake }) {
    wake();
    return "RUNNING";
  }
  const { tree, result } = start("<Spin/>", EVENTS, {
    nodes: [statefulAction("Spin", { onStart: restless, onRunning: restless })],
  });
  setImmediate(() => tree.halt());
  expect(await result).toBe("IDLE");
});

describe("a run ends", () => {
  test("with IDLE after a halt, even in a long sleep, and no tick follows", async () => {
    const { tree, clock, times, result } = start('<Sleep msec="60000"/>', { periodMs: 5000 });
    tree.halt();
    expect([await result, times, clock.pending]).toEqual(["IDLE", [0], 0]);
  });

  test("with the signal's reason after an abort, once the wind-down is over", async () => {
    const controller = new AbortController();
    const { jobs, flush, calls, result } = start("<Job/>", { signal: controller.signal });
    controller.abort("enough");
    expect([calls(), await Promise.race([result, flush()])]).toEqual(["Job:start Job:abort", undefined]);
    jobs.Job.resolve();
    expect([await result, getEventListeners(controller.signal, "abort")]).toEqual(["enough", []]);
  });

  test("without a tick if the signal was already aborted", async () => {
    const { times, result } = start("<Job/>", { signal: AbortSignal.abort("never mind") });
    expect([await result, times]).toEqual(["never mind", []]);
  });

  test("with the error of a node, once the wind-down is over", async () => {
    const { jobs, flush, result } = start('<Parallel><Job/><Sync plan="X"/></Parallel>', {});
    expect(await Promise.race([result, flush()])).toBeUndefined();
    jobs.Job.resolve();
    expect(await result).toBeInstanceOf(NodeError);
  });

  test("with the outcome of its last tick, even if an observer of that halts the tree", async () => {
    const { tree } = rig('<Sync plan="X"/>');
    tree.observe(() => {}, { onTick: () => tree.halt() });
    await expect(tree.run()).rejects.toThrow(NodeError);
  });

  test("at once, with the tree unharmed, if it is given a controller or a bare signal", async () => {
    const { tree } = rig('<Sync plan="S"/>');
    const controller = new AbortController();
    for (const options of [{ signal: controller }, controller.signal, 10]) {
      await expect(tree.run(options)).rejects.toThrow(/signal: controller.signal/);
    }
    expect(await tree.run()).toBe("SUCCESS");
  });

  test("with an error, rather than start over, if tick() has finished the tree meanwhile", async () => {
    const { tree, env, clock, calls, result } = start('<Act plan="RS"/>', {});
    env.step = 1;
    tree.tick();
    await clock.advance(10);
    expect([(await result).message, calls()]).toEqual([
      expect.stringMatching(/Use one or the other/),
      "Act:start Act:running",
    ]);
  });

  test("at once if the tree is already being run, or the period is no time", async () => {
    const { tree } = start("<Job/>", {});
    await expect(tree.run()).rejects.toThrow(/already being run/);
    await expect(tree.run({ periodMs: -1 })).rejects.toThrow(/periodMs/);
  });
});

test("one loop drives many trees on one timer, and each ends on its own", async () => {
  const { blueprint, clock } = rig('<Act plan="RS"/>');
  const loop = new RunLoop({ periodMs: 10 });
  const envs = [0, 1, 2].map(() => ({ step: 0, calls: [] }));
  const results = envs.map((env) => loop.run(createTree(blueprint, { env, clock })));
  expect(clock.pending).toBe(1);
  envs[1].step = 1;
  await clock.advance(20);
  expect([await results[1], envs.map(({ calls }) => calls.length)]).toEqual(["SUCCESS", [3, 2, 3]]);
});

test("each tree keeps its own async context, whichever timer, wake or halt reaches it", async () => {
  const user = new AsyncLocalStorage();
  const note = (_, { calls }) => calls.push(user.getStore()) && "RUNNING";
  const Mine = statefulAction("Mine", { onStart: note, onRunning: note, onHalted: note });
  const first = rig("<Finally><Mine/><Timeout msec='15'><Mine/></Timeout></Finally>", { nodes: [Mine] });
  const { blueprint, clock } = first;
  const trees = [first.tree, createTree(blueprint, { clock, env: { calls: [] }, onReport() {} })];
  const loop = new RunLoop();
  const endings = trees.map((tree, index) => user.run(index, () => loop.run(tree)));
  await user.run("another", async () => {
    for (const step of ["wake", "halt"]) {
      for (const tree of trees) tree[step]();
      await clock.advance(25);
    }
  });
  await Promise.all(endings);
  expect(trees.map(({ env }) => [...new Set(env.calls)])).toEqual([[0], [1]]);
});

test.each([
  [5, 0],
  [50, 1],
])("on the machine's clock, a first tick of eight nodes that take %d ms each gives %d reports", async (ms, count) => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  onTestFinished(() => vi.restoreAllMocks());
  const { tree, env, reports } = rig(`<Sequence>${`<Busy ms="${ms}"/>`.repeat(8)}</Sequence>`, {
    nodes: [Busy],
    clock: undefined,
  });
  env.clock = {
    jump(by) {
      now += by;
    },
  };
  await tree.run();
  expect(reports).toHaveLength(count);
});
