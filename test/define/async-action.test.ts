import { asyncAction, generatorAction, input, LogicError, output, polledCondition, t } from "tickwood";
import { describe, expect, test } from "vitest";
import { rig, thrownBy } from "../support/rig.ts";

describe("an async action", () => {
  test.each([
    [undefined, "SUCCESS"],
    [false, "FAILURE"],
    ["FAILURE", "FAILURE"],
  ])("is RUNNING until it resolves to %s, and then %s", async (value, status) => {
    const { tick, ticks, jobs, flush } = rig("<Job/>");
    expect(ticks(2)).toEqual(["RUNNING Job:start", "RUNNING"]);
    jobs.Job.resolve(value);
    await flush();
    expect(tick()).toBe(status);
  });

  test("that is rejected throws from the next tick, which halts the rest", async () => {
    const { tick, jobs, flush, calls } = rig('<Parallel><Job/><Act plan="R"/></Parallel>');
    tick();
    jobs.Job.reject(new Error("offline"));
    await flush();
    expect(thrownBy(tick)).toMatchObject({ path: "Main/Parallel/Job", cause: { message: "offline" } });
    expect(calls()).toBe("Job:abort Act:halt");
  });

  test("whose rejection no tick takes has it reported", async () => {
    const { tree, tick, jobs, flush, reports } = rig("<Job/>");
    tick();
    jobs.Job.reject(new Error("offline"));
    await flush();
    tree.halt();
    expect(reports).toMatchObject([{ message: "Main/Job threw before it was halted: offline" }]);
  });

  test("fails with the message of a rejection that failOn accepts", async () => {
    const Fetch = asyncAction("Fetch", {
      failOn: (error) => error instanceof RangeError,
      run: () => Promise.reject(new RangeError("too far")),
    });
    const { tree, tick, flush } = rig("<Fetch/>", { nodes: [Fetch] });
    tick();
    await flush();
    expect([tick(), tree.lastFailure.reason]).toEqual(["FAILURE", "too far"]);
  });

  test.each(["resolve", "reject"])("that was halted does not %s into the next activation", async (settle) => {
    const { tree, tick, jobs, flush, reports } = rig("<Job/>");
    tick();
    const old = jobs.Job;
    tree.halt();
    expect(old.context.signal.reason.message).toBe("Job was halted: the caller halted the tree");
    old[settle](false);
    await flush();
    expect([tick(), tick(), reports]).toEqual(["RUNNING Job:abort Job:start", "RUNNING", []]);
  });

  const Writer = asyncAction("Writer", {
    ports: { out: output(t.number) },
    run(context, env) {
      env.context = context;
      return new Promise(() => {});
    },
  });

  test("has its outputs land at the next tick, and none after a halt", () => {
    const { tree, tick, env } = rig('<Writer out="{x}"/>', { nodes: [Writer] });
    tick();
    env.context.outputs.out = 1;
    expect(tree.blackboard.get("x")).toBeUndefined();
    tick();
    env.context.outputs.out = 2;
    tree.halt();
    env.context.outputs.out = 3;
    tick();
    expect(tree.blackboard.get("x")).toBe(1);
  });

  test("that first asks for its signal, or defers, after a halt finds it aborted, and is released at once", () => {
    const { tree, tick, env, calls } = rig("<Writer/>", { nodes: [Writer] });
    tick();
    tree.halt();
    env.context.defer(() => env.calls.push("released"));
    expect([env.context.signal.aborted, calls()]).toEqual([true, "released"]);
  });
});

describe("a generator action", () => {
  const Walk = generatorAction("Walk", {
    ports: { steps: input(t.integer) },
    *run({ inputs }, env) {
      try {
        for (let step = 0; step < inputs.steps; step++) yield void env.calls.push(step);
      } finally {
        env.calls.push("stop");
      }
    },
  });
  const walking = (steps) => rig(`<Walk steps="${steps}"/>`, { nodes: [Walk] });

  test("is RUNNING for one tick at each yield", () => {
    expect(walking(2).ticks(3)).toEqual(["RUNNING 0", "RUNNING 1", "SUCCESS stop"]);
  });

  test("never finishes in its starting tick", () => {
    expect(walking(0).ticks(2)).toEqual(["RUNNING stop", "SUCCESS"]);
  });

  test("runs its finally on a halt, and then starts afresh", () => {
    const { tree, tick } = walking(2);
    tick();
    tree.halt();
    expect(tick()).toBe("RUNNING stop 0");
  });

  test.each([
    async function* () {},
    function* () {
      yield Promise.resolve();
    },
  ])("cannot await: %#", (run) => {
    expect(rig("<Bad/>", { nodes: [generatorAction("Bad", { run })] }).tick).toThrow(LogicError);
  });
});

describe("a polled condition", () => {
  const IsFree = polledCondition("IsFree", {
    ports: { door: input(t.string) },
    maxAgeMs: 100,
    intervalMs: 40,
    poll: ({ inputs, signal }, env) =>
      new Promise((resolve, reject) => env.asked.push({ ...inputs, signal, resolve, reject })),
  });

  async function answered() {
    const stage = rig('<IsFree door="{door}"/>', { nodes: [IsFree], blackboard: { door: "front" } });
    stage.env.asked = [];
    expect([stage.tick(), stage.reports[0].message]).toEqual([
      "RUNNING",
      "Main/IsFree waits, since there is no answer yet.",
    ]);
    stage.env.asked[0].resolve(true);
    await stage.flush();
    return stage;
  }

  test("gives the last answer, and asks again only after its interval, one question at a time", async () => {
    const { ticks, clock, env } = await answered();
    expect([ticks(2), env.asked.length]).toEqual([["SUCCESS", "SUCCESS"], 1]);
    clock.jump(90);
    expect([ticks(2), env.asked.length]).toEqual([["SUCCESS", "SUCCESS"], 2]);
  });

  test("waits once the answer is too old, a pause included, and gives up on a question that hangs", async () => {
    const { tree, tick, clock, env, reports } = await answered();
    clock.jump(50);
    tick();
    tree.pause();
    clock.jump(100);
    tree.resume();
    expect([tick(), reports[1].message]).toEqual(["RUNNING", expect.stringContaining("is older than 100 ms")]);
    expect(env.asked.map(({ signal }) => signal.aborted)).toEqual([false, true, false]);
  });

  test("sees a change that was made to an input in place", async () => {
    const ports = { door: input(t.any) };
    const IsOpen = polledCondition("IsOpen", {
      ports,
      maxAgeMs: 100,
      poll: async ({ inputs }) => inputs.door.id === 1,
    });
    const door = { id: 1 };
    const { tick, flush } = rig('<IsOpen door="{door}"/>', { nodes: [IsOpen], blackboard: { door } });
    tick();
    await flush();
    expect(tick()).toBe("SUCCESS");
    door.id = 2;
    expect(tick()).toBe("RUNNING");
  });

  test("keeps its answer for an input with cycles, or with the key __proto__", async () => {
    const IsOpen = polledCondition("IsOpen", { ports: { door: input(t.any) }, maxAgeMs: 100, poll: async () => true });
    const door = JSON.parse('{"__proto__": {"id": 1}}');
    Object.assign(door, { left: door, right: door });
    const { tick, flush } = rig('<IsOpen door="{door}"/>', { nodes: [IsOpen], blackboard: { door } });
    tick();
    await flush();
    expect(tick()).toBe("SUCCESS");
  });

  test("gives up on a question in time even if it is no longer ticked", async () => {
    const { tick, clock, env } = await answered();
    clock.jump(40);
    tick();
    await clock.advance(100);
    expect([env.asked[1].signal.aborted, clock.pending]).toEqual([true, 0]);
  });

  test("does not use the answer for other inputs", async () => {
    const { tree, tick, env } = await answered();
    tree.blackboard.set("door", "back");
    expect([tick(), env.asked[1].door]).toEqual(["RUNNING", "back"]);
  });

  test.each([
    "<Sequence><Inverter>#</Inverter>@</Sequence>",
    "<Fallback>#@</Fallback>",
    "<IfThenElse>#@@</IfThenElse>",
  ])("with no answer is no go-ahead in %s, and says so once", async (shape) => {
    const xml = shape.replace("#", '<IsFree door="a"/>').replaceAll("@", '<Act plan="R"/>');
    const { ticks, tick, env, reports, flush } = rig(xml, { nodes: [IsFree] });
    env.asked = [];
    expect([ticks(3), reports.map(({ kind }) => kind)]).toEqual([Array(3).fill("RUNNING"), ["no-data"]]);
    env.asked[0].resolve(false);
    await flush();
    expect(tick()).toBe("RUNNING Act:start");
  });

  test("halts what it guards when its answer grows old, and waits on in a snapshot", async () => {
    const xml =
      '<Sequence><Sync plan="S"/><ReactiveSequence><IsFree door="a"/><Act plan="R"/></ReactiveSequence></Sequence>';
    const { tree, tick, env, clock, flush } = rig(xml, { nodes: [IsFree] });
    env.asked = [];
    tick();
    env.asked[0].resolve(true);
    await flush();
    tick();
    clock.jump(100);
    expect(tick()).toBe("RUNNING Act:halt");
    const restored = rig(xml, { nodes: [IsFree], snapshot: tree.snapshot() });
    restored.env.asked = [];
    expect(restored.tick()).toBe("RUNNING");
  });
});
