import { type Inputs, input, type LeafDefinition, output, type Port, syncAction, t } from "../../index.ts";
import { type RosEnv, rosOf, withNeed } from "../../ros/needs.ts";
import type { Ros } from "../../ros/ros.ts";
import { firstMessage, LATCHED_MESSAGE_MS } from "../../ros/ros-topics.ts";
import { optionalText } from "../ports.ts";

type TopicName = Port<string, "input", "default">;

type SelectorPorts<Plugin extends string> = { topic_name: TopicName } & {
  [Name in `default_${Plugin}`]: typeof optionalText;
} & { [Name in `selected_${Plugin}`]: Port<string, "output", "optional"> };

/** Defines a node that writes the plugin that was last named on a topic, or else its default. */
function selector<Plugin extends string>(id: string, plugin: Plugin): LeafDefinition<SelectorPorts<Plugin>, RosEnv> {
  const [fallback, selected] = [`default_${plugin}`, `selected_${plugin}`];
  const topicPorts = { topic_name: input(t.string, { default: `${plugin}_selector` }) as TopicName };
  const topicOf = (ros: Ros, inputs: Inputs<typeof topicPorts>) =>
    ros.topic(inputs.topic_name, "std_msgs/msg/String", { durability: "transient_local", depth: 1 });
  const definition = syncAction<typeof topicPorts, RosEnv>(id, {
    description: `Chooses the ${plugin.replace("_", " ")} by a topic.`,
    ports: { ...topicPorts, [fallback]: optionalText, [selected]: output(t.string) },
    tick(context, env) {
      const topic = topicOf(rosOf(context, env), context.inputs);
      const choice = topic.latest?.data || Reflect.get(context.inputs, fallback);
      if (!choice) return context.fail(`nothing was chosen on ${topic.name}, and it has no ${fallback}`);
      return Reflect.set(context.outputs, selected, choice);
    },
  });
  const prepared = withNeed(definition, (ros, inputs: Inputs<typeof topicPorts>) =>
    firstMessage(topicOf(ros, inputs), LATCHED_MESSAGE_MS),
  );
  return prepared as unknown as LeafDefinition<SelectorPorts<Plugin>, RosEnv>;
}

/** Chooses the controller by a topic. */
export const ControllerSelector = selector("ControllerSelector", "controller");
/** Chooses the goal checker by a topic. */
export const GoalCheckerSelector = selector("GoalCheckerSelector", "goal_checker");
/** Chooses the path handler by a topic. */
export const PathHandlerSelector = selector("PathHandlerSelector", "path_handler");
/** Chooses the planner by a topic. */
export const PlannerSelector = selector("PlannerSelector", "planner");
/** Chooses the progress checker by a topic. */
export const ProgressCheckerSelector = selector("ProgressCheckerSelector", "progress_checker");
/** Chooses the smoother by a topic. */
export const SmootherSelector = selector("SmootherSelector", "smoother");
