import { expect, test } from "vitest";
import { castRobot, castRunningRobot, FIRST_TICKS, robots } from "../../bench/support/robots.js";

test.each(robots)("the shape of $name does BehaviorTree.CPP's work, ticked, watched or run", (robot) => {
  const [plain, watched, running] = [castRobot(robot), castRobot(robot), castRunningRobot(robot)];
  watched.tree.observe(() => {});
  for (const { tree, agent, play } of [plain, watched, running]) {
    play(FIRST_TICKS - tree.ticks);
    expect(agent).toMatchObject(robot.totals);
    tree.halt();
  }
});
