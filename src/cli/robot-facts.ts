import type { Clock } from "../define/clock.ts";
import { warn } from "../node/terminal/diagnostics.ts";
import type { Ros } from "../ros/ros.ts";
import { call } from "../ros/ros-service.ts";
import { rosTimeOf } from "../ros/ros-time.ts";

const VERSION = { name: "/rosapi/get_ros_version", type: "rosapi_msgs/srv/GetROSVersion" };
/** Enough for rosapi to answer, and for a simulation that runs to tell its time. */
const WAIT_MS = 2000;

/** The name of the robot's ROS 2 distribution, if rosapi runs there and tells it. */
export async function distributionOf(ros: Ros): Promise<string | undefined> {
  await ros.until(() => !ros.session.transport.isOpening);
  if (ros.fault !== undefined) return undefined;
  return new Promise((resolve) => {
    call(ros, { server: VERSION }, {}, WAIT_MS, (reply) =>
      resolve("response" in reply ? reply.response.distro : undefined),
    );
  });
}

/** The simulation's clock. It says on stderr if that has not started. */
export async function simulatedClockOf(ros: Ros): Promise<Clock> {
  const time = rosTimeOf(ros, true);
  const deadline = ros.session.now() + WAIT_MS;
  await ros.until(() => time.fault === undefined || ros.fault !== undefined || ros.session.now() >= deadline);
  if (time.fault !== undefined) warn(`${time.fault}, so the tree's time stands still.`);
  return time;
}
