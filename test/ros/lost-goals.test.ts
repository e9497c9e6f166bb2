import fc from "fast-check";
import { key } from "tickwood";
import { rosAction } from "tickwood/ros";
import { describe, expect, test } from "vitest";
import { Fibonacci, fibonacciSpec } from "./nodes.ts";
import { addFibonacci, standIn } from "./support.ts";

const CANCELED = 5;
const ANOTHER = { feedback() {}, finished() {} };

function robotWith(quirks, handleDelayMs = () => Infinity) {
  const robot = standIn({ bridge: { handleDelayMs } });
  return { ...robot, server: addFibonacci(robot.graph, "/plain", { stepMs: 50, ...quirks }) };
}

describe("a goal for which the bridge has no handle", () => {
  test.each([0, 20, 100, 3000])("is stopped within 250 ms of a halt after %d ms", async (afterMs) => {
    const { prepared, wait, server, reports, finish, ros } = robotWith();
    const tree = await prepared(Fibonacci({ order: 500 }));
    tree.tick();
    await wait(afterMs);
    tree.halt();
    await wait(250);
    expect(server.goals.map(({ status }) => status)).toEqual([CANCELED]);
    await finish(tree.settled(), 50);
    await finish(ros.close());
    expect([reports, ros.unconfirmedStops]).toEqual([[], []]);
  });

  test("is stopped at any moment of replanning at 10 Hz, whichever handles are late or lost", async () => {
    const delays = fc.array(fc.constantFrom(0, 0, 30, 200, Infinity), { minLength: 1, maxLength: 6 });
    await fc.assert(
      fc.asyncProperty(delays, fc.nat(600), async (handleDelays, haltAt) => {
        let goals = 0;
        const { prepared, wait, server, reports, finish } = robotWith({ preempts: true }, () => {
          return handleDelays[goals++ % handleDelays.length];
        });
        const tree = await prepared(Fibonacci({ order: key("order") }));
        for (let at = 0; at <= haltAt; at += 100) {
          tree.blackboard.set("order", 500 + at);
          tree.tick();
          await wait(Math.min(100, haltAt - at));
        }
        tree.halt();
        await wait(300);
        expect(server.activeGoals).toEqual([]);
        await finish(tree.settled(), 4500);
        expect(reports).toEqual([]);
      }),
      { seed: 4, numRuns: 60 },
    );
  });

  test("is never mistaken for another client's, whenever that one comes", async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.nat(400),
        fc.nat(400),
        fc.boolean(),
        fc.boolean(),
        async (otherAt, haltAt, isQuiet, isLate) => {
          const { prepared, wait, server, clock } = robotWith({ isQuiet });
          const tree = await prepared(Fibonacci({ order: 5000 }));
          server.acceptMs = isLate ? 6000 : 15;
          clock.schedule(() => {
            server.acceptMs = 15;
            server.receive({ order: 5001 }, ANOTHER);
          }, otherAt + 5);
          tree.tick();
          await wait(haltAt);
          tree.halt();
          await wait(7000);
          expect(server.activeGoals.map(({ args }) => args.order)).toContain(5001);
        },
      ),
      { seed: 5, numRuns: 30 },
    );
  });

  test("is told of as unconfirmed if it cannot be told from another", async () => {
    const { prepared, finish, ros, wait } = robotWith({ isQuiet: true });
    const tree = await prepared(Fibonacci({ order: 500 }));
    tree.tick();
    await wait(100);
    tree.halt();
    await finish(ros.close());
    expect(ros.unconfirmedStops).toEqual([expect.stringContaining("the goal on /plain may still be active")]);
  });

  test.each([
    ["succeed", false, "SUCCESS", 1],
    ["fail", false, "FAILURE", 1],
    ["resend", true, "SUCCESS", 2],
  ])("loses its result, and with %s goes on within a second", async (onResultLost, isQuiet, status, goals) => {
    const { prepared, run, server } = robotWith({ isQuiet }, () => (server.goals.length === 1 ? Infinity : 0));
    const tree = await prepared(rosAction("Plan", { ...fibonacciSpec, onResultLost })({ order: 4 }));
    expect([await run(tree, 1200), server.goals.length]).toEqual([status, goals]);
    expect(tree.lastFailure?.reason ?? "result was lost").toContain("result was lost");
  });
});

test("a cancel that is refused fails the next action at once, until the goal has ended", async () => {
  const { prepared, finish, reports, wait } = robotWith({ refusesCancel: true }, () => 0);
  const tree = await prepared(Fibonacci({ order: 40 }));
  tree.tick();
  await wait(300);
  tree.halt();
  await finish(tree.settled(), 400);
  expect([reports, tree.tick()]).toEqual([
    ["Main/Fibonacci failed to stop: /plain refused to cancel the goal"],
    "FAILURE",
  ]);
  await wait(2000);
  expect(tree.tick()).toBe("RUNNING");
});

test("a quiet goal goes on although two probes are told that its server does not exist", async () => {
  const { prepared, run, bridge } = robotWith({ isQuiet: true }, () => 0);
  const tree = await prepared(Fibonacci({ order: 100 }));
  bridge.blindCalls = 2;
  expect([await run(tree), bridge.blindCalls]).toEqual(["SUCCESS", 0]);
});

test.each([
  [/cancel_goal/, /get_parameters gave no answer.*services_glob/],
  [/get_parameters/, /services_glob, that must allow \/plain\/_action\/cancel_goal/],
])("a bridge whose services_glob is %s has that named as the cause", async (servicesGlob, reason) => {
  const { prepared, graph, wait } = standIn({ bridge: { servicesGlob } });
  addFibonacci(graph, "/plain");
  const tree = await prepared(Fibonacci({ order: 1 }));
  await wait(200);
  expect([tree.tick(), tree.lastFailure.reason]).toEqual(["FAILURE", expect.stringMatching(reason)]);
});

test.each([
  ["has never given feedback is taken for stopped", true, false, true],
  ["has given feedback is still awaited", true, true, false],
  ["may be working in silence is still awaited", false, false, false],
])("a goal that stays listed as stopping and %s", async (_, givesFeedback, hasBegun, isSettled) => {
  const { prepared, wait } = robotWith({ execute: (goal) => hasBegun && goal.feedback({ sequence: [] }) }, () => 0);
  const tree = await prepared(rosAction("Drive", { ...fibonacciSpec, givesFeedback })({ order: 4 }));
  tree.tick();
  await wait(300);
  tree.halt();
  let hasSettled = false;
  tree.settled().then(() => {
    hasSettled = true;
  });
  await wait(2000);
  expect(hasSettled).toBe(isSettled);
});
