// Nav2's servers and topics, for the robot of a World.
import { poseAt } from "tickwood/nav2";
import { ABORTED, CANCELED, CANCELING, SUCCEEDED } from "./graph.js";
import { startLocalization } from "./localization.js";
import { distance } from "./world.js";

const STEP_MS = 100;
const STEP_S = STEP_MS / 1000;
const SPEED = 1;
const TURN_RATE = 2;
const CHARGE_PER_STEP = 0.01;

// Nav2's error codes.
const INVALID_PATH = 103;
const NO_VALID_CONTROL = 106;
const NO_VALID_PATH = 208;

/** The fields of each goal in Humble, and those that came later. A bridge refuses any other. */
const MOTION = { target: "Point", speed: "double", time_allowance: "Duration" };
const UNCHECKED = { disable_collision_checks: "bool" };
const FIELDS = {
  NavigateToPose: [{ pose: "PoseStamped", behavior_tree: "string" }],
  NavigateThroughPoses: [{ poses: "list", behavior_tree: "string" }, { poses: "Goals" }],
  FollowWaypoints: [{ poses: "list" }, { number_of_loops: "int32", goal_index: "int32" }],
  ComputePathToPose: [
    { goal: "PoseStamped", start: "PoseStamped", planner_id: "string", use_start: "bool" },
    { viapoints: "list" },
  ],
  FollowPath: [
    { path: "Path", controller_id: "string", goal_checker_id: "string" },
    { progress_checker_id: "string", path_handler_id: "string" },
  ],
  Spin: [{ target_yaw: "double", time_allowance: "Duration" }, UNCHECKED],
  BackUp: [MOTION, UNCHECKED],
  DriveOnHeading: [MOTION, UNCHECKED],
  Wait: [{ time: "Duration" }],
  DockRobot: [
    {
      use_dock_id: "bool",
      dock_id: "string",
      dock_pose: "PoseStamped",
      dock_type: "string",
      max_staging_time: "double",
      navigate_to_staging_pose: "bool",
    },
  ],
  UndockRobot: [{ dock_type: "string", max_undocking_time: "double" }],
};

const pointOf = ({ pose }) => pose.position;
const failure = (error_code, error_msg) => ({ error_code, error_msg });

/** Each task is a generator that yields its feedback once a step, and returns its result: a `failure`, or any other. */
function tasksOf(world, isHumble) {
  const { robot } = world;

  function* follow(way) {
    const gaps = way.map((point) => distance(point, robot));
    // It heads for the point after the nearest one, which it may have passed.
    for (const point of way.slice(Math.min(gaps.indexOf(Math.min(...gaps)) + 1, way.length - 1))) {
      while (distance(point, robot) > 1e-6) {
        robot.yaw = Math.atan2(point.y - robot.y, point.x - robot.x);
        if (!world.looksFree(point) || !world.advance(Math.min(SPEED * STEP_S, distance(point, robot)))) return false;
        yield;
      }
    }
    return true;
  }

  function* goTo(point) {
    for (let way = world.plan(point); way !== undefined && world.battery > 0; way = world.plan(point)) {
      if (yield* follow(way)) return true;
      yield;
    }
    return false;
  }

  function* goThrough(poses) {
    for (const pose of poses) {
      if (!(yield* goTo(pointOf(pose)))) return failure(NO_VALID_PATH, "no way to the goal");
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
          if (!(yield* goTo(pointOf(pose)))) missed_waypoints.push(isHumble ? index : { waypoint_index: index });
        }
        return { missed_waypoints };
      },
    ],
    compute_path_to_pose: [
      "ComputePathToPose",
      function* ({ goal, start, use_start }) {
        yield;
        const way = world.plan(pointOf(goal), use_start ? pointOf(start) : robot);
        if (way === undefined) return failure(NO_VALID_PATH, "no way to the goal");
        return { path: { header: poseAt(0, 0).header, poses: way.map(({ x, y }) => poseAt(x, y)) } };
      },
    ],
    follow_path: [
      "FollowPath",
      function* ({ path }) {
        if (path.poses.length === 0) return failure(INVALID_PATH, "the path is empty");
        return (yield* follow(path.poses.map(pointOf))) ? {} : failure(NO_VALID_CONTROL, "the way is blocked");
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
    wait: [
      "Wait",
      function* ({ time }) {
        for (let left = time.sec * 1000 + time.nanosec / 1e6; left > 0; left -= STEP_MS) yield;
        return {};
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

/**
 * Puts the robot of `world` on `graph`, as Nav2's `"humble"` or `"current"` version would.
 * Returns the function that switches it off.
 */
export function startNav2(graph, world, version = "current") {
  const isHumble = version === "humble";
  const versioned = (humble, later) => ({ ...humble, ...(!isHumble && later) });

  async function execute(task, goal) {
    while (goal.isActive && goal.status !== CANCELING) {
      const { done, value } = task.next();
      if (done) {
        const { error_code = 0, error_msg = "", ...result } = value;
        goal.end(error_code === 0 ? SUCCEEDED : ABORTED, versioned(result, { error_code, error_msg }));
      } else {
        if (value !== undefined) goal.feedback(value);
        await graph.sleep(STEP_MS);
      }
    }
    goal.end(CANCELED);
  }

  const servers = Object.entries(tasksOf(world, isHumble)).map(([name, [type, start]]) =>
    graph.addAction(`/${name}`, {
      type: `nav2_msgs/action/${type}`,
      fields: versioned(...FIELDS[type]),
      preempts: true,
      execute: (goal) => execute(start(goal.args), goal),
    }),
  );

  for (const scope of ["global", "local"]) {
    function clear() {
      world.costmap.clear();
      world.sense();
      return versioned({}, { success: true });
    }
    graph.addService(`/${scope}_costmap/clear_entirely_${scope}_costmap`, clear, {
      type: "nav2_msgs/srv/ClearEntireCostmap",
      fields: versioned({}, { plugins: "list" }),
    });
  }
  graph.addService("/is_path_valid", ({ path }) => {
    const invalid_pose_indices = [...path.poses.keys()].filter((index) => !world.looksFree(pointOf(path.poses[index])));
    return versioned({ is_valid: invalid_pose_indices.length === 0, invalid_pose_indices }, { success: true });
  });
  graph.addService("/rosapi/services", () => ({ services: [...graph.services.keys()] }));

  const localize = startLocalization(graph, world, STEP_S);
  let cancel;
  function step() {
    cancel = graph.clock.schedule(step, STEP_MS);
    world.sense();
    if (world.isDocked) world.battery = Math.min(1, world.battery + CHARGE_PER_STEP);
    localize();
    const battery = { percentage: world.battery, voltage: 22 + 4 * world.battery, temperature: Number.NaN };
    graph.publish("/battery_status", { ...battery, power_supply_status: world.isDocked ? 1 : 2 });
  }
  step();
  return () => {
    cancel();
    for (const goal of servers.flatMap((server) => server.activeGoals)) goal.end(ABORTED);
  };
}
