import type { Context, Inputs, LeafDefinition, Ports, Result } from "../index.ts";
import { condition, type NoPorts, type Outcome, statefulAction, syncAction } from "../index.ts";
import { type Readiness, type RosEnv, rosOf, withNeed } from "./needs.ts";
import { checkRosSpec, type FromInputs, resolve, resultOf, wakeWhen } from "./node-parts.ts";
import type { Ros } from "./ros.ts";
import type { Topic } from "./topic.ts";
import type { Message, Qos } from "./transport.ts";

/** What any node on a topic declares. */
export interface TopicSpec<P extends Ports> {
  /** The interface, such as `sensor_msgs/msg/BatteryState`. */
  readonly type: string;
  readonly topic: FromInputs<P, string>;
  /** The first node to use a topic on a connection decides this. */
  readonly qos?: Qos;
  readonly ports?: P;
  readonly description?: string;
}

/** What `rosPublisher` takes. */
export interface RosPublisherSpec<P extends Ports> extends TopicSpec<P> {
  readonly message: (context: Context<P>) => object;
  /** It takes over what the displaced branch controls, so that branch is halted first. */
  readonly preempts?: boolean;
}

/** What `rosTopicCondition` takes. */
export interface RosTopicConditionSpec<P extends Ports, Data = Message> extends TopicSpec<P> {
  /** An older message counts as no data. Use `Infinity` for a topic that is published only when something changes. */
  readonly maxAgeMs: FromInputs<P, number>;
  /** Its status when there is no data. The default is RUNNING, since an Inverter could turn either result into SUCCESS. */
  readonly withoutData?: "RUNNING" | "SUCCESS" | "FAILURE";
  /** Judges the latest message, and may write outputs. Without it, any message that is young enough is SUCCESS. */
  readonly test?: (context: Context<P>, message: Data) => Result | boolean;
}

/** What `rosNextMessage` takes. */
export interface RosNextMessageSpec<P extends Ports, Data = Message> extends TopicSpec<P> {
  /** Gets the message within a tick. Returning nothing is SUCCESS. */
  readonly onMessage?: (context: Context<P>, message: Data) => Outcome;
}

/** Enough for a topic that is published once a second. */
const FIRST_MESSAGE_MS = 2000;
/** Enough for a latched message. */
export const LATCHED_MESSAGE_MS = 300;

export function firstMessage(topic: Topic, waitMs = FIRST_MESSAGE_MS): Readiness {
  return (waitedMs) => topic.latest !== undefined || waitedMs >= waitMs;
}

function topicOf<P extends Ports>(ros: Ros, { topic, type, qos }: TopicSpec<P>, inputs: Inputs<P>): Topic {
  return ros.topic(resolve(topic, inputs), type, qos);
}

/** Defines a sync action that publishes a message. It is FAILURE while the connection is down: nothing is queued. */
export function rosPublisher<P extends Ports = NoPorts>(
  id: string,
  spec: RosPublisherSpec<P>,
): LeafDefinition<P, RosEnv> {
  checkRosSpec(id, spec, "msg", ["topic", "message"]);
  const { ports, description, preempts } = spec;
  const publisherOf = (ros: Ros, inputs: Inputs<P>) => ros.publisher(resolve(spec.topic, inputs), spec.type, spec.qos);
  const definition = syncAction<P, RosEnv>(id, {
    ports,
    description,
    preempts,
    tick(context, env) {
      const ros = rosOf(context, env);
      const reason = ros.fault ?? publisherOf(ros, context.inputs)(spec.message(context));
      return reason === undefined || context.fail(reason);
    },
  });
  return withNeed(definition, (ros, inputs: Inputs<P>) => void publisherOf(ros, inputs));
}

/** Defines a condition on a topic's latest message. With no message, a stale one or no connection it is RUNNING. */
export function rosTopicCondition<P extends Ports = NoPorts, Data = Message>(
  id: string,
  spec: RosTopicConditionSpec<P, Data>,
): LeafDefinition<P, RosEnv> {
  checkRosSpec(id, spec, "msg", ["topic", "maxAgeMs", "test"]);
  const { ports, description, maxAgeMs, test, withoutData = "RUNNING" } = spec;
  if (maxAgeMs === undefined) throw new TypeError(`${id} needs maxAgeMs: how old a message may be, or Infinity.`);
  function waitsFor(context: Context<P>, env: RosEnv): string | undefined {
    const topic = topicOf(rosOf(context, env), spec, context.inputs);
    const reason = topic.fault(resolve(maxAgeMs, context.inputs));
    if (reason !== undefined) topic.sleepers.add(context.tree);
    return reason;
  }
  const definition = condition<P, RosEnv>(id, {
    ports,
    description,
    waitsFor: withoutData === "RUNNING" ? waitsFor : undefined,
    tick(context, env) {
      const topic = topicOf(rosOf(context, env), spec, context.inputs);
      const reason = withoutData === "RUNNING" ? undefined : topic.fault(resolve(maxAgeMs, context.inputs));
      if (reason !== undefined) return withoutData === "SUCCESS" || context.fail(reason);
      return test === undefined || test(context, topic.latest as Data);
    },
  });
  return withNeed(definition, (ros, inputs: Inputs<P>) => firstMessage(topicOf(ros, spec, inputs)));
}

/** Defines an action that is RUNNING until a message arrives after its start. A `Timeout` above it limits the wait. */
export function rosNextMessage<P extends Ports = NoPorts, Data = Message>(
  id: string,
  spec: RosNextMessageSpec<P, Data>,
): LeafDefinition<P, RosEnv> {
  checkRosSpec(id, spec, "msg", ["topic", "onMessage"]);
  const { ports, description } = spec;
  const definition = statefulAction<P, RosEnv, { message?: Message; cameAt?: number }>(id, {
    ports,
    description,
    outlastsStart: true,
    state: () => ({}),
    canStart(context, env) {
      const { fault } = rosOf(context, env);
      return fault === undefined || context.fail(fault);
    },
    onStart(context, { ros }) {
      const { listeners } = topicOf(ros, spec, context.inputs);
      function receive(message: Message): void {
        context.state.message ??= message;
        context.state.cameAt ??= context.now;
        context.wake();
      }
      listeners.add(receive);
      context.defer(() => listeners.delete(receive));
      wakeWhen(context, ros, () => ros.fault !== undefined);
      return "RUNNING";
    },
    settledAt: ({ state }) => state.cameAt,
    onRunning(context, { ros }) {
      const { message } = context.state;
      if (message !== undefined) return resultOf(spec.onMessage?.(context, message as Data));
      return ros.fault === undefined ? "RUNNING" : context.fail(ros.fault);
    },
  });
  // A latched message must arrive before the node starts, or it would count as a new one.
  return withNeed(definition, (ros, inputs: Inputs<P>) => firstMessage(topicOf(ros, spec, inputs), LATCHED_MESSAGE_MS));
}
