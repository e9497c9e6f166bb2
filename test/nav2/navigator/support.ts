import { loadXml } from "tickwood";
import { createNavigator, nav2NodesFor, poseAt } from "tickwood/nav2";
import { startNav2 } from "../../../examples/robot/nav2.js";
import { World } from "../../../examples/robot/world.js";
import { connected } from "../../ros/serving/support.ts";

export const xml = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;

/** A tree that follows a path. It plans once a second, but only once through poses, since it forgets none that it passed. */
export function driving(planner, release = "humble") {
  const errors = (prefix) =>
    (release === "humble" ? "" : ` error_code_id="{${prefix}_error_code}"`) +
    (["humble", "jazzy"].includes(release) ? "" : ` error_msg="{${prefix}_error_msg}"`);
  return xml(`<PipelineSequence>
    <RateController hz="${planner === TO_POSE ? 1 : 0.01}"><${planner} path="{path}"${errors("compute_path")}/></RateController>
    <FollowPath path="{path}"${errors("follow_path")}/>
  </PipelineSequence>`);
}

export const TO_POSE = 'ComputePathToPose goal="{goal}"';
export const THROUGH_POSES = 'ComputePathThroughPoses goals="{goals}"';

/** A navigator on the simulated robot, which stands at 1, 1. `files` are the trees that goals can name. */
export async function navigating({
  transport = "rosbridge",
  release = "humble",
  files = {},
  isActive = true,
  ...options
} = {}) {
  const robot = await connected(transport, options.namespace);
  const { graph, ros, reports, finish, send } = robot;
  const world = new World();
  startNav2(graph, world, release);
  // The simulated robot has a navigator of its own.
  for (const name of ["/navigate_to_pose", "/navigate_through_poses"]) graph.actions.delete(name);
  const loads = [];
  const trees = [];
  function loadTree(name) {
    loads.push(name);
    const isShipped = name.startsWith("$(find-pkg-share nav2_bt_navigator)/behavior_trees/");
    const text = isShipped ? driving(name.includes("through") ? THROUGH_POSES : TO_POSE, release) : files[name];
    if (text === undefined) throw new Error(`Cannot read ${name}.\nA line of it`);
    return loadXml(text, { nodes: nav2NodesFor(release) });
  }
  const navigator = createNavigator(ros, {
    release,
    loadTree,
    onTree: (tree) => trees.push(tree),
    onReport: ({ kind, message }) => kind !== "overrun" && reports.push(message),
    ...options,
  });
  if (isActive) await finish(navigator.activate());
  await robot.wait(10);

  const goTo = (x, y, behavior_tree = "") => send("/navigate_to_pose", { pose: poseAt(x, y), behavior_tree });
  function goThrough(points, behavior_tree = "") {
    const goals = points.map(([x, y]) => poseAt(x, y));
    const poses = ["humble", "jazzy"].includes(release) ? goals : { header: poseAt(0, 0).header, goals };
    return send("/navigate_through_poses", { poses, behavior_tree });
  }
  const isDriving = () => graph.actions.get("/follow_path").activeGoals.length > 0;
  return { ...robot, world, navigator, loads, trees, goTo, goThrough, isDriving };
}
