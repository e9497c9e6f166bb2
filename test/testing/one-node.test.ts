import { setTimeout } from "node:timers/promises";
import {
  AlwaysSuccess,
  asyncAction,
  generatorAction,
  input,
  output,
  Precondition,
  RetryUntilSuccessful,
  Sleep,
  statefulAction,
  t,
} from "tickwood";
import { checkLifecycle, testNode } from "tickwood/testing";
import { describe, expect, test } from "vitest";

const Count = statefulAction("Count", {
  ports: { to: input(t.number, { default: 3 }), count: output(t.number) },
  state: () => ({ count: 0 }),
  onStart: () => "RUNNING",
  onRunning({ state, inputs, outputs }) {
    outputs.count = ++state.count;
    return state.count >= inputs.to ? "SUCCESS" : "RUNNING";
  },
});

describe("testNode", () => {
  test("gives a node its inputs and shows its outputs", async () => {
    const node = testNode(Count, { inputs: { to: "5" } });
    expect([await node.tickUntil(), node.outputs]).toEqual(["SUCCESS", { count: 5 }]);
    node.tree.blackboard.set("to", undefined);
    expect([await node.tickUntil(), node.outputs]).toEqual(["SUCCESS", { count: 3 }]);
  });

  test("gives a parent mocks as children", async () => {
    const retry = testNode(RetryUntilSuccessful, { inputs: { num_attempts: 3 }, children: ["FFS"] });
    expect([await retry.tickUntil(), retry.count("child1").failed]).toEqual(["SUCCESS", 2]);
    const gate = testNode(Precondition, { inputs: { if: "n > 1" }, blackboard: { n: 2 }, children: ["R"] });
    expect(gate.tick()).toBe("RUNNING");
  });

  test("refuses an input that the node lacks", () => {
    expect(() => testNode(Count, { inputs: { too: 1 } })).toThrow('Did you mean "to"?');
  });
});

describe("checkLifecycle", () => {
  const options = { env: (clock) => ({ clock, held: 0 }), probe: ({ held }) => held };
  const stateful = (spec) => statefulAction("Act", { onStart: () => "RUNNING", onRunning: () => "SUCCESS", ...spec });
  const async = (run) => asyncAction("Act", { run });
  function hold({ defer }, env) {
    env.held++;
    defer(() => void env.held--);
  }

  test.each([
    ["a stateful action", Count],
    ["Sleep", Sleep, { inputs: { msec: 50 } }],
    ["an endless action", stateful({ onRunning: () => "RUNNING" }), { maxTicks: 5 }],
    [
      "a generator",
      generatorAction("Act", {
        *run(context, env) {
          hold(context, env);
          yield;
          yield;
        },
      }),
    ],
    [
      "an async action with a short cleanup",
      async(async (context, env) => {
        hold(context, env);
        await env.clock.sleep(80, context.signal).finally(() => context.signal.aborted && env.clock.sleep(30));
      }),
    ],
    [
      "an action on real timers",
      async(({ signal }) => setTimeout(5, true, { signal })),
      { realTime: true, periodMs: 2, slowMs: 4000 },
    ],
  ])("finds nothing wrong with %s", async (_, definition, more = {}) => {
    const { points, problems } = await checkLifecycle(definition, { ...options, ...more });
    expect(problems).toEqual([]);
    expect(points).toBeGreaterThan(1);
  });

  function counting() {
    let steps = 0;
    return stateful({ onRunning: () => (++steps % 3 === 0 ? "SUCCESS" : "RUNNING") });
  }

  test.each([
    ["restart-differs", counting(), /just after tick 2 and started again, gives "SUCCESS, probe 0" in tick 2/],
    ["slow-halt", stateful({ onHalted: (_, { clock }) => clock.sleep(300) }), /winds down for 300 ms/],
    ["slow-halt", stateful({ onHalted: () => new Promise(() => {}) }), /does not stop/],
    ["ignored-signal", async((_, { clock }) => clock.sleep(50)), /just after tick 1, goes on for 50 ms/],
    [
      "ignored-signal",
      async(({ signal }, { clock }) => clock.sleep(20, signal).then(() => clock.sleep(40))),
      /goes on/,
    ],
    [
      "leak",
      async(async ({ signal }, env) => {
        env.held++;
        await env.clock.sleep(20, signal);
        env.held--;
      }),
      /leaves the probe at 1, not 0/,
    ],
    ["leak", stateful({ onStart: (_, { clock }) => clock.schedule(() => {}, 500) && "RUNNING" }), /leaves a timer/],
    ["error", stateful({ onHalted: () => JSON.parse("") }), /just after tick 1, throws/],
    ["error", stateful({ onHalted: () => Promise.reject(new Error("no link")) }), /fails to wind down: no link/],
    ["never-runs", stateful({ ports: { goal: input(t.string) } }), /input "goal" is missing/],
  ])("reports %s (%#)", async (kind, definition, message) => {
    const { problems } = await checkLifecycle(definition, options);
    expect(problems).toEqual([{ kind, message: expect.stringMatching(message) }]);
  });

  test("lets reset put back what an action rightly changes", async () => {
    const Move = stateful({ onRunning: (_, robot) => (++robot.x === 3 ? "SUCCESS" : "RUNNING") });
    const moving = { env: () => ({ x: 0 }), maxTicks: 6 };
    const reset = (robot) => void Object.assign(robot, { x: 0 });
    expect((await checkLifecycle(Move, moving)).problems).toMatchObject([{ kind: "restart-differs" }]);
    expect((await checkLifecycle(Move, { ...moving, reset })).problems).toEqual([]);
  });

  test("refuses a node that is never RUNNING", async () => {
    await expect(checkLifecycle(AlwaysSuccess)).rejects.toThrow("an action that can be RUNNING");
  });
});
