import { describe, expect, test } from "vitest";
import { action, HEAD, read, registering } from "./reading.ts";

const DRIVE = action("Drive", ["speed"]);
const inMain = (body) => `void setUp(BT::BehaviorTreeFactory& factory) { ${body} }`;
const BUILDER = "[](const std::string& n, const BT::NodeConfig& c) { return std::make_unique<Drive>(n, c); }";

describe("a node is found with its ports and its kind", () => {
  test.each([
    ["by registerNodeType", inMain('factory.registerNodeType<Drive>("Go", node, 3);')],
    ["through a pointer", inMain('this->factory_->template registerNodeType<Drive>("Go");')],
    ["by registerBuilder", inMain(`BT::NodeBuilder b = ${BUILDER}; factory.registerBuilder<Drive>("Go", b);`)],
    ["by CreateManifest", inMain(`factory.registerBuilder(BT::CreateManifest<Drive>("Go"), ${BUILDER});`)],
    [
      "by a manifest that is filled in",
      inMain(`BT::TreeNodeManifest m; m.type = BT::getType<Drive>(); m.ports = Drive::providedPorts();
        m.registration_ID = "Go"; factory.registerBuilder(m, makeBuilder());`),
    ],
    [
      "by a manifest in braces",
      inMain(`factory.registerBuilder({BT::NodeType::ACTION, "Go", Drive::providedPorts(), {}}, ${BUILDER});`),
    ],
    ["by CreateRosNodePlugin", 'CreateRosNodePlugin(Drive, "Go");'],
    ["by BT_REGISTER_ROS_NODES", 'BT_REGISTER_ROS_NODES(f, params) { f.registerNodeType<Drive>("Go", params); }'],
    ["by a library's template", inMain('moveit_pro::behaviors::registerBehavior<Drive>(factory, "Go", shared);')],
    ["by a library's macro", 'REGISTER_ROBOT_NODE(Drive, "Go")\nint other;'],
    [
      "with a constant ID",
      `namespace ids { constexpr char kGo[] = "Go"; } ${inMain("factory.registerNodeType<Drive>(ids::kGo);")}`,
    ],
    ["with an ID that is put together", inMain('const std::string g = "G"; factory.registerNodeType<Drive>(g + "o");')],
    ["under an alias", `using Quick = Drive; ${inMain('typedef Quick Fast; factory.registerNodeType<Fast>("Go");')}`],
    ["in a branch", inMain('if (isReal) { try { factory.registerNodeType<Drive>("Go"); } catch (...) {} }')],
    ["in a callback", inMain('server.onStart([&] { factory.registerNodeType<Drive>("Go"); });')],
    ["in a lambda", inMain('auto add = [&](auto id) { factory.registerNodeType<Drive>(id); }; add("Go");')],
    [
      "by the team's macros",
      `#define ADD_AS(Class, id) do { factory.registerNodeType<Class>(#id); } while (0)
       #define ADD(first, ...) ADD_AS(first##ive, __VA_ARGS__)
       ${inMain("ADD(Dr, Go);")}`,
    ],
    [
      "by a list of macros",
      `#define ALL(X) \\\n X(Drive, "Go")\n#define ONE(C, id) factory.registerNodeType<C>(id);\n${inMain("ALL(ONE)")}`,
    ],
    [
      "by the team's templates",
      `template <class T, class... Args> void add(Factory& f, std::string id, Args... args) { f.registerNodeType<T>(id, args...); }
       struct Engine { template <class Node> void plug(const char* id) { add<Node>(factory_, id, 1); } };
       void setUp(Engine* engine) { engine->plug<Drive>("Go"); }`,
    ],
    [
      "by a template with the factory's own name",
      `template <class T> void registerNodeType(Factory& f, const std::string& id) { f.registerNodeType<T>(id); }
       ${inMain('registerNodeType<Drive>(factory, "Go");')}`,
    ],
    [
      "by a fold over classes that know their IDs",
      `struct Named : Drive { static constexpr auto id = "Go"; };
       template <class... Ts> void addAll(Factory& f) { (f.template registerNodeType<Ts>(Ts::id), ...); }
       ${inMain("addAll<Named>(factory);")}`,
    ],
    [
      "under the name of its class",
      `namespace farm { struct Go : Drive {}; }
       template <class T> void add(Factory& f) { const auto full = BT::demangle(typeid(T).name()); const auto at = full.rfind("::");
         f.registerNodeType<T>(at == std::string::npos ? full : full.substr(at + 2)); }
       ${inMain("add<farm::Go>(factory);")}`,
    ],
    [
      "by a static object",
      `template <class T> struct Adder { Adder(const char* id) { all().push_back([=](auto& f) { f.template registerNodeType<T>(id); }); } };
       static Adder<Drive> adder("Go");`,
    ],
    [
      "from a table",
      `struct Row { const char* id; int size; }; const std::vector<Row> rows = {{"Go", 1}};
       ${inMain("for (const auto& row : rows) factory.registerNodeType<Drive>(row.id);")}`,
    ],
  ])("%s", async (_, code) => {
    const { ports, kinds, warnings } = await read(`${DRIVE}${code}`);
    expect({ ports, kinds, warnings }).toEqual({ ports: { Go: ["speed: int"] }, kinds: { Go: "sync" }, warnings: [] });
  });
});

test("simple nodes have the ports that they are given", async () => {
  const { models, ports } = await read(
    inMain(`BT::PortsList ports = {BT::InputPort<std::string>("text")};
      factory.registerSimpleAction("Say", say, ports);
      factory.registerSimpleCondition("IsOk", [](BT::TreeNode&) { return BT::NodeStatus::SUCCESS; });
      factory.registerSimpleDecorator("Log", log, {BT::OutputPort<int>("count")});`),
  );
  expect(models.map(({ category, kind }) => `${category} ${kind}`)).toEqual([
    "Condition condition",
    "Decorator decorator",
    "Action sync",
  ]);
  expect(ports).toEqual({ IsOk: [], Log: [">count: int"], Say: ["text: std::string"] });
});

test("a loop registers a class under each of its IDs", async () => {
  const { ids } = await read(
    DRIVE +
      inMain(`std::vector<std::string> ids{"A"}, more{"B", "C"}; ids.insert(ids.end(), more.begin(), more.end());
      for (auto& id : ids) factory.registerNodeType<Drive>(id);`),
  );
  expect(ids).toEqual(["A", "B", "C"]);
});

test("a node that is unregistered gives way to the next of its ID", async () => {
  const { ports, warnings } = await read(
    DRIVE +
      inMain(
        'factory.registerSimpleAction("Go", go); factory.unregisterBuilder("Go"); factory.registerNodeType<Drive>("Go");',
      ),
  );
  expect({ ports, warnings }).toEqual({ ports: { Go: ["speed: int"] }, warnings: [] });
});

test("what is not code registers nothing", async () => {
  const call = (id) => `factory.registerNodeType<Drive>("${id}");`;
  const { ids } = await read(
    DRIVE +
      inMain(
        `// ${call("A")}\n /* ${call("B")} */\n#if 0\n${call("C")}\n#else\n${call("D")}\n#endif\n log(R"(${call("E")})");`,
      ),
  );
  expect(ids).toEqual(["D"]);
});

test("an ID from outside the code is a warning where it is given, and the other nodes count", async () => {
  const { ids, warnings, diagnostics } = await read(`${DRIVE}
    template <class T> void add(Factory& f, std::string id) { f.registerNodeType<T>(id); }
    void setUp(Factory& factory) {
      add<Drive>(factory, "Go");
      add<Drive>(factory, config.name());
      for (auto id : load()) factory.registerNodeType<Drive>(id);
    }`);
  expect(ids).toEqual(["Go"]);
  expect(warnings).toEqual(["nodes.cpp:7 cpp-unknown-node", "nodes.cpp:8 cpp-unknown-node"]);
  expect(diagnostics[0].message).toContain("Give its ID as a constant");
});

test("a class from outside gives a model that promises nothing", async () => {
  const { models, warnings } = await read(registering("arm::IsHomeCondition"));
  expect(models).toMatchObject([{ category: "Condition", kind: undefined, hasUnknownPorts: true }]);
  expect(warnings).toEqual(["nodes.cpp:2 cpp-unknown-kind"]);
});

test("it is a warning if most node classes are never registered", async () => {
  const classes = action("A") + action("B") + action("C");
  expect((await read(classes + registering("A"))).diagnostics).toMatchObject([
    { message: expect.stringContaining("Nothing registers B or 1 more of the 3 node classes") },
  ]);
  expect((await read(classes + registering("A", "B"))).warnings).toEqual([]);
});

describe("one ID that is registered twice", () => {
  const twice = (second) =>
    read({ "a/a.cpp": HEAD + DRIVE + registering("Drive"), "b/b.cpp": HEAD + second + registering("Drive") });

  test("is no matter if both agree", async () => {
    expect(await twice(DRIVE)).toMatchObject({ kinds: { Drive: "sync" }, warnings: [] });
  });

  test("has the ports of both and no kind if they differ, with a warning", async () => {
    const { ports, kinds, warnings, diagnostics } = await twice(action("Drive", ["goal"], "BT::StatefulActionNode"));
    expect([ports, kinds]).toEqual([{ Drive: ["speed: int", "goal: int"] }, { Drive: undefined }]);
    expect(warnings).toEqual(["b/b.cpp:3 cpp-registered-twice"]);
    expect(diagnostics[0].message).toMatch(/Drive is also registered at .*a\.cpp:3:/);
  });
});

test("the manifests of AutoAPMS give exported classes their IDs", async () => {
  const { ports, kinds, warnings } = await read({
    "CMakeLists.txt": 'project(farm)\nset(NAME "Sow")',
    "config/nodes.yaml.in": ["@NAME@:", "  class_name: $" + "{PROJECT_NAME}::Work"].join("\n"),
    "config/more.yaml":
      "Reap:\n  class_name: farm::Work\n  port_alias: {topic: field (Where)}\n  port_default: {field: north}",
    "work.cpp": `namespace farm { class Work : public auto_apms_behavior_tree::core::RosActionNode<Job> {}; class Idle : public Work {}; }
      AUTO_APMS_BEHAVIOR_TREE_REGISTER_NODE(farm::Work)
      AUTO_APMS_BEHAVIOR_TREE_REGISTER_NODE(farm::Idle)`,
  });
  expect(ports).toEqual({
    Reap: ["topic: std::string = north", "field: std::string = north"],
    Sow: ["topic: std::string"],
  });
  expect(kinds.Sow).toBe("ros-action");
  expect(warnings).toEqual(["work.cpp:3 cpp-unknown-node"]);
});

test("a manifest that is not valid YAML is left out with a warning", async () => {
  const { ids, warnings } = await read({
    "nodes.yaml": "Find:\n  class_name: Drive\n  port_default:\n    files: *.png",
    "more.yaml": "Go:\n  class_name: Drive",
    "drive.cpp": `${HEAD + DRIVE}AUTO_APMS_BEHAVIOR_TREE_REGISTER_NODE(Drive)`,
  });
  expect([ids, warnings]).toEqual([["Go"], ["nodes.yaml:1 bad-yaml"]]);
});

describe("a template that calls itself for the rest of its classes", () => {
  function readMany(count) {
    const names = Array.from({ length: count }, (_, index) => `N${index}`);
    const classes = names.map((name) => `struct ${name} : Drive { static constexpr const char* id = "${name}"; };`);
    return read(`${DRIVE + classes.join(" ")}
      template <class T, class... Rest> void addAll(BT::BehaviorTreeFactory& factory) {
        factory.registerNodeType<T>(T::id);
        if constexpr (sizeof...(Rest) > 0) addAll<Rest...>(factory);
      }
      ${inMain(`addAll<${names}>(factory);`)}`);
  }

  test.each([1, 3, 50])("registers all %i", async (count) => {
    const { ids, warnings } = await readMany(count);
    expect([ids.length, warnings]).toEqual([count, []]);
  });

  test("gets a warning if it goes too deep to follow", async () => {
    const { diagnostics } = await readMany(100);
    expect(diagnostics.map(({ message }) => message)).toContainEqual(expect.stringContaining("too deep to follow"));
  });
});

test.each([
  ["n <<= 3", 32],
  ["n >>= 1", 2],
  ["n += 2", 6],
  ["n--", 3],
])("a default that comes from %s has its value", async (change, value) => {
  const body = `int n = 4; ${change}; return {BT::InputPort<int>("size", n, "")};`;
  const node = `struct Cut : BT::SyncActionNode { static BT::PortsList providedPorts() { ${body} } };`;
  expect((await read(node + registering("Cut"))).ports).toEqual({ Cut: [`size: int = ${value}`] });
});

test("enums for scripts have their values", async () => {
  const { enums, warnings } =
    await read(`namespace farm { enum class Crop : int { Wheat, Oats = 1 << 2, Rye, Last = Rye }; }
    int main() {
      enum Light { RED = -1, GREEN };
      factory.registerScriptingEnums<farm::Crop>();
      factory.registerScriptingEnums<Light>();
      factory.registerScriptingEnum("BEST", static_cast<int>(farm::Crop::Oats));
      factory.registerScriptingEnum("RED", 7);
      factory.registerScriptingEnums<other::Mode>();
    }`);
  expect(enums).toEqual({ Wheat: 0, Oats: 4, Rye: 5, Last: 5, RED: -1, GREEN: 0, BEST: 4 });
  expect(warnings).toEqual(["nodes.cpp:8 cpp-registered-twice", "nodes.cpp:9 cpp-unknown-enum"]);
});

test("the keys that code sets on a blackboard are listed", async () => {
  const { writtenKeys, warnings } = await read(`constexpr auto kGoal = "goal";
    class Robot {
      void put(const std::string& key) { state_->set(key, 1); }
      void start(BT::Blackboard::Ptr shared) {
        config().blackboard->set<int>("tries", 0);
        tree.rootBlackboard()->template set<Pose>(kGoal, pose);
        shared->set("mode", 1);
        put("stop");
        blackboard_->set(nameOf(x), 1);
        settings.set("volume", 3);
      }
      BT::Blackboard::Ptr state_;
    };`);
  expect(writtenKeys).toEqual(["goal", "mode", "stop", "tries"]);
  expect(warnings).toEqual([]);
});

test("an empty name is no key", async () => {
  expect((await read('void start() { blackboard->set("", 1); blackboard->set("a", 1); }')).writtenKeys).toEqual(["a"]);
});

test("the quoted words of a file that sets entries or creates trees are likely names", async () => {
  const { likelyKeys } = await read({
    "keys.cpp": `${HEAD} void put(std::string key) { blackboard->set(key, 1); } auto table = {"dock", "two words"};`,
    "trees.cpp": `${HEAD} void start() { factory.createTree(parameter("Night-Round")); }`,
    "other.cpp": `${HEAD} auto topic = "odom";`,
  });
  expect(likelyKeys).toEqual(["Night-Round", "dock"]);
});

test.each([
  ["a request", "void start(Request request) { blackboard->set(request.key, 1); }", true],
  ["a constant", 'void start() { blackboard->set("goal", 1); }', false],
  [
    "a node's port",
    "class Put : public BT::SyncActionNode { void tick() { blackboard->set(input.value(), 1); } };",
    false,
  ],
])("code that takes a key from %s may set any key: %#", async (_, code, expected) => {
  expect((await read(code)).setsAnyKey).toBe(expected);
});

test("a function of the team's may have the name registerNodeType, and take the ID last", async () => {
  const { ids, warnings } = await read(`${action("Drive")}
    template <class T> void registerNodeType(BT::BehaviorTreeFactory& factory, Params& params, std::string id) {
      factory.registerNodeType<T>(id, params);
    }
    void load(BT::BehaviorTreeFactory& factory, Params& params) { registerNodeType<Drive>(factory, params, "Go"); }`);
  expect({ ids, warnings }).toEqual({ ids: ["Go"], warnings: [] });
});
