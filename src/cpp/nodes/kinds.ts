import type { FirstTick } from "../../model/code-model.ts";
import type { ModelKind, NodeCategory } from "../../model/description.ts";
import type { Declaration } from "../symbols/declarations.ts";
import { classOf, fullName, type Meaning, type Symbols } from "../symbols/symbols.ts";
import { type Running, StatusTracer } from "./running.ts";

/** What a node is. */
export interface Nature {
  readonly category: NodeCategory;
  readonly kind?: ModelKind;
  readonly firstTick?: FirstTick;
  /** Why it has no kind, and how to mend that. */
  readonly doubt?: string;
  /** Its class and the bases of that. */
  readonly classes?: readonly Declaration[];
}

const BASES = new Map<string, ModelKind>([
  ["BT::ConditionNode", "condition"],
  ["BT::SyncActionNode", "sync"],
  ["BT::ThreadedAction", "threaded"],
  ["BT::AsyncActionNode", "threaded"],
  ["BT::ActionNodeBase", "stateful"],
  ["BT::ControlNode", "control"],
  ["BT::DecoratorNode", "decorator"],
]);

/** The base classes of Nav2 and BehaviorTree.ROS2, which teams also copy into namespaces of their own. */
const ROS_BASES = new Map<string, ModelKind>([
  ["BtActionNode", "ros-action"],
  ["RosActionNode", "ros-action"],
  ["BtServiceNode", "ros-service"],
  ["RosServiceNode", "ros-service"],
]);

export function conditionNature(running: Running): Nature {
  if (running !== "unknown") return { category: "Condition", kind: running === "never" ? "condition" : "stateful" };
  const doubt =
    "it is a condition, but the code does not show what it returns, so it may be RUNNING. Add the folder with its code, or return SUCCESS and FAILURE by name.";
  return { category: "Condition", doubt };
}

export function isNodeClass(type: Meaning, symbols: Symbols): boolean {
  return symbols.lineage(type).some((it) => it.name === "BT::TreeNode" || classOf(it)?.members.has("providedPorts"));
}

/** A model must have a category, so that of a class from outside is read from its name. Its kind never is. */
function foreignNature(lineage: readonly Meaning[]): Nature {
  const missing = lineage.filter((type) => !classOf(type)).map(({ name }) => name);
  const names = lineage.map(({ name }) => name.replace(/<.*/, "").replace(/.*::/, "")).join(" ");
  const hint = /(Condition|Decorator|Control)(Node|Base)*\b/.exec(names)?.[1] as NodeCategory | undefined;
  const doubt =
    missing.length > 0
      ? `the class ${missing[0]} is not in the files that were read. Add the folder with its header.`
      : "its class derives from no action, condition, control or decorator of BehaviorTree.CPP.";
  return { category: hint ?? "Action", doubt };
}

export function natureOf(type: Meaning, symbols: Symbols): Nature {
  const classes = symbols.lineage(type).flatMap((it) => classOf(it) ?? []);
  return { ...natureByBases(type, classes, symbols), classes };
}

function firstTickOf(type: Meaning, symbols: Symbols): FirstTick | undefined {
  const never = (status: "RUNNING" | "SUCCESS") => new StatusTracer(symbols, type, status).ofStart() === "never";
  if (never("RUNNING")) return "always-ends";
  return never("SUCCESS") ? "never-succeeds" : undefined;
}

function natureByBases(type: Meaning, classes: readonly Declaration[], symbols: Symbols): Nature {
  const index = classes.findIndex((it) => BASES.has(fullName(it)));
  if (index < 0) return foreignNature(symbols.lineage(type));
  const kind = BASES.get(fullName(classes[index])) as ModelKind;
  if (kind === "control") return { category: "Control", kind };
  if (kind === "decorator") return { category: "Decorator", kind };
  const own = classes.slice(0, index);
  // A base class enforces its kind in `executeTick`, so a class that overrides that may do anything.
  const breaksPromise = own.some(({ members }) => members.has("executeTick"));
  if (kind === "condition") {
    return conditionNature(breaksPromise ? "sometimes" : new StatusTracer(symbols, type).ofTick());
  }
  const ros = kind === "stateful" ? own.map(({ name }) => ROS_BASES.get(name)).find(Boolean) : undefined;
  if (ros || breaksPromise) return { category: "Action", kind: ros ?? "stateful" };
  if (own.some((it) => fullName(it).startsWith("BT::Stateful")))
    return { category: "Action", kind, firstTick: firstTickOf(type, symbols) };
  // Many instant actions, Nav2's among them, derive straight from ActionNodeBase.
  const isDirect = kind === "stateful" && !own.some((it) => fullName(it).startsWith("BT::"));
  return { category: "Action", kind: isDirect && new StatusTracer(symbols, type).ofTick() === "never" ? "sync" : kind };
}
