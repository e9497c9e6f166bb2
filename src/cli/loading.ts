import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Blueprint } from "../core/blueprint.ts";
import type { Definition } from "../core/definition.ts";
import { matches } from "../core/node.ts";
import { printable } from "../core/report.ts";
import type { TreeOptions } from "../core/tree.ts";
import { nav2Controls } from "../nav2/controls/list.ts";
import { loadFile } from "../node/load-file.ts";
import { StandIns } from "../testing/stand-ins.ts";
import { printDiagnostics } from "./diagnostics.ts";
import { firstEntries } from "./first-entries.ts";
import { importNodes, joinEnvs } from "./node-modules.ts";

type Pairs = Readonly<Record<string, string>>;

/** The options that commands share, as commander gives them. */
export interface LoadingOptions {
  readonly nodes?: readonly string[];
  readonly tree?: string;
  readonly with?: readonly string[];
  readonly packagePath?: readonly string[];
  readonly set?: Pairs;
  /** The plans, if there are to be mocks. */
  readonly mock?: Pairs;
  readonly preemption?: TreeOptions["preemption"];
}

/** For an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function addPair(text: string, split: number, earlier: Pairs | undefined, example: string): Pairs {
  if (split < 1) throw new InvalidArgumentError(`Write it as ${example}.`);
  return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
}

const OPTIONS = {
  nodes: () =>
    new Option(
      "--nodes <module>",
      "a JavaScript module that exports nodes, and maybe env and enums (repeatable)",
    ).argParser(collect),
  tree: () => new Option("--tree <id>", "the tree to use, in place of main_tree_to_execute"),
  with: () =>
    new Option("--with <path>", "a file or folder of further trees and node models (repeatable)").argParser(collect),
  packagePath: () =>
    new Option("--package-path <folder>", "a folder of ROS packages, for <include ros_pkg> (repeatable)").argParser(
      collect,
    ),
  set: () =>
    new Option("--set <key=value>", "a first entry of the blackboard (repeatable)").argParser((text, earlier?: Pairs) =>
      addPair(text, text.indexOf("="), earlier, "key=value"),
    ),
  mock: () =>
    new Option(
      "--mock [name=plan]",
      "stand in for unknown nodes; a plan such as Drive=RRF scripts one (repeatable)",
    ).argParser((text, earlier?: Pairs) =>
      text === "" ? { ...earlier } : addPair(text, text.lastIndexOf("="), earlier, "Drive=RRF"),
    ),
  preemption: () =>
    new Option("--preemption <order>", "start-first keeps the order of BehaviorTree.CPP").choices([
      "halt-first",
      "start-first",
    ]),
};

/** Keeps a bare `--mock` from taking the file that follows it as its plan. */
function closeBareMock(word: string, index: number, words: readonly string[]): string {
  const next = words[index + 1] ?? "";
  const hasPlan = /^[^-].*=/.test(next) && !existsSync(next);
  return word === "--mock" && !hasPlan ? "--mock=" : word;
}

/** Adds the shared options to a command: those named, or all. */
export function addLoadingOptions(command: Command, names = Object.keys(OPTIONS) as (keyof typeof OPTIONS)[]): Command {
  for (const name of names) command.addOption(OPTIONS[name]());
  if (names.includes("mock")) {
    const parseOptions = command.parseOptions.bind(command);
    command.parseOptions = (words) => parseOptions(words.map(closeBareMock));
  }
  return command;
}

/** What a command adds to the user's options. */
export interface Extras {
  /** Nodes that the command knows. The user's own come after them, and win. */
  readonly nodes?: readonly Definition[];
  /** Joined with the `env` of the user's modules. */
  readonly env?: object;
  /** No plan changes while the tree runs. */
  readonly fixedPlans?: boolean;
}

/** A tree file, ready for `createTree(blueprint, treeOptions)`. */
export interface Loaded {
  readonly blueprint: Blueprint;
  readonly treeOptions: TreeOptions & { readonly env: unknown };
  readonly standIns: StandIns | undefined;
}

function listStandIns({ list }: StandIns): void {
  for (const category of new Set(list.map((standIn) => standIn.category))) {
    const ids = list.filter((standIn) => standIn.category === category).map(({ id }) => id);
    process.stderr.write(`Stand-in ${category.toLowerCase()}s: ${printable(ids.join(", "))}\n`);
  }
}

/** A plan for anything but a stand-in leaf, be it a defined node or a whole subtree, puts a mock in its place. */
async function applyPlans(blueprint: Blueprint, standIns: StandIns, plans: Pairs): Promise<Blueprint> {
  const others = blueprint.nodes.filter((node) => !standIns.has(node) || node.children.length > 0);
  const replacing = Object.entries(plans).filter(([selector]) => others.some((node) => matches(selector, node)));
  for (const [selector] of replacing) standIns.setPlan(selector, undefined);
  standIns.checkPlans(blueprint);
  if (replacing.length === 0) return blueprint;
  const { substitute } = await import("../testing/mocks.ts");
  return substitute(blueprint, Object.fromEntries(replacing));
}

/** Each `--package-path` may be a list, as AMENT_PREFIX_PATH is. */
export function packagePathsOf({ packagePath }: Pick<LoadingOptions, "packagePath">): string[] | undefined {
  return packagePath?.flatMap((paths) => paths.split(delimiter));
}

/** What the shared options say of how to read a file. The user's nodes come after Nav2's controls and `extra`, and win. */
export async function readingOptions(options: LoadingOptions, extra: readonly Definition[] = []) {
  const { nodes, enums, env } = await importNodes(options.nodes);
  const packagePaths = packagePathsOf(options);
  return { nodes: [...nav2Controls, ...extra, ...nodes], enums, env, with: options.with, packagePaths };
}

/** Loads a file as the shared options say. Its warnings and stand-ins are listed on stderr. */
export async function load(file: string, options: LoadingOptions, extras: Extras = {}): Promise<Loaded> {
  const { tree, mock: plans, preemption } = options;
  const standIns = plans && new StandIns({ plans, fixed: extras.fixedPlans });
  const { env, ...reading } = await readingOptions(options, extras.nodes);
  let blueprint = loadFile(file, { ...reading, tree, standIn: standIns?.standIn }) as Blueprint;
  if (standIns !== undefined) blueprint = await applyPlans(blueprint, standIns, plans as Pairs);
  printDiagnostics(blueprint.warnings);
  if (standIns !== undefined) listStandIns(standIns);
  const blackboard = firstEntries(blueprint, options.set);
  return { blueprint, standIns, treeOptions: { env: joinEnvs([env, extras.env]), blackboard, preemption } };
}
