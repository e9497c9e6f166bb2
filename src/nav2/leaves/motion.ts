import { type Context, condition, input, t } from "../../index.ts";
import { rosOf, withNeed } from "../../ros/needs.ts";
import type { Message } from "../../ros/transport.ts";
import type { Nav2Env } from "../env.ts";
import { odometryOf, robotAcceleration, type Twist, watchOdometry } from "../robot-speed.ts";
import { goesOn, type Streak } from "../streak.ts";

/** In metres a second squared. No brake is this hard. */
const COLLISION_DECELERATION = 10;
/** A robot whose odometry has fallen silent for longer is not known to stand still. */
const ODOMETRY_MAX_AGE_MS = 2000;

/** SUCCESS if the robot has just lost speed faster than it can brake. */
export const IsStuck = withNeed(
  condition("IsStuck", {
    description: "Succeeds if the robot has been stopped short.",
    tick(context, env: Nav2Env) {
      rosOf(context, env);
      return robotAcceleration(env) < -COLLISION_DECELERATION;
    },
  }),
  watchOdometry,
);

const stopPorts = {
  velocity_threshold: input(t.number, { default: 0.01 }),
  duration_stopped: input(t.unsigned, { default: 1000, description: "Milliseconds" }),
};

type Stop = Streak & { since?: number };

/** Says why the robot is not known to stand still, if so. */
function doubtOf(context: Context<typeof stopPorts>, env: Nav2Env): string | undefined {
  rosOf(context, env);
  const odometry = odometryOf(env);
  const fault = odometry.fault(ODOMETRY_MAX_AGE_MS);
  if (fault !== undefined) return fault;
  const { linear, angular }: Twist = (odometry.latest as Message).twist.twist;
  const speed = Math.max(Math.abs(linear.x), Math.abs(linear.y), Math.abs(angular.z));
  return speed < context.inputs.velocity_threshold ? undefined : "the robot is moving";
}

/** Defines a node that is FAILURE while the robot moves, and RUNNING until it has stood still for long enough. */
function stopCheck(id: string) {
  const definition = condition(id, {
    description: "Succeeds once the robot has stood still for a time.",
    ports: stopPorts,
    memory: (): Stop => ({}),
    waitsFor(context, env: Nav2Env) {
      const { memory } = context;
      if (!goesOn(memory, context.tree)) memory.since = undefined;
      if (doubtOf(context, env) !== undefined) return undefined;
      memory.since ??= context.now;
      return context.reached(memory.since + context.inputs.duration_stopped) ? undefined : "";
    },
    tick(context, env) {
      // As in Nav2, each SUCCESS takes a wait of its own.
      const hasWaited = context.memory.since !== undefined;
      context.memory.since = undefined;
      const doubt = doubtOf(context, env);
      return doubt === undefined ? hasWaited : context.fail(doubt);
    },
  });
  return withNeed(definition, watchOdometry);
}

/** FAILURE while the robot moves, and RUNNING until it has stood still for `duration_stopped`. */
export const IsStopped = stopCheck("IsStopped");
/** Lyrical's name for IsStopped. */
export const CheckStopStatus = stopCheck("CheckStopStatus");
