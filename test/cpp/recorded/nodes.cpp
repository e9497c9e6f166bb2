// models.xml is what this program printed with BehaviorTree.CPP 4.10.0.
#include <behaviortree_cpp/bt_factory.h>
#include <behaviortree_cpp/controls/switch_node.h>
#include <behaviortree_cpp/decorators/loop_node.h>
#include <behaviortree_cpp/xml_parsing.h>

#include <cmath>
#include <iostream>

namespace farm
{
struct Spot { double x = 0, y = 0; };
using Row = std::vector<Spot>;
typedef uint16_t Code;
enum class Crop { Wheat, Oats = 4, Rye };

constexpr int kRows = 3 * 4;
constexpr auto kSpeed = "speed";
static const std::string kPrefix("wheel_");

#define RUNS(Class) \
  Class(const std::string& name, const BT::NodeConfig& config) : Base(name, config) {}

class Types : public BT::SyncActionNode
{
  using Base = BT::SyncActionNode;
public:
  RUNS(Types)
  static BT::PortsList providedPorts()
  {
    return { BT::InputPort("untyped"), BT::InputPort<BT::Any>("any"), BT::InputPort<size_t>("size"),
             BT::InputPort<Code>("code"), BT::InputPort<int64_t>("stamp"), BT::InputPort<unsigned>("count"),
             BT::InputPort<uint8_t>("byte"), BT::InputPort<long long>("wide"), BT::OutputPort<Spot>("spot"),
             BT::OutputPort<Row>("row"), BT::BidirectionalPort<std::vector<double>>("weights", "In \"kg\" & <g>"),
             BT::InputPort<std::chrono::milliseconds>("wait"), BT::InputPort<Crop>("crop"),
             BT::OutputPort<std::shared_ptr<const Spot>>("shared"), BT::OutputPort<Spot*>("pointer") };
  }
  BT::NodeStatus tick() override { return BT::NodeStatus::SUCCESS; }
};

class Defaults : public BT::ConditionNode
{
  using Base = BT::ConditionNode;
public:
  RUNS(Defaults)
  static BT::PortsList providedPorts()
  {
    using namespace BT;
    return { InputPort<double>(kSpeed, 0.5, "In m/s"), InputPort<double>("whole", 2, ""),
             InputPort<float>("turn", -M_PI / 2, ""), InputPort<int>("rows", kRows, "How " "many"),
             InputPort<int>("cut", 2.9, ""), InputPort<int>("mask", 0x10, ""), InputPort<bool>("on", true, ""),
             InputPort<bool>("off", 0, ""),
             InputPort<std::string>("looks_like_default", "north"), InputPort<std::string>("empty", "", "None"),
             InputPort<std::string>("raw", R"(a\b)", "Größe"), InputPort<int>("text", "7", ""),
             InputPort<Spot>("key", "{home}", ""), InputPort<Spot>("object", Spot{}, ""),
             InputPort<Crop>("crop", Crop::Oats, ""), InputPort<NodeStatus>("status", NodeStatus::FAILURE, ""),
             InputPort<double>("far", std::numeric_limits<double>::infinity(), ""),
             OutputPort<int>("result", "{=}", ""), BidirectionalPort<int>("both", -1, "") };
  }
  BT::NodeStatus tick() override { return BT::NodeStatus::SUCCESS; }
};

template <class Value, int Wheels>
class Drive : public BT::StatefulActionNode
{
  using Base = BT::StatefulActionNode;
public:
  RUNS(Drive)
  static BT::PortsList providedPorts()
  {
    BT::PortsList ports = Defaults::providedPorts();
    ports.clear();
    for(int i = 0; i < Wheels; ++i)
      ports.insert(BT::InputPort<Value>(kPrefix + std::to_string(i)));
    ports.insert(BT::OutputPort<int>("wheel_0", "Too late"));
    ports["wheel_1"] = BT::OutputPort<int>("other", "Replaced").second;
    ports.erase("wheel_2");
    BT::PortsList more{ BT::InputPort<Value>("limit"), BT::InputPort<int>("wheel_3") };
    ports.merge(more);
    return ports;
  }
  BT::NodeStatus onStart() override { return BT::NodeStatus::RUNNING; }
  BT::NodeStatus onRunning() override { return BT::NodeStatus::SUCCESS; }
  void onHalted() override {}
};
}  // namespace farm

int main()
{
  BT::BehaviorTreeFactory factory;
  factory.registerNodeType<farm::Types>("Types");
  factory.registerNodeType<farm::Types>("GivenPorts", BT::PortsList{ BT::InputPort<int>("only") });
  factory.registerNodeType<farm::Defaults>("Defaults");
  factory.registerNodeType<farm::Drive<float, 4>>("Drive");
  factory.registerNodeType<BT::SwitchNode<7>>("Switch7");
  factory.registerSimpleDecorator("Pass", [](BT::NodeStatus status, BT::TreeNode&) { return status; },
                                  { BT::InputPort<std::string>("label") });
  std::cout << BT::writeTreeNodesModelXML(factory);
}
