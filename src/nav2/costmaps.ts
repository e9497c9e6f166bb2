import { input, output, t } from "../index.ts";
import { rosService } from "../ros/ros-service.ts";
import { changedFields, countRecovery, recoveryPorts, serverTimeout } from "./nav2-action.ts";
import { goalsType, pathType } from "./poses.ts";

const timeoutMs = ({ server_timeout = 0 }: { server_timeout: number | undefined }): number =>
  server_timeout > 4000 ? server_timeout : 0;

const pluginPorts = { plugins: input(t.array(t.string), { optional: true }) };

/** Clears the costmap whose service is `service_name`. */
export const ClearEntireCostmap = rosService("ClearEntireCostmap", {
  description: "Clears a costmap.",
  type: "nav2_msgs/srv/ClearEntireCostmap",
  ports: { service_name: input(t.string), server_timeout: serverTimeout, ...pluginPorts, ...recoveryPorts },
  server: (inputs) => inputs.service_name,
  timeoutMs,
  request(context) {
    countRecovery(context);
    return changedFields(pluginPorts, context.inputs);
  },
});

const checkPorts = {
  max_cost: input(t.unsigned, { default: 254 }),
  consider_unknown_as_obstacle: input(t.boolean, { default: false }),
  layer_name: input(t.string, { default: "" }),
  footprint: input(t.string, { default: "" }),
  stop_at_first_collision: input(t.boolean, { default: true }),
  max_lookahead_distance: input(t.number, { default: -1 }),
};

/** Asks the planner whether a path is still free. */
export const ValidatePath = rosService("ValidatePath", {
  description: "Succeeds if a path is still free.",
  type: "nav2_msgs/srv/IsPathValid",
  ports: {
    path: input(pathType),
    service_name: input(t.string, { default: "is_path_valid" }),
    server_timeout: serverTimeout,
    ...checkPorts,
    collision_poses: output(goalsType),
  },
  server: (inputs) => inputs.service_name,
  timeoutMs,
  request: ({ inputs }) => ({ path: inputs.path, ...changedFields(checkPorts, inputs) }),
  onResponse(
    { inputs, outputs, fail },
    response: { success?: boolean; is_valid: boolean; invalid_pose_indices?: number[] },
  ) {
    if (response.success === false) return fail("the server could not check the path");
    outputs.collision_poses = (response.invalid_pose_indices ?? []).flatMap((index) => inputs.path.poses[index] ?? []);
    return response.is_valid || fail("the path is blocked");
  },
});
