import { folderWith } from "../../support/cli.ts";

/** A file of format 4 with these trees, by ID. */
export const treesOf = (trees) =>
  `<root BTCPP_format="4">\n${Object.entries(trees)
    .map(([id, body]) => `<BehaviorTree ID="${id}">\n${body}\n</BehaviorTree>\n`)
    .join("")}</root>\n`;

export const treeOf = (body) => treesOf({ Main: body });

/** A folder with these files and a tickwood.json of these fields. */
export const projectWith = (fields, files) =>
  folderWith({ "tickwood.json": JSON.stringify({ version: 1, ...fields }, undefined, 2), ...files });

/** It registers the condition BatteryOk and the stateful Drive, and sets the key `goal`. */
export const ROBOT_CPP = `
#include <behaviortree_cpp/bt_factory.h>
class BatteryOk : public BT::ConditionNode {
 public:
  static BT::PortsList providedPorts() { return {}; }
  BT::NodeStatus tick() override { return BT::NodeStatus::SUCCESS; }
};
class Drive : public BT::StatefulActionNode {
 public:
  static BT::PortsList providedPorts() { return {BT::InputPort<std::string>("to")}; }
};
int main() {
  BT::BehaviorTreeFactory factory;
  factory.registerNodeType<BatteryOk>("BatteryOk");
  factory.registerNodeType<Drive>("Drive");
  auto blackboard = BT::Blackboard::create();
  blackboard->set("goal", "dock");
}`;
