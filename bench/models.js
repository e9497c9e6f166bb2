// How long reading C++ takes, with loading the parser: on 1,000 made-up files that are all about nodes, or on folders.
// Usage: npm run bench:models -- [FOLDER…]

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readCppModels } from "tickwood/node";
import { figure, printTable } from "./support/timing.js";

const NODES = 500;
const METHODS = 12;
const times = (count, text) => Array.from({ length: count }, (_, index) => text(index)).join("");

const header = (name) => `#pragma once
#include "nav2_behavior_tree/bt_action_node.hpp"
namespace farm {
class ${name} : public nav2_behavior_tree::BtActionNode<farm_msgs::action::${name}> {
public:
  static constexpr auto kGoal = "goal";
  static BT::PortsList providedPorts();
${times(METHODS, (n) => `  /** Scores the path for one purpose. */\n  double score${n}(const nav_msgs::msg::Path& path);\n`)}};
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
${times(6, (n) => `    BT::InputPort<double>("limit_${n}", ${n}.5, "A limit"),\n`)}  });
}
${times(METHODS, (n) => method(name, n))}}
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

function makeProject() {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "farm"));
  for (let index = 0; index < NODES; index++) {
    writeFileSync(join(folder, `farm/Job${index}.hpp`), header(`Job${index}`));
    writeFileSync(join(folder, `Job${index}.cpp`), source(`Job${index}`));
  }
  return folder;
}

const folders = process.argv.length > 2 ? process.argv.slice(2) : [makeProject()];
const [cpuBefore, before] = [process.cpuUsage(), performance.now()];
const { files, models, diagnostics } = await readCppModels(folders);
const { user, system } = process.cpuUsage(cpuBefore);
printTable([
  {
    Files: figure(files),
    Nodes: figure(models.length),
    Warnings: figure(diagnostics.length),
    ms: figure(performance.now() - before),
    "CPU ms": figure((user + system) / 1000),
    "Peak MB": figure(process.resourceUsage().maxRSS / 1024),
  },
]);
