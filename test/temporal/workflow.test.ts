import { setTimeout } from "node:timers/promises";
import { Worker } from "@temporalio/worker";
import { describe, expect, test, vi } from "vitest";
import { setEntries, treeState, updateEntries } from "../../src/temporal/messages.ts";
import { onTemporal } from "../support/temporal.ts";
import { Do, document, stage } from "./stage.ts";

const Saga = (...steps) => `<Saga>${steps.map((step) => (step.includes("<") ? step : Do(step))).join("")}</Saga>`;
const Forever = (child) => `<KeepRunningUntilFailure>${child}</KeepRunningUntilFailure>`;
const Timeout = (ms, child) => `<Timeout msec="${ms}">${child}</Timeout>`;
const Repeat = (rounds, ...children) =>
  `<Repeat num_cycles="${rounds}"><Sequence>${children.join("")}</Sequence></Repeat>`;
const Until = (test) => `<WaitUntil><ScriptCondition code="${test}"/></WaitUntil>`;
const Unless = (test, child) => `<ReactiveFallback><ScriptCondition code="${test}"/>${child}</ReactiveFallback>`;
const Sequence = (...children) => `<Sequence>${children.join("")}</Sequence>`;
const soon = (check) => vi.waitFor(check, { timeout: 45_000, interval: 50 });
const short = { continueAfter: { events: 30 } };

onTemporal("a tree's workflow", (server) => {
  const { start, startType, write, bundles, runWorker, logs } = stage(server);

  /** The step "gate" ends, and `meanwhile` happens, while no worker runs the workflow. */
  async function whileAway(tree, meanwhile) {
    const taskQueue = crypto.randomUUID();
    const activities = await runWorker({ taskQueue, workflowBundle: undefined });
    return activities.run(async () => {
      const workflows = () => runWorker({ taskQueue, enableNonLocalActivities: false, maxCachedWorkflows: 0 });
      const mission = await start(tree, {}, { taskQueue });
      await (await workflows()).run(() => mission.began("gate"));
      const { length } = mission.calls;
      mission.open();
      await soon(async () => expect((await mission.describe()).raw.pendingActivities).toEqual([]));
      await meanwhile(mission);
      expect(mission.calls).toHaveLength(length);
      return { log: mission.log, status: await (await workflows()).run(mission.ending) };
    });
  }

  test.concurrent.each([
    ["takes a result that comes together with its deadline", Do("gate"), ["COMPLETED", "gate"]],
    [
      "or undoes it, if the step cannot end in time",
      Sequence(Do("gate"), "<AlwaysSuccess/>"),
      ["FAILED", "gate", "undo"],
    ],
  ])("%s", async (_, step, expected) => {
    const fired = (mission) => soon(async () => expect(await mission.count("timerFired")).toBe(1));
    const { status, log } = await whileAway(Saga(Timeout(8000, step), "undo"), fired);
    expect([status, ...log]).toEqual(expected);
  });

  describe.concurrent("with an activity as a node", () => {
    test("passes its inputs, takes its outputs, and ends with the blackboard", async () => {
      const steps = '<Count step="a" value="{n}" out="{first}"/><Do step="b" value="{first}" out="{second}"/>';
      const mission = await start(Sequence(steps), { n: "7" });
      expect(await mission.result()).toEqual({
        status: "SUCCESS",
        blackboard: { n: "7", first: "a:7", second: "b:a:7" },
      });
    });

    test("gives a step one key over its retries, and another in each round and mission", async () => {
      const missions = [await start(Repeat(2, Do("flaky"))), await start(Repeat(2, Do("flaky")))];
      await Promise.all(missions.map((mission) => mission.result()));
      const keys = missions.flatMap(({ calls }) => calls.map(({ key }) => key));
      expect(keys.map((key) => keys.indexOf(key))).toEqual([0, 0, 2, 2, 4, 4, 6, 6]);
    });

    test("fails with the node and the reason once the retries are used up", async () => {
      const mission = await start(Saga("a", "undo a", "broken"));
      const failure = await mission.failure();
      expect(failure).toMatchObject({ type: "TreeFailure", message: "Main/Saga/Do[3] failed: out of order" });
      expect(failure.cause.name).toBe("ActivityFailure");
      expect(mission.steps()).toEqual(["a", "broken", "broken", "broken", "undo a"]);
    });

    test("fails with a node's error, after its cleanups", async () => {
      const mission = await start(Saga("a", "undo a", "<Boom/>"));
      expect(await mission.failure()).toMatchObject({
        type: "NodeError",
        message: expect.stringMatching(/xml:1:\d+.*a bug/),
      });
      expect(mission.steps()).toEqual(["a", "undo a"]);
    });

    test("starts the next action only when a halted one has stopped, however long that takes", async () => {
      const mission = await start(Sequence(Unless("stop", Do("slow to stop")), Do("next")), { stop: false });
      await mission.began("slow to stop");
      await mission.signal(setEntries, { stop: true });
      await mission.result();
      expect(mission.log).toEqual(["slow to stop", "slow to stop stopped", "next"]);
    });
  });

  describe.concurrent("that is cancelled", () => {
    async function cancelAt(step, tree) {
      const mission = await start(tree);
      await mission.began(step);
      await mission.cancel();
      return { ...mission, ending: await mission.ending() };
    }

    test("undoes the finished steps, last first, and not one that did stop", async () => {
      const { log, ending } = await cancelAt("gate", Saga("a", "undo a", "b", "undo b", "gate", "undo gate"));
      expect([ending, ...log]).toEqual(["CANCELLED", "a", "b", "gate", "gate stopped", "undo b", "undo a"]);
    });

    test("undoes a step that completed in spite of the cancel, with its outputs", async () => {
      const late = Sequence(Do("b"), '<Do step="stubborn" value="1" out="{id}"/>');
      const { calls, log, ending } = await cancelAt(
        "stubborn",
        Saga("a", "undo a", late, '<Do step="undo" value="{id}"/>'),
      );
      expect([ending, ...log]).toEqual(["CANCELLED", "a", "b", "stubborn", "undo", "undo a"]);
      expect(calls[3].value).toBe("stubborn:1");
    });

    test("succeeds if the last step, which has no undoing, completed in spite of it", async () => {
      const { log, ending } = await cancelAt("stubborn", Saga("a", "undo a", "stubborn"));
      expect([ending, ...log]).toEqual(["COMPLETED", "a", "stubborn"]);
    });

    test("ends the same if a busy worker hears of the result together with the cancel", async () => {
      const mission = await whileAway(Saga("a", "undo a", Sequence(Do("gate"), "<AlwaysSuccess/>"), "undo"), (each) =>
        each.cancel(),
      );
      expect([mission.status, ...mission.log]).toEqual(["CANCELLED", "a", "gate", "undo", "undo a"]);
    });

    test("undoes a step that waits for its retry, since an attempt may have taken effect", async () => {
      const mission = await start(Saga('<Patient step="broken"/>', "undo"));
      await soon(async () => expect((await mission.describe()).raw.pendingActivities[0].attempt).toBe(2));
      await mission.cancel();
      expect([await mission.ending(), ...mission.log]).toEqual(["CANCELLED", "broken", "undo"]);
    });

    test("asks such a step again with its key, if its undoing needs its outputs", async () => {
      const mission = await start(
        Saga("a", "undo a", '<Do step="lost" value="1" out="{id}"/>', '<Need step="undo" value="{id}"/>'),
      );
      await soon(async () => expect((await mission.describe()).raw.pendingActivities[0].attempt).toBe(2));
      await mission.cancel();
      expect([await mission.ending(), ...mission.log]).toEqual(["CANCELLED", "a", "lost", "lost", "undo", "undo a"]);
      const [, first, second, undoing] = mission.calls;
      expect([second.key, undoing.value]).toEqual([first.key, "lost:1"]);
    });

    test("undoes a step whose second attempt was stopped", async () => {
      const mission = await start(Saga("flaky gate", "undo"));
      await soon(() => expect(mission.calls).toHaveLength(2));
      await mission.cancel();
      expect([await mission.ending(), mission.log.at(-1)]).toEqual(["CANCELLED", "undo"]);
    });

    test("runs cleanups that sleep and wait for signals, without polling them", async () => {
      const cleanup = Sequence('<Sleep msec="300"/>', Do("b"), Until("go"), Do("c"));
      const mission = await start(`<Finally>${Do("gate")}${cleanup}</Finally>`, { go: false });
      await mission.began("gate");
      await mission.cancel();
      await mission.began("b");
      await mission.executeUpdate(updateEntries, { args: [{ go: true }] });
      expect([await mission.ending(), mission.log.at(-1)]).toEqual(["CANCELLED", "c"]);
      expect(await mission.count("timerStarted")).toBe(1);
    });

    test("lets a cleanup that has begun keep its timer", async () => {
      const { log, ending } = await cancelAt(
        "b",
        `<Finally>${Do("a")}${Sequence(`<Parallel><Ring/>${Do("b")}</Parallel>`, Do("c"))}</Finally>`,
      );
      expect([ending, ...log].join()).toMatch(/(CANCELLED|COMPLETED),a,b,c/);
    });
  });

  test("undoes a step that completed after its Timeout, before it tries again", async () => {
    const step = Timeout(3000, Do("stubborn once"));
    const mission = await start(
      Saga(
        "a",
        "undo a",
        `<RetryUntilSuccessful num_attempts="5">${Sequence(Do("b"), step)}</RetryUntilSuccessful>`,
        "undo",
      ),
    );
    await mission.result();
    expect(mission.log).toEqual(["a", "b", "stubborn once", "undo", "b", "stubborn once"]);
  });

  describe.concurrent("with a step that ran out of time, and so may have taken effect,", () => {
    const brief = '<Brief step="stubborn once"/>';

    test("undoes it before the earlier ones", async () => {
      const mission = await start(Saga("a", "undo a", brief, "undo"));
      expect((await mission.failure()).message).toMatch(/^Main.Saga.Brief failed: .*timeout/i);
      expect(mission.log.filter((step) => step !== "stubborn once")).toEqual(["a", "undo", "undo a"]);
    });

    test("gives it the same key in a retry", async () => {
      const mission = await start(`<RetryUntilSuccessful num_attempts="9">${brief}</RetryUntilSuccessful>`);
      await mission.result();
      expect(mission.calls.length).toBeGreaterThan(1);
      expect(new Set(mission.calls.map(({ key }) => key)).size).toBe(1);
    });
  });

  describe.concurrent("starts a step again that completed after its halt", () => {
    const stubborn = Unless("stop", Do("stubborn once"));
    test.each([
      [
        "with its key, in a retry",
        `<RetryUntilSuccessful num_attempts="-1"><Inverter>${stubborn}</Inverter></RetryUntilSuccessful>`,
        1,
      ],
      [
        "with its key, in a SequenceWithMemory",
        Forever(Unless("stop", `<SequenceWithMemory>${Do("stubborn once")}<AlwaysFailure/></SequenceWithMemory>`)),
        1,
      ],
      [
        "with a new key, in the next round",
        Forever(`<RetryUntilSuccessful num_attempts="2">${stubborn}</RetryUntilSuccessful>`),
        2,
      ],
    ])("%s", async (_, tree, count) => {
      const mission = await start(tree, { stop: false });
      await mission.began("stubborn once");
      for (const stop of [true, false]) await mission.executeUpdate(updateEntries, { args: [{ stop }] });
      await soon(() => expect(mission.calls.length).toBeGreaterThan(1));
      await mission.terminate().catch(() => {});
      expect(new Set(mission.calls.slice(0, 2).map(({ key }) => key)).size).toBe(count);
    });
  });

  describe.concurrent("with a child workflow as a node", () => {
    test("fails if the child does", async () => {
      write("failing.xml", document("<AlwaysFailure/>"));
      const mission = await start('<Child file="failing.xml"/>');
      expect(await mission.failure()).toMatchObject({
        type: "TreeFailure",
        message: "Main/Child failed: Main/AlwaysFailure failed.",
      });
    });

    test("cancels the child on a halt, and waits for its end", async () => {
      write("sleeping.xml", document('<Sleep msec="3600000"/>'));
      const mission = await start(Saga("a", "undo a", '<Child file="sleeping.xml"/>'));
      await soon(async () => expect(await mission.count("childWorkflowExecutionStarted")).toBe(1));
      await mission.cancel();
      expect([await mission.ending(), ...mission.log]).toEqual(["CANCELLED", "a", "undo a"]);
      expect(
        (await mission.events()).filter((type) => /Canceled$|Scheduled$/.test(type) && !type.startsWith("workflow")),
      ).toEqual(["activityTaskScheduled", "childWorkflowExecutionCanceled", "activityTaskScheduled"]);
    });
  });

  test("names the input of an activity that JSON cannot hold", async () => {
    const mission = await start(Saga("a", "undo a", Sequence('<Odd into="{odd}"/>', '<Do step="b" value="{odd}"/>')));
    expect((await mission.failure()).message).toMatch(/Sequence.Do.*input "value" must be JSON/);
    expect(mission.log).toEqual(["a", "undo a"]);
  });

  describe.concurrent("takes signals and updates", () => {
    test("that come before its tree, and lets a tick see each value", async () => {
      const { taskQueue, run } = await runWorker();
      const mission = await start(Sequence(Until("n == 1"), Until("n == 2"), Until("n == 3")), { n: 0 }, { taskQueue });
      for (const n of [1, 2, 3]) await mission.signal(setEntries, { n });
      expect((await run(() => mission.result())).blackboard).toEqual({ n: 3 });
    });

    test("and drops or refuses bad ones whole", async () => {
      const mission = await start(Sequence(Until("go"), '<Count step="a" value="{n}"/>'), { go: false, n: 1 });
      for (const bad of [undefined, null, "go", [1], { go: true, n: "many" }]) await mission.signal(setEntries, bad);
      const refusal = await mission
        .executeUpdate(updateEntries, { args: [{ go: true, n: 1.5 }] })
        .catch(({ cause }) => cause);
      expect(refusal.message).toBe('The entry "n" cannot be set: expected a whole number, not 1.5.');
      await mission.executeUpdate(updateEntries, { args: [JSON.parse('{ "go": true, "__proto__": 2 }')] });
      expect(
        Object.entries((await mission.result()).blackboard)
          .sort()
          .join(" "),
      ).toBe("__proto__,2 go,true n,1");
      expect(await mission.count("workflowTaskFailed")).toBe(0);
    });

    test.each(["declared", "declaredInCode"])("by the declared keys, in the workflow %s", async (type) => {
      write("declared.xml", document(Sequence(Until("go"), '<SetBlackboard value="5" output_key="n"/>')));
      const mission = await startType(type, { args: [{ blackboard: { go: false, note: "old" } }] });
      const refusal = (entries) =>
        mission.executeUpdate(updateEntries, { args: [entries] }).catch(({ cause }) => cause.message);
      await mission.signal(setEntries, { go: true, note: 5 });
      expect(await refusal({ go: true, nte: "a" })).toMatch(/has no key "nte".*"note"/);
      expect(await refusal({ go: "yes" })).toMatch(/The entry "go" cannot be set/);
      await mission.signal(setEntries, { go: true, note: null });
      expect((await mission.result()).blackboard).toEqual({ go: true, n: 5 });
      await Worker.runReplayHistory({ workflowBundle: bundles.second }, await mission.fetchHistory());
    });

    test("and tells its state, also after its end", async () => {
      const mission = await start(Sequence(Do("a"), Do("gate"), Do("refuse")), { n: 1 });
      await mission.began("gate");
      const state = await mission.query(treeState);
      expect(state).toMatchObject({ status: "RUNNING", statuses: { 2: "RUNNING" }, entries: [{ key: "n", value: 1 }] });
      expect(state.outcomes.map(({ uid, to }) => `${uid} ${to}`)).toEqual([
        "1 RUNNING",
        "2 RUNNING",
        "2 SUCCESS",
        "3 RUNNING",
      ]);
      expect(state.outline.nodes).toHaveLength(4);
      mission.open();
      await mission.ending();
      const last = await mission.query(treeState, { outline: false });
      expect([last.status, last.failure.reason, last.outline]).toEqual(["FAILURE", "no", undefined]);
    });
  });

  test("tells values that JSON lacks as text and lists", async () => {
    const mission = await start('<Odd into="{odd}"/>');
    const odd = { id: "18446744073709551616", seen: [["a", ["Infinity"]]], none: null };
    expect((await mission.result()).blackboard).toEqual({ odd });
    expect((await mission.query(treeState)).entries).toMatchObject([{ value: odd }]);
  });

  test("says what a worker lacks that was made without treeWorker()", async () => {
    const { taskQueue, run } = await runWorker({ activities: { other() {} } });
    const mission = await start(Do("a"), {}, { taskQueue });
    await run(() => soon(() => expect(logs.join()).toContain("the options from treeWorker()")));
    await mission.terminate();
  });

  test("refuses first entries that are not under `blackboard`", async () => {
    const mission = await startType("inCode", { args: [{ order: 1 }] });
    expect(await mission.failure()).toMatchObject({ type: "BadEntries" });
  });

  test.concurrent.each([
    ["an endless loop", Forever('<Script code="n += 1"/>')],
    ["a long loop", Repeat(1e9, "<AlwaysSuccess/>")],
    ["a loop of async actions", Repeat(-1, "<Instant/>")],
    ["a polling action", "<Poll/>"],
    ["an action that always wakes it", "<Restless/>"],
    ["a generator", "<Spin/>"],
  ])("rests between the ticks of %s, and hears signals meanwhile", async (_, child) => {
    const mission = await start(Unless("stop", child), { stop: false, n: 0 }, { memo: { periodMs: 300 } });
    await soon(async () => expect(await mission.count("timerFired")).toBeGreaterThan(1));
    await mission.signal(setEntries, { stop: true });
    expect(await mission.ending()).toBe("COMPLETED");
  });

  test.concurrent.each([
    ["one step", Do("a")],
    ["a Timeout on each step", Repeat(5, Timeout(60_000, Do("a")))],
    ["Sleeps in one Timeout", Timeout(60_000, Repeat(5, Do("a"), '<Sleep msec="1"/>'))],
    ["a Saga that fails", `<ForceSuccess>${Saga("a", "d", "b", "c", "refuse")}</ForceSuccess>`],
    ["a Parallel", Sequence(`<Parallel>${Do("a")}${Do("b")}</Parallel>`, Do("c"))],
    ["a loop that ends its ticks", Unless("n == 5", Forever('<Do step="a" _onSuccess="n += 1"/>'))],
    ["a signal", Sequence(Do("a"), Timeout(60_000, Until("go")), Do("b"))],
  ])("has at most one event more than by hand, with %s", async (name, tree) => {
    const missions = [await start(tree, { n: 0, go: false }), await startType("byHand", { args: [name] })];
    const [ours, theirs] = await Promise.all(
      missions.map(async (mission) => {
        if (name === "a signal") {
          await soon(async () => expect(await mission.count("timerStarted")).toBe(1));
          await mission.signal(setEntries, { go: true });
        }
        await mission.result();
        // How many tasks two results need depends on their timing.
        return (await mission.events()).filter((type) => name !== "a Parallel" || !type.startsWith("workflowTask"));
      }),
    );
    expect(ours.length).toBeLessThanOrEqual(theirs.length + 1);
  });

  describe.concurrent("keeps its tree", () => {
    const replay = async (mission) =>
      Worker.runReplayHistory({ workflowBundle: bundles.second }, await mission.fetchHistory());

    test("from a file with includes, through a deploy that edits it and removes a node", async () => {
      const part = (body) =>
        write("parts/part.xml", `<root BTCPP_format="4"><BehaviorTree ID="Part">${body}</BehaviorTree></root>`);
      part(Sequence(Do("gate"), '<Old step="old" value="3/4"/>'));
      write("whole.xml", document('<SubTree ID="Part"/>').replace(">", '><include path="parts/part.xml"/>'));
      const first = await runWorker();
      const mission = await startType("whole.xml", { taskQueue: first.taskQueue });
      await first.run(() => mission.began("gate").then(mission.open));
      part('<Do step="new" more="1"/>');
      const second = await runWorker({ taskQueue: first.taskQueue, workflowBundle: bundles.second });
      const later = await startType("whole.xml", { taskQueue: first.taskQueue });
      await second.run(() => Promise.all([mission.result(), later.result()]));
      expect([mission.calls.at(-1), later.steps()]).toMatchObject([{ step: "old", value: [3, 4] }, ["new"]]);
    });

    test("from code, through such a deploy", async () => {
      const first = await runWorker();
      const mission = await startType("inCode", { taskQueue: first.taskQueue });
      await first.run(() => mission.began("gate").then(mission.open));
      const second = await runWorker({ taskQueue: first.taskQueue, workflowBundle: bundles.second });
      await second.run(() => mission.result());
      expect(mission.steps()).toEqual(["gate", "old", "{text}", "twice", "twice"]);
      expect(mission.calls.slice(1, 3).map(({ value }) => value)).toEqual([[1, 2], { list: [1, "2"] }]);
      await replay(mission);
    });

    test("and its chance, in a replay", async () => {
      const mission = await start(Repeat(8, `<RandomSequence>${Do("a")}<Sleep msec="1"/></RandomSequence>`));
      await mission.result();
      await replay(mission);
      expect(mission.calls).toHaveLength(8);
    });

    test("and names a node of its own code that the deploy lacks", async () => {
      const mission = await startType("withOwnNode");
      await mission.result();
      await expect(replay(mission)).rejects.toThrow("has the node Instant. Keep that in the `nodes`");
    });

    test("only once that loads, so a mended file lets it begin", async () => {
      write("mended.xml", document("<Doo/>"));
      const mission = await startType("mended.xml");
      await soon(() => expect(logs.join()).toMatch(/mended.xml:1:\d+.*Did you mean "Do"/));
      write("mended.xml", document(Do("a")));
      expect(await mission.ending()).toBe("COMPLETED");
    });
  });

  describe.concurrent("continues as new", () => {
    const counted = (step, entry) => `<Do step="${step}" value="{${entry}}" _onSuccess="${entry} += 1"/>`;
    const upTo = (count) => Array.from({ length: count }, (_, index) => index);

    test.each([1000, 0])(
      "with no step lost or repeated while steps overlap, with a cache of %i",
      async (maxCachedWorkflows) => {
        const { taskQueue, run } = await runWorker({ maxCachedWorkflows });
        const tree = `<Parallel>${Repeat(8, Timeout(60_000, counted("after y", "x")))}${Repeat(8, counted("after x", "y"))}</Parallel>`;
        const mission = await start(tree, { x: 0, y: 0 }, { memo: short, taskQueue });
        await run(() => mission.result());
        for (const step of ["after x", "after y"])
          expect(mission.calls.filter((call) => call.step === step).map(({ value }) => value)).toEqual(upTo(8));
        expect(new Set(mission.calls.map(({ key }) => key)).size).toBe(16);
        expect(mission.runs()).toBeGreaterThan(2);
      },
    );

    test("by size too", async () => {
      const mission = await start(
        Repeat(4, '<Do step="a" value="{big}"/>'),
        { big: "x".repeat(20_000) },
        { memo: { continueAfter: { bytes: 50_000 } } },
      );
      await mission.result();
      expect([mission.calls.length, mission.runs() > 1]).toEqual([4, true]);
    });

    test("with a timer's deadline, a Saga's undoings, and all signals", async () => {
      const wait = `<Parallel>${Repeat(6, Do("b"))}<Sleep msec="3600000"/></Parallel>`;
      const mission = await start(Saga("a", "undo a", wait), {}, { memo: short });
      const began = (await mission.began("b")).at;
      for (const n of upTo(30)) await mission.signal(setEntries, { [`k${n}`]: n });
      for (const n of upTo(8)) await mission.executeUpdate(updateEntries, { args: [{ [`u${n}`]: n }] });
      await soon(async () => expect([mission.calls.length, await mission.count("timerStarted")]).toEqual([7, 1]));
      expect((await mission.query(treeState)).entries).toHaveLength(38);
      const { events } = await mission.fetchHistory();
      const timer = events.find((event) => event.timerStartedEventAttributes).timerStartedEventAttributes;
      const taskTime = events.find((event) => event.workflowTaskStartedEventAttributes).eventTime;
      const ms = ({ seconds, nanos }) => Number(seconds) * 1000 + nanos / 1e6;
      expect(ms(taskTime) + ms(timer.startToFireTimeout)).toBeLessThanOrEqual(began + 3_600_000);
      await mission.cancel();
      expect([await mission.ending(), mission.log.at(-1), mission.runs() > 1]).toEqual(["CANCELLED", "undo a", true]);
    });

    test.each([0, 1, 2, 3, 4, 5])("and hears a cancel, wherever it falls (%i)", async (number) => {
      const always = { continueAfter: { events: 1 } };
      const mission = await start(Saga("a", "undo a", Forever(Do("b"))), {}, { memo: always });
      await soon(() => expect(mission.calls.length).toBeGreaterThan(2));
      await setTimeout(number * 17);
      await mission.cancel();
      expect([await mission.ending(), mission.log.filter((step) => step !== "b")]).toEqual([
        "CANCELLED",
        ["a", "undo a"],
      ]);
    });

    test("and hears a cancel that comes before the new run has its tree", async () => {
      const taskQueue = crypto.randomUUID();
      const mission = await start(Saga("a", "undo a", Forever(Do("b"))), {}, { memo: short, taskQueue });
      const interceptors = {
        activity: [
          (context) => ({ inbound: { execute: (input, next) => hold(context.info).then(() => next(input)) } }),
        ],
      };
      async function hold({ isLocal, workflowExecution }) {
        if (isLocal && workflowExecution.runId !== mission.firstExecutionRunId) await mission.cancel();
      }
      const ending = await (await runWorker({ taskQueue, interceptors })).run(mission.ending);
      expect([ending, mission.log.filter((step) => step !== "b")]).toEqual(["CANCELLED", ["a", "undo a"]]);
    });

    test("with each signal and update once and in order, while steps run in every run", async () => {
      const count = Forever(Sequence(Until("n == seen + 1"), '<Script code="seen += 1"/>'));
      const tree = Unless("seen == 60", `<Parallel>${count}${Forever(Do("a"))}</Parallel>`);
      const mission = await start(tree, { n: 0, seen: 0 }, { memo: short });
      for (const n of upTo(60)) {
        if (n % 3 === 0) await mission.executeUpdate(updateEntries, { args: [{ n: n + 1 }] });
        else await mission.signal(setEntries, { n: n + 1 });
      }
      expect((await mission.result()).blackboard).toEqual({ n: 60, seen: 60 });
      expect(new Set(mission.calls.map(({ key }) => key)).size).toBe(mission.calls.length);
      expect(mission.runs()).toBeGreaterThan(1);
    });

    test("between the workflow's own async actions, never within one", async () => {
      const mission = await start(Repeat(8, "<Nap/>"), {}, { memo: short });
      await mission.result();
      const [first] = (await mission.fetchHistory()).events;
      const [{ resume }] = first.workflowExecutionStartedEventAttributes.input.payloads.map(({ data }) =>
        JSON.parse(data),
      );
      expect(resume.snapshot.nodes.flatMap(({ work }) => work ?? [])).toEqual(["settled"]);
    });

    test("in the end even past an activity that never ends, which begins again with its key", async () => {
      const mission = await start(
        `<Parallel>${Do("gate")}${Forever('<Sleep msec="3600000"/>')}</Parallel>`,
        {},
        { memo: short },
      );
      await mission.began("gate");
      await Promise.all(upTo(500).map((n) => mission.signal(setEntries, { [`k${n}`]: n })));
      await soon(() => expect(mission.log).toEqual(["gate", "gate stopped", "gate"]));
      expect([mission.calls[1].key, mission.runs()]).toEqual([mission.calls[0].key, 2]);
      expect((await mission.query(treeState)).entries).toHaveLength(500);
      await mission.cancel();
      await mission.ending();
    });

    test("only after an activity that must not be repeated, and goes on meanwhile", async () => {
      const mission = await start(
        `<Parallel><Once step="gate"/>${Sequence(Until("go"), Do("a"), Until("end"))}</Parallel>`,
        { go: false, end: false },
        { memo: short },
      );
      await mission.began("gate");
      await Promise.all(upTo(500).map((n) => mission.signal(setEntries, { [`k${n}`]: n })));
      await mission.signal(setEntries, { go: true });
      await mission.began("a");
      mission.open();
      await soon(async () => expect(await mission.count("workflowExecutionSignaled")).toBe(0));
      await mission.signal(setEntries, { end: true });
      expect([await mission.ending(), ...mission.log]).toEqual(["COMPLETED", "gate", "a"]);
    });

    test("or cleans up and fails, if it can have no snapshot", async () => {
      const mission = await start(
        Saga("a", "undo a", Sequence('<Hoard into="{thing}"/>', Until("false"))),
        {},
        { memo: short },
      );
      await soon(async () => expect((await mission.query(treeState))?.entries).toHaveLength(1));
      await Promise.allSettled(upTo(500).map((n) => mission.signal(setEntries, { n })));
      expect(await mission.failure()).toMatchObject({
        type: "SnapshotError",
        message: expect.stringContaining('"thing"'),
      });
      expect(mission.log).toEqual(["a", "undo a"]);
    });

    test.each([
      ["takes up an edit that fits", Sequence(Do("gate"), Repeat(9, Do("a")), Do("new")), "new"],
      ["keeps its tree if the edit does not fit", Do("new"), "old"],
      ["keeps its tree if the edit does not load", "<Nothing/>", "old"],
      ["keeps its tree if the edit is no XML", "<", "old"],
    ])("and %s", async (_, edited, last) => {
      const mission = await start(Sequence(Do("gate"), Repeat(9, Do("a")), Do("old")), {}, { memo: short });
      await mission.began("gate");
      write(mission.file, document(edited));
      mission.open();
      await mission.result();
      expect(mission.steps()).toEqual(["gate", ...Array(9).fill("a"), last]);
      await Worker.runReplayHistory({ workflowBundle: bundles.second }, await mission.fetchHistory());
    });
  });
});
