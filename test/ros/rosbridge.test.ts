import { build, createTree, Fallback, input, key, Parallel, RunLoop, Sequence, Sleep, Timeout, t } from "tickwood";
import { connectRosbridge, rosAction, rosNextMessage, rosPublisher, rosTopicCondition } from "tickwood/ros";
import { describe, expect, test } from "vitest";
import { decode } from "../../src/ros/rosbridge/codec.ts";
import { Add, Fibonacci, fibonacciSpec } from "./nodes.ts";
import { addAdder, addFibonacci, standIn } from "./support.ts";

const text = { type: "std_msgs/msg/String", topic: "text" };
const Say = rosPublisher("Say", { ...text, message: () => ({ data: "hello" }) });
const Heard = rosTopicCondition("Heard", { ...text, maxAgeMs: 1000 });
const Hear = rosNextMessage("Hear", text);

function robotWith(quirks = {}, options = {}) {
  const robot = standIn(options);
  addAdder(robot.graph, "/add");
  return { ...robot, server: addFibonacci(robot.graph, "/plain", quirks) };
}

describe("the bridge's settings", () => {
  test.each([
    [false, false],
    [true, false],
    [false, true],
  ])("goal threads %s, call threads %s: no goal is sent, and the reason names the mend", async (goals, calls) => {
    const settings = { send_action_goals_in_new_thread: goals, call_services_in_new_thread: calls };
    const { prepared, run, network } = robotWith({}, { bridge: { settings } });
    const tree = await prepared(Fibonacci({ order: 3 }));
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toContain(
      "send_action_goals_in_new_thread:=true call_services_in_new_thread:=true",
    );
    expect(await run(await prepared(Add()))).toBe("SUCCESS");
    expect(network.sent.join()).not.toMatch(/send_action_goal"|cancel_goal/);
  });

  test("a slow call that blocks such a bridge is not taken for a dead connection", async () => {
    const settings = { send_action_goals_in_new_thread: false, call_services_in_new_thread: false };
    const { prepared, run, graph } = robotWith({}, { bridge: { settings } });
    addAdder(graph, "/slow", 8000);
    expect(await run(await prepared(Add({ server: "slow", timeout: 9000 })))).toBe("SUCCESS");
  });

  test("that get no answer are named as the cause, and not the network alone", async () => {
    const { prepared, graph } = robotWith();
    graph.addService("/rosbridge_websocket/get_parameters", () => new Promise(() => {}));
    const tree = await prepared(Fibonacci({ order: 3 }));
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toMatch(/get_parameters gave no answer.*call_services_in_new_thread:=true/);
  });

  test("are read from the node that bridgeNode names, and no goal is sent while they are unknown", async () => {
    const { prepared, graph, wait } = robotWith({}, { bridgeNode: "robot1/bridge" });
    const tree = await prepared(Fibonacci({ order: 3 }));
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toMatch(/settings cannot be read.*bridgeNode.*call_services_in_new_thread:=true/);
    graph.services.set("/robot1/bridge/get_parameters", graph.services.get("/rosbridge_websocket/get_parameters"));
    await wait(2000);
    expect(tree.tick()).toBe("RUNNING");
  });
});

describe("the connection", () => {
  test("that is down fails every kind of action on its first tick, holds a condition, and nothing is sent once it is back", async () => {
    const { network, plant, wait, graph } = robotWith();
    network.isDown = true;
    await wait(10);
    network.cut();
    for (const node of [Fibonacci({ order: 3 }), Add(), Say(), Hear()]) {
      const tree = plant(node);
      expect(tree.tick()).toBe("FAILURE");
      expect(tree.lastFailure.reason).toMatch(/^the connection to ws:\/\/robot.test:9090 is down/);
    }
    expect(plant(Heard()).tick()).toBe("RUNNING");
    network.isDown = false;
    await wait(3000);
    expect(network.sent.join()).not.toMatch(/send_action_goal"|"publish"|"\/add"/);
    graph.publish("/text", { data: "again" });
    await wait(10);
    expect([plant(Heard()).tick(), plant(Say()).tick()]).toEqual(["SUCCESS", "SUCCESS"]);
  });

  test("that dies in silence is noticed, and its goal is cancelled over the next", async () => {
    const { network, prepared, finish, wait, server } = robotWith();
    const tree = await prepared(Fibonacci({ order: 500 }));
    const ending = tree.run();
    await wait(500);
    network.cut({ silent: true });
    expect(await finish(ending, 6000)).toBe("FAILURE");
    expect(tree.lastFailure.reason).toMatch(/no answer for 5000 ms/);
    expect(server.activeGoals).toEqual([]);
  });

  test("is not given up, and neither is its goal, because our own thread was blocked", async () => {
    const { prepared, clock, wait } = robotWith({ isQuiet: true, stepMs: 60_000 });
    const tree = await prepared(Fibonacci({ order: 5 }));
    for (let round = 0; round < 20; round++) {
      expect(tree.tick()).toBe("RUNNING");
      await wait(1001 + round * 5);
      clock.jump(12_000);
    }
  });

  test("keeps a password out of its messages", async () => {
    const ros = connectRosbridge("ws://ann:secret@robot.test/?token=secret", {
      openSocket: () => Promise.reject(new Error("no")),
    });
    const tree = createTree(build(Say()), { env: { ros } });
    await ros.prepare(tree);
    expect(ros.fault).toBe("the connection to ws://robot.test is down (no)");
    await ros.close();
  });

  test("leaves no timer behind once it is closed", async () => {
    const { ros, prepared, run, finish, clock } = robotWith();
    await run(await prepared(Sequence(Add(), Fibonacci({ order: 1 }))));
    await finish(ros.close());
    expect(clock.pending).toBe(0);
  });

  test("is shared by 200 trees with a goal each, with one subscription and one probe at a time", async () => {
    const { plant, prepared, finish, network, server, wait } = robotWith();
    const { blueprint } = await prepared(
      Sequence(Fallback(Timeout({ msec: 1 }, Heard()), Sleep({ msec: 1 })), Fibonacci({ order: key("order") })),
    );
    const trees = Array.from({ length: 200 }, (_, index) =>
      plant(blueprint, { blackboard: { order: 4 + (index % 5) } }),
    );
    const loop = new RunLoop();
    const endings = trees.map((tree) => loop.run(tree));
    await wait(300);
    expect(server.activeGoals).toHaveLength(200);
    for (const tree of trees.slice(100)) tree.halt();
    expect(await finish(Promise.all(endings))).toEqual(trees.map((_, index) => (index < 100 ? "SUCCESS" : "IDLE")));
    expect(trees.slice(0, 100).map((tree) => tree.blackboard.get("sequence").length)).toEqual(
      trees.slice(0, 100).map((tree) => tree.blackboard.get("order") + 1),
    );
    expect(network.frames("subscribe").filter(({ topic }) => topic === "/text")).toHaveLength(1);
    expect(network.frames("call_service").length).toBeLessThan(10);
  });
});

describe("a goal", () => {
  test("that fails in the bridge's race over a new type is sent again", async () => {
    const { prepared, run, bridge, server } = robotWith();
    const tree = await prepared(Fibonacci({ order: 2 }));
    bridge.losesTypeRace = true;
    expect(await run(tree)).toBe("SUCCESS");
    expect(server.goals).toHaveLength(1);
  });

  test("that was halted is not sent again after that race", async () => {
    const { prepared, finish, bridge, server } = robotWith();
    const tree = await prepared(Fibonacci({ order: 2 }));
    bridge.losesTypeRace = true;
    tree.tick();
    tree.halt();
    await finish(tree.settled());
    expect(server.goals).toEqual([]);
  });

  test("that is large is sent just after its tick, or not at all if it is halted by then", async () => {
    const { prepared, network, wait, finish } = robotWith();
    const Large = rosAction("Large", { ...fibonacciSpec, goal: () => ({ path: { poses: Array(501).fill(0) } }) });
    const tree = await prepared(Large({ order: 1 }));
    tree.tick();
    tree.halt();
    await finish(tree.settled(), 50);
    tree.tick();
    expect(network.frames("send_action_goal")).toHaveLength(0);
    await wait(0);
    expect(network.frames("send_action_goal")).toHaveLength(1);
  });

  test("is cancelled within the halt itself", async () => {
    const { prepared, network } = robotWith();
    const tree = await prepared(Fibonacci({ order: 9 }));
    tree.tick();
    tree.halt();
    expect(network.frames("cancel_action_goal")).toMatchObject([{ id: network.frames("send_action_goal")[0].id }]);
  });

  test("that is seen to be stopping is not cancelled again", async () => {
    const { prepared, wait, finish, network } = robotWith({ isQuiet: true, stopMs: 700 });
    const tree = await prepared(Fibonacci({ order: 9 }));
    tree.tick();
    await wait(100);
    tree.halt();
    await finish(tree.settled());
    expect(network.frames("cancel_action_goal")).toHaveLength(1);
  });

  test.each([false, true])("that is accepted after it was given up is cancelled then (quiet: %s)", async (isQuiet) => {
    const { prepared, run, wait, server } = robotWith({ acceptMs: 20_000, isQuiet });
    expect(await run(await prepared(Fibonacci({ order: 500 })))).toBe("FAILURE");
    await wait(17_000);
    expect(server.goals.map(({ status }) => status)).toEqual([5]);
  });

  test("may take as long to be accepted as acceptMs allows", async () => {
    const Patient = rosAction("Patient", { ...fibonacciSpec, acceptMs: 9000 });
    const { prepared, run } = robotWith({ acceptMs: 8000 });
    expect(await run(await prepared(Patient({ order: 2 })))).toBe("SUCCESS");
  });

  test.each([
    ["earlier", 500],
    ["at the same time", 0],
  ])("that is rejected fails although another goal, sent %s, is live on its server", async (_, headStartMs) => {
    const { prepared, run, wait, server } = robotWith();
    const [first, second] = [await prepared(Fibonacci({ order: 500 })), await prepared(Fibonacci({ order: 3 }))];
    Object.defineProperty(server, "rejects", { get: () => server.goals.length > 0 });
    first.tick();
    await wait(headStartMs);
    expect(await run(second, 6000)).toBe("FAILURE");
    expect(second.lastFailure.reason).toMatch(/rejected/);
    expect(first.tick()).toBe("RUNNING");
  });

  test("that has the wrong type for its server fails", async () => {
    const { prepared, run, graph } = robotWith();
    graph.interfaces.set("other/action/Other", {});
    const tree = await prepared(rosAction("Other", { type: "other/action/Other", server: "plain" })());
    expect(await run(tree)).toBe("FAILURE");
    expect(tree.lastFailure.reason).toMatch(/or its type is not other\/action\/Other/);
  });

  test("goes on while its server gives feedback but is too busy to answer probes", async () => {
    const { prepared, run, graph } = robotWith();
    const tree = await prepared(Fibonacci({ order: 100 }));
    graph.addService("/plain/_action/cancel_goal", () => new Promise(() => {}));
    expect(await run(tree)).toBe("SUCCESS");
  });

  test("that succeeds just as it is cancelled is no error, and writes nothing", async () => {
    const { prepared, finish, wait, network, reports } = robotWith();
    const tree = await prepared(Fibonacci({ order: 1 }));
    network.delayMs = () => 50;
    tree.tick();
    await wait(280);
    tree.halt();
    await finish(tree.settled());
    expect([reports, tree.blackboard.entries()]).toEqual([[], []]);
  });

  test("whose cancel stays unanswered is reported, and the next action fails rather than overlap it", async () => {
    const { prepared, finish, reports, server } = robotWith({ refusesCancel: true, isQuiet: true });
    const tree = await prepared(Fibonacci({ order: 500 }));
    tree.tick();
    tree.halt();
    await finish(tree.settled());
    expect(reports).toEqual([
      expect.stringMatching(/has not confirmed the cancel/),
      expect.stringMatching(/winding down/),
    ]);
    expect(tree.tick()).toBe("FAILURE");
    expect(server.goals).toHaveLength(1);
  });

  test("that a restarted bridge has forgotten is cancelled by its UUID, and another client's is not", async () => {
    const { prepared, finish, wait, network, bridge, server } = robotWith();
    const tree = await prepared(Fibonacci({ order: 500 }));
    const ending = tree.run();
    await wait(2000);
    network.cut();
    bridge.goals.clear();
    server.receive({ order: 501 }, { feedback() {}, finished() {} });
    await finish(ending);
    expect(server.activeGoals.map(({ args }) => args.order)).toEqual([501]);
  });

  test("is never replaced before it has arrived, however fast its input changes", async () => {
    const { prepared, wait, server } = robotWith({ preempts: true, acceptMs: 100 });
    const tree = await prepared(Fibonacci({ order: key("order") }));
    for (let order = 100; order <= 130; order++) {
      tree.blackboard.set("order", Math.min(order, 115));
      expect(tree.tick()).toBe("RUNNING");
      await wait(10);
    }
    expect(server.goals.map(({ args }) => args.order)).toEqual([100, 111, 115].slice(0, server.goals.length));
    expect(server.goals.length).toBeGreaterThan(1);
  });
});

describe("what is present", () => {
  test("is kept fresh as servers come and go", async () => {
    const { prepared, graph, wait } = standIn();
    const tree = await prepared(Fibonacci({ order: 0 }));
    expect(tree.tick()).toBe("FAILURE");
    const server = addFibonacci(graph, "/plain");
    await wait(1200);
    expect(tree.tick()).toBe("RUNNING");
    await wait(100);
    expect(tree.tick()).toBe("SUCCESS");
    server.kill();
    await wait(5200);
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toBe("the action server /plain does not answer");
  });

  test("includes services, where the bridge has rosapi", async () => {
    const { prepared, graph } = robotWith();
    graph.addService("/rosapi/services", () => ({ services: [...graph.services.keys()] }));
    const tree = await prepared(Parallel(Add(), Add({ server: "absent" })));
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toBe("the service /absent is absent");
  });

  test("is learnt for a whole tree at its first ROS node, if nobody prepared it", async () => {
    const { plant, run, wait, network } = robotWith();
    await wait(10);
    const tree = plant(Sequence(Fibonacci({ order: 1 }), Fibonacci({ server: "absent", order: 1 })));
    expect(await run(tree)).toBe("FAILURE");
    expect(network.frames("send_action_goal")).toHaveLength(1);
  });
});

describe("frames", () => {
  test("in Python's dialect of JSON are read without loss", () => {
    const frame =
      '{"a": [NaN, -Infinity, null], "b": -9007199254740993, "c": 0.30000000000000004, "d": "NaN \\" 9007199254740993"}';
    expect(decode(frame)).toEqual({
      a: [Number.NaN, -Infinity, Number.NaN],
      b: -9007199254740993n,
      c: 0.30000000000000004,
      d: 'NaN " 9007199254740993',
    });
  });

  test("that come in fragments are joined, and those that make no sense are passed over", async () => {
    const { bridge, network, prepared, wait } = standIn();
    let write;
    const connect = bridge.connect.bind(bridge);
    bridge.connect = (given) => {
      write = given;
      return connect(given);
    };
    await wait(10);
    network.cut();
    await wait(500);
    const Is = rosTopicCondition("Is", {
      ...text,
      maxAgeMs: Infinity,
      ports: { data: input(t.string) },
      test: ({ inputs }, { data }) => data === inputs.data,
    });
    const tree = await prepared(Is({ data: "whole" }));
    for (const junk of ["", "null", "[]", "{", '{"op":"publish"}', '{"op":"action_result"}', '{"op":"fragment"}'])
      write(junk);
    const parts = '{"op":"publish","topic":"/text","msg":{"data":"whole"}}'.match(/.{1,9}/g);
    for (const [num, data] of parts.entries())
      write(JSON.stringify({ op: "fragment", id: "0", data, num, total: parts.length }));
    await wait(10);
    expect(tree.tick()).toBe("SUCCESS");
  });
});

describe("mistakes are named", () => {
  test.each([
    [() => connectRosbridge("localhost:9090"), /is like ws:\/\/localhost:9090/],
    [() => connectRosbridge("ws://robot.test", { answerMs: 0 }), /answerMs is a number of milliseconds above 0/],
    [() => rosAction("Go", { type: "nav2_msgs/Spin", server: "spin" }), /package\/action\/Name/],
    [() => rosTopicCondition("Seen", text), /needs maxAgeMs/],
    [() => createTree(build(Say())).tick(), /needs a connection/],
  ])("%#", (mistake, message) => expect(mistake).toThrow(message));

  test("a name that ROS does not allow", async () => {
    const tree = await robotWith().prepared(Fibonacci({ server: "my robot#1", order: 1 }));
    expect(() => tree.tick()).toThrow(/"my robot#1" is not a valid ROS name/);
  });
});
