import type { Ros } from "../../ros/ros.ts";
import { call } from "../../ros/ros-service.ts";

const VERSION = { name: "/rosapi/get_ros_version", type: "rosapi_msgs/srv/GetROSVersion" };

/** The name of the robot's ROS 2 distribution, if rosapi runs there and tells it. */
export function askDistribution(ros: Ros): Promise<string | undefined> {
  return new Promise((resolve) => {
    if (ros.fault !== undefined) return resolve(undefined);
    call(ros, VERSION, {}, ros.session.answerMs, (reply) =>
      resolve("response" in reply ? reply.response.distro : undefined),
    );
  });
}
