import { asyncAction, build, control, Finally, Sleep, statefulAction, syncAction } from "tickwood";
import { describe, expect, test } from "vitest";
import { Act, Sync } from "../support/planned-leaves.ts";
import { Job, rig, thrownBy } from "../support/rig.ts";

const act = (name, plan = "R") => `<Act name="${name}" plan="${plan}"/>`;
const sync = (name, plan = "S") => `<Sync name="${name}" plan="${plan}"/>`;
const work = (name, ms, stopMs = 0) => `<Work name="${name} ${ms} ${stopMs}"/>`;

/** Its name says how long it works, and how long it takes to stop. */
const Work = asyncAction("Work", {
  async run({ name, signal }, { calls, clock }) {
    const [label, ms, stopMs] = name.split(" ");
    calls.push(`${label}@${clock.now()}`);
    await clock.sleep(Number(ms), signal).catch(() => clock.sleep(Number(stopMs)));
    calls.push(`${label}:${signal.aborted ? "stopped" : "done"}@${clock.now()}`);
  },
});
const Stop = syncAction("Stop", { tick: (_, { calls, tree }) => void (calls.push("Stop") && tree.halt()) });
const Stuck = statefulAction("Stuck", {
  onStart: () => "RUNNING",
  onRunning: () => "RUNNING",
  onHalted: () => Promise.reject(new Error("jammed")),
});

function stage(xml, options) {
  const made = rig(xml, { ...options, nodes: [Work, Stop, Stuck, ...(options?.nodes ?? [])] });
  Object.assign(made.env, { clock: made.clock, tree: made.tree });
  /** How the run ended, when, and what was done by then. */
  async function run(runOptions, meanwhile) {
    const describeEnd = (end) => `${end?.name ?? end}@${made.clock.now()} ${made.calls()}`;
    const ended = made.tree.run(runOptions).then(describeEnd, describeEnd);
    await meanwhile?.();
    await made.clock.advance(7000);
    return ended;
  }
  return { ...made, run };
}

describe("Finally", () => {
  test.each([
    ["S", "S", "SUCCESS"],
    ["F", "S", "FAILURE"],
    ["S", "F", "FAILURE"],
  ])("runs its cleanup after %s, and with %s from that gives %s", (body, cleanup, status) => {
    const { ticks } = rig(`<Finally>${sync("work", body)}${act("tidy", `R${cleanup}`)}</Finally>`);
    expect(ticks(2)).toEqual(["RUNNING work tidy:start", `${status} tidy:running`]);
  });

  test.each([10, Infinity])(
    "under a Timeout stops its body and then runs its cleanup (period %d)",
    async (periodMs) => {
      const { run, tree } = stage(
        `<Timeout msec="20"><Finally>${work("move", 99, 30)}${work("free", 15)}</Finally></Timeout>`,
      );
      expect(await run({ periodMs })).toBe("FAILURE@65 move@0 move:stopped@50 free@50 free:done@65");
      expect(tree.lastFailure.reason).toBe("timed out after 20 ms");
    },
  );

  test("finishes its cleanup before an aborted run ends", async () => {
    const { run } = stage(`<Finally><Sleep msec="999"/><Sequence>${work("a", 5)}${work("b", 5)}</Sequence></Finally>`);
    const aborter = new AbortController();
    expect(await run(aborter, () => aborter.abort())).toBe("AbortError@10 a@0 a:done@5 b@5 b:done@10");
  });

  test.each([
    `<Timeout msec="20"><Finally>${work("move", 99, 6000)}${work("free", 5)}</Finally></Timeout>`,
    `<Finally><Timeout msec="20">${work("move", 99, 6000)}</Timeout>${work("free", 5)}</Finally>`,
  ])("outwaits a body that is overdue in %s", async (xml) => {
    const { run, reports } = stage(xml);
    expect(await run({ periodMs: Infinity })).toBe("FAILURE@6025 move@0 move:stopped@6020 free@6020 free:done@6025");
    expect(reports.map(({ kind }) => kind)).toEqual(["wind-down-overdue"]);
  });

  test("is never overdue in its cleanup, and the next action waits for all of that", async () => {
    const first = `<Timeout msec="20"><Finally>${work("move", 99)}${work("free", 6000)}</Finally></Timeout>`;
    const { run, reports } = stage(`<Fallback>${first}${work("next", 1)}</Fallback>`);
    expect(await run({ periodMs: Infinity })).toMatch(/^SUCCESS@6021 .* free:done@6020 next@6020/);
    expect(reports).toEqual([]);
  });

  test("starts nothing within the halt, and inner cleanups go first", () => {
    const inner = `<Finally>${act("work")}${act("inner", "RRS")}</Finally>`;
    const { tree, tick, ticks, calls } = rig(`<Finally>${sync("lock")}${inner}${sync("outer")}</Finally>`);
    tick();
    tree.halt();
    expect([calls(), ...ticks(2)]).toEqual([
      "work:halt",
      "RUNNING inner:start",
      "RUNNING inner:running outer lock work:start",
    ]);
  });

  test("keeps a cleanup that has begun, through any number of halts, until a reset", () => {
    const { tree, tick, calls, reports } = rig(`<Finally>${sync("work")}${act("tidy")}</Finally>`);
    tick();
    tree.halt();
    expect(tick()).toBe("RUNNING tidy:running");
    tree.halt();
    expect(calls()).toBe("");
    tree.reset();
    expect([calls(), reports[0].message]).toEqual([
      "tidy:halt",
      "The cleanup Main/Finally/tidy was cut off by a reset.",
    ]);
    expect(tick()).toBe("RUNNING work tidy:start");
  });

  test("cleans up after a throw, but not again after its cleanup's own", async () => {
    const { run } = stage(`<Finally>${sync("work", "X")}${sync("tidy", "X")}</Finally>`);
    expect(await run()).toBe("NodeError@0 work tidy");
    const { tree, tick, calls } = rig(`<Finally>${sync("work")}<Sequence>${sync("tidy", "X")}</Sequence></Finally>`);
    thrownBy(tick);
    await tree.settled();
    expect(calls()).toBe("work tidy");
  });

  test("gives its cleanup's error to whoever waits for it, and reports its failure", async () => {
    const { tree, tick, reports } = rig(
      `<Finally><Finally>${act("work")}${sync("a", "F")}</Finally>${sync("b", "X")}</Finally>`,
    );
    tick();
    tree.halt();
    await expect(tree.settled()).rejects.toThrow("Main/Finally/b threw");
    expect(reports[0].message).toBe("The cleanup Main/Finally/Finally/a failed, at Main/Finally/Finally/a.");
  });

  test("cleans up before the action that displaces it starts", () => {
    const dock = `<Sequence><Cond plan="FSS"/>${act("dock")}</Sequence>`;
    const { ticks } = rig(
      `<ReactiveFallback>${dock}<Finally>${act("work")}${sync("tidy")}</Finally></ReactiveFallback>`,
    );
    expect(ticks(3).slice(1)).toEqual(["RUNNING Cond work:halt", "RUNNING tidy dock:start"]);
  });

  test.each([
    ["ParallelAll", "IDLE Cond move:halt park:start Stop", "park:running last"],
    ["Sequence", "RUNNING Cond move:halt park:start", "park:running Stop"],
  ])("runs each step of a cleanup once, though one halts the tree, in a %s", (tag, second, third) => {
    for (const isWatched of [false, true]) {
      const body = `<ReactiveSequence><Cond plan="SFFF"/>${act("move")}</ReactiveSequence>`;
      const { tree, ticks } = stage(
        `<Finally>${body}<${tag}>${act("park", "RRS")}<Stop/>${sync("last")}</${tag}></Finally>`,
      );
      if (isWatched) tree.observe(() => {});
      const seen = ticks(4);
      expect(seen.slice(1, 3)).toEqual([second, expect.stringContaining(third)]);
      expect(
        seen
          .join(" ")
          .split("Cond", 3)
          .join()
          .match(/Stop|last/g),
      ).toEqual(["Stop", "last"]);
    }
  });

  test("does not clean up after a stop that failed, nor keep the run waiting", async () => {
    const { run, tree, tick } = stage(`<Timeout msec="20"><Finally><Stuck/>${sync("free")}</Finally></Timeout>`);
    expect(await run()).toBe("FAILURE@20 ");
    expect([tick(), tree.lastFailure.reason]).toEqual(["FAILURE", expect.stringContaining("Stuck failed to stop")]);
  });

  test("pauses its cleanup with the tree, and keeps it in a snapshot", () => {
    const xml = `<Finally>${act("work")}<Sequence>${sync("a")}${act("b")}</Sequence></Finally>`;
    const { tree, tick, calls } = rig(xml);
    tick();
    tree.halt();
    expect(rig(xml, { snapshot: tree.snapshot() }).tick()).toBe("RUNNING a b:start");
    tick();
    tree.pause();
    expect([calls(), rig(xml, { snapshot: tree.snapshot() }).tick()]).toEqual(["b:halt", "RUNNING b:start"]);
  });

  test("finishes its cleanup although the RunTree around it was halted", async () => {
    const inner = build(Finally(Act({ name: "work", plan: "R" }), Sleep({ msec: 15 })));
    const first = '<Timeout msec="20"><RunTree tree="{inner}"/></Timeout>';
    const { run } = stage(`<Fallback>${first}${work("next", 1)}</Fallback>`, { blackboard: { inner } });
    expect(await run({ periodMs: Infinity })).toBe("SUCCESS@36 work:start work:halt next@35 next:done@36");
  });

  test("hands its cleanup over to a run that begins meanwhile", async () => {
    const { tree, tick, run, flush } = stage(`<Finally>${work("move", 9)}${work("free", 5)}</Finally>`);
    tick();
    tree.halt();
    const settled = tree.settled();
    await flush();
    expect(await run()).toMatch(/^SUCCESS@19 .* free:done@5 move@5/);
    await settled;
  });
});

test("a control of one's own gets the same for the child that it names", async () => {
  const Mine = control("Mine", { tick: ({ children }) => children.tick(0), cleanupChild: () => 1 });
  const { tree, tick, calls } = rig("<RunTree tree='{inner}'/>", {
    blackboard: { inner: build(Mine(Act({ plan: "R" }), Sync({ plan: "S" }))) },
  });
  tick();
  tree.halt();
  await tree.settled();
  expect(calls()).toBe("Act:halt Sync");
});

describe("Saga", () => {
  const saga = (third) => `<Saga>${sync("a")}${sync("unA")}${sync("b")}${work("unB", 5)}${third}${sync("unC")}</Saga>`;
  const UNDONE = "unB@0 unB:done@5 unA";

  test.each([
    [sync("c"), "SUCCESS@0 a b c"],
    [sync("c", "F"), `FAILURE@5 a b c ${UNDONE}`],
    [sync("c", "X"), `NodeError@5 a b c ${UNDONE}`],
    [`<Sequence><Stop/>${act("c")}</Sequence>`, `IDLE@5 a b Stop ${UNDONE}`],
    ["<Stop/>", `IDLE@5 a b Stop unC ${UNDONE}`],
  ])("with the last step %s gives %s", async (third, expected) => {
    expect(await stage(saga(third)).run()).toBe(expected);
  });

  test("passes over a step that is skipped, needs no undoing for its last, and fails for its step's reason", () => {
    const skipped = '<Sync name="a" plan="S" _skipIf="true"/>';
    const { tree, tick } = rig(`<Saga>${skipped}${sync("unA")}${sync("b")}${sync("unB")}${sync("c", "F")}</Saga>`);
    expect([tick(), tree.lastFailure.name]).toEqual(["FAILURE b c unB", "c"]);
  });

  test.each(["F", "X"])("goes on undoing after an undoing gives %s", async (plan) => {
    const { run } = stage(`<Saga>${sync("a")}${sync("unA")}${sync("b")}${sync("unB", plan)}${sync("c", "F")}</Saga>`);
    expect(await run()).toMatch(/@0 a b c unB unA$/);
  });

  test.each([2, 50])("undoes %i steps beside another Saga, and the next action waits for both", async (count) => {
    const names = (prefix) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
    const long = (prefix, undo) =>
      `<Saga>${names(prefix)
        .map((name) => `<AlwaysSuccess/>${undo(name)}`)
        .join("")}<Sleep msec="999"/></Saga>`;
    const both = `<Parallel>${long("a", (name) => work(name, 3))}${long("b", sync)}</Parallel>`;
    const { run } = stage(`<Fallback><Timeout msec="10">${both}</Timeout>${work("next", 1)}</Fallback>`);
    const calls = (await run()).split(" ").slice(1);
    const startsOf = (prefix) =>
      calls.filter((call) => call[0] === prefix && !call.includes(":")).map((call) => call.split("@")[0]);
    expect([startsOf("a"), startsOf("b")]).toEqual([names("a").reverse(), names("b").reverse()]);
    const end = 10 + 3 * count;
    expect(calls.slice(-3)).toEqual([`a0:done@${end}`, `next@${end}`, `next:done@${end + 1}`]);
  });

  test("goes on undoing when it is halted in that", async () => {
    const { run, tree } = stage(saga(sync("c", "F")));
    expect(await run({}, () => tree.halt())).toBe(`IDLE@5 a b c ${UNDONE}`);
  });

  test.each([
    "<Job/>",
    `<Sequence>${sync("log")}<Timeout msec="99"><Job/></Timeout></Sequence>`,
    '<RunTree tree="{inner}"/>',
  ])("undoes %s if its work ended just before the halt", async (step) => {
    for (const rest of ["", act("next")]) {
      const options = { blackboard: { inner: build(Job()) } };
      const { tree, tick, jobs, flush, calls } = rig(`<Saga>${step}${sync("refund")}${rest}</Saga>`, options);
      tick();
      jobs.Job.resolve();
      await flush();
      tree.halt();
      await tree.settled();
      expect(calls()).toBe("refund");
    }
  });
});
