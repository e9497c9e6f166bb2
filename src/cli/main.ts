#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { EXIT_USAGE } from "./exit.ts";

interface CommandEntry {
  readonly summary: string;
  /** Each follows "tickwood" in the command's help. The first is in the overview too. */
  readonly examples: readonly string[];
  /**
   * `define` gives the command its arguments, options and action. The action may set `process.exitCode`.
   * The process ends when it returns, so a server's action awaits `watchInterruptions`.
   */
  load(): Promise<{ define(command: Command): void }>;
}

const COMMANDS: Readonly<Record<string, CommandEntry>> = {
  run: {
    summary: "Run a tree, and print what its nodes do",
    examples: [
      "run patrol.xml --nodes ./nodes.js --set goal=dock",
      "run patrol.xml --mock",
      "run patrol.xml --mock BatteryOk=SSF --mock Drive=RRRS",
    ],
    load: () => import("./run.ts"),
  },
  navigator: {
    summary: "Take the place of Nav2's bt_navigator",
    examples: [
      "navigator --params nav2_params.yaml",
      "navigator --autostart --view --record trip.twlog",
      "navigator --ros ws://robot:9090 --nav2 jazzy --package-path /opt/ros/jazzy",
    ],
    load: () => import("./navigator.ts"),
  },
  init: {
    summary: "Write a tickwood.json from the trees and the C++ that are here",
    examples: ["init", "init src/my_robot --target btcpp-4.6"],
    load: () => import("./init.ts"),
  },
  check: {
    summary: "Find the mistakes in tree files without running them",
    examples: [
      "check patrol.xml",
      "check trees/ --with trees/ --nodes ./nodes.js --strict",
      "check trees/ --cpp src/ --target btcpp-4.6",
      "check --format github",
    ],
    load: () => import("./check.ts"),
  },
  verify: {
    summary: "Explore every behaviour of a tree, and prove what it never does",
    examples: [
      "verify patrol.xml --guard BatteryOk:Drive",
      "verify patrol.xml --exclusive Dock,Patrol --condition BatteryLow --stateful Dock",
      "verify patrol.xml --before Grasp:Lift --set mode=auto,manual --record fault.twlog --test fault.test.js",
      "verify --format github",
    ],
    load: () => import("./verify.ts"),
  },
  edit: {
    summary: "Write and change trees in a browser",
    examples: ["edit patrol.xml", "edit trees/", "edit --port 7500 --no-open"],
    load: () => import("./edit.ts"),
  },
  view: {
    summary: "Watch and debug a tree file, a recording, a BehaviorTree.CPP program or a workflow in a browser",
    examples: [
      "view patrol.xml",
      "view patrol.xml --mock Drive=R --set goal=dock",
      "view run.btlog",
      "view --groot2 robot.local:1667 --controls",
      "view --temporal order-17 --address localhost:7233",
    ],
    load: () => import("./view.ts"),
  },
  replay: {
    summary: "Play a recording again, on its own tree or on a changed one, and show the first difference",
    examples: [
      "replay night.twlog --on patrol.xml",
      "replay night.twlog",
      "replay night.btlog --on patrol.xml --mock Drive=3s:S --test night.test.js",
      "replay rosbag2_night/ --tree-file navigate.xml --on navigate-new.xml --view",
    ],
    load: () => import("./replay.ts"),
  },
  lsp: {
    summary: "Serve a text editor with findings, completion and renaming for tree files",
    examples: ["lsp --stdio"],
    load: () => import("./lsp.ts"),
  },
  render: {
    summary: "Draw a tree as SVG, Mermaid or text",
    examples: ["render patrol.xml > patrol.svg", "render patrol.xml --format text"],
    load: () => import("./render.ts"),
  },
  diff: {
    summary: "Say what changed between two versions of a tree file",
    examples: [
      "diff old.xml new.xml",
      "diff <(git show main:patrol.xml) patrol.xml",
      "diff old.xml new.xml --format svg > change.svg",
    ],
    load: () => import("./diff.ts"),
  },
  migrate: {
    summary: "Rewrite files of format 3 in format 4, keeping comments and layout",
    examples: ["migrate old.xml", "migrate trees/ --write"],
    load: () => import("./migrate.ts"),
  },
  types: {
    summary: "Make TypeScript definitions from a TreeNodesModel, or a model or a schema from definitions",
    examples: [
      "types palette.xml > nodes.ts",
      "types --nodes ./nodes.js > palette.xml",
      "types --nodes ./nodes.js --format xsd > trees.xsd",
    ],
    load: () => import("./types.ts"),
  },
  models: {
    summary: "Read the nodes that C++ code registers, and print their TreeNodesModel",
    examples: ["models src/ > models.xml", "models src/ ../shared_nodes/ --strict", "models src/ --json"],
    load: () => import("./models.ts"),
  },
};

function exampleText(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  tickwood ${example}`).join("\n")}`;
}

async function main(words: readonly string[]): Promise<void> {
  const program = new Command("tickwood")
    .description("Run, check and inspect behavior trees.")
    .version(manifest.version)
    .addHelpText("after", exampleText(Object.values(COMMANDS).map(({ examples }) => examples[0])))
    .showHelpAfterError("Add --help for the usage.")
    .exitOverride();
  for (const [name, { summary, examples, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary).addHelpText("after", exampleText(examples));
    // Only the command that is named is loaded, so that none slows the start of another.
    if (words.find((word) => word !== "help" && word !== "--") === name) (await load()).define(command);
  }
  await program.parseAsync(words, { from: "user" });
}

// A reader such as `head` may leave early. A command that has work to stop listens for this error too.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || stream === process.stderr || process.exitCode === EXIT_USAGE) return;
    process.stderr.write(`error: Cannot write the output: ${error.message}\n`);
    process.exitCode = EXIT_USAGE;
  });
}

async function explain(error: unknown): Promise<void> {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_USAGE;
  // It brings the engine with it, which --help and --version do not need.
  if (!(error instanceof CommanderError)) (await import("../node/terminal/print-error.ts")).printError(error);
}

/** The user's modules may hold sockets or timers open, which must not keep a finished command alive. */
async function leave(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((flushed) => stream.write("", flushed));
  process.exit();
}

// A finished command calls `process.exit`. So this event means that it was stuck, which must not look like a success.
process.once("beforeExit", () => explain(new Error("Something waits for a promise that nothing is left to settle.")));

// No top-level await: a command's chunk that imported from this one would wait for it for ever.
main(process.argv.slice(2)).catch(explain).then(leave);
