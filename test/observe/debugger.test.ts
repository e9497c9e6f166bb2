import { createTree, loadXml, statefulAction } from "tickwood";
import { Debugger } from "tickwood/observe";
import { VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";
import { inRoot, rig, watch } from "../support/rig.ts";

const XML = '<Sequence><Cond name="a" plan="S"/><Act name="b" plan="RRS"/><Sync name="c" plan="S"/></Sequence>';

/** `atHold` plays the client. */
function debug(tree, atHold = (controls) => controls.resume()) {
  const holds = [];
  const controls = new Debugger(tree, {
    wait() {
      holds.push(`${tree.ticks} ${controls.held.position} ${controls.held.uid}`);
      atHold(controls);
    },
  });
  return { controls, holds };
}

test("a breakpoint stops before a node starts or after it ends, unless it is for every tick", () => {
  const { tree, ticks } = rig(XML);
  const { controls, holds } = debug(tree);
  controls.setBreakpoint({ uid: 3, position: "before" });
  controls.setBreakpoint({ uid: 3, position: "after" });
  controls.setBreakpoint({ uid: 1, position: "before", everyTick: true });
  controls.setBreakpoint({ uid: 1, position: "after", everyTick: true, once: true });
  ticks(3);
  expect(holds).toEqual(["1 before 1", "1 before 3", "1 after 1", "2 before 1", "3 before 1", "3 after 3"]);
});

test("stepping through a run changes nothing in it", () => {
  const [plain, stepped] = [rig(XML), rig(XML)];
  const seen = [watch(plain.tree), watch(stepped.tree)];
  const { controls, holds } = debug(stepped.tree, () => controls.step());
  controls.step();
  expect(stepped.ticks(4)).toEqual(plain.ticks(4));
  expect(seen[1]).toEqual(seen[0]);
  expect(holds.slice(0, 5)).toEqual(["1 before 1", "1 before 2", "1 before 3", "2 before 1", "2 before 3"]);
});

test("a result given at a hold, or forced, replaces the node's", () => {
  const { tree, tick } = rig(XML);
  const { controls, holds } = debug(tree, () => controls.resume("SUCCESS"));
  controls.setBreakpoint({ uid: 3, position: "before" });
  controls.setBreakpoint({ uid: 4, position: "after", force: "FAILURE" });
  expect(tick()).toBe("FAILURE a c");
  controls.release();
  expect(tick()).toBe("RUNNING a b:start");
  expect(holds).toHaveLength(1);
});

test("a wrong argument fails at the call", () => {
  const { controls } = debug(rig(XML).tree);
  expect(() => controls.setBreakpoint({ uid: 5, position: "before" })).toThrow("no node 5");
  expect(() => controls.setBreakpoint({ uid: 1, position: "__proto__" })).toThrow("position");
  expect(() => controls.resume("RUNNING")).toThrow("forced result");
});

test("the time of a hold counts for no timeout, wind-down or overrun", async () => {
  const virtual = new VirtualClock();
  let blockedMs = 0;
  // As on a blocked thread: time passes, and timers fire only afterwards.
  const clock = { now: () => virtual.now() + blockedMs, schedule: (callback, ms) => virtual.schedule(callback, ms) };
  const Stop = statefulAction("Stop", {
    onStart: () => "RUNNING",
    onRunning: () => "RUNNING",
    onHalted: () => new Promise((resolve) => virtual.schedule(resolve, 70)),
  });
  const xml = `<Timeout msec="500"><Fallback><Timeout msec="20"><Stop/></Timeout><Sleep msec="10"/></Fallback></Timeout>`;
  const reports = [];
  const options = { clock, windDownMs: 50, onReport: (report) => reports.push(report.message) };
  const tree = createTree(loadXml(inRoot(xml), { nodes: [Stop] }), options);
  const { controls, holds } = debug(tree, () => {
    blockedMs += 60_000;
    controls.resume();
  });
  controls.setBreakpoint({ uid: 5, position: "before" });
  const run = tree.run();
  await virtual.advance(200);
  expect([await run, reports, holds.length]).toEqual(["SUCCESS", [], 1]);
});
