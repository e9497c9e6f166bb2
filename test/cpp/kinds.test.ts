import { describe, expect, test } from "vitest";
import { action, read, registering } from "./reading.ts";

test.each([
  ["BT::SyncActionNode", "Action", "sync"],
  ["BT::StatefulActionNode", "Action", "stateful"],
  ["BT::ActionNodeBase", "Action", "stateful"],
  ["BT::CoroActionNode", "Action", "stateful"],
  ["BT::ThreadedAction", "Action", "threaded"],
  ["BT::AsyncActionNode", "Action", "threaded"],
  ["BT::ControlNode", "Control", "control"],
  ["BT::SequenceNode", "Control", "control"],
  ["BT::DecoratorNode", "Decorator", "decorator"],
  ["rclcpp::Node, public BT::SyncActionNode", "Action", "sync"],
  ["moveit_pro::behaviors::SharedResourcesNode<BT::SyncActionNode>", "Action", "sync"],
  ["moveit_studio::behaviors::AsyncBehaviorBase", "Action", "stateful"],
  ["other::SyncThing", "Action", undefined],
])("a subclass of %s is of the category %s and the kind %s", async (base, category, kind) => {
  expect((await read(action("N", [], base) + registering("N"))).models).toMatchObject([{ category, kind }]);
});

describe("a ConditionNode", () => {
  const OK = "BT::NodeStatus::SUCCESS";
  const RUNNING = "BT::NodeStatus::RUNNING";
  const tick = (body) => `BT::NodeStatus tick() override { ${body} }`;

  test.each([
    ["condition", "names its results", tick(`if (a) return ${OK}; return b ? ${OK} : BT::NodeStatus::FAILURE;`)],
    ["condition", "only compares with RUNNING", tick(`if (status() == ${RUNNING}) log(); return ${OK};`)],
    [
      "condition",
      "returns a variable",
      tick(`auto result = ${OK}; if (a) result = BT::NodeStatus::FAILURE; return result;`),
    ],
    ["condition", "asks a method", `${tick("return this->check();")} BT::NodeStatus check() { return ${OK}; }`],
    [
      "condition",
      "throws for anything but a result",
      tick("auto s = ask(); if (!BT::isStatusCompleted(s)) { throw Bad(); } return s;"),
    ],
    ["stateful", "returns RUNNING", tick(`if (!data) return ${RUNNING}; return ${OK};`)],
    ["stateful", "puts RUNNING in a variable", tick(`auto result = ${OK}; if (a) result = ${RUNNING}; return result;`)],
    [
      "stateful",
      "has a method that returns RUNNING",
      `${tick("return check();")} BT::NodeStatus check() { return ${RUNNING}; }`,
    ],
    [
      "stateful",
      "has a callback that stores RUNNING",
      `${tick("return last_;")} void on() { last_ = ${RUNNING}; } BT::NodeStatus last_ = ${OK};`,
    ],
    ["stateful", "overrides executeTick", `${tick(`return ${OK};`)} BT::NodeStatus executeTick() override;`],
    [undefined, "asks code from outside", tick("return other::check();")],
    [
      undefined,
      "lets code from outside write its result",
      tick(`auto result = ${OK}; other::fill(result); return result;`),
    ],
    [undefined, "returns a public member", `public: ${tick("return last;")} BT::NodeStatus last = ${OK};`],
    [undefined, "reads its result from a stream", tick(`auto result = ${OK}; in >> result; return result;`)],
    [undefined, "has a macro from outside that returns", tick(`RETURN_UNLESS_READY(data); return ${OK};`)],
    [undefined, "casts a number", tick("return static_cast<BT::NodeStatus>(code);")],
    [undefined, "has its tick in a file that is missing", "BT::NodeStatus tick() override;"],
  ])("is of the kind %s if it %s", async (kind, _, members) => {
    const { models, warnings } = await read(`class N : public BT::ConditionNode { ${members} };\n${registering("N")}`);
    expect(models).toMatchObject([{ category: "Condition", kind }]);
    expect(warnings).toEqual(kind ? [] : ["nodes.cpp:3 cpp-unknown-kind"]);
  });

  test("is judged by the overrides of its own class", async () => {
    const { kinds } =
      await read(`class Base : public BT::ConditionNode { ${tick("return check();")} virtual BT::NodeStatus check() = 0; };
      class Quick : public Base { BT::NodeStatus check() override { return ${OK}; } };
      class Slow : public Base { BT::NodeStatus check() override { return ${RUNNING}; } }; ${registering("Quick", "Slow")}`);
    expect(kinds).toEqual({ Quick: "condition", Slow: "stateful" });
  });

  test("that is simple is judged by its callback", async () => {
    const { kinds } = await read(`BT::NodeStatus waits(BT::TreeNode&) { return ${RUNNING}; }
      struct Robot { BT::NodeStatus isOk() { return ${OK}; } };
      struct Sub : BT::SimpleConditionNode { Sub(Name n, Config c) : BT::SimpleConditionNode(n, std::bind(&Sub::ask, this), c) {}
        BT::NodeStatus ask() { return ${OK}; } };
      BT_REGISTER_NODES(f) {
        f.registerNodeType<Sub>("Sub");
        f.registerSimpleCondition("Waits", waits);
        f.registerSimpleCondition("Bound", std::bind(&Robot::isOk, &robot));
        f.registerSimpleCondition("Lambda", [&](BT::TreeNode&) { return robot.isOk(); });
        f.registerSimpleCondition("Foreign", other::check);
      }`);
    expect(kinds).toEqual({
      Sub: "condition",
      Waits: "stateful",
      Bound: "condition",
      Lambda: "condition",
      Foreign: undefined,
    });
  });
});

test("the kind is that of the class that a builder makes", async () => {
  const { kinds, ports } = await read(`${action("Shown", ["a"])} ${action("Made", [], "BT::ThreadedAction")}
    BT_REGISTER_NODES(f) { f.registerBuilder<Shown>("N", [](auto name, auto config) { return std::make_unique<Made>(name, config); }); }`);
  expect([kinds.N, ports.N]).toEqual(["threaded", ["a: int"]]);
});

test.each([
  ["ThreadedAction", "AsyncActionNode", "threaded", []],
  ["SyncActionNode", "StatefulActionNode", undefined, ["nodes.cpp:8 cpp-unknown-kind"]],
])("an #if between the bases %s and %s gives the kind %s", async (first, second, kind, warnings) => {
  const code = `#ifdef V4\nclass N : public BT::${first} {\n#else\nclass N : public BT::${second} {\n#endif\n};\n${registering("N")}`;
  expect(await read(code)).toMatchObject({ kinds: { N: kind }, warnings });
});

test.each([
  ["return BT::NodeStatus::RUNNING;", "never-succeeds"],
  ["return ready ? BT::NodeStatus::SUCCESS : BT::NodeStatus::FAILURE;", "always-ends"],
  ["return near ? BT::NodeStatus::SUCCESS : BT::NodeStatus::RUNNING;", undefined],
  ["return library::start();", undefined],
])("an onStart of %s is traced as %s", async (body, firstTick) => {
  const { models } = await read(
    `class Drive : public BT::StatefulActionNode { BT::NodeStatus onStart() override { ${body} } };${registering("Drive")}`,
  );
  expect(models.map((model) => [model.kind, model.firstTick])).toEqual([["stateful", firstTick]]);
});
