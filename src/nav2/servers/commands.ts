import { input, type LeafDefinition, type Ports, t } from "../../index.ts";
import type { RosEnv } from "../../ros/needs.ts";
import { changedFields, countRecovery, recoveryPorts } from "../ports.ts";
import { poseType } from "../poses.ts";
import { portsIf, type Release } from "../releases.ts";
import { nav2Service } from "./nav2-service.ts";

const namePort = { service_name: input(t.string) };
const server = ({ service_name }: { service_name: string }) => service_name;

const pluginPorts = { plugins: input(t.array(t.string), { optional: true }) };

/** Defines a recovery that calls the service of its own name, with each of `fields` from the port of that name. */
function clearing<Fields extends Ports>(id: string, description: string, fields: Fields) {
  const definition = nav2Service(id, (release: Release) => ({
    description,
    type: `nav2_msgs/srv/${id}`,
    ports: { ...namePort, ...(fields as object), ...portsIf(release.since("lyrical"), pluginPorts), ...recoveryPorts },
    server,
    request(context) {
      countRecovery(context);
      const values = Object.keys(fields).map((name) => [name, Reflect.get(context.inputs, name)]);
      return { ...Object.fromEntries(values), ...changedFields(pluginPorts, context.inputs) };
    },
  }));
  return definition as unknown as LeafDefinition<typeof definition.ports & Fields, RosEnv>;
}

const reset_distance = input(t.number, { default: 1, description: "Metres" });

/** Clears the costmap whose service is `service_name`. */
export const ClearEntireCostmap = clearing("ClearEntireCostmap", "Clears a costmap.", {});
/** Clears all of a costmap but a square around the robot. */
export const ClearCostmapExceptRegion = clearing(
  "ClearCostmapExceptRegion",
  "Clears a costmap, except near the robot.",
  { reset_distance },
);
/** Clears a square of a costmap around the robot. */
export const ClearCostmapAroundRobot = clearing("ClearCostmapAroundRobot", "Clears a costmap near the robot.", {
  reset_distance,
});
/** Clears a square of a costmap around a pose. */
export const ClearCostmapAroundPose = clearing("ClearCostmapAroundPose", "Clears a costmap near a pose.", {
  pose: input(poseType),
  reset_distance,
});

/** Has the localizer forget where the robot is. */
export const ReinitializeGlobalLocalization = nav2Service("ReinitializeGlobalLocalization", () => ({
  description: "Starts localization anew.",
  type: "std_srvs/srv/Empty",
  ports: namePort,
  server,
}));

/** Switches the collision monitor on or off. Unlike Nav2's, it is FAILURE if the monitor says that it could not. */
export const ToggleCollisionMonitor = nav2Service("ToggleCollisionMonitor", () => ({
  description: "Switches the collision monitor on or off.",
  type: "nav2_msgs/srv/Toggle",
  ports: { ...namePort, enable: input(t.boolean, { default: true }) },
  server,
  request: ({ inputs }) => ({ enable: inputs.enable }),
}));
