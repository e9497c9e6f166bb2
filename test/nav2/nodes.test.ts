import { build, createTree, toXml } from "tickwood";
import {
  GlobalUpdatedGoal,
  goalsType,
  IsGoalNearby,
  NavigateToPose,
  nav2Nodes,
  nav2Releases,
  pathType,
  poseAt,
  poseType,
  TruncatePathLocal,
} from "tickwood/nav2";
import { describe, expect, test } from "vitest";
import { at, load, ran, simulated } from "./support.ts";

describe("poses", () => {
  test("parse from text as in Nav2", () => {
    expect(poseType.parse("1700000000123456789; odom; 1.5;-2;3e-1;0;0;0.6;0.8")).toEqual({
      header: { stamp: { sec: 1700000000, nanosec: 123456789 }, frame_id: "odom" },
      pose: { position: { x: 1.5, y: -2, z: 0.3 }, orientation: { x: 0, y: 0, z: 0.6, w: 0.8 } },
    });
    expect(poseType.parse(`json:${JSON.stringify(poseAt(1, 2))}`)).toEqual(poseAt(1, 2));
    expect(goalsType.parse(`${at(1, 2)};${at(3, 4)}`)).toEqual([poseAt(1, 2), poseAt(3, 4)]);
    expect(goalsType.parse(`0;map;${at(1, 2)}`).goals).toEqual([poseAt(1, 2)]);
    expect(pathType.parse(`0;map;${at(1, 2)}`).poses).toEqual([poseAt(1, 2)]);
  });

  const typed = (value) =>
    Array.isArray(value)
      ? value.map(typed)
      : typeof value === "object"
        ? {
            __type: "a::msg::B",
            ...Object.fromEntries(Object.entries(value).map(([name, field]) => [name, typed(field)])),
          }
        : value;
  const { header } = poseAt(0, 0);

  test.each([
    ["NavigateToPose goal", poseAt(2, 1)],
    ["NavigateThroughPoses goals", [poseAt(2, 1)]],
    ["NavigateThroughPoses goals", { header, goals: [poseAt(2, 1)] }],
    ["FollowPath path", { header, poses: [poseAt(1, 1), poseAt(2, 1)] }],
  ])("with the __type of Nav2's JSON are sent without it: %s", async (port, value) => {
    const json = `json:${JSON.stringify(typed(value))}`;
    const runs = [
      await ran(`<${port}='${json}'/>`),
      await ran(`<${port}="{it}"/>`, { blackboard: { it: typed(value) } }),
      await ran(`<${port}="{it}"/>`, { blackboard: { it: json } }),
    ];
    for (const { status, world } of runs) expect([status, world.robot.x]).toEqual(["SUCCESS", expect.closeTo(2)]);
  });

  test.each([
    ["1;2;0", /9 fields stamp;frame;x;y;z;qx;qy;qz;qw, but there are 3/],
    ["0;map;1,5;2;0;0;0;0;1", /a number such as 1.5, not "1,5"/],
    ["map;0;1;2;0;0;0;0;1", /a stamp in nanoseconds/],
    ['json:{"x":1,"y":2}', /PoseStamped/],
  ])("%s is refused at load", (text, message) => {
    expect(() => load(`<NavigateToPose goal='${text}'/>`)).toThrow(message);
  });

  test("from code are written as text that Nav2 reads", () => {
    expect(toXml(build(NavigateToPose({ goal: poseAt(1, 2) })))).toContain(`goal="${at(1, 2)}"`);
  });
});

describe.each(nav2Releases)("on Nav2's %s interfaces", (release) => {
  const goals = `${at(2, 1)};${at(3, 3)}`;

  test.each([
    [`<NavigateToPose goal="${at(3, 3)}"/>`, { x: 3, y: 3 }],
    [`<NavigateThroughPoses goals="${goals}"/>`, { x: 3, y: 3 }],
    [`<FollowWaypoints goals="${goals}"/>`, { x: 3, y: 3 }],
    ['<Spin spin_dist="-1"/>', { yaw: -1 }],
    ['<BackUp backup_dist="0.3" backup_speed="0.1"/>', { x: 0.7 }],
    ['<DriveOnHeading dist_to_travel="1" speed="0.5"/>', { x: 2 }],
    ['<Wait wait_duration="2"/>', { x: 1 }],
    [`<NavigateThroughPoses goals="0;map;${goals}"/>`, { x: 3, y: 3 }],
    [
      `<Sequence><ComputePathThroughPoses goals="${goals}" path="{p}"/><FollowPath path="{p}"/></Sequence>`,
      { x: 3, y: 3 },
    ],
    [
      `<Sequence><ComputeRoute start_id="0" goal_id="1" path="{p}"/><GetPoseFromPath path="{p}" index="-1" pose="{end}"/>
        <ComputePathToPose goal="{end}" path="{p}"/><SmoothPath unsmoothed_path="{p}" smoothed_path="{s}"/><FollowPath path="{s}"/></Sequence>`,
      { x: 6.5, y: 1 },
    ],
  ])("%s moves the robot", async (body, place) => {
    const { status, world } = await ran(body, { release });
    expect(status).toBe("SUCCESS");
    for (const [axis, value] of Object.entries(place)) expect(world.robot[axis]).toBeCloseTo(value);
  });

  test("an abort writes the server's error code or, where it gives none, the action's UNKNOWN", async () => {
    const { entries } = await ran(
      '<BackUp backup_dist="2" backup_speed="1" error_code_id="{code}" error_msg="{why}"/>',
      { release, nodes: nav2Nodes },
    );
    const expected =
      release === "humble" ? { code: 710, why: "/backup aborted the goal" } : { code: 714, why: "collision ahead" };
    expect(entries).toEqual({ ...expected, number_recoveries: 1 });
  });

  test("missed waypoints are listed by index", async () => {
    const body = `<FollowWaypoints goals="${at(2, 1)};${at(0, 0)}" missed_waypoints="{missed}"/>`;
    expect((await ran(body, { release })).entries.missed).toEqual([1]);
  });
});

test("a field that Humble lacks is sent only when it is asked for", async () => {
  const { tree } = await ran('<Spin disable_collision_checks="true"/>', { release: "humble", nodes: nav2Nodes });
  expect(tree.lastFailure.reason).toMatch(/does not have a field disable_collision_checks/);
});

test("server_name chooses the server, and an absent one is FAILURE on the first tick", async () => {
  const { tree, entries } = await ran('<Spin server_name="robot2/spin" error_code_id="{code}"/>');
  expect([tree.ticks, tree.lastFailure.reason, entries]).toEqual([
    1,
    "the action server /robot2/spin is absent",
    { code: 2 },
  ]);
});

test("the robot docks and undocks", async () => {
  const { status, world } = await ran(
    '<Sequence><DriveOnHeading/><DockRobot dock_id="home"/><UndockRobot/></Sequence>',
  );
  expect([status, world.robot.x]).toEqual(["SUCCESS", expect.closeTo(1.5)]);
});

test("DockRobot sends nothing without the dock that it is to use", async () => {
  expect((await ran("<DockRobot/>")).tree.lastFailure.reason).toMatch(/"dock_id" is missing/);
  expect((await ran('<DockRobot use_dock_id="false"/>')).tree.lastFailure.reason).toMatch(/"dock_pose" is missing/);
});

test.each([
  ["<Spin/>", "FAILURE", 1],
  ["<BackUp/>", "FAILURE", 1],
  ["<DriveOnHeading/>", "FAILURE", 1],
  ["<UndockRobot/>", "FAILURE", 1],
  [`<NavigateToPose goal="${at(3, 3)}"/>`, "SUCCESS", 2],
])("after a pause, %s is %s with %i goals sent", async (body, status, sent) => {
  const { prepared, wait, finish, network, graph } = simulated();
  const tree = await prepared(load(body));
  const ending = tree.run();
  await wait(250);
  tree.pause();
  await wait(1000);
  expect([...graph.actions.values()].flatMap((server) => server.activeGoals)).toEqual([]);
  tree.resume();
  expect([await finish(ending), network.frames("send_action_goal").length]).toEqual([status, sent]);
});

test("FollowPath keeps its goal when the path is emptied or is written again unchanged", async () => {
  const { prepared, wait, goalsOf } = simulated();
  const path = pathType.parse(`0;map;${at(1, 1)};${at(4, 1)}`);
  const tree = await prepared(load('<FollowPath path="{path}"/>'));
  for (const value of [path, structuredClone(path), { ...path, poses: [] }]) {
    tree.blackboard.set("path", value);
    expect(tree.tick()).toBe("RUNNING");
    await wait(100);
  }
  expect(goalsOf("/follow_path")).toHaveLength(1);
});

test.each([
  ['<IsBatteryLow min_battery="0.3"/>', { battery: 0.3 }, "SUCCESS"],
  ['<IsBatteryLow min_battery="0.3"/>', { battery: 0.31 }, "FAILURE"],
  ['<IsBatteryLow min_battery="0.3"/>', { battery: Number.NaN }, "FAILURE"],
  ['<IsBatteryLow min_battery="24" is_voltage="true"/>', { battery: 0.4 }, "SUCCESS"],
  ["<IsBatteryCharging/>", { isDocked: true }, "SUCCESS"],
  ["<IsBatteryCharging/>", { isDocked: false }, "FAILURE"],
])("%s with %o is %s on its first tick", async (body, state, status) => {
  expect((await ran(body, { before: ({ world }) => Object.assign(world, state) })).status).toBe(status);
});

test("a selector gives its default until its topic names another", async () => {
  const body = '<PlannerSelector default_planner="Grid" selected_planner="{planner}"/>';
  expect((await ran(body)).entries.planner).toBe("Grid");
  const before = ({ graph }) => graph.publish("/planner_selector", { data: "Smac" }, { latched: true });
  expect((await ran(body, { before })).entries.planner).toBe("Smac");
  expect((await ran("<PlannerSelector/>")).status).toBe("FAILURE");
});

test("ValidatePath lists the poses that are blocked", async () => {
  const body = `<ValidatePath path="0;map;${at(1, 1)};${at(1.5, 1)}" collision_poses="{hits}"/>`;
  const { status, entries } = await ran(body, { before: ({ world }) => world.block(1.5, 1) && world.sense() });
  expect([status, entries.hits]).toEqual(["FAILURE", [poseAt(1.5, 1)]]);
});

test("GlobalUpdatedGoal succeeds at first, and then when the goal has changed", () => {
  const tree = createTree(build(GlobalUpdatedGoal()));
  const statuses = [1, 1, 2, 2].map((x) => {
    tree.blackboard.set("goal", poseAt(x, 0));
    return tree.tick();
  });
  expect(statuses).toEqual(["SUCCESS", "FAILURE", "SUCCESS", "FAILURE"]);
});

describe("the robot's own pose", () => {
  const path = { header: { frame_id: "map" }, poses: [0, 1, 2, 3, 4, 5, 6].map((x) => poseAt(x, 1)) };
  const withRobotAt = (node, pose) => createTree(build(node), { env: { robotPose: () => pose } });

  test("may come from a function", () => {
    const node = IsGoalNearby({ path, proximity_threshold: 2.5 });
    expect([3, 4].map((x) => withRobotAt(node, poseAt(x, 1)).tick())).toEqual(["FAILURE", "SUCCESS"]);
  });

  test("may come from any topic that holds a pose", async () => {
    const before = ({ graph }) => graph.publish("/pose", poseAt(6, 1), { latched: true });
    const env = { robotPose: { topic: "pose", type: "geometry_msgs/msg/PoseStamped" } };
    const statuses = [];
    for (const options of [{}, { before, env }]) {
      statuses.push((await ran('<IsGoalNearby path="{path}"/>', { blackboard: { path }, ...options })).status);
    }
    expect(statuses).toEqual(["FAILURE", "SUCCESS"]);
  });

  test("in another frame than the path's, with no TF to go by, is FAILURE", () => {
    const tree = withRobotAt(IsGoalNearby({ path }), poseAt(6, 1, 0, "odom"));
    expect(tree.tick()).toBe("FAILURE");
    expect(tree.lastFailure.reason).toMatch(/frame "odom", and env has no ros to find "map" by/);
  });

  test.each([
    [{ distance_forward: 1.5, distance_backward: 1 }, [2, 3, 4]],
    [{ distance_forward: -1, distance_backward: 0 }, [3, 4, 5, 6]],
    [{ distance_forward: 0, distance_backward: 0, max_robot_pose_search_dist: 1.5 }, [1]],
  ])("is where TruncatePathLocal cuts with %o", (props, kept) => {
    const tree = withRobotAt(TruncatePathLocal({ input_path: path, output_path: "{cut}", ...props }), poseAt(3.2, 1));
    tree.tick();
    expect(tree.blackboard.get("cut").poses.map(({ pose }) => pose.position.x)).toEqual(kept);
  });
});

test("FollowPath takes up a path that was changed in place and set again", async () => {
  const { prepared, wait, goalsOf } = simulated();
  const path = pathType.parse(`0;map;${at(1, 1)};${at(4, 1)}`);
  const tree = await prepared(load('<FollowPath path="{path}"/>'), { blackboard: { path } });
  tree.tick();
  await wait(100);
  path.poses.push(poseAt(4, 2));
  tree.blackboard.set("path", path);
  tree.tick();
  expect(goalsOf("/follow_path").map((goal) => goal.path.poses.length)).toEqual([2, 3]);
});
