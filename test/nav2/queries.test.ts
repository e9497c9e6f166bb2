import { poseAt } from "tickwood/nav2";
import { describe, expect, test } from "vitest";
import { at, pathAlong, planted, ran, xsOf } from "./support.ts";

const LONG = pathAlong(1, 2, 3, 4, 5, 6, 7, 8, 9);

function delay(graph, service, ms) {
  const { answer } = graph.services.get(service);
  graph.services.get(service).answer = (request) => graph.sleep(ms()).then(() => answer(request));
}

const cancelsIn = (network) => network.frames("cancel_action_goal");
const block =
  (x) =>
  ({ world }) =>
    world.block(x, 1) && world.costmap.add(`${2 * x},2`);

describe.each([
  ["ValidatePath", "lyrical"],
  ["IsPathValid", "humble"],
])("%s as the guard of FollowPath", (id, release) => {
  async function setOut(periodMs = 10) {
    const body = `<ReactiveSequence><${id} path="{path}"/><FollowPath path="{path}"/></ReactiveSequence>`;
    const robot = await planted(body, { release, blackboard: { path: LONG } });
    const ending = robot.tree.run({ periodMs });
    await robot.until(() => robot.world.robot.x > 1.5);
    return { ...robot, ending };
  }

  test("lets it run on one goal, and asks no more than ten times a second", async () => {
    const { finish, ending, goalsOf, network, reports, clock } = await setOut();
    expect(await finish(ending)).toBe("SUCCESS");
    expect([goalsOf("/follow_path").length, cancelsIn(network), reports]).toEqual([1, [], []]);
    const asked = network.frames("call_service").filter(({ service }) => service === "/is_path_valid").length;
    expect(asked).toBeGreaterThan(40);
    expect(asked).toBeLessThanOrEqual(clock.now() / 100);
  });

  test("does not halt it when the path changes, or the server is slow", async () => {
    const { finish, ending, tree, network, graph, wait, world } = await setOut();
    tree.blackboard.set("path", pathAlong(1, 2, 3, 4, 5, 6, 7, 8));
    await wait(500);
    delay(graph, "/is_path_valid", () => 2000);
    expect([await finish(ending), cancelsIn(network), world.robot.x]).toEqual(["SUCCESS", [], expect.closeTo(8)]);
  });

  test.each([10, Infinity])("stops it once the path is blocked, at a period of %d", async (periodMs) => {
    const { finish, ending, world, tree, clock } = await setOut(periodMs);
    const blockedAt = clock.now();
    world.block(4, 1);
    expect([await finish(ending), tree.lastFailure.reason]).toEqual(["FAILURE", "the path is blocked"]);
    expect(clock.now() - blockedAt).toBeLessThan(500);
  });

  test("lets an answer about the old path count for a second at most", async () => {
    const { tree, graph, wait, network, reports, ending, finish } = await setOut();
    delay(graph, "/is_path_valid", () => 3000);
    await wait(200);
    tree.blackboard.set("path", pathAlong(1, 2, 3, 4, 5, 6, 7, 8));
    await wait(950);
    expect(cancelsIn(network)).toEqual([]);
    await wait(100);
    expect(cancelsIn(network)).not.toEqual([]);
    expect(await finish(ending)).toBe("SUCCESS");
    expect(reports.join()).toMatch(/\/is_path_valid is slow to answer/);
  });

  test("fails when the server no longer answers", async () => {
    const { tree, graph, ending, finish } = await setOut();
    delay(graph, "/is_path_valid", () => 60_000);
    expect([await finish(ending), tree.lastFailure.reason]).toEqual(["FAILURE", expect.stringMatching(/timed out/)]);
  });

  test("asks anew in a run that follows its failure", async () => {
    const { finish, ending, world, tree } = await setOut();
    world.block(4, 1);
    await finish(ending);
    tree.blackboard.set("path", pathAlong(2, 3));
    expect(await finish(tree.run())).toBe("SUCCESS");
  });
});

test("a query that guards nothing gives each question its own answer", async () => {
  const { entries } = await ran(
    `<ForEach items="{poses}" item="{pose}"><ForceSuccess>
      <CheckPoseOccupancy pose="{pose}" _onSuccess="seen += 'x'" _onFailure="seen += '.'"/></ForceSuccess></ForEach>`,
    { blackboard: { seen: "", poses: [2, 3, 4, 3].map((x) => poseAt(x, 1)) }, before: block(3) },
  );
  expect(entries.seen).toBe(".x.x");
});

test("a guard whose pose changes on every tick halts nothing", async () => {
  const { status, goalsOf } = await ran(
    `<ReactiveSequence><GetCurrentPose current_pose="{here}"/><Inverter><CheckPoseOccupancy pose="{here}"/></Inverter>
      <FollowPath path="{path}"/></ReactiveSequence>`,
    { blackboard: { path: LONG }, periodMs: 10 },
  );
  expect([status, goalsOf("/follow_path").length]).toEqual(["SUCCESS", 1]);
});

test.each([
  ["<ValidatePath/>", /no path/],
  ['<ValidatePath path="0;map"/>', /no path/],
  [`<ValidatePath path="0;map;${at(1, 1)}" service_name="other"/>`, /\/other is absent/],
])("%s fails on its first tick", async (body, reason) => {
  const { tree } = await ran(body);
  expect([tree.ticks, tree.lastFailure.reason]).toEqual([1, expect.stringMatching(reason)]);
});

test("RemoveInCollisionGoals drops the occupied goals, and marks them as skipped", async () => {
  const goals = [2, 3, 4].map((x) => poseAt(x, 1));
  const statuses = goals.map((waypoint_pose, waypoint_index) => ({
    waypoint_status: 0,
    waypoint_index,
    waypoint_pose,
  }));
  const { entries } = await ran(
    `<RemoveInCollisionGoals input_goals="{goals}" output_goals="{goals}"
      input_waypoint_statuses="{statuses}" output_waypoint_statuses="{statuses}"/>`,
    { blackboard: { goals, statuses }, before: block(3) },
  );
  expect([xsOf(entries.goals), entries.statuses.map((each) => each.waypoint_status)]).toEqual([
    [2, 4],
    [0, 2, 0],
  ]);
});

test("RemoveInCollisionGoals does not bring back goals that were replaced while it asked", async () => {
  const body = '<RemoveInCollisionGoals input_goals="{goals}" output_goals="{goals}"/>';
  const { tree, run } = await planted(body, { blackboard: { goals: [poseAt(3, 1), poseAt(2, 1)] }, before: block(3) });
  tree.tick();
  tree.blackboard.set("goals", [poseAt(7, 1), poseAt(3, 1)]);
  await run(tree);
  expect(xsOf(tree.blackboard.get("goals"))).toEqual([7]);
});

test.each([
  [255, "", "FAILURE"],
  [255, 'consider_unknown_as_obstacle="true"', "SUCCESS"],
  [253, "", "FAILURE"],
  [253, 'cost_threshold="200"', "SUCCESS"],
])("CheckPoseOccupancy at a cost of %i with %j is %s", async (cost, ports, expected) => {
  const before = ({ graph }) =>
    graph.addService("/global_costmap/get_cost_global_costmap", () => ({ costs: [cost], success: true }));
  expect((await ran(`<CheckPoseOccupancy pose="${at(1, 1)}" ${ports}/>`, { before })).status).toBe(expected);
});
