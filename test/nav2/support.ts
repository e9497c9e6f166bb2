import { startNav2 } from "../../examples/robot/nav2.js";
import { World } from "../../examples/robot/world.js";
import { standIn } from "../ros/support.ts";

/** The simulated robot, behind the stand-in bridge and in virtual time. */
export function simulated(release = "lyrical", map = undefined) {
  const robot = standIn();
  const world = new World(map);
  startNav2(robot.graph, world, release);
  const goalsOf = (action) =>
    robot.network.frames("send_action_goal").flatMap((frame) => (frame.action === action ? [frame.args] : []));
  return { ...robot, world, goalsOf };
}
