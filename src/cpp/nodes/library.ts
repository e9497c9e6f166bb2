import { SourceFile } from "../../model/source.ts";
import type { Source } from "../text/sources.ts";

export const LIBRARY_RANK = 1000;
/** What stands in for the function that AutoAPMS's macro calls. */
export const EXPORT_CLASS = "exportNodeClass";

const classes = (names: string, base: string, head = "") =>
  names
    .split(" ")
    .map((name) => `${head} class ${name} : ${base} {};`)
    .join("\n");

const withPorts = (name: string, base: string, ports: string) =>
  `class ${name} : ${base} { static PortsList providedPorts() { return {${ports}}; } };`;

/** A base class with ports of its own, to which a node adds `more` with `providedBasicPorts`. */
const withBasicPorts = (name: string, base: string, ports: string, members = "") => `
  template <class T> class ${name} : ${base} {
    static BT::PortsList providedBasicPorts(BT::PortsList more) { return {${ports}}; }
    static BT::PortsList providedPorts() { return providedBasicPorts({}); }
    ${members}
  };`;

const named = (port: string, description: string) =>
  `BT::InputPort<std::string>("${port}", "", "${description}"), more`;
const TIMEOUT = 'BT::InputPort<std::chrono::milliseconds>("server_timeout"), more';
const NAV2_ACTION = `BT::InputPort<std::string>("server_name", "Action server name"), ${TIMEOUT}`;
const NAV2_SERVICE = `BT::InputPort<std::string>("service_name", "please_set_service_name_in_BT_Node"), ${TIMEOUT}`;
/** Only the newest releases have these for every action. In older ones a node declares them, so its own come first. */
const NAV2_ERRORS = `BT::OutputPort<uint16_t>("error_code_id", "The action error code"),
  BT::OutputPort<std::string>("error_msg", "The action error message")`;
/** These classes throw if the code of a node answers RUNNING. */
const INSTANT = "BT::NodeStatus tick() { return BT::NodeStatus::SUCCESS; }";

const BEHAVIORTREE_CPP = `
#define BT_REGISTER_NODES(factory) void BT_RegisterNodesFromPlugin(BT::BehaviorTreeFactory& factory)
namespace BT {
  enum class NodeStatus { IDLE, RUNNING, SUCCESS, FAILURE, SKIPPED };
  enum class NodeType { UNDEFINED, ACTION, CONDITION, CONTROL, DECORATOR, SUBTREE };
  enum class PortDirection { INPUT, OUTPUT, INOUT };
  using PortsList = std::unordered_map<std::string, PortInfo>;
  using StringView = std::string_view;
  struct TreeNodeManifest { NodeType type; std::string registration_ID; PortsList ports; };
  class Any {}; class AnyTypeAllowed {}; class Blackboard { using Ptr = std::shared_ptr<Blackboard>; };
  template <class T> using SharedQueue = std::shared_ptr<std::deque<T>>;
  class TreeNode {};
  ${classes("LeafNode ControlNode DecoratorNode", "TreeNode")}
  ${classes("ActionNodeBase ConditionNode", "LeafNode")}
  ${classes("SyncActionNode StatefulActionNode StatefulAsyncAction ThreadedAction AsyncActionNode CoroActionNode", "ActionNodeBase")}
  ${classes("SimpleActionNode AlwaysSuccessNode AlwaysFailureNode", "SyncActionNode")}
  ${classes("SimpleConditionNode", "ConditionNode")}
  ${classes("SequenceNode SequenceStarNode SequenceWithMemory FallbackNode", "ControlNode")}
  ${classes("ReactiveSequence ReactiveFallback IfThenElseNode WhileDoElseNode", "ControlNode")}
  ${classes("SimpleDecoratorNode InverterNode ForceSuccessNode ForceFailureNode KeepRunningUntilFailureNode", "DecoratorNode")}
  ${withPorts("RetryNode", "DecoratorNode", 'InputPort<int>("num_attempts")')}
  ${withPorts("RepeatNode", "DecoratorNode", 'InputPort<int>("num_cycles")')}
  ${withPorts("TimeoutNode", "DecoratorNode", 'InputPort<unsigned>("msec")')}
  ${withPorts("DelayNode", "DecoratorNode", 'InputPort<unsigned>("delay_msec")')}
  template <size_t N> class SwitchNode : ControlNode {
    static PortsList providedPorts() {
      PortsList ports = {InputPort<std::string>("variable")};
      for (int i = 1; i <= N; i++) ports.insert(InputPort<std::string>("case_" + std::to_string(i)));
      return ports;
    }
  };
  template <class T> class LoopNode : DecoratorNode {
    static PortsList providedPorts() {
      return {BidirectionalPort<SharedQueue<T>>("queue"), OutputPort<T>("value"),
        InputPort<NodeStatus>("if_empty", NodeStatus::SUCCESS, "Status to return if queue is empty")};
    }
  };
  template <class T> TreeNodeManifest CreateManifest(std::string id, PortsList ports = getProvidedPorts<T>()) {
    return {getType<T>(), id, ports};
  }
}`;

const BEHAVIORTREE_ROS2 = `
#define BT_REGISTER_ROS_NODES(factory, params) void BT_RegisterRosNodeFromPlugin(BT::BehaviorTreeFactory& factory)
#define CreateRosNodePlugin(Type, id) BT_REGISTER_ROS_NODES(factory, params) { factory.registerNodeType<Type>(id); }
namespace BT {
  ${withBasicPorts("RosActionNode", "ActionNodeBase", named("action_name", "Action server name"))}
  ${withBasicPorts("RosServiceNode", "ActionNodeBase", named("service_name", "Service name"))}
  ${withBasicPorts("RosTopicPubNode", "ConditionNode", named("topic_name", "Topic name"), INSTANT)}
  ${withBasicPorts("RosTopicSubNode", "ConditionNode", named("topic_name", "Topic name"), INSTANT)}
}`;

const nav2 = (isFormat3: boolean) => `
namespace nav2_behavior_tree {
  ${withBasicPorts("BtActionNode", "BT::ActionNodeBase", isFormat3 ? NAV2_ACTION : `${NAV2_ACTION}, ${NAV2_ERRORS}`)}
  ${withBasicPorts("BtCancelActionNode", "BT::ActionNodeBase", NAV2_ACTION)}
  ${withBasicPorts("BtServiceNode", "BT::ActionNodeBase", NAV2_SERVICE)}
}`;

const moveItPro = (namespace: string) => `
namespace ${namespace}::behaviors {
  template <class Base> class SharedResourcesNode : Base {};
  class AsyncBehaviorBase : BT::StatefulActionNode {};
  ${classes("ActionClientBehaviorBase ServiceClientBehaviorBase GetMessageFromTopicBehaviorBase", "AsyncBehaviorBase", "template <class T>")}
}`;

const APMS_TOPIC = 'BT::InputPort<std::string>("topic", "Name of the ROS 2 action, service or topic."), more';
const AUTO_APMS = `
#define AUTO_APMS_BEHAVIOR_TREE_REGISTER_NODE(Type) void exportNode() { ${EXPORT_CLASS}<Type>(#Type); }
#define AUTO_APMS_BEHAVIOR_TREE_DECLARE_NODE(Type) AUTO_APMS_BEHAVIOR_TREE_REGISTER_NODE(Type)
namespace auto_apms_behavior_tree::core {
  ${withBasicPorts("RosActionNode", "BT::ActionNodeBase", APMS_TOPIC)}
  ${withBasicPorts("RosServiceNode", "BT::ActionNodeBase", APMS_TOPIC)}
  ${withBasicPorts("RosPublisherNode", "BT::ConditionNode", APMS_TOPIC, INSTANT)}
  ${withBasicPorts("RosSubscriberNode", "BT::ConditionNode", APMS_TOPIC, INSTANT)}
}`;

/**
 * An outline of the libraries that nodes build on, whose headers are seldom among a team's files.
 * Where they are, their classes count and not these.
 */
export function librarySource(users: readonly Source[]): Source {
  const includes = (folder: string) => users.some(({ file }) => file.text.includes(folder));
  const isFormat3 = includes("behaviortree_cpp_v3/") && !includes("behaviortree_cpp/");
  const parts = [
    BEHAVIORTREE_CPP,
    BEHAVIORTREE_ROS2,
    nav2(isFormat3),
    ...["moveit_pro", "moveit_studio"].map(moveItPro),
    AUTO_APMS,
  ];
  return { file: new SourceFile("library", parts.join("\n")), path: "library.h", rank: LIBRARY_RANK };
}
