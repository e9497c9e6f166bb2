import { consoleLogger, jsonLinesLogger } from "tickwood/observe";
import { expect, test } from "vitest";
import { rig } from "../support/rig.ts";

const GUARDED = `<ReactiveSequence name="top">
  <Cond name="ok" plan="SSSF"/><Write name="beat" value="1" to="{beat}"/><Act name="drive" plan="R"/>
</ReactiveSequence>`;

function logged(logger, xml, options = {}) {
  const lines = [];
  const rigged = rig(xml);
  const stop = logger(rigged.tree, { write: (line) => lines.push(line), ...options });
  return {
    ...rigged,
    lines,
    stop,
    brief: () => lines.map((line) => line.replace(/^.*?tick /, "").replace(/ +/g, " ")),
  };
}

test("the console tells starts, changed results and halts with their cause, and nothing that repeats", () => {
  const { ticks, brief } = logged(consoleLogger, GUARDED, { blackboard: true });
  ticks(4);
  expect(brief()).toEqual([
    "1 RUNNING Main/top",
    "1 SUCCESS Main/top/ok",
    "1 SUCCESS Main/top/beat",
    "1 RUNNING Main/top/drive",
    "1 SET beat = 1",
    "4 FAILURE Main/top/ok",
    "4 HALTED Main/top/drive: ok failed",
    "4 FAILURE Main/top",
  ]);
});

test("a halt between ticks is told at once, and nothing is after stop", () => {
  const { tree, tick, brief, stop } = logged(consoleLogger, '<Act plan="R"/>');
  tick();
  tree.halt();
  stop();
  tick();
  expect(brief()).toEqual(["1 RUNNING Main/Act", "1 HALTED Main/Act: the caller halted the tree"]);
});

test("`all` leaves nothing out", () => {
  const { ticks, brief } = logged(consoleLogger, '<Cond plan="S"/>', { all: true });
  ticks(2);
  expect(brief()).toEqual(["1 SUCCESS Main/Cond", "1 IDLE Main/Cond", "2 SUCCESS Main/Cond", "2 IDLE Main/Cond"]);
});

test.each([consoleLogger, jsonLinesLogger])("a name cannot command the terminal", (logger) => {
  const { tick, lines } = logged(logger, '<Cond name="a&#27;[2J&#155;&#10;b" plan="S"/>');
  tick();
  expect(lines).toHaveLength(1);
  expect(lines[0]).not.toMatch(/\p{Cc}/u);
});

test("each JSON line is complete in itself", async () => {
  const { ticks, clock, lines } = logged(jsonLinesLogger, GUARDED);
  ticks(3);
  await clock.advance(25);
  ticks(1);
  expect(JSON.parse(lines.at(-2))).toEqual({
    version: 1,
    type: "transition",
    tick: 4,
    time: 25,
    uid: 4,
    id: "Act",
    name: "drive",
    path: "Main/top/drive",
    from: "RUNNING",
    to: "IDLE",
    halt: { kind: "result", uid: 2, message: "ok failed" },
  });
});
