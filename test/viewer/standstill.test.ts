import { build, createTree, Inverter, Sleep } from "tickwood";
import { expect, test } from "vitest";
import { LocalFeeds } from "../../src/viewer/local-feeds.ts";
import { Standstill } from "../../src/viewer/standstill.ts";

function game() {
  let time = 0;
  const clock = { now: () => time, schedule: () => () => {} };
  const tree = createTree(build(Sleep({ msec: 100 })), { clock });
  const standstill = new Standstill(tree);
  function frame(ms = 20) {
    time += ms;
    return tree.tick();
  }
  for (let count = 0; count < 3; count++) frame();
  return { tree, standstill, frame };
}

test("single ticks bring a Sleep to its end in as many ticks as a free run, however long each waits", () => {
  const { tree, standstill, frame } = game();
  standstill.begin();
  const results = [1, 2, 3].map(() => {
    frame(5000);
    standstill.allowTick();
    return frame(7);
  });
  expect(results).toEqual(["RUNNING", "RUNNING", "SUCCESS"]);
  standstill.end();
  frame();
  expect([tree.ticks, tree.now]).toEqual([7, 140]);
});

test("a tree stays still across a swap, and can be stepped on", () => {
  const { tree, standstill, frame } = game();
  standstill.begin();
  tree.swap(build(Inverter(Sleep({ msec: 100 }))));
  frame(5000);
  expect(tree.ticks).toBe(3);
  standstill.allowTick();
  frame();
  frame();
  expect([tree.ticks, tree.now]).toEqual([4, 80]);
});

test("a pause by the program is neither stepped through nor ended", () => {
  const { tree, standstill } = game();
  tree.pause();
  standstill.begin();
  expect(() => standstill.allowTick()).toThrow("The program has paused this tree.");
  standstill.end();
  expect(tree.paused).toBe(true);
});

test("the program can pause and resume a tree that the viewer holds, which stays held", () => {
  const { tree, standstill, frame } = game();
  standstill.begin();
  tree.pause();
  tree.resume();
  frame();
  expect([tree.ticks, tree.now]).toEqual([3, 60]);
  tree.pause();
  standstill.end();
  frame();
  expect([tree.ticks, tree.paused]).toEqual([3, true]);
});

test("a crowd shares one allowance of memory", () => {
  const feeds = new LocalFeeds();
  for (let count = 0; count < 64; count++) feeds.addFeed("sheep", { kind: "live", allowed: [] });
  expect(feeds.stretchBytes * 64).toBe(8 * 1024 * 1024);
});
