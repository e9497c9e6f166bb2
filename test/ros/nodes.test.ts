// These run against stand-ins and, where the environment names them, a real bridge and the real rclnodejs.
// docs/guides/ros.md says how.
import { input, key, output, Parallel, ReactiveFallback, Sequence, Timeout, t } from "tickwood";
import { rosAction, rosNextMessage, rosPublisher, rosService, rosTopicCondition, toBytes } from "tickwood/ros";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { Add, Alarm, Fibonacci, fibonacciSpec, Trigger } from "./nodes.ts";
import { fakeRclnodejsRobot, rclnodejsRobot, realRobot, standInRobot } from "./servers.ts";

const { ROSBRIDGE_URL, RCLNODEJS_FOLDER } = process.env;

const WAYS = [
  ["the stand-in bridge", standInRobot],
  ["the stand-in for a newer bridge", () => standInRobot({ bridge: { isNewer: true } })],
  ["the stand-in for rclnodejs", fakeRclnodejsRobot],
  ["the real bridge at ROSBRIDGE_URL", ROSBRIDGE_URL && (() => realRobot(ROSBRIDGE_URL))],
  ["the real rclnodejs in RCLNODEJS_FOLDER", RCLNODEJS_FOLDER && (() => rclnodejsRobot(RCLNODEJS_FOLDER))],
];

for (const [way, connect] of WAYS) {
  describe.skipIf(!connect)(`over ${way}`, () => {
    const isBridge = way.includes("bridge");
    let robot;
    beforeEach(async () => {
      robot = await connect();
    });
    afterEach(() => robot.stop());

    async function outcome(root, options) {
      const tree = await robot.prepared(root, options);
      const status = await robot.run(tree);
      return { tree, status, reason: tree.lastFailure?.reason };
    }

    /** Runs a tree until `event` has happened on the robot. */
    async function started(root, event, options) {
      const tree = await robot.prepared(root, options);
      const ending = tree.run({ periodMs: 20 });
      await seen(event);
      return { tree, ending };
    }

    const seen = (event) => robot.until(() => robot.events.includes(event));

    async function reviveMortal() {
      await outcome(Trigger({ server: "restart" }));
      const tree = robot.plant(Fibonacci({ server: "mortal", order: 0 }));
      while ((await robot.run(tree)) !== "SUCCESS") await robot.wait(200);
    }

    describe("an action", () => {
      test("is RUNNING until its goal succeeds, and writes the feedback and the result", async () => {
        const { tree, status } = await outcome(Fibonacci({ order: 4 }));
        expect(status).toBe("SUCCESS");
        expect(tree.blackboard.get("partial")).toEqual([0, 1, 1, 2, 3]);
        expect(tree.blackboard.get("sequence")).toEqual([0, 1, 1, 2, 3]);
        expect(robot.reports).toEqual([]);
      });

      test("takes its server's name from an entry that the tree had no value for beforehand", async () => {
        const tree = await robot.prepared(Fibonacci({ server: key("name"), order: 1 }));
        tree.blackboard.set("name", "/tickwood_test/quiet");
        expect(await robot.run(tree)).toBe("SUCCESS");
      });

      test("fails on its first tick if its server is absent, and preempts nothing", async () => {
        const urgent = Sequence(Alarm(), Fibonacci({ server: "absent", order: 1 }));
        const { tree, ending } = await started(ReactiveFallback(urgent, Fibonacci({ order: 4 })), "start 4");
        tree.blackboard.set("alarm", true);
        expect(await robot.finish(ending)).toBe("SUCCESS");
        await seen("succeeded 4");
        expect(robot.events).toEqual(["start 4", "succeeded 4"]);

        const alone = await robot.prepared(Fibonacci({ server: "absent", order: 1 }));
        expect(alone.tick()).toBe("FAILURE");
        expect(alone.lastFailure.reason).toBe("the action server /tickwood_test/absent is absent");
      });

      test.each([
        ["aborted", { server: "aborts", order: 5 }, /aborted the goal/],
        ["rejected", { server: "rejects", order: 5 }, /rejected the goal/],
        ["malformed", { order: "three" }, /could not be sent to .*: \w/],
      ])("fails with the reason if its goal is %s", async (_, props, reason) => {
        const ended = await outcome(Fibonacci(props));
        expect(ended).toMatchObject({ status: "FAILURE", reason: expect.stringMatching(reason) });
        expect(ended.tree.blackboard.get("sequence")).toBeUndefined();
      });

      test("fails with the transport's words if its type is unknown", async () => {
        const Nope = rosAction("Nope", { ...fibonacciSpec, type: "no_such_pkg/action/Nope" });
        expect((await outcome(Nope({ order: 1 }))).reason).toMatch(/no_such_pkg/);
      });

      test("fails if someone else cancels its goal", async () => {
        const { tree, ending } = await started(Fibonacci({ order: 30 }), "start 30");
        const CancelAll = rosService("CancelAll", {
          type: "action_msgs/srv/CancelGoal",
          server: "plain/_action/cancel_goal",
          request: () => ({ goal_info: { goal_id: { uuid: Array(16).fill(0) } } }),
        });
        await outcome(CancelAll());
        expect(await robot.finish(ending)).toBe("FAILURE");
        expect(tree.lastFailure.reason).toMatch(/canceled by someone else/);
      });

      test("does not fail on a long, quiet, healthy goal", async () => {
        expect((await outcome(Fibonacci({ server: "quiet", order: 70 }))).status).toBe("SUCCESS");
      });

      test.each([
        ["dies", "kill", /silent|went away/],
        ["is restarted at once", "restart", /restarted|silent|went away/],
      ])("fails in bounded time if its server %s", async (_, service, reason) => {
        await reviveMortal();
        const { tree, ending } = await started(Fibonacci({ server: "mortal", order: 1000 }), "start 1000");
        await robot.wait(300);
        await outcome(Trigger({ server: service }));
        expect(await robot.finish(ending, 13_000)).toBe("FAILURE");
        expect(tree.lastFailure.reason).toMatch(reason);
      });

      test("cancels its own goal on a halt, and no other", async () => {
        const other = await started(Fibonacci({ order: 6 }), "start 6");
        const { tree, ending } = await started(Fibonacci({ order: 30 }), "start 30");
        tree.halt();
        expect(await robot.finish(Promise.all([ending, other.ending]))).toEqual(["IDLE", "SUCCESS"]);
        await seen("succeeded 6");
        expect(robot.events).toEqual(["start 6", "start 30", "canceled 30", "succeeded 6"]);
        expect(robot.reports).toEqual([]);
      });

      test("cancels a goal that is halted before it was accepted", async () => {
        const tree = await robot.prepared(Fibonacci({ server: "slow", order: 30 }));
        tree.tick();
        tree.halt();
        await robot.finish(tree.settled());
        await seen("canceled 30");
        expect(robot.reports).toEqual([]);
        expect(tree.blackboard.entries()).toEqual([]);
      });

      test("sends the next goal only after the displaced one has stopped", async () => {
        const root = ReactiveFallback(
          Sequence(Alarm(), Fibonacci({ order: 1 })),
          Fibonacci({ server: "slow", order: 30 }),
        );
        const { tree, ending } = await started(root, "start 30");
        tree.blackboard.set("alarm", true);
        expect(await robot.finish(ending)).toBe("SUCCESS");
        await seen("succeeded 1");
        expect(robot.events).toEqual(["start 30", "canceled 30", "start 1", "succeeded 1"]);
      });

      test("reports a cancel that is refused", async () => {
        const { tree, ending } = await started(Fibonacci({ server: "stubborn", order: 6 }), "start 6");
        tree.halt();
        await robot.finish(ending);
        expect(robot.reports).toEqual([expect.stringMatching(/stubborn (did not obey the|refused to) cancel/)]);
      });

      test("takes a result that had come before a halt, or before a Timeout's deadline", async () => {
        const goal = () => Fibonacci({ order: 1 });
        const [halted, timed] = [await robot.prepared(goal()), await robot.prepared(Timeout({ msec: 1500 }, goal()))];
        halted.tick();
        await robot.wait(500);
        timed.tick();
        await robot.wait(1600);
        halted.halt();
        expect([halted.blackboard.get("sequence"), timed.tick()]).toEqual([expect.any(Array), "SUCCESS"]);
      });

      test("winds down a halted goal that turns out to be rejected, in time and without a report", async () => {
        const tree = await robot.prepared(Fibonacci({ server: "rejects", order: 3 }));
        tree.tick();
        tree.halt();
        await robot.finish(tree.settled());
        expect(robot.reports).toEqual([]);
      });

      test.each([
        ["aborts", "preempts", "aborted 30"],
        ["goes on with", "plain", "canceled 30"],
      ])("replaces its goal without a halt on a server that %s the old one", async (_, server, oldEnding) => {
        const blackboard = { order: 30 };
        const { tree, ending } = await started(Fibonacci({ server, order: key("order") }), "start 30", { blackboard });
        tree.blackboard.set("order", 10);
        expect(await robot.finish(ending)).toBe("SUCCESS");
        await seen("succeeded 10");
        expect(robot.events.toSorted()).toEqual([oldEnding, "start 10", "start 30", "succeeded 10"]);
        expect(tree.blackboard.get("sequence")).toHaveLength(11);
      });

      test.runIf(isBridge)(
        "fails when the connection is lost, and cancels its goal after the reconnect, before the next",
        async () => {
          const { tree, ending } = await started(Fibonacci({ order: 60 }), "start 60");
          await robot.until(() => tree.blackboard.get("partial") !== undefined);
          robot.cut();
          expect(await robot.finish(ending)).toBe("FAILURE");
          expect(tree.lastFailure.reason).toMatch(/connection to ws:.* is down/);
          expect((await outcome(Fibonacci({ order: 1 }))).status).toBe("SUCCESS");
          expect(robot.events.slice(0, 3)).toEqual(["start 60", "canceled 60", "start 1"]);
          expect(robot.reports).toEqual([]);
        },
      );

      test("has its goal cancelled when the connection is closed under it", async () => {
        const { ending } = await started(Fibonacci({ order: 30 }), "start 30");
        await robot.finish(robot.ros.close());
        expect(await robot.finish(ending)).toBe("FAILURE");
        await seen("canceled 30");
      });
    });

    describe("a service", () => {
      test("writes its response", async () => {
        const { tree, status } = await outcome(Add());
        expect([status, tree.blackboard.get("sum")]).toEqual(["SUCCESS", 5]);
      });

      test.each([
        ["is absent", { server: "absent" }, /does not exist|is absent/],
        ["is given a bad request", { a: "two" }, /call of .*add failed: \w/],
        ["is too slow", { server: "slow_add", timeout: 500 }, /timed out after 500 ms|Timeout/],
      ])("fails with the reason if it %s", async (_, props, reason) => {
        expect((await outcome(Add(props))).reason).toMatch(reason);
      });

      test("drops a response that comes after a halt, and winds down until then", async () => {
        const tree = await robot.prepared(Add({ server: "slow_add" }));
        const start = robot.clock.now();
        tree.tick();
        tree.halt();
        await robot.finish(tree.settled());
        expect(robot.clock.now() - start).toBeGreaterThanOrEqual(2000);
        expect(tree.blackboard.get("sum")).toBeUndefined();
      });
    });

    describe("a topic", () => {
      const value = output(t.any, { default: "{value}" });
      function keep({ outputs }, { data }) {
        outputs.value = data;
        return true;
      }

      test.each([
        ["text", "String", 'a "NaN", null and 12345678901234567890 é', undefined],
        ["int64", "Int64", 9007199254740993n, undefined],
        ["int64", "Int64", 9007199254740991n, 9007199254740991],
        ["float", "Float64", Number.NaN, undefined],
        ["bytes", "UInt8MultiArray", Uint8Array.of(0, 1, 254, 255), undefined],
      ])("carries a %s there and back: %s %s", async (name, typeName, data, expected = data) => {
        const type = `std_msgs/msg/${typeName}`;
        const Say = rosPublisher("Say", { type, topic: `${name}_in`, message: () => ({ data }) });
        const Hear = rosNextMessage("Hear", { type, topic: `${name}_out`, ports: { value }, onMessage: keep });
        const { tree, status } = await outcome(Parallel(Hear(), Say()));
        const heard = tree.blackboard.get("value");
        expect([status, name === "bytes" ? toBytes(heard) : heard]).toEqual(["SUCCESS", expected]);
      });

      test("gives a condition its latched message on the first tick, until that is too old", async () => {
        const Mode = rosTopicCondition("Mode", {
          type: "std_msgs/msg/String",
          topic: "mode",
          qos: { durability: "transient_local" },
          ports: { value, age: input(t.number) },
          maxAgeMs: (inputs) => inputs.age,
          test: keep,
        });
        const tree = await robot.prepared(Mode({ age: 500 }));
        expect([tree.tick(), tree.blackboard.get("value")]).toEqual(["SUCCESS", "docked"]);
        await robot.wait(600);
        expect(tree.tick()).toBe("RUNNING");
        expect(robot.reports).toEqual([
          expect.stringMatching(/last message on \/tickwood_test\/mode is older than 500/),
        ]);
      });
    });
  });
}
