import { createTree } from "tickwood";
import { parametersOf, poseAt, robotPoseIn, robotSpeed } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { at, load, pathAlong, planted, ran, xsOf } from "./support.ts";

function ticked(body, blackboard) {
  const tree = createTree(load(body), { blackboard });
  return [tree.tick(), tree.blackboard.get("out")];
}

test("TruncatePath ends a path short of its goal, facing that, and leaves the input alone", () => {
  const path = pathAlong(4, 3, 2, 1.5, 1);
  const [, out] = ticked('<TruncatePath input_path="{path}" output_path="{out}"/>', { path });
  expect([xsOf(out.poses), out.poses[2].pose.orientation.z]).toEqual([[4, 3, 2], 1]);
  expect(path).toEqual(pathAlong(4, 3, 2, 1.5, 1));
  expect(
    xsOf(ticked('<TruncatePath input_path="{path}" output_path="{out}" distance="9"/>', { path })[1].poses),
  ).toEqual([4, 3]);
});

test("ConcatenatePaths joins two paths, and fails if both are empty", () => {
  const body = '<ConcatenatePaths input_path1="{a}" input_path2="{b}" output_path="{out}"/>';
  expect(ticked(body, { a: pathAlong(1), b: pathAlong(2, 3) })).toEqual(["SUCCESS", pathAlong(1, 2, 3)]);
  expect(ticked(body, { b: pathAlong(2) })).toEqual(["SUCCESS", pathAlong(2)]);
  expect(ticked(body, { a: pathAlong() })).toEqual(["FAILURE", undefined]);
});

test.each([
  [0, 1],
  [-1, 3],
  [3, undefined],
  [-4, undefined],
])("GetPoseFromPath at %i gives %s, in the path's frame", (index, x) => {
  const path = { header: { frame_id: "odom" }, poses: [1, 2, 3].map((each) => poseAt(each, 1, 0, "")) };
  const expected = x ? ["SUCCESS", poseAt(x, 1, 0, "odom")] : ["FAILURE", undefined];
  expect(ticked(`<GetPoseFromPath path="{path}" index="${index}" pose="{out}"/>`, { path })).toEqual(expected);
});

test("a route becomes goals, which can be added to and cut short", () => {
  const route = { header: { frame_id: "map" }, nodes: [1, 2].map((x) => ({ position: { x, y: 1, z: 0 } })) };
  const body = (count) => `<Sequence><ExtractRouteNodesAsGoals route="{route}" goals="{all}"/>
    <AppendGoalPoseToGoals input_goals="{all}" output_goals="{all}" goal_pose="${at(3, 1)}"/>
    <GetNextFewGoals input_goals="{all}" output_goals="{out}" num_goals="${count}"/></Sequence>`;
  expect([2, 9].map((count) => xsOf(ticked(body(count), { route })[1].goals))).toEqual([
    [1, 2],
    [1, 2, 3],
  ]);
  expect(ticked(body(1), { route: { ...route, nodes: [] } })[0]).toBe("FAILURE");
});

test.each([
  ['<AreErrorCodesPresent error_code="5" error_codes_to_check="4;5"/>', "SUCCESS"],
  ['<AreErrorCodesPresent error_code="{unset}" error_codes_to_check="4;5"/>', "FAILURE"],
  ['<WouldASmootherRecoveryHelp error_code="503"/>', "SUCCESS"],
  ['<WouldASmootherRecoveryHelp error_code="501"/>', "FAILURE"],
  ["<InitialPoseReceived/>", "FAILURE"],
  ['<Sequence><Script code="initial_pose_received := true"/><InitialPoseReceived/></Sequence>', "SUCCESS"],
])("%s is %s", (body, status) => {
  expect(ticked(body)[0]).toBe(status);
});

describe("the timers", () => {
  function timed(body) {
    const clock = new VirtualClock();
    const tree = createTree(load(body), { clock, blackboard: { path: pathAlong(1) } });
    const tickAfter = (...waits) =>
      waits
        .map((ms) => {
          clock.jump(ms);
          return tree.tick()[0];
        })
        .join("");
    return { tree, tickAfter };
  }

  test("TimeExpired succeeds once a period, and begins anew where a tick has passed it by", () => {
    expect(timed("<TimeExpired/>").tickAfter(5000, 999, 1, 999, 1)).toBe("FFSFS");
    const { tree, tickAfter } = timed('<TimeExpired _skipIf="isAway"/>');
    const statuses = [false, true, false].map((isAway) => {
      tree.blackboard.set("isAway", isAway);
      return tickAfter(2000);
    });
    expect([statuses[0], statuses[2], tickAfter(1000)]).toEqual(["F", "F", "S"]);
  });

  test("PathExpiringTimer begins anew with another path, but not with an equal one", () => {
    const { tree, tickAfter } = timed('<PathExpiringTimer path="{path}"/>');
    expect(tickAfter(0, 600)).toBe("FF");
    tree.blackboard.set("path", pathAlong(2));
    expect(tickAfter(600, 600)).toBe("FF");
    tree.blackboard.set("path", pathAlong(2));
    expect(tickAfter(400, 0)).toBe("SF");
  });
});

// The robot starts at 1, 1 of the map, which is the origin of odom.
describe("through TF", () => {
  test.each([
    ["", {}, [1, "map"]],
    ['global_frame="odom"', {}, [0, "odom"]],
    ['robot_base_frame="laser"', {}, [1.1, "map"]],
    ["", { global_frame: "odom", robot_base_frame: "laser" }, [0.1, "odom"]],
  ])("GetCurrentPose with %j and %o gives %j", async (ports, parameters, [x, frame]) => {
    const { here } = (await ran(`<GetCurrentPose ${ports} current_pose="{here}"/>`, { env: { parameters } })).entries;
    expect([here.pose.position.x, here.header.frame_id]).toEqual([expect.closeTo(x), frame]);
  });

  test.each([
    [`<GoalReached goal="${at(1.2, 1)}"/>`, {}, "SUCCESS"],
    [`<GoalReached goal="${at(1.3, 1)}"/>`, {}, "FAILURE"],
    [`<GoalReached goal="${at(1.3, 1)}"/>`, { goal_reached_tol: 0.5 }, "SUCCESS"],
    [`<GoalReached goal="${at(0, 0, "odom")}"/>`, {}, "SUCCESS"],
    [`<ArePosesNear ref_pose="${at(0, 0, "odom")}" target_pose="${at(1, 1.4)}"/>`, {}, "SUCCESS"],
    [`<ArePosesNear ref_pose="${at(0, 0, "odom")}" target_pose="${at(0, 0)}"/>`, {}, "FAILURE"],
    [`<IsGoalNearby path="0;odom;${at(-2, 0)};${at(0, 0)};${at(0.5, 0)}"/>`, {}, "SUCCESS"],
    ['<TransformAvailable child="laser" parent="map"/>', {}, "SUCCESS"],
    ['<TransformAvailable child="arm" parent="map"/>', {}, "FAILURE"],
  ])("%s with %o is %s", async (body, parameters, status) => {
    expect((await ran(body, { env: { parameters } })).status).toBe(status);
  });

  test("a frame that nobody publishes is FAILURE, with its name", async () => {
    const { tree } = await ran('<GetCurrentPose robot_base_frame="base_footprint"/>');
    expect(tree.lastFailure.reason).toBe(
      `the robot's pose is not known: no transform on /tf names the frame "base_footprint"`,
    );
  });

  test("robotPose may be in another frame than the path", async () => {
    const env = { robotPose: () => poseAt(5, 0, 0, "odom") };
    const { tree, wait } = await planted('<IsGoalNearby path="{path}"/>', {
      env,
      blackboard: { path: pathAlong(4, 5, 6) },
    });
    tree.tick();
    await wait(200);
    expect(tree.tick()).toBe("SUCCESS");
  });

  test("a tree that needs no pose does not subscribe", async () => {
    const { network } = await ran("<Spin/>");
    expect(
      network
        .frames("subscribe")
        .map(({ topic }) => topic)
        .filter((topic) => /tf|odom|clock/.test(topic)),
    ).toEqual([]);
  });

  test("RemovePassedGoals drops the near goals at the front, marks them, and keeps the last", async () => {
    const body = `<RemovePassedGoals input_goals="{goals}" output_goals="{goals}"
      input_waypoint_statuses="{statuses}" output_waypoint_statuses="{statuses}"/>`;
    async function left(...xs) {
      const goals = xs.map((x) => poseAt(x, 1));
      const statuses = goals.map((waypoint_pose) => ({ waypoint_status: 0, waypoint_pose }));
      const { entries } = await ran(body, { blackboard: { goals: { header: goals[0].header, goals }, statuses } });
      return [xsOf(entries.goals.goals), entries.statuses.map((each) => each.waypoint_status)];
    }
    expect(await left(1, 1.4, 3, 1)).toEqual([
      [3, 1],
      [1, 1, 0, 0],
    ]);
    expect(await left(1, 1)).toEqual([[1], [1, 0]]);
  });

  test("DistanceTraveled succeeds once a metre", async () => {
    const { entries } = await ran(
      `<ReactiveSequence><ForceSuccess><DistanceTraveled distance="0.95" _onSuccess="count += 1"/></ForceSuccess>
        <DriveOnHeading dist_to_travel="3.5" speed="1"/></ReactiveSequence>`,
      { blackboard: { count: 0 }, periodMs: 10 },
    );
    expect(entries.count).toBe(3);
  });
});

describe("through odometry", () => {
  test("a program gets the robot's pose and its smoothed speed", async () => {
    const { ros, tree, wait, finish } = await planted('<DriveOnHeading dist_to_travel="2" speed="0.5"/>');
    expect([robotSpeed({ ros }).linear.x, robotPoseIn({ ros })]).toEqual([
      0,
      expect.stringMatching(/no message has come on \/tf/),
    ]);
    const ending = tree.run();
    await wait(1000);
    expect([robotSpeed({ ros }).linear.x, robotPoseIn({ ros }).pose.position.x]).toEqual([
      expect.closeTo(0.5),
      expect.closeTo(1.5, 0.5),
    ]);
    await finish(ending);
    await wait(100);
    expect(robotSpeed({ ros }).linear.x).toSatisfy((speed) => speed > 0.1 && speed < 0.4);
  });

  test.each([
    ["IsStopped", "kilted"],
    ["CheckStopStatus", "lyrical"],
  ])("%s waits for a robot that stands, and fails for one that moves or is silent", async (id, release) => {
    const { tree, run, clock, world, wait, reports } = await planted(`<${id} duration_stopped="700"/>`, { release });
    const start = clock.now();
    expect([await run(tree), clock.now() - start, reports]).toEqual(["SUCCESS", expect.closeTo(700, -2), []]);
    expect(tree.tick()).toBe("RUNNING");
    const stop = setStep(clock, () => world.advance(0.01));
    await wait(200);
    stop();
    expect([tree.tick(), tree.lastFailure.reason]).toEqual(["FAILURE", "the robot is moving"]);
    const silent = await ran(`<${id}/>`, { release, env: { parameters: { odom_topic: "other" } } });
    expect(silent.tree.lastFailure.reason).toBe("no message has come on /other");
  });

  test.each([
    [0.5, "FAILURE"],
    [2, "SUCCESS"],
  ])("IsStuck after a loss of %d m/s in a tenth of a second is %s", async (speed, status) => {
    const { tree, graph, wait } = await planted("<IsStuck/>", { env: { parameters: { odom_topic: "wheels" } } });
    for (const [x, nanosec] of [
      [speed, 0],
      [0, 1e8],
    ]) {
      graph.publish("/wheels", { header: { stamp: { sec: 1, nanosec } }, twist: { twist: { linear: { x } } } });
    }
    await wait(10);
    expect(tree.tick()).toBe(status);
  });
});

function setStep(clock, step) {
  let cancel = clock.schedule(function again() {
    step();
    cancel = clock.schedule(again, 50);
  }, 50);
  return () => cancel();
}

test("a parameter of the wrong type is refused by name", () => {
  expect(() => parametersOf({ parameters: { goal_reached_tol: "near" } })).toThrow(
    /goal_reached_tol is a number, not "near"/,
  );
});

test.each([
  '<PathExpiringTimer path="{path}"/>',
  '<PathLongerOnApproach path="{path}"><AlwaysSuccess/></PathLongerOnApproach>',
  '<ValidatePath path="{path}"/>',
  '<IsGoalNearby path="{path}" max_robot_pose_search_dist="0.1"/>',
  '<GetPoseFromPath path="{path}" pose="{pose}"/>',
])("while a long path stays the same, a tick of %s looks at few of its poses", async (node) => {
  let reads = 0;
  const { header, poses } = pathAlong(...Array.from({ length: 5000 }, (_, index) => 1 + index / 20));
  const counted = new Proxy(poses, {
    get(target, key) {
      reads++;
      return target[key];
    },
  });
  const { tree } = await planted(node, { blackboard: { path: { header, poses: counted } } });
  for (let tick = 0; tick < 3; tick++) tree.tick();
  expect(reads).toBeLessThan(500);
});
