// Nav2's services, for the robot of a World.
import { fieldsOf } from "./interfaces.js";

const LETHAL = 254;

/** Puts the services that the release has on `graph`. */
export function addServices(graph, world, since) {
  const looksFree = ({ pose }) => world.looksFree(pose.position);
  const success = since("lyrical") ? { success: true } : {};

  function add(name, type, answer) {
    const fields = fieldsOf(type, since);
    if (fields !== undefined) graph.addService(name, answer, { type: `nav2_msgs/srv/${type}`, fields });
  }

  function clearing(isCleared) {
    return (request) => {
      world.forget((point) => isCleared(point, request));
      return success;
    };
  }
  const isInSquare = (point, centre, side) =>
    Math.max(Math.abs(point.x - centre.x), Math.abs(point.y - centre.y)) <= side / 2;
  const isNear = (point, { pose, reset_distance }) =>
    isInSquare(point, pose?.pose.position ?? world.robot, reset_distance);

  for (const map of ["global_costmap", "local_costmap"]) {
    add(
      `/${map}/clear_entirely_${map}`,
      "ClearEntireCostmap",
      clearing(() => true),
    );
    add(
      `/${map}/clear_except_${map}`,
      "ClearCostmapExceptRegion",
      clearing((point, request) => !isNear(point, request)),
    );
    add(`/${map}/clear_around_${map}`, "ClearCostmapAroundRobot", clearing(isNear));
    add(`/${map}/clear_around_pose_${map}`, "ClearCostmapAroundPose", clearing(isNear));
    add(`/${map}/get_cost_${map}`, "GetCosts", ({ poses }) => ({
      costs: poses.map((pose) => (looksFree(pose) ? 0 : LETHAL)),
      success: true,
    }));
  }
  add("/is_path_valid", "IsPathValid", ({ path: { poses } }) => {
    const invalid_pose_indices = [...poses.keys()].filter((index) => !looksFree(poses[index]));
    return { is_valid: poses.length > 0 && invalid_pose_indices.length === 0, invalid_pose_indices, ...success };
  });
  add("/collision_monitor/toggle", "Toggle", ({ enable }) => {
    world.isMonitored = enable;
    return { success: true, message: "" };
  });
  graph.addService("/reinitialize_global_localization", () => ({}), { type: "std_srvs/srv/Empty", fields: {} });
  // As on a robot, it does not list the services of actions.
  graph.addService("/rosapi/services", () => ({
    services: [...graph.services.keys()].filter((name) => !name.includes("/_")),
  }));
}
