// C++ for made-up nodes, in the style of Nav2's plugins.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const METHODS = 12;
export const many = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("");

const header = (name) => `#pragma once
#include "nav2_behavior_tree/bt_action_node.hpp"
namespace farm {
class ${name} : public nav2_behavior_tree::BtActionNode<farm_msgs::action::${name}> {
public:
  static constexpr auto kGoal = "goal";
  static BT::PortsList providedPorts();
${many(METHODS, (n) => `  /** Scores the path for one purpose. */\n  double score${n}(const nav_msgs::msg::Path& path);\n`)}};
}
`;

const method = (name, n) => `
double ${name}::score${n}(const nav_msgs::msg::Path& path) {
  double sum = 0.0;
  for (size_t i = 1; i < path.poses.size(); ++i) {
    const auto& to = path.poses[i].pose.position;
    if (std::isnan(to.x)) throw std::runtime_error("Bad pose " + std::to_string(i));
    sum += std::hypot(to.x, to.y) * weights_[${n}];
  }
  RCLCPP_DEBUG(node_->get_logger(), "Score: %f", sum);
  return sum;
}
`;

const source = (name) => `#include "farm/${name}.hpp"
namespace farm {
BT::PortsList ${name}::providedPorts() {
  return providedBasicPorts({BT::InputPort<geometry_msgs::msg::Pose>(kGoal, "Where to go"),
${many(6, (n) => `    BT::InputPort<double>("limit_${n}", ${n}.5, "A limit"),\n`)}  });
}
${many(METHODS, (n) => method(name, n))}}
BT_REGISTER_NODES(factory) {
#ifdef WITH_SERVER_NAME
  factory.registerBuilder<farm::${name}>("${name}", [](const std::string& name, const BT::NodeConfig& config) {
    return std::make_unique<farm::${name}>(name, "server", config);
  });
#else
  factory.registerNodeType<farm::${name}>("${name}");
#endif
}
`;

/** A new folder, which is removed when the process ends. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** Writes a header and a source file for each of the nodes `Job0`, `Job1` and so on. Returns the folder. */
export function writeCode(folder, nodes) {
  mkdirSync(join(folder, "farm"), { recursive: true });
  for (let index = 0; index < nodes; index++) {
    writeFileSync(join(folder, `farm/Job${index}.hpp`), header(`Job${index}`));
    writeFileSync(join(folder, `Job${index}.cpp`), source(`Job${index}`));
  }
  return folder;
}
