import { type Inputs, input, t } from "../index.ts";
import { changedFields, countRecovery, nav2Action, recoveryPorts } from "./nav2-action.ts";
import { duration } from "./poses.ts";

const collisionPorts = { disable_collision_checks: input(t.boolean, { default: false }) };
const motionPorts = { time_allowance: input(t.number, { default: 10, description: "Seconds" }), ...collisionPorts };

function limits(inputs: Inputs<typeof motionPorts>): object {
  return { time_allowance: duration(inputs.time_allowance), ...changedFields(collisionPorts, inputs) };
}

/** Turns on the spot. After a pause it fails, since to start again would turn too far. */
export const Spin = nav2Action("Spin", {
  description: "Turns on the spot.",
  server: "spin",
  unknownCode: 700,
  onInterrupted: "fail",
  ports: {
    spin_dist: input(t.number, { default: 1.57, description: "Radians" }),
    is_recovery: input(t.boolean, { default: true }),
    ...motionPorts,
    ...recoveryPorts,
  },
  goal(context) {
    if (context.inputs.is_recovery) countRecovery(context);
    return { target_yaw: context.inputs.spin_dist, ...limits(context.inputs) };
  },
});

/** Drives straight back. After a pause it fails, since to start again would go too far. */
export const BackUp = nav2Action("BackUp", {
  description: "Drives straight back.",
  server: "backup",
  unknownCode: 710,
  onInterrupted: "fail",
  ports: {
    backup_dist: input(t.number, { default: 0.15, description: "Metres" }),
    backup_speed: input(t.number, { default: 0.025, description: "Metres a second" }),
    ...motionPorts,
    ...recoveryPorts,
  },
  goal(context) {
    const { inputs } = context;
    countRecovery(context);
    return { target: { x: inputs.backup_dist, y: 0, z: 0 }, speed: inputs.backup_speed, ...limits(inputs) };
  },
});

/** Drives straight ahead. After a pause it fails, since to start again would go too far. */
export const DriveOnHeading = nav2Action("DriveOnHeading", {
  description: "Drives straight ahead.",
  server: "drive_on_heading",
  unknownCode: 720,
  onInterrupted: "fail",
  ports: {
    dist_to_travel: input(t.number, { default: 0.15, description: "Metres" }),
    speed: input(t.number, { default: 0.025, description: "Metres a second" }),
    ...motionPorts,
  },
  goal: ({ inputs }) => ({ target: { x: inputs.dist_to_travel, y: 0, z: 0 }, speed: inputs.speed, ...limits(inputs) }),
});

/** Has the robot stand still, by the robot's own clock. */
export const Wait = nav2Action("Wait", {
  description: "Has the robot stand still.",
  server: "wait",
  unknownCode: 740,
  ports: { wait_duration: input(t.number, { default: 1, description: "Seconds" }), ...recoveryPorts },
  goal(context) {
    countRecovery(context);
    return { time: duration(Math.abs(context.inputs.wait_duration)) };
  },
});
