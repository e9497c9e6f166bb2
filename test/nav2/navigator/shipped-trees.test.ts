import { readdirSync } from "node:fs";
import { nav2NodesFor } from "tickwood/nav2";
import { treeLoader } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { hasShared, shared } from "../../support/shared.ts";
import { navigating } from "./support.ts";

const ROOT = shared("corpus/ros-navigation+navigation2@humble");
const FOLDER = `${ROOT}/nav2_bt_navigator/behavior_trees`;
const FILES = hasShared ? readdirSync(FOLDER).filter((name) => name.endsWith(".xml")) : [];

const setOut = () => navigating({ loadTree: treeLoader({ nodes: nav2NodesFor("humble"), packagePaths: [ROOT] }) });
const gap = ({ robot }, x, y) => Math.hypot(robot.x - x, robot.y - y);

test.skipIf(!hasShared)(
  "with no tree named, the navigator runs the installed default, and counts recoveries",
  async () => {
    const goal = await (await setOut()).goTo(0, 0);
    expect(await goal.end()).toBe("aborted");
    expect(goal.feedback.at(-1).number_of_recoveries).toBeGreaterThan(5);
  },
);

describe.each(FILES)("Humble's %s", (file) => {
  const go = (robot, x, y) =>
    file.includes("through_poses")
      ? robot.goThrough(
          [
            [x - 0.5, y],
            [x, y],
          ],
          `${FOLDER}/${file}`,
        )
      : robot.goTo(x, y, `${FOLDER}/${file}`);
  /** This one drives a square, wherever the goal is. */
  const ignoresGoal = file === "odometry_calibration.xml";
  /** This one stays a metre behind its goal, until it is cancelled. */
  const follows = file === "follow_point.xml";

  async function expectArrival(robot, goal, x, y) {
    if (follows) {
      await robot.wait(15_000);
      goal.cancel();
    }
    expect(await goal.end()).toBe(follows ? "canceled" : "succeeded");
    if (!ignoresGoal) expect(gap(robot.world, x, y)).toBeLessThan(follows ? 1.6 : 0.01);
  }

  test("reaches its goal", async () => {
    const robot = await setOut();
    await expectArrival(robot, await go(robot, 4.5, 1), 4.5, 1);
  });

  test.skipIf(ignoresGoal)("gives up on a goal that it cannot reach", async () => {
    const robot = await setOut();
    expect([await (await go(robot, 0, 0)).end(), robot.isDriving()]).toEqual(["aborted", false]);
  });

  test("follows a changed goal", async () => {
    const robot = await setOut();
    const old = await go(robot, 9, 1);
    await robot.wait(1500);
    await expectArrival(robot, await go(robot, 4, 3.5), 4, 3.5);
    expect(old.status).toBe("aborted");
  });

  test("stops for a cancel", async () => {
    const robot = await setOut();
    const goal = await go(robot, 9, 1);
    await robot.wait(1500);
    goal.cancel();
    expect(await goal.end(500)).toBe("canceled");
    const place = { ...robot.world.robot };
    await robot.wait(2000);
    expect([robot.world.robot, place.x > 1]).toEqual([place, true]);
  });
});
