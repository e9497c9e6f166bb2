import { nav2Nodes, poseAt } from "tickwood/nav2";
import { loadFile } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { hasShared, shared } from "../support/shared.ts";
import { simulated } from "./support.ts";

const FILE = "nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml";
const GOAL = { x: 9, y: 1 };
const [NEAR_DOOR, FAR_DOOR] = [
  [5, 1],
  [5, 3.5],
];

describe.skipIf(!hasShared).each([
  ["humble", "ros-navigation+navigation2@humble"],
  ["lyrical", "ros-navigation+navigation2"],
])("Nav2's default tree (%s), unchanged", (version, folder) => {
  async function setOut() {
    const robot = simulated(version);
    const blueprint = loadFile(shared(`corpus/${folder}/${FILE}`), { nodes: nav2Nodes });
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
