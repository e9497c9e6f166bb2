import { Sleep, statefulAction } from "tickwood";
import { rosTimeOf } from "tickwood/ros";
import { expect, test } from "vitest";
import { standIn } from "./support.ts";

async function simulation() {
  const robot = standIn();
  const time = rosTimeOf(robot.ros, true);
  await robot.wait(50);
  async function say(...seconds) {
    for (const sec of seconds) robot.graph.publish("/clock", { clock: { sec, nanosec: 0 } });
    await robot.wait(10);
  }
  return { ...robot, time, say };
}

test("without a simulation, stamps are this machine's", () => {
  const { sec } = rosTimeOf(standIn().ros).stamp();
  expect(Math.abs(sec - Date.now() / 1000)).toBeLessThan(60);
});

test("the clock stands still until it starts, and a jump back moves only its stamps", async () => {
  const { time, say } = await simulation();
  const start = time.now();
  expect([time.fault, time.stamp().sec]).toEqual(["no message has come on /clock", 0]);
  await say(1000);
  expect([time.fault, time.now() - start]).toEqual([undefined, 0]);
  await say(1002, 5, 6);
  expect([time.now() - start, time.stamp().sec]).toEqual([3000, 6]);
});

test("a tree's delays follow it, through a pause", async () => {
  const { time, say, plant, wait, finish } = await simulation();
  await say(10);
  const tree = plant(Sleep({ msec: 2000 }), { clock: time });
  const ending = tree.run();
  await say(11);
  await wait(10_000);
  expect(tree.status()).toBe("RUNNING");
  await say(12);
  expect(await finish(ending, 100)).toBe("SUCCESS");
});

test("a wind-down becomes overdue although the simulation is paused", async () => {
  const { time, plant, finish, reports } = await simulation();
  const running = () => "RUNNING";
  const Stuck = statefulAction("Stuck", {
    onStart: running,
    onRunning: running,
    onHalted: () => new Promise(() => {}),
  });
  const tree = plant(Stuck(), { clock: time });
  tree.tick();
  tree.halt();
  await finish(tree.settled(), 5100);
  expect(reports).toEqual([expect.stringMatching(/still winding down after 5000 ms/)]);
});
