import { nav2Releases, poseAt } from "tickwood/nav2";
import { expect, test } from "vitest";
import { at, planted, ran } from "./support.ts";

test.each(nav2Releases)("on %s, CancelControl and its kin cancel a goal of another client", async (release) => {
  const { graph, tree, run, finish, wait } = await planted("<Sequence><CancelWait/><CancelControl/></Sequence>", {
    release,
  });
  const goal = await finish(graph.actions.get("/wait").receive({ time: { sec: 60, nanosec: 0 } }, { finished() {} }));
  expect(await run(tree)).toBe("SUCCESS");
  await wait(200);
  expect(goal.isActive).toBe(false);
});

test("a cancel node whose server is absent fails", async () => {
  expect((await ran('<CancelSpin server_name="other"/>')).tree.lastFailure.reason).toMatch(/\/other\/.* is absent/);
});

test.each([
  ['<AssistedTeleop time_allowance="1"/>', "SUCCESS", undefined],
  ['<AssistedTeleop time_allowance="1" is_recovery="true"/>', "FAILURE", 1],
  [
    '<Parallel><AssistedTeleop is_recovery="true"/><Delay delay_msec="500"><CancelAssistedTeleop/></Delay></Parallel>',
    "SUCCESS",
    1,
  ],
  ['<AssistedTeleop server_name="other"/>', "FAILURE", undefined],
])("%s is %s", async (body, expected, recoveries) => {
  const { status, entries } = await ran(body);
  expect([status, entries.number_recoveries]).toEqual([expected, recoveries]);
});

test.each([
  ['ClearEntireCostmap service_name="local_costmap/clear_entirely_local_costmap"', []],
  ['ClearCostmapExceptRegion service_name="local_costmap/clear_except_local_costmap" reset_distance="12"', ["12,2"]],
  ['ClearCostmapAroundRobot service_name="local_costmap/clear_around_local_costmap" reset_distance="12"', ["18,2"]],
  [`ClearCostmapAroundPose service_name="local_costmap/clear_around_pose_local_costmap" pose="${at(9, 1)}"`, ["12,2"]],
])("%s leaves %j, and counts as a recovery", async (node, left) => {
  const before = ({ world }) => world.costmap.add("12,2").add("18,2");
  const { status, world, entries } = await ran(`<${node}/>`, { before, release: "jazzy" });
  expect([status, [...world.costmap], entries.number_recoveries]).toEqual(["SUCCESS", left, 1]);
});

test("the collision monitor is switched off, and localization starts anew", async () => {
  const { status, world } =
    await ran(`<Sequence><ToggleCollisionMonitor service_name="collision_monitor/toggle" enable="false"/>
    <ReinitializeGlobalLocalization service_name="reinitialize_global_localization"/></Sequence>`);
  expect([status, world.isMonitored]).toEqual(["SUCCESS", false]);
});

test.each([
  [{}, "", "FAILURE"],
  [{ default_server_timeout: 8000 }, "", "SUCCESS"],
  [{}, 'server_timeout="8000"', "SUCCESS"],
])("with %o and %j, a service that takes 6 s is %s", async (parameters, port, expected) => {
  const before = ({ graph }) => graph.addService("/slow", () => graph.sleep(6000).then(() => ({})));
  const { status } = await ran(`<ClearEntireCostmap service_name="slow" ${port}/>`, { before, env: { parameters } });
  expect(status).toBe(expected);
});

test("ComputeRoute needs the ends that it is to use, and empties its outputs when there is no route", async () => {
  expect((await ran('<ComputeRoute start_id="0"/>')).tree.lastFailure.reason).toMatch(/"goal_id" is missing/);
  expect((await ran('<ComputeRoute use_poses="true"/>')).tree.lastFailure.reason).toMatch(/"goal" is missing/);
  const { entries } = await ran(
    `<Fallback><ComputeRoute start_id="0" goal_id="9" route="{route}" path="{path}" error_code_id="{code}"/>
      <WouldARouteRecoveryHelp error_code="{code}" _onSuccess="helps := true"/></Fallback>`,
  );
  expect(entries).toMatchObject({ route: { nodes: [] }, path: { poses: [] }, code: 405, helps: expect.anything() });
});

test("ComputeAndTrackRoute tells of the route, takes up new ends, and ends with the route", async () => {
  const body = '<ComputeAndTrackRoute start_id="0" goal_id="{to}" next_node_id="{next}" route="{route}"/>';
  const { tree, world, wait, finish } = await planted(body, { blackboard: { to: 1 } });
  const ending = tree.run();
  const routeAfter = (ms) => wait(ms).then(() => tree.blackboard.get("route").nodes.map(({ nodeid }) => nodeid));
  expect(await routeAfter(300)).toEqual([0, 1]);
  tree.blackboard.set("to", 3);
  expect(await routeAfter(300)).toEqual([0, 3]);
  world.robot.x = 3.5;
  await wait(300);
  expect(tree.blackboard.get("next")).toBe(3);
  world.robot.y = 3.5;
  expect([await finish(ending), await routeAfter(0)]).toEqual(["SUCCESS", []]);
});

test("FollowObject follows a pose for as long as it is told", async () => {
  const before = ({ graph }) => graph.publish("/dynamic_pose", poseAt(3, 1), { latched: true });
  const { world, entries } = await ran('<FollowObject max_duration="3" total_elapsed_time="{took}"/>', { before });
  expect([world.robot.x, entries.took.sec]).toEqual([expect.closeTo(2.55, 0.5), 3]);
});

test("IsWithinPathTrackingBounds stops a robot that has left its path on one side", async () => {
  const body = `<ReactiveSequence><IsWithinPathTrackingBounds max_error_left="0.1" tracking_feedback="{feedback}"/>
    <FollowPath path="0;map;${at(1, 1)};${at(4, 1)}" tracking_feedback="{feedback}"/></ReactiveSequence>`;
  const statusAt = async (drift) =>
    (await ran(body, { before: ({ world }) => Object.assign(world, { drift }) })).status;
  expect([await statusAt(-0.3), await statusAt(0.3), await statusAt(-0.6)]).toEqual(["SUCCESS", "FAILURE", "FAILURE"]);
});
