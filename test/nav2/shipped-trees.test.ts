import { readdirSync } from "node:fs";
import { nav2NodesFor, poseAt } from "tickwood/nav2";
import { loadFile } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { hasShared, shared } from "../support/shared.ts";
import { simulated } from "./support.ts";

const TREES = "nav2_bt_navigator/behavior_trees";
const FILE = "navigate_to_pose_w_replanning_and_recovery.xml";
const GOAL = { x: 9, y: 1 };
const [NEAR_DOOR, FAR_DOOR] = [
  [5, 1],
  [5, 3.5],
];

const PROJECTS = [
  ["humble", "ros-navigation+navigation2@humble"],
  ["lyrical", "ros-navigation+navigation2"],
];

describe.skipIf(!hasShared).each(PROJECTS)("each of Nav2's trees (%s) reaches its goal", (release, folder) => {
  const trees = shared(`corpus/${folder}/${TREES}`);

  test.each(hasShared ? readdirSync(trees) : [""])("%s", async (file) => {
    const { world, prepared, until, finish, reports } = simulated(release);
    // A faster robot would pass a waypoint between two plans.
    world.speed = file.includes("through_poses") ? 0.25 : 1;
    const goals = [poseAt(3, 3.5), poseAt(7, 3.5), poseAt(GOAL.x, GOAL.y)];
    const blueprint = loadFile(`${trees}/${file}`, { nodes: nav2NodesFor(release) });
    const tree = await prepared(blueprint, { blackboard: { goal: goals[2], goals } });
    const ending = tree.run({ periodMs: 50 });
    const isEndless = file === "follow_point.xml";
    if (isEndless) await until(() => world.robot.x > GOAL.x - 1.01).then(() => tree.halt());
    expect(await finish(ending, 300_000)).toBe(isEndless ? "IDLE" : "SUCCESS");
    const x = isEndless ? GOAL.x - 1 : file === "odometry_calibration.xml" ? world.dock.x : GOAL.x;
    expect(world.robot).toMatchObject({ x: expect.closeTo(x, 0), y: expect.closeTo(GOAL.y) });
    expect([tree.blackboard.get("number_recoveries"), reports]).toEqual([undefined, []]);
  });
});

describe.skipIf(!hasShared).each(PROJECTS)("Nav2's default tree (%s), unchanged", (release, folder) => {
  async function setOut() {
    const robot = simulated(release);
    const blueprint = loadFile(shared(`corpus/${folder}/${TREES}/${FILE}`), { nodes: nav2NodesFor(release) });
    const tree = await robot.prepared(blueprint, { blackboard: { goal: poseAt(GOAL.x, GOAL.y) } });
    const halts = [];
    tree.observe(({ node, halt }) => halt && halts.push(node.id));
    const ending = tree.run({ periodMs: 50 });
    return { ...robot, tree, halts, arrival: () => robot.finish(ending, 200_000) };
  }

  test("reaches its goal, and hands each new path to the controller without a cancel", async () => {
    const { world, arrival, goalsOf, halts, network, tree, reports } = await setOut();
    expect(await arrival()).toBe("SUCCESS");
    expect(world.robot).toMatchObject({ x: expect.closeTo(GOAL.x), y: expect.closeTo(GOAL.y) });
    expect(goalsOf("/follow_path").length).toBeGreaterThan(2);
    expect(network.frames("cancel_action_goal").filter(({ action }) => action === "/follow_path")).toEqual([]);
    expect(halts).not.toContain("FollowPath");
    expect([tree.blackboard.get("number_recoveries"), reports]).toEqual([undefined, []]);
  });

  test("takes a replanned path round a door that closes on the way", async () => {
    const { world, arrival, until, tree } = await setOut();
    await until(() => world.robot.x > 2);
    world.block(...NEAR_DOOR);
    await until(() => world.robot.y === FAR_DOOR[1]);
    expect(await arrival()).toBe("SUCCESS");
    expect(world.robot.x).toBeCloseTo(GOAL.x);
    expect(tree.blackboard.get("number_recoveries")).toBeUndefined();
  });

  test("recovers when the way is blocked, and goes on once it is free", async () => {
    const { world, arrival, until, goalsOf, reports } = await setOut();
    const removals = [NEAR_DOOR, FAR_DOOR].map((door) => world.block(...door));
    await until(() => goalsOf("/wait").length > 0, 100_000);
    for (const remove of removals) remove();
    expect(await arrival()).toBe("SUCCESS");
    expect(goalsOf("/spin")).toHaveLength(1);
    expect(world.robot.x).toBeCloseTo(GOAL.x);
    expect(reports).toEqual([]);
  });

  test("breaks a recovery off for a new goal", async () => {
    const { world, arrival, until, goalsOf, tree, halts } = await setOut();
    for (const door of [NEAR_DOOR, FAR_DOOR]) world.block(...door);
    await until(() => goalsOf("/wait").length > 0, 100_000);
    tree.blackboard.set("goal", poseAt(1, 3.5));
    expect(await arrival()).toBe("SUCCESS");
    expect(halts).toContain("Wait");
    expect(world.robot).toMatchObject({ x: expect.closeTo(1), y: expect.closeTo(3.5) });
  });

  test("gives up on a goal inside a wall, and leaves no goal running", async () => {
    const { arrival, tree, graph } = await setOut();
    tree.blackboard.set("goal", poseAt(0, 0));
    expect(await arrival()).toBe("FAILURE");
    expect([...graph.actions.values()].flatMap((server) => server.activeGoals)).toEqual([]);
  });
});
