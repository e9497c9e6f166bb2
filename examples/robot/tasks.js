// What Nav2's action servers do, for the robot of a World.
import { poseAt } from "tickwood/nav2";
import { stampOf } from "./localization.js";
import { findRoute, nearestNode } from "./routes.js";
import { distance } from "./world.js";

export const STEP_MS = 100;
export const STEP_S = STEP_MS / 1000;
const TURN_RATE = 2;
/** How near the robot keeps to a thing that it follows, and how near a node of a route counts as reached. */
const NEAR = 0.5;

// Nav2's error codes.
const INVALID_PATH = 103;
const NO_VALID_CONTROL = 106;
const NO_VALID_PATH = 208;
const NO_VALID_PATH_THROUGH_POSES = 308;
const NO_VALID_ROUTE = 405;

const NO_TIME = { sec: 0, nanosec: 0 };
const millisecondsOf = ({ sec, nanosec }) => sec * 1000 + nanosec / 1e6;
const pointOf = ({ pose }) => pose.position;
const failure = (error_code, error_msg) => ({ error_code, error_msg });

/** Each task is a generator that yields its feedback once a step, and returns its result: a `failure`, or any other. */
export function tasksOf(graph, world, since) {
  const { robot } = world;
  const header = () => ({ stamp: stampOf(graph.clock), frame_id: "map" });
  const pathOf = (way) => ({ header: header(), poses: way.map(({ x, y }) => poseAt(x, y)) });

  function* planThrough(poses, { start, use_start }, errorCode) {
    yield;
    const way = [];
    for (const pose of poses) {
      const part = world.plan(pointOf(pose), way.at(-1) ?? (use_start ? pointOf(start) : robot));
      if (part === undefined) break;
      way.push(...part.slice(way.length === 0 ? 0 : 1));
      if (pose === poses.at(-1)) return { path: pathOf(way), planning_time: NO_TIME };
    }
    return failure(errorCode, "no way to the goal");
  }

  function routeFor({ start_id, goal_id, start, goal, use_start, use_poses }) {
    const ends = use_poses ? [use_start ? pointOf(start) : robot, pointOf(goal)].map(nearestNode) : [start_id, goal_id];
    const found = findRoute(world, ...ends);
    if (found === undefined) return undefined;
    const { nodes, points } = found;
    return { route: { header: header(), route_cost: points.length, nodes, edges: [] }, path: pathOf(points) };
  }

  /** The controller's feedback. The robot keeps to its path exactly, so its error is what a test says. */
  function tracking(way) {
    const progress = { distance_to_goal: distance(way.at(-1), robot), speed: world.speed };
    if (!since("lyrical")) return progress;
    return { tracking_feedback: { ...progress, position_tracking_error: world.drift, heading_tracking_error: 0 } };
  }

  function* wait(time) {
    for (let left = millisecondsOf(time); left > 0; left -= STEP_MS) yield;
    return {};
  }

  function* follow(way, feedback) {
    const gaps = way.map((point) => distance(point, robot));
    // It heads for the point after the nearest one, which it may have passed.
    for (const point of way.slice(Math.min(gaps.indexOf(Math.min(...gaps)) + 1, way.length - 1))) {
      while (distance(point, robot) > 1e-6) {
        robot.yaw = Math.atan2(point.y - robot.y, point.x - robot.x);
        if (!world.looksFree(point) || !world.advance(Math.min(world.speed * STEP_S, distance(point, robot))))
          return false;
        yield feedback?.(way);
      }
    }
    return true;
  }

  function* goTo(point, feedback) {
    for (let way = world.plan(point); way !== undefined && world.battery > 0; way = world.plan(point)) {
      if (yield* follow(way, feedback)) return true;
      yield;
    }
    return false;
  }

  function* goThrough(poses) {
    for (const pose of poses) {
      const feedback = () => ({ distance_remaining: distance(pointOf(pose), robot) });
      if (!(yield* goTo(pointOf(pose), feedback))) return failure(NO_VALID_PATH, "no way to the goal");
    }
    return {};
  }

  function* straight(metres, speed, collisionCode) {
    const steps = Math.ceil(Math.abs(metres / (speed * STEP_S)));
    for (let step = 1; step <= steps; step++) {
      if (!world.advance(metres / steps)) return failure(collisionCode, "collision ahead");
      yield { distance_traveled: Math.abs((metres * step) / steps) };
    }
    return {};
  }

  return {
    navigate_to_pose: ["NavigateToPose", ({ pose }) => goThrough([pose])],
    navigate_through_poses: ["NavigateThroughPoses", ({ poses }) => goThrough(poses.goals ?? poses)],
    follow_waypoints: [
      "FollowWaypoints",
      function* ({ poses }) {
        const missed_waypoints = [];
        for (const [index, pose] of poses.entries()) {
          yield { current_waypoint: index };
          if (!(yield* goTo(pointOf(pose))))
            missed_waypoints.push(since("kilted") ? { waypoint_index: index } : since("jazzy") ? { index } : index);
        }
        return { missed_waypoints };
      },
    ],
    compute_path_to_pose: [
      "ComputePathToPose",
      (args) => planThrough([...(args.viapoints ?? []), args.goal], args, NO_VALID_PATH),
    ],
    compute_path_through_poses: [
      "ComputePathThroughPoses",
      (args) => planThrough(args.goals.goals ?? args.goals, args, NO_VALID_PATH_THROUGH_POSES),
    ],
    smooth_path: [
      "SmoothPath",
      function* ({ path }) {
        yield;
        const way = path.poses.map(pointOf);
        const once = way.filter((point, index) => index === 0 || distance(point, way[index - 1]) > 0);
        return { path: pathOf(once), smoothing_duration: { sec: 0, nanosec: STEP_MS * 1e6 }, was_completed: true };
      },
    ],
    compute_route: [
      "ComputeRoute",
      function* (args) {
        yield;
        const plan = routeFor(args);
        return plan === undefined ? failure(NO_VALID_ROUTE, "no route") : { ...plan, planning_time: NO_TIME };
      },
    ],
    compute_and_track_route: [
      "ComputeAndTrackRoute",
      function* (args) {
        const plan = routeFor(args);
        if (plan === undefined) return failure(NO_VALID_ROUTE, "no route");
        let last_node_id = 0;
        for (const { nodeid, position } of plan.route.nodes) {
          yield { ...plan, last_node_id, next_node_id: nodeid, current_edge_id: last_node_id, rerouted: false };
          while (distance(position, robot) > NEAR) yield;
          last_node_id = nodeid;
        }
        return { execution_duration: NO_TIME };
      },
    ],
    follow_path: [
      "FollowPath",
      function* ({ path }) {
        if (path.poses.length === 0) return failure(INVALID_PATH, "the path is empty");
        return (yield* follow(path.poses.map(pointOf), tracking))
          ? {}
          : failure(NO_VALID_CONTROL, "the way is blocked");
      },
    ],
    spin: [
      "Spin",
      function* ({ target_yaw }) {
        const steps = Math.ceil(Math.abs(target_yaw) / (TURN_RATE * STEP_S));
        for (let step = 1; step <= steps; step++) {
          robot.yaw += target_yaw / steps;
          yield { angular_distance_traveled: (target_yaw * step) / steps };
        }
        return {};
      },
    ],
    backup: ["BackUp", ({ target, speed }) => straight(-Math.abs(target.x), speed, 714)],
    drive_on_heading: ["DriveOnHeading", ({ target, speed }) => straight(target.x, speed, 723)],
    wait: ["Wait", ({ time }) => wait(time)],
    assisted_teleop: [
      "AssistedTeleop",
      // Nobody drives, so it ends as Nav2's does when its time is up.
      function* ({ time_allowance }) {
        yield* wait(time_allowance);
        return failure(731, "the time is up");
      },
    ],
    follow_object: [
      "FollowObject",
      function* ({ pose_topic, max_duration }) {
        for (let left = millisecondsOf(max_duration) || Infinity; left > 0; left -= STEP_MS) {
          const thing = graph.latched.get(`/${pose_topic}`);
          if (thing === undefined) return failure(902, "there is nothing to follow");
          if (distance(pointOf(thing), robot) > NEAR) follow([pointOf(thing)]).next();
          yield;
        }
        return { total_elapsed_time: max_duration };
      },
    ],
    dock_robot: [
      "DockRobot",
      function* () {
        if (!(yield* goTo(world.dock))) return { ...failure(903, "no way to the dock"), success: false };
        Object.assign(world, { isDocked: true }).robot.yaw = Math.PI;
        return { success: true, num_retries: 0 };
      },
    ],
    undock_robot: [
      "UndockRobot",
      function* () {
        const result = yield* straight(-0.5, 0.5, 905);
        return { ...result, success: result.error_code === undefined };
      },
    ],
  };
}
