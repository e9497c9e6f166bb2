import type { NodeCategory, NodeModel, PortModel } from "./description.ts";
import type { CppTarget } from "./release.ts";
import { isAtLeast } from "./target.ts";

/** A port of a built-in node of BehaviorTree.CPP. */
export interface BuiltinPort extends PortModel {
  /** When the node throws if the port is left out. */
  readonly neededAt?: "load" | "tick";
  /** What its text must be, where the type does not say. A `count` is one of the node's children. */
  readonly holds?: "script" | "count" | "key" | "status";
  /** The type of the list that the node makes of a literal. */
  readonly list?: string;
}

/** A built-in node of BehaviorTree.CPP. */
export interface BuiltinModel extends NodeModel {
  readonly ports: readonly BuiltinPort[];
  /** With fewer or more children than this, a control throws when it is ticked. */
  readonly children?: readonly [number, number];
}

function input(name: string, type?: string, more?: Partial<BuiltinPort>): BuiltinPort {
  return { name, direction: "input", type, ...more };
}

function model(category: NodeCategory, id: string, ...ports: BuiltinPort[]): BuiltinModel {
  return { id, category, ports };
}

const each = (category: NodeCategory, ids: string, ...ports: BuiltinPort[]) =>
  ids.split(" ").map((id) => model(category, id, ...ports));
const needed = (name: string, type?: string) => input(name, type, { neededAt: "tick" });
const count = (name: string, value: string) => input(name, "int", { default: value, holds: "count" });
const script = (name: string, type?: string) => input(name, type, { neededAt: "load", holds: "script" });
const TEXT = "std::string";
const STATUS = "BT::NodeStatus";

function switchOf(cases: number): BuiltinModel {
  const ports = Array.from({ length: cases }, (_, index) => input(`case_${index + 1}`, TEXT));
  return { ...model("Control", `Switch${cases}`, input("variable", TEXT), ...ports), children: [cases + 1, cases + 1] };
}

function ofAll(target: CppTarget): BuiltinModel[] {
  return [
    ...each("Control", "Sequence Fallback ReactiveSequence ReactiveFallback"),
    { ...model("Control", "IfThenElse"), children: [2, 3] },
    { ...model("Control", "WhileDoElse"), children: [target === "btcpp-3.8" ? 3 : 2, 3] },
    ...[2, 3, 4, 5, 6].map(switchOf),
    ...each("Decorator", "Inverter ForceSuccess ForceFailure KeepRunningUntilFailure"),
    model("Decorator", "RetryUntilSuccessful", needed("num_attempts", "int")),
    model("Decorator", "Repeat", needed("num_cycles", "int")),
    model("Decorator", "Timeout", needed("msec", "unsigned int")),
    model("Decorator", "Delay", needed("delay_msec", "unsigned int")),
    ...each("Action", "AlwaysSuccess AlwaysFailure"),
    model("Action", "SetBlackboard", needed("value"), { ...needed("output_key"), direction: "inout" }),
  ];
}

function ofFormat3(): BuiltinModel[] {
  const checks = "BlackboardCheckInt BlackboardCheckDouble BlackboardCheckString BlackboardCheckBool";
  const successes = input("success_threshold", "int", { neededAt: "tick", holds: "count" });
  return [
    model("Control", "SequenceStar"),
    model("Control", "Parallel", successes, count("failure_threshold", "1")),
    model("Control", "ManualSelector", input("repeat_last_selection", "bool", { default: "false" })),
    ...each("Decorator", checks, input("value_A"), input("value_B"), input("return_on_mismatch", STATUS)),
  ];
}

function loopOf(target: CppTarget, id: string, item: string): BuiltinModel {
  const type = isAtLeast(target, "btcpp-4.9") ? undefined : `std::shared_ptr<std::deque<${item}>>`;
  return model(
    "Decorator",
    id,
    { name: "queue", direction: "inout", type, neededAt: "load", list: item },
    input("if_empty", STATUS, { default: "SUCCESS" }),
    { name: "value", direction: "output", type: item },
  );
}

function ofFormat4(target: CppTarget): BuiltinModel[] {
  const items = { LoopInt: "int", LoopBool: "bool", LoopDouble: "double", LoopString: TEXT };
  const entry = input("entry", "BT::Any", { neededAt: "load", holds: "key" });
  const updates = [
    model("Action", "WasEntryUpdated", entry),
    ...each("Decorator", "SkipUnlessUpdated WaitValueUpdate", entry),
  ];
  const tryCatch = model("Control", "TryCatch", input("catch_on_halt", "bool", { default: "false" }));
  return [
    ...each("Control", "AsyncSequence AsyncFallback SequenceWithMemory"),
    model("Control", "Parallel", count("success_count", "-1"), count("failure_count", "1")),
    model("Control", "ParallelAll", count("max_failures", "1")),
    model("Decorator", "RunOnce", input("then_skip", "bool", { default: "true" })),
    model(
      "Decorator",
      "Precondition",
      script("if", TEXT),
      input("else", STATUS, { default: "FAILURE", holds: "status" }),
    ),
    ...Object.entries(items).map(([id, item]) => loopOf(target, id, item)),
    model("Action", "Script", script("code", TEXT)),
    model("Condition", "ScriptCondition", script("code")),
    model("Action", "Sleep", needed("msec", "unsigned int")),
    model("Action", "UnsetBlackboard", needed("key", TEXT)),
    ...(isAtLeast(target, "btcpp-4.6") ? updates : []),
    ...(isAtLeast(target, "btcpp-4.9") ? [tryCatch] : []),
  ];
}

const made = new Map<CppTarget, ReadonlyMap<string, BuiltinModel>>();

/** By ID, the nodes that a release of BehaviorTree.CPP registers itself, other than its SubTrees. */
export function builtinModels(target: CppTarget): ReadonlyMap<string, BuiltinModel> {
  let models = made.get(target);
  if (models === undefined) {
    const all = [...ofAll(target), ...(target === "btcpp-3.8" ? ofFormat3() : ofFormat4(target))];
    models = new Map(all.map((builtin) => [builtin.id, builtin]));
    made.set(target, models);
  }
  return models;
}
