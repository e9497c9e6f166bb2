import { readFileSync } from "node:fs";
import { createTree, loadXml } from "tickwood";
import { VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";

const read = (name) => readFileSync(new URL(`0.1.0/${name}`, import.meta.url), "utf8");

test("a snapshot that 0.1.0 took of a tree of format 3 goes on", async () => {
  const clock = new VirtualClock();
  const reports = [];
  const snapshot = JSON.parse(read("format3-snapshot.json"));
  const tree = createTree(loadXml(read("format3.xml")), { clock, snapshot, onReport: (each) => reports.push(each) });
  await clock.advance(2);
  expect([tree.tick(), reports]).toEqual(["SUCCESS", []]);
});
