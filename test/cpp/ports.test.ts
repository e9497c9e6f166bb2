import { readCppModels } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { plainTypeName } from "../../src/model/release-types.ts";
import { describeFile } from "../../src/node/files/load-file.ts";
import { inProject } from "../support/cli.ts";
import { action, HEAD, read, registering } from "./reading.ts";

const A = 'BT::InputPort<int>("a")';
const B = 'BT::InputPort<int>("b")';
const node = (body, before = "", base = "BT::SyncActionNode") =>
  `${before}\nclass N : public ${base} { public: static BT::PortsList providedPorts() { ${body} } };\n${registering("N")}`;

test("models are those that BehaviorTree.CPP 4.10 wrote for the same code", async () => {
  const comparable = (models) =>
    models.map(({ id, category, ports }) => ({
      id,
      category,
      ports: ports
        .map((port) => [port.name, port.direction, plainTypeName(port.type), port.default, port.description])
        .sort(),
    }));
  const { models, diagnostics } = await readCppModels([inProject("test/cpp/recorded")]);
  expect(comparable(models)).toEqual(comparable(describeFile(inProject("test/cpp/recorded/models.xml")).models));
  expect(models).toHaveLength(6);
  expect(diagnostics).toEqual([]);
});

describe("a list of ports is read in full", () => {
  const BASE = action("Base", ["a"]);
  test.each([
    ["from a constructor", node(`return BT::PortsList({${A}, ${B}});`)],
    ["from doubled braces", node(`return {{${A}}, {${B}}};`)],
    ["from a static variable", node(`static const BT::PortsList ports{${A}, ${B}}; return ports;`)],
    ["by insert", node(`auto ports = Base::providedPorts(); ports.insert({${B}}); return ports;`, BASE)],
    [
      "by emplace, on a copy",
      node(`BT::PortsList ports(Base::providedPorts()); ports.emplace(${B}); return ports;`, BASE),
    ],
    [
      "by a loop",
      node(`BT::PortsList all; for (auto name : {"a", "b"}) all.insert(BT::InputPort<int>(name)); return all;`),
    ],
    [
      "by a loop over another list",
      node(
        `BT::PortsList all{${A}}; for (const auto& [name, info] : more()) all[name] = info; return all;`,
        `auto more() { return BT::PortsList{${B}}; }`,
      ),
    ],
    ["by a team's operator", node(`return Base::providedPorts() + BT::PortsList{${B}};`, BASE)],
    [
      "by a function that adds",
      node(`BT::PortsList all{${A}}; add(all); return all;`, `void add(BT::PortsList& to) { to.insert(${B}); }`),
    ],
    [
      "by a function that makes a port",
      node(
        'return {in("a"), in("b", "Second")};',
        "inline std::pair<std::string, BT::PortInfo> in(BT::StringView name, BT::StringView text = {}) { return BT::InputPort<int>(name, text); }",
      ),
    ],
    [
      "from an array",
      node(
        "BT::PortsList all; for (size_t i = 0; i < k.size(); ++i) all.insert(BT::InputPort<int>(k[i])); return all;",
        'constexpr std::array<const char*, 2> k{{"a", "b"}};',
      ),
    ],
    [
      "from the method for one instance of a template",
      `template <class T> struct One : BT::SyncActionNode { static BT::PortsList providedPorts(); };
       template <> BT::PortsList One<int>::providedPorts() { return {}; }
       template <> BT::PortsList One<bool>::providedPorts() { return {${A}, ${B}}; }
       using N = One<bool>; ${registering("N")}`,
    ],
    ["by macros", node("return {IN(a), IN(b)};", "#define IN(name) BT::InputPort<int>(#name)")],
    ["from both arms of a branch", node(`if (isSimulated()) return {${A}}; return {${B}};`)],
    [
      "from all branches of an #if",
      node(`\n#if defined(X)\nreturn {${A}};\n#elif Y\nreturn {};\n#else\nreturn {${B}};\n#endif\n`),
    ],
    [
      "from the arm of an `if constexpr` that is taken",
      `template <class T> struct Pick : BT::SyncActionNode { static auto providedPorts() -> BT::PortsList {
        if constexpr (std::is_same_v<T, int>) { return {${A}, ${B}}; } else { return {BT::InputPort<T>("c")}; } } };
       using N = Pick<int32_t>; ${registering("N")}`,
    ],
    [
      "from a base that asks its subclass",
      `template <class Self> struct Shared : BT::SyncActionNode { static BT::PortsList providedPorts() {
        BT::PortsList all = {${A}}; all.merge(Self::own()); return all; } };
       struct N : Shared<N> { static BT::PortsList own() { return {${B}}; } }; ${registering("N")}`,
    ],
  ])("%s", async (_, code) => {
    const { ports, warnings } = await read(code);
    expect({ ports, warnings }).toEqual({ ports: { N: ["a: int", "b: int"] }, warnings: [] });
  });
});

describe("a list that cannot be read in full keeps what is known, and says so", () => {
  test.each([
    ["a name from a run", node(`return {${A}, BT::InputPort<int>(nameFromFile())};`)],
    ["a constant from outside", node(`return {${A}, BT::InputPort<int>(other::kName)};`)],
    ["a macro from outside", node(`return {${A}, COMMON_PORTS};`)],
    ["a function from outside that returns", node(`return other::withCommon({${A}});`)],
    ["a function from outside that adds", node(`BT::PortsList all{${A}}; other::addCommon(all); return all;`)],
    ["a method from outside", node(`BT::PortsList all{${A}}; bool isOk = helper.addTo(all); return all;`)],
    [
      "an inserter",
      node(`BT::PortsList all{${A}}; std::copy(x.begin(), x.end(), std::inserter(all, all.end())); return all;`),
    ],
    [
      "a callback",
      node(`BT::PortsList all{${A}}; forEachJoint([&](auto n) { all.insert(BT::InputPort<int>(n)); }); return all;`),
    ],
    [
      "a name that a method changes",
      node(`std::string n = "b"; n.append(suffix()); return {${A}, BT::InputPort<int>(n)};`),
    ],
    [
      "a loop of unknown length",
      node(
        `BT::PortsList all{${A}}; for (int i = 0; i < count(); i++) all.insert(BT::InputPort<int>("p" + std::to_string(i))); return all;`,
      ),
    ],
    [
      "a list that a run fills",
      node(
        `BT::PortsList all{${A}}; for (auto& n : names) all.insert(BT::InputPort<int>(n)); return all;`,
        "std::vector<std::string> names = {}; void load(std::string n) { names.push_back(n); }",
      ),
    ],
    [
      "a name that a branch changes",
      node(`std::string n = "b"; if (isOld()) n = "c"; return {${A}, BT::InputPort<int>(n)};`),
    ],
  ])("%s", async (_, code) => {
    const { ports, warnings } = await read(code);
    expect({ ports, warnings }).toEqual({ ports: { N: ["a: int", "…"] }, warnings: ["nodes.cpp:3 cpp-unknown-ports"] });
  });

  test("a method whose code is missing, or a base from outside", async () => {
    const { ports } = await read(`struct A : BT::SyncActionNode { static BT::PortsList providedPorts(); };
      struct B : other::Base {}; struct C : BT::SyncActionNode {}; ${registering("A", "B", "C")}`);
    expect(ports).toEqual({ A: ["…"], B: ["…"], C: [] });
  });
});

test("classes, constants and methods are followed across files, namespaces and templates", async () => {
  const { ports, kinds, models, warnings } = await read({
    "include/arm/keys.hpp": "namespace arm::keys { extern const std::string kGoal; using Metres = double; }",
    "src/keys.cpp": '#include "arm/keys.hpp"\nconst std::string arm::keys::kGoal = "goal";',
    "include/arm/base.hpp": `${HEAD}#include "keys.hpp"
      namespace arm { template <class Goal, class Node = BT::StatefulActionNode> class ARM_EXPORT Base : public Node {
        Q_OBJECT
        RCLCPP_SMART_PTR_DEFINITIONS(Base)
       public: static BT::PortsList providedPorts(); }; }
      template <class G, class N> BT::PortsList arm::Base<G, N>::providedPorts() { return {BT::InputPort<G>(keys::kGoal)}; }`,
    "include/arm/lift.hpp": `#include <arm/base.hpp>
      namespace arm { class Lift final : public Base<keys::Metres> { public: static BT::PortsList providedPorts(); };
      class Name : public Base<std::string> {}; }`,
    "src/lift.cpp": `#include "arm/lift.hpp"\nusing namespace arm;
      BT::PortsList Lift::providedPorts() { auto all = Base::providedPorts(); all.insert(${B}); return all; }`,
    "src/main.cpp": `#include "arm/lift.hpp"\nnamespace a = arm;\n${registering("a::Lift", "::arm::Name")}`,
  });
  expect(ports).toEqual({ Lift: ["goal: double", "b: int"], Name: ["goal: std::string"] });
  expect([kinds.Lift, warnings]).toEqual(["stateful", []]);
  const place = ({ file, offset }) => `${file.name.replace(/.*[/\\]/, "")} ${file.text.slice(offset, offset + 16)}`;
  expect([models[0], ...models[0].ports].map(place)).toEqual([
    "main.cpp factory.register",
    "base.hpp BT::InputPort<G>",
    "lift.cpp BT::InputPort<in",
  ]);
});

test("two classes of one name are told apart by their namespaces, and else by what a file includes", async () => {
  const as = (name, id) => `BT_REGISTER_NODES(f) { f.registerNodeType<${name}>("${id}"); }`;
  const { ports } = await read({
    "both.cpp": `${HEAD}namespace x { ${action("Go", ["x"])} } namespace y { ${action("Go", ["y"])} ${as("Go", "Y")} } ${as("x::Go", "X")}`,
    "left/go.h": HEAD + action("Go", ["left"]),
    "right/go.h": HEAD + action("Go", ["right"]),
    "left/main.cpp": `#include "../right/go.h"\n${as("Go", "Right")}`,
    "left/other.cpp": `#include "go.h"\n${as("Go", "Left")}`,
  });
  expect(ports).toEqual({ Left: ["left: int"], Right: ["right: int"], X: ["x: int"], Y: ["y: int"] });
});

describe("the base classes of libraries add their ports", () => {
  const TIMEOUT = "server_timeout: std::chrono::milliseconds";
  const own = `return providedBasicPorts({${A}});`;
  test.each([
    ["BT::RosActionNode<T>", "ros-action", ["action_name: std::string = ", "a: int"]],
    ["BT::RosServiceNode<T>", "ros-service", ["service_name: std::string = ", "a: int"]],
    ["BT::RosTopicSubNode<T>", "condition", ["topic_name: std::string = ", "a: int"]],
    ["nav2_behavior_tree::BtServiceNode<T>", "ros-service", ["service_name: std::string", TIMEOUT, "a: int"]],
    ["nav2_behavior_tree::BtCancelActionNode<T>", "stateful", ["server_name: std::string", TIMEOUT, "a: int"]],
    [
      "nav2_behavior_tree::BtActionNode<T>",
      "ros-action",
      ["server_name: std::string", TIMEOUT, "a: int", ">error_code_id: unsigned short", ">error_msg: std::string"],
    ],
  ])("%s", async (base, kind, ports) => {
    expect(await read(node(own, "", base))).toMatchObject({ kinds: { N: kind }, ports: { N: ports }, warnings: [] });
  });

  test("Nav2 on BehaviorTree.CPP 3 has no ports for errors", async () => {
    const code = node(own, "#include <behaviortree_cpp_v3/action_node.h>", "nav2_behavior_tree::BtActionNode<T>");
    expect((await read({ "n.cpp": code })).ports.N).toEqual(["server_name: std::string", TIMEOUT, "a: int"]);
  });

  test("a copy of the library among the files counts instead", async () => {
    const { ports } = await read({
      "vendor/ros2/bt_action_node.hpp": `namespace BT { template <class T> class RosActionNode : public ActionNodeBase {
        public: static PortsList providedBasicPorts(PortsList more) { more.insert(${B}); return more; } }; }`,
      "n.cpp": node(own, '#include "ros2/bt_action_node.hpp"', "BT::RosActionNode<T>"),
    });
    expect(ports.N).toEqual(["a: int", "b: int"]);
  });
});

test.each([
  ["string", "std::string", "using namespace std;"],
  [
    "Poses",
    "std::vector<geometry_msgs::msg::Pose>",
    "using geometry_msgs::msg::Pose; using Poses = std::vector<Pose>;",
  ],
  ["Pose", "geometry_msgs::msg::Pose", "using namespace geometry_msgs::msg;"],
  ["nav_msgs::msg::Path::SharedPtr", "std::shared_ptr<nav_msgs::msg::Path>", ""],
  ["Action::Goal", "arm::action::Lift_Goal", "using Action = arm::action::Lift;"],
  ["Many<uint32_t>", "std::deque<unsigned int>", "template <class T> using Many = std::deque<T>;"],
  ["std::conditional_t<std::is_same_v<int, long>, bool, float>", "float", ""],
  ["arm::action::Lift::Result::_error_code_type", "?", ""],
  ["decltype(x)", "?", ""],
])("the type %s is spelt %s", async (written, spelt, before) => {
  expect((await read(node(`return {BT::InputPort<${written}>("a")};`, before))).ports.N).toEqual([`a: ${spelt}`]);
});

test("a default keeps its value where six decimals would lose it, and is empty where it is not known", async () => {
  const { ports } = await read(
    node('return {BT::InputPort<double>("a", 1e-9, ""), BT::InputPort<int>("b", other::kB, "")};'),
  );
  expect(ports.N).toEqual(["a: double = 1e-9", "b: int = "]);
});

test("a node of BehaviorTree.CPP 2 takes any attribute", async () => {
  const old = "class Drive : public BT::ActionNodeBase { Drive(std::string name, const BT::NodeParameters& given); };";
  expect((await read(old + registering("Drive"))).ports).toEqual({ Drive: ["…"] });
});
