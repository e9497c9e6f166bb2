import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError, Option } from "commander";
import { targets } from "../../model/target.ts";
import { nav2Releases } from "../../nav2/releases.ts";
import type { Pairs } from "../../node/loading/options.ts";

/** For an option that may be given several times. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

function addPair(text: string, split: number, earlier: Pairs | undefined, example: string): Pairs {
  if (split < 1) throw new InvalidArgumentError(`Write it as ${example}.`);
  return { ...earlier, [text.slice(0, split)]: text.slice(split + 1) };
}

const OPTIONS = {
  project: () => new Option("--project <path>", "the project file, if not the nearest tickwood.json from here upward"),
  cpp: () =>
    new Option("--cpp <path>", "a folder or file of C++ to read node models from (repeatable)").argParser(collect),
  knowsAllNodes: () =>
    new Option("--knows-all-nodes", "the C++ registers all of the program's nodes, so any other is an error"),
  nodes: () =>
    new Option(
      "--nodes <module>",
      "a JavaScript or TypeScript module that exports nodes, and maybe env and enums (repeatable)",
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
  nav2: () =>
    new Option("--nav2 <release>", "the release of Nav2, if not the robot's or ROS_DISTRO").choices(nav2Releases),
  target: () => new Option("--target <engine>", "the engine that will run the trees").choices(targets),
  given: () =>
    new Option("--given <keys>", "entries that the program sets, with commas between (repeatable)").argParser(
      (keys, earlier: readonly string[] = []) => [...earlier, ...keys.split(",").map((key) => key.trim())],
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

type OptionName = keyof typeof OPTIONS;

/** Those of the commands that judge a project's trees without running them. */
export const FOR_CHECKING: readonly OptionName[] = [
  "project",
  "target",
  "cpp",
  "knowsAllNodes",
  "nodes",
  "with",
  "packagePath",
  "nav2",
  "given",
];

const FOR_RUNNING: readonly OptionName[] = [
  "project",
  "nodes",
  "tree",
  "with",
  "packagePath",
  "set",
  "mock",
  "nav2",
  "preemption",
];

/** Adds the shared options to a command: those named, or those of a command that runs a tree. */
export function addLoadingOptions(command: Command, names: readonly OptionName[] = FOR_RUNNING): Command {
  for (const name of names) {
    command.addOption(OPTIONS[name]());
    if (name === "project") command.option("--no-project", "ignore tickwood.json");
  }
  if (names.includes("mock")) {
    const parseOptions = command.parseOptions.bind(command);
    command.parseOptions = (words) => parseOptions(words.map(closeBareMock));
  }
  return command;
}
