import { type Inputs, input, output, t } from "../../index.ts";
import { changedFields, countRecovery, optionalText, recoveryPorts } from "../ports.ts";
import { duration, durationType } from "../poses.ts";
import { portsIf, type Release } from "../releases.ts";
import { nav2Action } from "./nav2-action.ts";

const collisionPorts = { disable_collision_checks: input(t.boolean, { default: false }) };
const time_allowance = input(t.number, { default: 10, description: "Seconds" });
const motionPorts = (release: Release) => ({ time_allowance, ...portsIf(release.since("kilted"), collisionPorts) });

function limits(inputs: Inputs<ReturnType<typeof motionPorts>>): object {
  return { time_allowance: duration(inputs.time_allowance), ...changedFields(collisionPorts, inputs) };
}

/** Turns on the spot. After a pause it fails, since to start again would turn too far. */
export const Spin = nav2Action("Spin", (release: Release) => ({
  description: "Turns on the spot.",
  server: "spin",
  unknownCode: 700,
  onInterrupted: "fail",
  ports: {
    spin_dist: input(t.number, { default: 1.57, description: "Radians" }),
    is_recovery: input(t.boolean, { default: true }),
    ...motionPorts(release),
    ...recoveryPorts,
  },
  goal(context) {
    if (context.inputs.is_recovery) countRecovery(context);
    return { target_yaw: context.inputs.spin_dist, ...limits(context.inputs) };
  },
}));

/** Drives straight back. After a pause it fails, since to start again would go too far. */
export const BackUp = nav2Action("BackUp", (release: Release) => ({
  description: "Drives straight back.",
  server: "backup",
  unknownCode: 710,
  onInterrupted: "fail",
  ports: {
    backup_dist: input(t.number, { default: 0.15, description: "Metres" }),
    backup_speed: input(t.number, { default: 0.025, description: "Metres a second" }),
    ...motionPorts(release),
    ...recoveryPorts,
  },
  goal(context) {
    const { inputs } = context;
    countRecovery(context);
    return { target: { x: inputs.backup_dist, y: 0, z: 0 }, speed: inputs.backup_speed, ...limits(inputs) };
  },
}));

/** Drives straight ahead. After a pause it fails, since to start again would go too far. */
export const DriveOnHeading = nav2Action("DriveOnHeading", (release: Release) => ({
  description: "Drives straight ahead.",
  server: "drive_on_heading",
  unknownCode: 720,
  onInterrupted: "fail",
  ports: {
    dist_to_travel: input(t.number, { default: 0.15, description: "Metres" }),
    speed: input(t.number, { default: 0.025, description: "Metres a second" }),
    ...motionPorts(release),
  },
  goal: ({ inputs }) => ({ target: { x: inputs.dist_to_travel, y: 0, z: 0 }, speed: inputs.speed, ...limits(inputs) }),
}));

/** Has the robot stand still, by the robot's own clock. */
export const Wait = nav2Action("Wait", (release: Release) => ({
  description: "Has the robot stand still.",
  server: "wait",
  unknownCode: 740,
  errorsSince: ["kilted", "kilted"],
  ports: {
    wait_duration: input(release.since("jazzy") ? t.number : t.integer, { default: 1, description: "Seconds" }),
    ...recoveryPorts,
  },
  goal(context) {
    countRecovery(context);
    return { time: duration(Math.abs(context.inputs.wait_duration)) };
  },
}));

/** Lets an operator drive, clear of obstacles. A cancel is SUCCESS, and so is an abort unless this is a recovery. */
export const AssistedTeleop = nav2Action("AssistedTeleop", () => ({
  description: "Lets an operator drive, clear of obstacles.",
  server: "assisted_teleop",
  unknownCode: 730,
  ports: { time_allowance, is_recovery: input(t.boolean, { default: false }), ...recoveryPorts },
  goal(context) {
    if (context.inputs.is_recovery) countRecovery(context);
    return { time_allowance: duration(context.inputs.time_allowance) };
  },
  onFailure: ({ inputs }, { kind }) =>
    kind === "canceled" || (kind === "aborted" && !inputs.is_recovery) ? "SUCCESS" : "FAILURE",
}));

/** Follows a moving thing, whose pose is on a topic or is a frame. A `max_duration` of 0 has no end. */
export const FollowObject = nav2Action("FollowObject", () => ({
  description: "Follows a moving thing.",
  server: "follow_object",
  unknownCode: 999,
  ports: {
    pose_topic: input(t.string, { default: "dynamic_pose" }),
    tracked_frame: optionalText,
    max_duration: input(t.number, { default: 0, description: "Seconds" }),
    total_elapsed_time: output(durationType),
  },
  goal: ({ inputs: { pose_topic, tracked_frame = "", max_duration } }) => ({
    pose_topic,
    tracked_frame,
    max_duration: duration(max_duration),
  }),
  onResult({ outputs }, result) {
    outputs.total_elapsed_time = result.total_elapsed_time;
  },
  onFailure({ outputs }, { result }) {
    outputs.total_elapsed_time = result?.total_elapsed_time;
  },
}));
