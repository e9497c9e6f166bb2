import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openRecording, replayLog } from "tickwood/node";
import { parseBtlog, Recording, record } from "tickwood/observe";
import { replayOn } from "tickwood/replay";
import { testTree } from "tickwood/testing";
import { expect, test } from "vitest";
import { folderWith, inProject } from "../support/cli.ts";
import { mcapOf } from "../support/rosbag.ts";
import { hasShared, shared } from "../support/shared.ts";

// The logs in fixtures/ were written by FileLogger2 of BehaviorTree.CPP 4.10.0.
const fixture = (name) => inProject(`test/replay/fixtures/${name}`);

function haltsOf(recording) {
  const { nodes } = recording.outline;
  const isHalt = ({ type, uid, from, to }) =>
    type === "transition" && from === "RUNNING" && to === "IDLE" && nodes[uid - 1].category === "Action";
  return [...recording].filter(isHalt).map(({ uid }) => nodes[uid - 1].name);
}

test("a log of BehaviorTree.CPP with six preemptions replays to the same halts", () => {
  const { verdict, run, inferred } = replayOn(openRecording(fixture("patrol.btlog")), undefined, { keepsRun: true });
  expect(verdict).toBe("same");
  // These are the calls of onHalted that the C++ program counted.
  expect(haltsOf(run)).toEqual(["GoToA", "WaitForPath", "GoToA", "Charge", "GoToB", "WaitForPath"]);
  expect(inferred[0]).toMatch(/^The log has no ticks.*start-first/);
});

test.each([
  ["timeout-retry", "The timer of Timeout"],
  ["parallel-threaded", "The log has no ticks"],
  ["hidden-values", "the outcomes of the tests on"],
  ["custom-decorator", "The choices of EveryNth"],
  ["halted-from-outside", "The log has no ticks"],
])("%s.btlog replays to its own halts, and says what was inferred", (name, note) => {
  const recording = openRecording(fixture(`${name}.btlog`));
  const { verdict, run, inferred } = replayOn(recording, undefined, { keepsRun: true });
  expect([verdict, haltsOf(run)]).toEqual(["same", haltsOf(recording)]);
  expect(inferred.join("\n")).toContain(note);
});

test("a changed tree plays against a log that has no ticks", () => {
  const recording = openRecording(fixture("timeout-retry.btlog"));
  const text = readFileSync(fixture("timeout-retry.xml"), "utf8");
  expect(replayOn(recording, text).verdict).toBe("same");
  expect(replayOn(recording, text.replace('"4"><Timeout', '"1"><Timeout')).ending.status).toBe("FAILURE");
  const { parting } = replayOn(recording, text.replace('msec="75"', 'msec="20"'));
  expect(parting.time - recording.at(0).time).toBeCloseTo(20, 0);
});

test("a log that its own tree cannot have made is different", () => {
  const bytes = readFileSync(fixture("timeout-retry.btlog"));
  bytes.write('num_attempts="1"', bytes.indexOf('num_attempts="4"'));
  expect(replayOn(parseBtlog(bytes)).parting.replayed).toContain("Sequence fails");
});

test("a control that halts itself just before its result, as Nav2's do in C++, is not halted", () => {
  const { outline } = record(
    testTree('<root BTCPP_format="4"><BehaviorTree ID="Main"><Sequence><Drive/></Sequence></BehaviorTree></root>', {
      mocks: { Drive: "R" },
    }).tree,
  ).recording;
  const recording = new Recording(outline);
  const changes = [
    "1 IDLE RUNNING",
    "2 IDLE RUNNING",
    "2 RUNNING SUCCESS",
    "2 SUCCESS IDLE",
    "1 RUNNING IDLE",
    "1 IDLE SUCCESS",
    "1 SUCCESS IDLE",
  ];
  for (const [index, change] of changes.entries()) {
    const [uid, from, to] = change.split(" ");
    recording.append({ type: "transition", tick: 0, time: index < 2 ? 0 : 50, uid: Number(uid), from, to });
  }
  expect(replayOn(recording).parting).toBeUndefined();
});

test("a log that is cut off anywhere replays as far as it goes", () => {
  const bytes = readFileSync(fixture("patrol.btlog"));
  for (let cut = 4; cut < 3000; cut += 9 * 7) {
    const { verdict, inferred } = replayOn(parseBtlog(bytes.subarray(0, -cut)));
    expect([cut, verdict]).toEqual([cut, "same"]);
    expect(inferred.join()).toMatch(/cut off|ends/);
  }
});

test.each(["run.twlog", "run.btlog"])("the stored %s of version 1 replays on its own tree", (name) => {
  expect(replayOn(openRecording(inProject(`test/stored/0.1.0/${name}`))).parting).toBeUndefined();
});

test.runIf(hasShared)("the reference log of BehaviorTree.CPP replays on its tree file", async () => {
  expect((await replayLog(shared("groot2/run.btlog"), { on: shared("groot2/tree.xml") })).verdict).toBe("same");
});

test.each([
  ["four-goals", 0],
  ["cancels", 0],
  ["four-goals", 3],
])("a rosbag of Nav2's controls (%s, from message %i) replays on its tree file", async (name, first) => {
  const lines = readFileSync(inProject(`test/node/rosbag/${name}.jsonl`), "utf8")
    .trim()
    .split("\n");
  const bytes = await mcapOf(
    lines.slice(first).map((line) => JSON.parse(line)),
    { hasUids: false },
  );
  const bag = join(folderWith({ "run.mcap": bytes }), "run.mcap");
  const treeFile = inProject("test/node/rosbag/errand.xml");
  expect((await replayLog(bag, { treeFile, nav2: "humble" })).parting).toBeUndefined();
  expect((await replayLog(bag, { treeFile, on: treeFile, nav2: "humble" })).parting).toBeUndefined();
});

test.each(["ValidatePath", "OwnService"])("a call of %s that blocks its tick does not end that tick", async (id) => {
  const body = `<ReactiveSequence name="Check"><PathExpiringTimer/><${id}/></ReactiveSequence>`;
  const goal = (ms) =>
    [
      [0, "Check", 1, "IDLE", "RUNNING"],
      [0, "PathExpiringTimer", 2, "IDLE", "SUCCESS"],
      [0, id, 3, "IDLE", "RUNNING"],
      [4, id, 3, "RUNNING", "SUCCESS"],
      [4, "PathExpiringTimer", 2, "SUCCESS", "IDLE"],
      [4, id, 3, "SUCCESS", "IDLE"],
      [4, "Check", 1, "RUNNING", "SUCCESS"],
      [4, "Check", 1, "SUCCESS", "IDLE"],
    ].map(([after, ...change]) => [(ms + after) * 1000, ...change]);
  const folder = folderWith({
    "run.mcap": await mcapOf([goal(1000), goal(2000), goal(3000)]),
    "tree.xml": `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`,
  });
  const { verdict, ticks } = await replayLog(join(folder, "run.mcap"), {
    treeFile: join(folder, "tree.xml"),
    nav2: "lyrical",
  });
  expect([verdict, ticks]).toEqual(["same", 3]);
});

test("a leaf that repeats its result under a PipelineSequence does not take its answer of the next goal", async () => {
  const body = '<PipelineSequence name="Go"><Choose/><Pick/><Drive/></PipelineSequence>';
  const goal = (ms) =>
    [
      [0, "Choose", 2, "IDLE", "SUCCESS"],
      [0, "Pick", 3, "IDLE", "SUCCESS"],
      [0, "Drive", 4, "IDLE", "RUNNING"],
      [0, "Go", 1, "IDLE", "RUNNING"],
      [500, "Drive", 4, "RUNNING", "SUCCESS"],
      [500, "Choose", 2, "SUCCESS", "IDLE"],
      [500, "Pick", 3, "SUCCESS", "IDLE"],
      [500, "Drive", 4, "SUCCESS", "IDLE"],
      [500, "Go", 1, "RUNNING", "SUCCESS"],
      [500, "Go", 1, "SUCCESS", "IDLE"],
    ].map(([after, ...change]) => [(ms + after) * 1000, ...change]);
  const folder = folderWith({
    "run.mcap": await mcapOf([goal(1000), goal(2000), goal(3000)]),
    "tree.xml": `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`,
  });
  const { verdict, run } = await replayLog(join(folder, "run.mcap"), {
    treeFile: join(folder, "tree.xml"),
    keepsRun: true,
  });
  const arrivals = [...run].filter(({ uid, to }) => uid === 4 && to === "SUCCESS");
  expect([verdict, arrivals.map(({ time }) => time)]).toEqual(["same", [500, 1500, 2500]]);
});
