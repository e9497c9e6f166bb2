import { nav2Releases, poseAt } from "tickwood/nav2";
import { describe, expect, test } from "vitest";
import { planted } from "./support.ts";

const PLAN = '<ComputePathToPose goal="{goal}" path="{path}"/>';
const FOLLOW = '<FollowPath path="{path}"/>';
const NEAR_DOOR = [5, 1];

describe.each(nav2Releases)("on %s", (release) => {
  const isValid = `<${release === "lyrical" ? "ValidatePath" : "IsPathValid"} path="{path}"/>`;

  async function setOut(body, goal) {
    const robot = await planted(body, { release, blackboard: { goal } });
    const ending = robot.tree.run({ periodMs: 20 });
    async function arrival() {
      expect([await robot.finish(ending, 100_000), robot.reports]).toEqual(["SUCCESS", []]);
      const { x, y } = goal.pose.position;
      expect(robot.world.robot).toMatchObject({ x: expect.closeTo(x), y: expect.closeTo(y) });
    }
    return { ...robot, arrival };
  }

  test("a tree that plans only for a blocked path plans twice for one closed door", async () => {
    const { world, until, arrival, goalsOf } = await setOut(
      `<PipelineSequence><RateController hz="4"><Fallback>${isValid}${PLAN}</Fallback></RateController>${FOLLOW}</PipelineSequence>`,
      poseAt(9, 1),
    );
    await until(() => world.robot.x > 2);
    world.block(...NEAR_DOOR);
    await arrival();
    expect([goalsOf("/compute_path_to_pose").length, goalsOf("/follow_path").length]).toEqual([2, 2]);
  });

  test("a patient tree stops before a door that closes near its goal, and goes on when that opens", async () => {
    const { world, until, wait, arrival, goalsOf } = await setOut(
      `<PipelineSequence><RateController hz="4">${PLAN}</RateController><ReactiveSequence>
        <PathLongerOnApproach path="{path}"><Sequence><CancelControl/><Wait wait_duration="20"/></Sequence></PathLongerOnApproach>
        ${FOLLOW}</ReactiveSequence></PipelineSequence>`,
      poseAt(5.5, 1),
    );
    await until(() => world.robot.x > 3.4);
    const open = world.block(...NEAR_DOOR);
    await until(() => goalsOf("/wait").length > 0);
    const place = { ...world.robot };
    await wait(2000);
    expect(world.robot).toEqual(place);
    open();
    await arrival();
  });
});
