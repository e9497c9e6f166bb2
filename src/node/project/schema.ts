import { targets } from "../../model/target.ts";
import { nav2Releases } from "../../nav2/releases.ts";
import type { Fitting, Schema } from "./json-schema.ts";

const text = (description: string, example: string) =>
  ({ description, type: "string", minLength: 1, examples: [example] }) as const;
const texts = (description: string, ...example: string[]) =>
  ({ description, type: "array", items: { type: "string", minLength: 1 }, examples: [example] }) as const;
const flag = (description: string) => ({ description, type: "boolean" }) as const;
const amount = (description: string) => ({ description, type: "number", exclusiveMinimum: 0 }) as const;

/** What is to be proved of one tree. Each field takes the texts of the flag that has its name. */
export const PROPERTIES = {
  guard: texts("CONDITION:ACTION. The action never runs in a tick in which the condition is false.", "BatteryOk:Drive"),
  exclusive: texts("A,B. These are never running together.", "Dock,Drive"),
  before: texts("A:B. B never starts unless A has succeeded.", "Grasp:Lift"),
  never: texts("Expressions that are never true.", "running(Drive) && holds(EStop)"),
  responds: texts("A:B, A:B:TICKS or A:B:500ms. B runs whenever A is true or succeeds.", "BatteryLow:Dock:5"),
  reachable: texts("Nodes that can run.", "Dock"),
  finishes: flag("The tree can finish from every state."),
  alwaysEnds: flag("If every action ends, the tree does."),
} as const;

/** The declarations that name nodes. */
export const KINDS = {
  condition: texts("Leaves that are conditions.", "BatteryOk"),
  sync: texts("Actions that answer within their call.", "Say"),
  async: texts("Actions that never finish in their starting tick.", "Drive"),
  stateful: texts("Actions that may run on, or finish in their starting tick.", "Dock"),
  sequence: texts("Unknown parents that act as a Sequence of their children.", "Logged"),
  free: texts("Nodes to treat as unknown, although they have a definition.", "Planner"),
} as const;

const DECLARATIONS = {
  ...KINDS,
  set: texts("KEY=A,B,C. The values that the program or a node may give to a key.", "mode=auto,manual"),
  fixed: texts("The keys that the program sets before the first tick only.", "robot_name"),
  period: amount("The most milliseconds from one tick to the next."),
  once: flag("The tree is not ticked again after its result."),
  preemption: {
    description: "Whether the old action is halted before the new one starts.",
    type: "string",
    enum: ["halt-first", "start-first"],
  },
  maxSeconds: amount("The limit on the time for one tree."),
  maxMegabytes: amount("The limit on the memory that the states of one tree take."),
} as const;

const given = texts("The keys that the program sets.", "goal");

/** The format of `tickwood.json`. Its type, its validation and docs/tickwood.schema.json all come from this. */
export const PROJECT_SCHEMA = {
  $schema: "http://json-schema.org/draft-07/schema#",
  title: "tickwood.json",
  description: "A Tickwood project. Paths are relative to this file.",
  type: "object",
  required: ["version"],
  additionalProperties: false,
  properties: {
    $schema: { description: "Where an editor finds this schema.", type: "string" },
    version: { description: "The version of this format.", type: "integer", enum: [1] },
    target: { description: "The engine that will run the trees.", type: "string", enum: targets, default: "tickwood" },
    nav2: { description: "The release of Nav2.", type: "string", enum: nav2Releases },
    trees: { ...texts("Tree files, and folders of them. They may run each other's trees.", "trees"), default: ["."] },
    exclude: texts(
      "Tree files and folders to skip. * is any part of a name, and ** is any number of folders.",
      "**/test",
    ),
    cpp: texts("Files and folders of the C++ that registers the nodes.", "src"),
    models: texts("Files and folders of further models and trees, which are not checked themselves.", "palette.xml"),
    nodes: texts("JavaScript or TypeScript modules that export nodes. Commands run their code.", "nodes.js"),
    packagePaths: texts("Folders of ROS packages, for <include ros_pkg>.", "src"),
    given,
    knowsAllNodes: flag("The C++ registers every node that the program has, so any other is an error."),
    strict: flag("Warnings fail too."),
    baseline: { ...text("The file of known findings.", "ci/baseline.json"), default: "tickwood-baseline.json" },
    declare: {
      description: "What verify may assume of every tree.",
      type: "object",
      additionalProperties: false,
      properties: DECLARATIONS,
    },
    verify: {
      description: "What verify is to prove, with one entry for a tree.",
      type: "array",
      items: {
        type: "object",
        required: ["file"],
        additionalProperties: false,
        examples: [{ file: "trees/main.xml", guard: ["BatteryOk:Drive"] }],
        properties: {
          file: text("The tree file.", "trees/main.xml"),
          tree: text("The ID of the tree, if it is not the file's main tree.", "Patrol"),
          ...PROPERTIES,
          ...DECLARATIONS,
          given,
        },
      },
    },
  },
} as const satisfies Schema & { $schema: string; title: string };

/** What `tickwood.json` holds. */
export type ProjectFile = Fitting<typeof PROJECT_SCHEMA>;

/** A tree's entry under `verify`. */
export type TreeEntry = NonNullable<ProjectFile["verify"]>[number];
