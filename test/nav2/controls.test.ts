import { poseAt } from "tickwood/nav2";
import { describe, expect, test } from "vitest";
import { at, load, pathAlong, planted, ran } from "./support.ts";

const COUNT = '<Script code="count += 1"/>';

async function countWhile(controller, work) {
  const [id] = controller.split(" ");
  const body = `<PipelineSequence><${controller}>${COUNT}</${id}>${work}</PipelineSequence>`;
  const { status, entries } = await ran(body, { blackboard: { count: 0 }, periodMs: 10 });
  expect(status).toBe("SUCCESS");
  return entries.count;
}

const DRIVE = '<DriveOnHeading dist_to_travel="3.4" speed="1"/>';
const STAND = '<Sleep msec="3400"/>';

test.each([
  ['DistanceController distance="0.95"', DRIVE, 4],
  ["DistanceController", STAND, 1],
  ['SpeedController max_rate="2"', DRIVE, 7],
  ['SpeedController max_rate="2"', STAND, 2],
  ["GoalUpdatedController", DRIVE, 1],
])("%s beside %s runs its child %i times", async (controller, work, count) => {
  expect(await countWhile(controller, work)).toBe(count);
});

test("SpeedController refuses a rate of 0", () => {
  expect(() => load(`<SpeedController min_rate="0">${COUNT}</SpeedController>`)).toThrow(/above 0/);
});

test.each(["GoalUpdatedController", "SpeedController"])("%s runs its child at once for a new goal", async (id) => {
  const { tree } = await planted(`<PipelineSequence><${id}>${COUNT}</${id}>${STAND}</PipelineSequence>`, {
    blackboard: { count: 0 },
  });
  const counts = [1, 1, 2, 2].map((x) => {
    tree.blackboard.set("goal", poseAt(x, 1));
    tree.tick();
    return tree.blackboard.get("count");
  });
  expect(counts).toEqual([1, 1, 2, 2]);
});

test("GoalUpdatedController does not lose a goal that comes while its child runs", async () => {
  const body = `<PipelineSequence><GoalUpdatedController><Sequence>${COUNT}<Sleep msec="100"/></Sequence></GoalUpdatedController>${STAND}</PipelineSequence>`;
  const { tree, finish } = await planted(body, { blackboard: { count: 0, goal: poseAt(1, 1) } });
  tree.tick();
  tree.blackboard.set("goal", poseAt(2, 1));
  await finish(tree.run());
  expect(tree.blackboard.get("count")).toBe(2);
});

describe("GoalUpdater", () => {
  const stamped = (x, sec) => ({ ...poseAt(x, 1), header: { stamp: { sec, nanosec: 0 }, frame_id: "map" } });

  test.each([
    ["humble", 6, 2],
    ["humble", 5, 1],
    ["kilted", 5, 2],
    ["kilted", 4, 1],
  ])("of %s, with a goal of second 5 and an update of second %i, gives the goal at %i", async (release, sec, x) => {
    const before = ({ graph }) => graph.publish("/goal_update", stamped(2, sec), { latched: true });
    const body = '<GoalUpdater input_goal="{goal}" output_goal="{out}"><Sleep msec="50"/></GoalUpdater>';
    const { entries } = await ran(body, { release, before, blackboard: { goal: stamped(1, 5) } });
    expect(entries.out.pose.position.x).toBe(x);
  });

  test("takes up lists too", async () => {
    const update = { header: stamped(0, 9).header, goals: [poseAt(7, 1)] };
    const before = ({ graph }) => graph.publish("/goals_update", update, { latched: true });
    const body = `<GoalUpdater input_goals="0;map;${at(1, 1)}" output_goals="{out}"><Sleep msec="50"/></GoalUpdater>`;
    expect([(await ran(body)).entries.out.goals, (await ran(body, { before })).entries.out]).toEqual([
      [poseAt(1, 1)],
      update,
    ]);
  });
});

test.each([
  ["a detour near the goal", pathAlong(8, 9), pathAlong(8, 5, 9), "RUNNING"],
  ["a small detour", pathAlong(8, 9), pathAlong(8, 7.9, 9), "SUCCESS"],
  ["a detour far from the goal", pathAlong(5, 9), pathAlong(5, 0, 9), "SUCCESS"],
  ["another goal", pathAlong(8, 9), pathAlong(8, 5, 1), "SUCCESS"],
])("PathLongerOnApproach, after %s, is as its rule says", async (_, first, second, status) => {
  const { tree } = await planted(`<PathLongerOnApproach path="{path}">${STAND}</PathLongerOnApproach>`);
  const statuses = [first, second, second, first].map((path) => {
    tree.blackboard.set("path", path);
    return tree.tick();
  });
  expect(statuses.slice(0, 3)).toEqual(["SUCCESS", status, status]);
  if (status === "RUNNING") expect(statuses[3]).toBe("SUCCESS");
});

describe("PauseResumeController", () => {
  async function pausable(others) {
    const robot = await planted(
      `<PauseResumeController pause_service_name="pause" resume_service_name="resume">
        <NavigateToPose goal="${at(4, 1)}"/>${others}</PauseResumeController>`,
      { blackboard: { log: "" } },
    );
    await robot.wait(10);
    return { ...robot, call: (name) => robot.finish(robot.graph.services.get(name).answer({})) };
  }
  const note = (letter) => `<Sequence><Sleep msec="400"/><Script code="log += '${letter}'"/></Sequence>`;

  test.each([
    ["", ""],
    [note("p") + note("a") + note("z"), "apz"],
  ])("stops the robot for a pause, and lets it go on: %#", async (others, log) => {
    const { tree, call, wait, world, finish } = await pausable(others);
    const ending = tree.run();
    await wait(500);
    expect([(await call("/resume")).success, (await call("/pause")).success]).toEqual([false, true]);
    await wait(200);
    const { x } = world.robot;
    await wait(800);
    expect([world.robot.x, (await call("/pause")).success, (await call("/resume")).success]).toEqual([x, false, true]);
    expect([await finish(ending), world.robot.x, tree.blackboard.get("log")]).toEqual([
      "SUCCESS",
      expect.closeTo(4),
      log,
    ]);
    expect(await call("/pause")).toEqual({ success: false, message: "No tree is running." });
  });

  test("fails with any child", async () => {
    const { tree, call, finish } = await pausable("<AlwaysFailure/>");
    const ending = tree.run();
    await call("/pause");
    expect(await finish(ending)).toBe("FAILURE");
  });
});
