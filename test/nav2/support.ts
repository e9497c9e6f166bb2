import { loadXml } from "tickwood";
import { nav2Nodes, nav2NodesFor, poseAt } from "tickwood/nav2";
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

export const load = (body, nodes = nav2Nodes) =>
  loadXml(`<root BTCPP_format="4"><BehaviorTree ID="T">${body}</BehaviorTree></root>`, { nodes });

/** A pose as text. */
export const at = (x, y, frame = "map") => `0;${frame};${x};${y};0;0;0;0;1`;

/** A path along the office's north side. */
export const pathAlong = (...xs) => ({ header: { frame_id: "map" }, poses: xs.map((x) => poseAt(x, 1)) });

export const xsOf = (poses) => poses.map(({ pose }) => pose.position.x);

/** A tree that is ready for its first tick, with the nodes of the robot's release unless it is given others. */
export async function planted(body, { release = "lyrical", nodes = nav2NodesFor(release), before, ...options } = {}) {
  const robot = simulated(release);
  before?.(robot);
  return { ...robot, tree: await robot.prepared(load(body, nodes), options) };
}

export async function ran(body, options) {
  const robot = await planted(body, options);
  const status = await robot.finish(robot.tree.run({ periodMs: options?.periodMs ?? Infinity }), 60_000);
  return { ...robot, status, entries: Object.fromEntries(robot.tree.blackboard.entries()) };
}
