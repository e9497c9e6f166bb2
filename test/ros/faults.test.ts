import fc from "fast-check";
import { ForceSuccess, KeepRunningUntilFailure, ReactiveFallback, Sequence } from "tickwood";
import { expect, test } from "vitest";
import { Alarm, Fibonacci } from "./nodes.ts";
import { addFibonacci, standIn } from "./support.ts";

const NAMES = ["/urgent", "/routine"];

const quirks = fc.record({
  acceptMs: fc.constantFrom(1, 15, 300, 1500),
  stopMs: fc.constantFrom(0, 300, 1500),
  isQuiet: fc.boolean(),
  rejects: fc.constantFrom(false, false, false, true),
  abortsAt: fc.constantFrom(undefined, undefined, 3),
});

const step = fc.record({
  afterMs: fc.oneof(fc.nat(40), fc.nat(600), fc.nat(6000)),
  fault: fc.constantFrom("alarm", "alarm", "alarm", "halt", "pause", "cut", "silent cut", "outage", "kill", "restart"),
  name: fc.constantFrom(...NAMES),
});

const story = fc.record({
  servers: fc.tuple(quirks, quirks),
  handleDelays: fc.array(fc.constantFrom(0, 0, 0, 30, 700), { minLength: 1, maxLength: 5 }),
  delays: fc.array(fc.constantFrom(1, 1, 5, 60, 250), { minLength: 1, maxLength: 7 }),
  steps: fc.array(step, { minLength: 3, maxLength: 14 }),
});

/** The tree has one goal at a time, so two that are active at once are a fault, whatever came before. */
async function play({ servers, handleDelays, delays, steps }) {
  const { graph, bridge, network, ros, prepared, wait, finish } = standIn();
  let frames = 0;
  bridge.handleDelayMs = () => handleDelays[frames % handleDelays.length];
  network.delayMs = () => delays[frames++ % delays.length];
  const active = () => NAMES.flatMap((name) => graph.actions.get(name).activeGoals);
  const overlaps = [];

  function start(name) {
    const server = addFibonacci(graph, name, servers[NAMES.indexOf(name)]);
    const { execute } = server;
    server.execute = (goal) => {
      if (active().length > 1) overlaps.push(`${name} at ${graph.clock.now()}`);
      execute(goal);
    };
  }
  NAMES.forEach(start);
  const { sent } = network;
  sent.push = (text) =>
    text.includes("send_action_goal") && text.includes("action_type") && active().length > 0 && overlaps.push(text);

  const urgent = Sequence(Alarm(), Fibonacci({ server: "/urgent", order: 6 }));
  const choice = ReactiveFallback(urgent, Fibonacci({ server: "/routine", order: 500 }));
  const tree = await prepared(KeepRunningUntilFailure(ForceSuccess(choice)));
  const pass = async (ms) => {
    for (let left = ms; left >= 0; left -= 50) {
      tree.tick();
      await wait(Math.min(left, 50));
    }
  };

  for (const { afterMs, fault, name } of steps) {
    await pass(afterMs);
    if (fault === "alarm") tree.blackboard.set("alarm", !tree.blackboard.get("alarm"));
    else if (fault === "halt") tree.halt();
    else if (fault === "pause") tree.paused ? tree.resume() : tree.pause();
    else if (fault === "outage") network.isDown = !network.isDown;
    else if (fault === "kill" || fault === "restart") graph.actions.get(name).kill();
    if (fault === "restart") start(name);
    if (fault.endsWith("cut") || network.isDown) network.cut({ silent: fault === "silent cut" });
  }

  tree.halt();
  network.isDown = false;
  await wait(70_000);
  expect(overlaps).toEqual([]);
  expect(active()).toEqual([]);

  // Nothing is left that holds the tree back.
  for (const name of NAMES) addFibonacci(graph, name);
  await wait(6000);
  tree.resume();
  tree.blackboard.set("alarm", true);
  tree.blackboard.set("sequence", undefined);
  await pass(3000);
  expect(tree.blackboard.get("sequence")).toHaveLength(7);
  await finish(ros.close());
}

test("under delays, disconnects and dying servers, no goal is left running and no two overlap", async () => {
  await fc.assert(fc.asyncProperty(story, play), { seed: 6, numRuns: Number(process.env.FAULT_RUNS ?? 100) });
}, 600_000);

test.each([false, true])("a halt at any point of a goal's life leaves nothing running (quiet: %s)", async (isQuiet) => {
  const { graph, network, prepared, wait, finish, reports } = standIn();
  const server = addFibonacci(graph, "/plain", { acceptMs: 120, stepMs: 60, stopMs: 40, isQuiet });
  network.delayMs = () => 20;
  const tree = await prepared(Fibonacci({ order: 4 }));
  for (let haltAt = 0; haltAt <= 440; haltAt += 4) {
    expect(tree.tick()).toBe("RUNNING");
    await wait(haltAt);
    tree.halt();
    await finish(tree.settled());
    expect(server.activeGoals).toEqual([]);
    const accepted = server.goals.at(-1);
    await wait(500);
    expect(server.goals.at(-1)).toBe(accepted);
  }
  expect(reports).toEqual([]);
});
