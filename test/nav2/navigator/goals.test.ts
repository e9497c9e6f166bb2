import { nav2Releases, poseAt } from "tickwood/nav2";
import { describe, expect, test } from "vitest";
import { TRANSPORTS } from "../../ros/serving/support.ts";
import { driving, navigating, TO_POSE, xml } from "./support.ts";

const at = (x, y) => ({ x: expect.closeTo(x), y: expect.closeTo(y) });
const seconds = ({ sec, nanosec }) => sec + nanosec / 1e9;
const FEEDBACK = [
  "current_pose",
  "navigation_time",
  "estimated_time_remaining",
  "number_of_recoveries",
  "distance_remaining",
];

describe.each(TRANSPORTS)("the navigator over %s", (transport) => {
  test("drives to a pose, with Nav2's feedback ten times a second", async () => {
    const { goTo, world, reports } = await navigating({ transport });
    const goal = await goTo(7, 1);
    expect([await goal.end(), goal.result, reports]).toEqual(["succeeded", {}, []]);
    expect(world.robot).toMatchObject(at(7, 1));
    const halfway = goal.feedback.find(({ current_pose }) => current_pose.pose.position.x > 3.95);
    expect(Object.keys(halfway)).toEqual(FEEDBACK);
    expect(halfway).toMatchObject({ current_pose: { header: { frame_id: "map" } }, number_of_recoveries: 0 });
    expect(halfway.distance_remaining).toBeCloseTo(3);
    expect(Math.abs(seconds(halfway.estimated_time_remaining) - 3)).toBeLessThan(1.1);
    expect(goal.feedback.length).toBeCloseTo(10 * seconds(goal.feedback.at(-1).navigation_time) + 1, 0);
  });

  test("takes a changed goal into the running tree, and aborts the old one", async () => {
    const { goTo, world, wait, trees, graph } = await navigating({ transport });
    const old = await goTo(9, 1);
    await wait(1500);
    const changed = await goTo(1, 3.5);
    expect([await changed.end(), old.status, trees.length]).toEqual(["succeeded", "aborted", 1]);
    expect(world.robot).toMatchObject(at(1, 3.5));
    expect(seconds(changed.feedback[0].navigation_time)).toBeLessThan(0.2);
    expect(graph.actions.get("/follow_path").goals.filter(({ status }) => status === 5)).toEqual([]);
  });

  test("has stopped the robot when it reports a cancel", async () => {
    const { goTo, wait, isDriving } = await navigating({ transport });
    const goal = await goTo(9, 1);
    await wait(1500);
    expect(isDriving()).toBe(true);
    goal.cancel();
    expect([await goal.end(), isDriving()]).toEqual(["canceled", false]);
  });

  test("sends a pose on goal_pose to its own action, where anybody can cancel it", async () => {
    const { graph, wait, until, isDriving, world } = await navigating({ transport });
    await wait(1000);
    graph.publish("/goal_pose", poseAt(3, 1));
    await wait(4000);
    expect(world.robot).toMatchObject(at(3, 1));
    graph.publish("/goal_pose", poseAt(9, 1));
    await until(() => world.robot.x > 4);
    graph.actions.get("/navigate_to_pose").activeGoals[0].cancel();
    await until(() => !isDriving(), 300);
  });
});

test("a latched goal_pose that a bridge replays does not move the robot", async () => {
  const { graph, network, wait, trees, navigator, finish } = await navigating({ isActive: false });
  graph.publish("/goal_pose", poseAt(3, 1), { latched: true });
  await wait(1000);
  await finish(navigator.activate());
  await wait(2000);
  network.cut();
  await wait(5000);
  expect(trees).toEqual([]);
});

describe.each([
  ["humble", {}],
  ["jazzy", { error_code: 208, error_msg: expect.stringContaining("ComputePathToPose failed") }],
  ["kilted", { error_code: 208, error_msg: "no way to the goal" }],
  ["lyrical", { error_code: 208, error_msg: "no way to the goal" }],
])("on %s", (release, unreachable) => {
  const hasOwnCodes = release === "kilted" || release === "lyrical";
  const failure = (code, message) =>
    release === "humble" ? {} : { error_code: hasOwnCodes ? code : 0, error_msg: expect.stringMatching(message) };

  test("an unreachable goal has the planner's error, and the next goal has none", async () => {
    const { goTo } = await navigating({ release, files: { "wait.xml": xml('<Wait wait_duration="1"/>') } });
    const bad = await goTo(0, 0);
    expect([await bad.end(), bad.result]).toEqual(["aborted", unreachable]);
    const good = await goTo(2, 1, "wait.xml");
    expect([await good.end(), good.result]).toEqual([
      "succeeded",
      release === "humble" ? {} : { error_code: 0, error_msg: "" },
    ]);
  });

  test("a tree that cannot be loaded aborts the goal, and the client is not shown the file", async () => {
    const goal = await (await navigating({ release })).goTo(2, 1, "missing.xml");
    expect([await goal.end(), goal.result]).toEqual(["aborted", failure(9001, /Cannot read missing.xml.$/)]);
  });

  test("it drives through poses, and counts them", async () => {
    const { goThrough, world } = await navigating({ release });
    const goal = await goThrough([
      [3, 1],
      [3, 3.5],
    ]);
    expect(await goal.end()).toBe("succeeded");
    expect(world.robot).toMatchObject(at(3, 3.5));
    expect(Object.keys(goal.feedback[0])).toEqual([
      ...FEEDBACK,
      "number_of_poses_remaining",
      ...(hasOwnCodes ? ["waypoint_statuses"] : []),
    ]);
    expect(goal.feedback[0].number_of_poses_remaining).toBe(2);
    const statuses = ({ waypoint_statuses }) =>
      waypoint_statuses?.map((each) => [each.waypoint_index, each.waypoint_status]);
    expect(statuses(goal.result)).toEqual(
      hasOwnCodes
        ? [
            [0, 1],
            [1, 1],
          ]
        : undefined,
    );
  });

  test.skipIf(release === "humble")("a goal is put into the global frame, and fails if it cannot be", async () => {
    const { send, trees } = await navigating({ release });
    await (await send("/navigate_to_pose", { pose: poseAt(1, 0, 0, "odom") })).end();
    expect(trees[0].blackboard.get("goal")).toMatchObject({
      header: { frame_id: "map" },
      pose: { position: at(2, 1) },
    });
    const lost = await send("/navigate_to_pose", { pose: poseAt(1, 0, 0, "moon") });
    expect([await lost.end(), lost.result]).toEqual(["aborted", failure(9002, /"moon"/)]);
  });
});

test("of several error codes the lowest counts, among the entries that the parameters name", async () => {
  const body = `<Sequence><Script code="spin_error_code := 701; mine_error_code := 650; mine_error_msg := 'stuck'; other_error_code := 5"/><AlwaysFailure/></Sequence>`;
  const parameters = { error_code_name_prefixes: ["spin", "mine"] };
  const goal = await (await navigating({ release: "kilted", parameters, files: { t: xml(body) } })).goTo(2, 1, "t");
  await goal.end();
  expect(goal.result).toEqual({ error_code: 650, error_msg: "stuck" });
});

test("a goal with no finite position is aborted, and the running one goes on", async () => {
  const { goTo } = await navigating();
  const running = await goTo(3, 1);
  expect([await (await goTo(Number.NaN, 1)).end(), await running.end()]).toEqual(["aborted", "succeeded"]);
});

describe("while a goal runs", () => {
  const files = { "other.xml": driving(TO_POSE) };

  test.each([
    ["one with another tree", ({ goTo }) => goTo(1, 3.5, "other.xml")],
    ["one for the other action", ({ goThrough }) => goThrough([[1, 3.5]])],
  ])("%s is aborted, and the robot drives on", async (_, disturb) => {
    const robot = await navigating({ files });
    const running = await robot.goTo(4, 1);
    await robot.wait(1000);
    expect([await (await disturb(robot)).end(), await running.end()]).toEqual(["aborted", "succeeded"]);
    expect(robot.world.robot).toMatchObject(at(4, 1));
  });

  test("one for the other action takes over with allow_navigator_preemption", async () => {
    const { goTo, goThrough, wait } = await navigating({
      release: "lyrical",
      parameters: { allow_navigator_preemption: true },
    });
    const running = await goTo(9, 1);
    await wait(1000);
    expect([await (await goThrough([[1, 3.5]])).end(), running.status]).toEqual(["succeeded", "aborted"]);
  });

  test("one that follows its cancel at once gets a tree of its own", async () => {
    const { goTo, wait, trees } = await navigating({ files });
    const running = await goTo(9, 1);
    await wait(1000);
    running.cancel();
    const next = await goTo(1, 3.5, "other.xml");
    expect([await next.end(), running.status, trees.length]).toEqual(["succeeded", "canceled", 2]);
  });
});

describe("a goal's tree", () => {
  const files = {
    "count.xml": xml('<Script code="number_recoveries += 2; trips := 1; path := 0"/>'),
    "idle.xml": xml("<AlwaysSuccess/>"),
  };

  test("starts with Nav2's entries and with those of the last tree, under the keys of the parameters", async () => {
    const parameters = { default_server_timeout: 30, "navigate_to_pose.goal_blackboard_id": "target" };
    const { goTo, trees } = await navigating({ files, parameters });
    for (const file of Object.keys(files)) await (await goTo(2, 1, file)).end();
    expect(Object.fromEntries(trees[1].blackboard.entries())).toEqual({
      target: poseAt(2, 1),
      path: expect.objectContaining({ poses: [] }),
      number_recoveries: 0,
      initial_pose_received: false,
      server_timeout: 30,
      bt_loop_duration: 10,
      wait_for_service_timeout: 1000,
      trips: 1,
    });
  });

  test.each([
    [false, 1],
    [true, 3],
  ])(
    "with always_reload_bt_xml %s is loaded %i times for an activation and two goals",
    async (always_reload_bt_xml, count) => {
      const parameters = { default_nav_to_pose_bt_xml: "idle.xml", always_reload_bt_xml };
      const { goTo, loads } = await navigating({ files, parameters });
      for (const x of [2, 3]) expect(await (await goTo(x, 1)).end()).toBe("succeeded");
      expect(loads.filter((name) => name === "idle.xml")).toHaveLength(count);
    },
  );

  test("follows the simulation's clock with use_sim_time", async () => {
    const files = { "sleep.xml": xml('<Sleep msec="1000"/>') };
    const { goTo, graph, wait } = await navigating({ files, parameters: { use_sim_time: true } });
    const publish = graph.publish.bind(graph);
    graph.publish = (topic, ...rest) => topic === "/clock" || publish(topic, ...rest);
    const goal = await goTo(2, 1, "sleep.xml");
    await wait(5000);
    expect(goal.status).toBeUndefined();
    goal.cancel();
    expect(await goal.end(100)).toBe("canceled");
  });
});

test.each(nav2Releases)("behavior_tree_log on %s has each change, but not the ticks that repeat", async (release) => {
  const body =
    '<ReactiveSequence name="Root"><AlwaysSuccess name="Check"/><Sleep name="Rest" msec="3000"/></ReactiveSequence>';
  const { goTo, listen } = await navigating({ release, files: { t: xml(body) } });
  const messages = listen("/behavior_tree_log");
  await (await goTo(2, 1, "t")).end();
  const events = messages.flatMap(({ event_log }) => event_log);
  const changesOf = (name) =>
    events
      .filter(({ node_name }) => node_name === name)
      .map((each) => `${each.previous_status} ${each.current_status}`);
  expect(changesOf("Rest")).toEqual(["IDLE RUNNING", "RUNNING SUCCESS", "SUCCESS IDLE"]);
  expect([messages.length, changesOf("Check").length]).toEqual([2, 9]);
  expect(events[0].uid).toBe(release === "humble" ? undefined : 1);
});

test.each([
  [{ bt_loop_duration: "10" }, 'bt_loop_duration is a number, not "10"'],
  [{ bt_loop_duration: 0 }, "bt_loop_duration is above 0"],
  [{ navigators: "navigate_to_pose" }, "navigators is a list of strings"],
  [{ navigators: ["navigate_complete_coverage"] }, 'no navigator "navigate_complete_coverage"'],
])("the parameters %j are refused", async (parameters, message) => {
  await expect(navigating({ parameters })).rejects.toThrow(message);
});

test("only the navigators of the parameters are served, and all names are in the namespace", async () => {
  const parameters = { navigators: ["mine"], "mine.plugin": "nav2_bt_navigator::NavigateToPoseNavigator" };
  const { graph } = await navigating({ parameters, namespace: "/robot1" });
  expect([...graph.actions.keys()].filter((name) => name.includes("navigate"))).toEqual(["/robot1/navigate_to_pose"]);
  expect(graph.services.has("/robot1/bt_navigator/get_state")).toBe(true);
});
