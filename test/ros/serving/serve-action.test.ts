import { AlwaysFailure, build, Finally, input, key, Sequence, Sleep, statefulAction, syncAction, t } from "tickwood";
import { rosAction, rosTopicCondition, serveAction } from "tickwood/ros";
import { describe, expect, test } from "vitest";
import { addFibonacci, FIBONACCI } from "../support.ts";
import { connected, TRANSPORTS } from "./support.ts";

const TYPE = "my_msgs/action/Work";
const Fibonacci = rosAction("Fibonacci", { type: FIBONACCI, server: "/fibonacci", goal: () => ({ order: 1000 }) });

/** Serves `/work`, whose tree works for the goal's `ms` and takes 300 ms to stop. */
async function serving(transport, more = () => ({})) {
  const robot = await connected(transport);
  const events = [];
  const endings = [];
  const Work = statefulAction("Work", {
    ports: { job: input(t.string), ms: input(t.number) },
    state: () => ({ since: 0, job: "" }),
    onStart({ inputs, state, now }) {
      Object.assign(state, { since: now, job: inputs.job });
      events.push(`start ${inputs.job}`);
      return "RUNNING";
    },
    onRunning: ({ inputs, state, now }) => (now - state.since >= inputs.ms ? "SUCCESS" : "RUNNING"),
    onHalted({ state: { job } }) {
      events.push(`halt ${job}`);
      return robot.graph.sleep(300).then(() => events.push(`stopped ${job}`));
    },
  });
  const work = Work({ job: key("job"), ms: "{ms}" });
  const blueprint = build(work);
  const spec = {
    name: "work",
    type: TYPE,
    tree: (goal) => ({ blueprint, blackboard: { ms: 60_000, ...goal } }),
    result: ({ kind, reason }) => ({ kind, reason }),
    onEnd: ({ kind }) => endings.push(kind),
    onReport: ({ message }) => robot.reports.push(message),
    ...more({ work, events }),
  };
  const server = serveAction(robot.ros, spec);
  async function start(job, more = {}) {
    const goal = await robot.send("/work", { job, ...more });
    await robot.wait(50);
    return goal;
  }
  return { ...robot, server, spec, events, endings, start };
}

const withTree = (root, options = {}) => ({
  tree: (goal) => ({ blueprint: build(root), blackboard: goal, ...options }),
});

describe.each(TRANSPORTS)("an action that is served over %s", (transport) => {
  const REJECTED = transport === "rosbridge" ? "aborted" : "rejected";

  test("runs a tree for each goal, with feedback every feedbackMs and a result", async () => {
    const { start, events } = await serving(transport, () => ({
      feedback: (tree, { job }) => ({ job, ticks: tree.ticks }),
      feedbackMs: 200,
    }));
    for (const job of ["a", "b"]) {
      const goal = await start(job, { ms: 500 });
      expect(await goal.end()).toBe("succeeded");
      expect(goal.result).toEqual({ kind: "succeeded", reason: "" });
      expect(goal.feedback.map((each) => [each.job, Math.round(each.ticks / 20)])).toEqual(
        [0, 1, 2].map((n) => [job, n]),
      );
    }
    expect(events).toEqual(["start a", "start b"]);
  });

  test("aborts the goal of a tree that fails, and names the node", async () => {
    const { start } = await serving(transport, () => withTree(AlwaysFailure({ name: "Grip" })));
    expect(await start("a")).toMatchObject({
      status: "aborted",
      result: { reason: expect.stringMatching(/Grip failed/) },
    });
  });

  test("aborts the goal of a tree that throws, and goes on serving", async () => {
    const Burn = syncAction("Burn", {
      tick() {
        throw new Error("it burns");
      },
    });
    const { start } = await serving(transport, () => withTree(Burn()));
    for (const job of ["a", "b"]) {
      expect((await start(job)).result).toEqual({ kind: "failed", reason: expect.stringContaining("it burns") });
    }
  });

  test("rejects a goal where the transport can, and leaves the running tree alone", async () => {
    const { start, events, endings } = await serving(transport, () => ({
      reject: ({ job }) => (job === "bad" ? "that is no job" : undefined),
    }));
    const first = await start("a");
    const bad = await start("bad");
    expect([first.status, bad.status, events, endings]).toEqual([undefined, REJECTED, ["start a"], ["rejected"]]);
    if (transport === "rosbridge") expect(bad.result).toEqual({ kind: "rejected", reason: "that is no job" });
  });

  test("halts at a cancel, and reports the goal cancelled only once the tree has wound down", async () => {
    const { start, events, wait } = await serving(transport);
    const goal = await start("a");
    goal.cancel();
    await wait(10);
    expect(events).toEqual(["start a", "halt a"]);
    await wait(280);
    expect(goal.status).toBeUndefined();
    expect([await goal.end(), events.at(-1)]).toEqual(["canceled", "stopped a"]);
  });

  test("cancels a tree that has nothing to wind down", async () => {
    const { start } = await serving(transport, () => withTree(Sleep({ msec: 60_000 })));
    const goal = await start("a");
    goal.cancel();
    expect(await goal.end(100)).toBe("canceled");
  });

  test("finishes a cleanup before it reports the cancel", async () => {
    const { start, clock } = await serving(transport, ({ work }) => withTree(Finally(work, Sleep({ msec: 2000 }))));
    const goal = await start("a", { ms: 60_000 });
    const canceledAt = clock.now();
    goal.cancel();
    expect(await goal.end()).toBe("canceled");
    expect(goal.endedAt - canceledAt).toBeGreaterThanOrEqual(2300);
  });

  test("never ticks a tree whose goal is cancelled while it waits for its topics", async () => {
    const Clear = rosTopicCondition("Clear", {
      type: "std_msgs/msg/Bool",
      topic: "silent",
      maxAgeMs: 100,
      test: () => true,
      withoutData: "SUCCESS",
    });
    const { start, events, wait } = await serving(transport, ({ work }) => withTree(Sequence(Clear(), work)));
    const goal = await start("a", { ms: 1 });
    goal.cancel();
    expect(await goal.end(100)).toBe("canceled");
    await wait(5000);
    expect(events).toEqual([]);
  });

  test("stops the old tree before the new one starts, and of the goals that wait keeps the last", async () => {
    const { start, events } = await serving(transport);
    const goals = [await start("a"), await start("b"), await start("c", { ms: 100 })];
    await goals[2].end();
    expect(events).toEqual(["start a", "halt a", "stopped a", "start c"]);
    expect(goals.map(({ status, result }) => `${status} ${result.kind}`)).toEqual([
      "aborted preempted",
      "aborted preempted",
      "succeeded succeeded",
    ]);
  });

  test("never starts a goal that is cancelled while it waits for the old tree", async () => {
    const { start, events, wait } = await serving(transport);
    await start("a");
    const waiting = await start("b");
    waiting.cancel();
    await wait(1000);
    expect([waiting.status, events]).toEqual(["canceled", ["start a", "halt a", "stopped a"]]);
  });

  const update = (tree, goal) => {
    if (goal.job === "bad") throw new Error("not now");
    tree.blackboard.set("ms", goal.ms ?? 60_000);
    return goal.job !== "own";
  };

  test("takes a new goal into the running tree, which then answers to that goal alone", async () => {
    const { start, events, wait } = await serving(transport, () => ({ update, feedback: (_, { job }) => ({ job }) }));
    const [old, taken] = [await start("a"), await start("b")];
    old.cancel();
    await wait(200);
    expect([old.status, taken.feedback.at(-1), events]).toEqual(["aborted", { job: "b" }, ["start a"]]);
    taken.cancel();
    expect([await taken.end(), events]).toEqual(["canceled", ["start a", "halt a", "stopped a"]]);
  });

  test("gives a goal its own tree if update declines, or the old tree is already halted", async () => {
    const { start, events, wait } = await serving(transport, () => ({ update }));
    await start("a");
    const own = await start("own");
    await wait(400);
    own.cancel();
    await start("c");
    await wait(400);
    expect(events.filter((event) => event.startsWith("start"))).toEqual(["start a", "start own", "start c"]);
  });

  test.each([
    ["update", { update }],
    ["tree", {}],
  ])("fails a goal for which %s throws, and goes on with the old one", async (_, more) => {
    const { start, events } = await serving(transport, ({ work }) => ({
      tree(goal) {
        if (goal.job === "bad") throw new Error("not now");
        return { blueprint: build(work), blackboard: goal };
      },
      ...more,
    }));
    const old = await start("a", { ms: 500 });
    expect(await start("bad")).toMatchObject({ status: "aborted", result: { reason: "not now" } });
    expect([await old.end(), events]).toEqual(["succeeded", ["start a"]]);
  });

  test("runs one tree at a time for the actions of one call", async () => {
    const { server, spec, ros, finish, send, events, wait } = await serving(transport, () => ({ update }));
    await finish(server.close());
    const both = serveAction(ros, spec, { ...spec, name: "other" });
    await send("/work", { job: "a" });
    await wait(50);
    await send("/other", { job: "b" });
    await wait(400);
    expect([both.active.name, events]).toEqual(["other", ["start a", "halt a", "stopped a", "start b"]]);
  });

  test("aborts a cancelled goal whose stop is not confirmed, and starts nothing until it is", async () => {
    const { start, graph, wait } = await serving(transport, () => withTree(Fibonacci()));
    const fibonacci = addFibonacci(graph, "/fibonacci", { stopMs: 8000 });
    const goal = await start("a");
    await wait(1000);
    goal.cancel();
    const waiting = await start("b");
    expect(await goal.end()).toBe("aborted");
    expect(goal.result.reason).toMatch(/its stop is not confirmed/);
    expect([await waiting.end(), (await start("c")).status, fibonacci.goals.length]).toEqual(["aborted", REJECTED, 1]);
    await wait(4000);
    expect([(await start("d")).status, fibonacci.activeGoals.length]).toEqual([undefined, 1]);
  });

  test("rejects goals after any stop that has failed, until it is reset", async () => {
    const running = () => "RUNNING";
    const Stuck = statefulAction("Stuck", {
      onStart: running,
      onRunning: running,
      onHalted: () => Promise.reject("jammed"),
    });
    const { start, wait, server } = await serving(transport, () => withTree(Stuck()));
    const goal = await start("a");
    await wait(100);
    goal.cancel();
    expect([await goal.end(), (await start("b")).status]).toEqual(["aborted", REJECTED]);
    server.reset();
    expect((await start("c")).status).toBe(undefined);
  });

  test("reports a feedback or a result that throws once, and the tree runs on", async () => {
    const fault = () => {
      throw new Error("oops");
    };
    const { start, reports } = await serving(transport, () => ({ feedback: fault, result: fault }));
    expect(await (await start("a", { ms: 500 })).end()).toBe("succeeded");
    expect(reports).toEqual(["feedback", "result"].map((name) => `The ${name} of the action work threw: oops`));
  });

  test("gives each tree to onTree before its first tick, and releases it after the wind-down", async () => {
    const { start, events } = await serving(transport, ({ events }) => ({
      onTree: (tree) => events.push(`ticks ${tree.ticks}`) && (() => events.push("released")),
    }));
    const goal = await start("a");
    goal.cancel();
    await goal.end();
    expect(events).toEqual(["ticks 0", "start a", "halt a", "stopped a", "released"]);
  });

  test.each(["server", "ros"])("halts the tree and tells the client when the %s is closed", async (which) => {
    const robot = await serving(transport);
    const goal = await robot.start("a");
    const closing = robot[which].close();
    expect(robot.events).toEqual(["start a", "halt a"]);
    await robot.finish(closing);
    expect([goal.status, goal.result.kind, robot.events.at(-1)]).toEqual(["aborted", "halted", "stopped a"]);
    if (transport === "rclnodejs") expect(robot.entities.size).toBe(0);
    else expect(robot.network.frames("unadvertise_action")).toHaveLength(1);
  });
});

describe("when the connection to a bridge is lost", () => {
  test("the tree is halted, and the action is offered again once it is back", async () => {
    const { start, network, events, ros, until } = await serving("rosbridge");
    await start("a");
    network.cut();
    expect(events).toEqual(["start a", "halt a"]);
    await until(() => ros.fault === undefined);
    expect(await (await start("b", { ms: 100 })).end()).toBe("succeeded");
  });

  test("the old goal's late result does not end a new goal that has its id", async () => {
    const { start, network, ros, until, wait } = await serving("rosbridge", ({ work }) =>
      withTree(Finally(work, Sleep({ msec: 2000 }))),
    );
    await start("a", { ms: 60_000 });
    network.cut();
    await until(() => ros.fault === undefined);
    const goal = await start("b", { ms: 60_000 });
    await wait(5000);
    expect([goal.status, network.frames("action_result")]).toEqual([undefined, []]);
  });

  test("a silent loss halts the tree too, and its own goals are cancelled once the connection is back", async () => {
    const { start, network, graph, until, wait, endings } = await serving("rosbridge", () => withTree(Fibonacci()));
    const fibonacci = addFibonacci(graph);
    await start("a");
    await wait(1000);
    expect(fibonacci.activeGoals).toHaveLength(1);
    network.cut({ silent: true });
    await until(() => fibonacci.activeGoals.length === 0 && endings.length === 1, 10_000);
  });
});

test("serveAction says what is wrong with its arguments", async () => {
  const { ros, spec } = await serving("rosbridge");
  expect(() => serveAction(ros, spec)).toThrow("already serves /work");
  const other = (more) => () => serveAction(ros, { ...spec, name: "other", ...more });
  expect(other({ type: "Work" })).toThrow("package/action/Name");
  expect(other({ tree: undefined })).toThrow("Give the action other a tree");
  expect(other({ feedbackMs: 0 })).toThrow("above 0");
  expect(other({ name: "no name" })).toThrow("is not a valid ROS name");
});
