const OWNERS: readonly [servers: RegExp, node: string][] = [
  [/^(compute_path_to_pose|compute_path_through_poses|is_path_valid|global_costmap\/\w+)$/, "planner_server"],
  [/^(follow_path|local_costmap\/\w+)$/, "controller_server"],
  [/^(spin|backup|drive_on_heading|wait|assisted_teleop)$/, "behavior_server"],
  [/^smooth_path$/, "smoother_server"],
  [/^(compute_route|compute_and_track_route)$/, "route_server"],
  [/^(dock_robot|undock_robot)$/, "docking_server"],
  [/^follow_waypoints$/, "waypoint_follower"],
  [/^(navigate_to_pose|navigate_through_poses)$/, "bt_navigator"],
];

/** The lifecycle node that has a server under Nav2's usual names, or `""`. A costmap belongs to the node that uses it. */
export function ownerOf(server: string): string {
  const root = server.startsWith("/") ? "/" : "";
  const [, node] = OWNERS.find(([servers]) => servers.test(server.slice(root.length))) ?? [];
  return node === undefined ? "" : root + node;
}
