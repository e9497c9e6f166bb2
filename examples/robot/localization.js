// Where the robot is and how fast it goes: TF, odometry and the simulation's clock.
import { poseAt } from "tickwood/nav2";

/** Where the robot was switched on, in the map. It is not the origin, so that to mix up the frames shows. */
const ODOM = { x: 1, y: 1 };

export function stampOf(clock) {
  const ms = Math.round(clock.now());
  return { sec: Math.floor(ms / 1000), nanosec: (ms % 1000) * 1e6 };
}

function link(header, child_frame_id, x, y, yaw) {
  const { position, orientation } = poseAt(x, y, yaw).pose;
  return { header, child_frame_id, transform: { translation: position, rotation: orientation } };
}

/** Returns the function to call once a step. */
export function startLocalization(graph, { robot }, stepSeconds) {
  const sensor = link(poseAt(0, 0, 0, "base_link").header, "laser", 0.1, 0, 0);
  graph.publish("/tf_static", { transforms: [sensor] }, { latched: true });
  let before = { ...robot };
  return () => {
    const stamp = stampOf(graph.clock);
    const [map, odom] = ["map", "odom"].map((frame_id) => ({ stamp, frame_id }));
    const place = [robot.x - ODOM.x, robot.y - ODOM.y, robot.yaw];
    const ahead = (robot.x - before.x) * Math.cos(robot.yaw) + (robot.y - before.y) * Math.sin(robot.yaw);
    const twist = {
      linear: { x: ahead / stepSeconds, y: 0, z: 0 },
      angular: { x: 0, y: 0, z: (robot.yaw - before.yaw) / stepSeconds },
    };
    before = { ...robot };
    graph.publish("/clock", { clock: stamp });
    graph.publish("/tf", { transforms: [link(map, "odom", ODOM.x, ODOM.y, 0), link(odom, "base_link", ...place)] });
    const { pose } = poseAt(...place);
    graph.publish("/odom", { header: odom, child_frame_id: "base_link", pose: { pose }, twist: { twist } });
  };
}
