import { once } from "node:events";
import type { Command } from "commander";
import { build } from "../compile/build.ts";
import { LoadError } from "../model/diagnostic.ts";
import { messageOf, printable } from "../model/text.ts";
import type { Nav2Env } from "../nav2/env.ts";
import { nav2NodesFor } from "../nav2/list.ts";
import { createNavigator, type NavigatorOptions } from "../nav2/navigator/navigator.ts";
import { Settings } from "../nav2/navigator/settings.ts";
import { type Goals, posesOf } from "../nav2/poses.ts";
import { type Nav2Release, nav2Releases } from "../nav2/releases.ts";
import { type RosArguments, readRosArguments, splitRosWords } from "../node/files/ros-arguments.ts";
import { treeLoader } from "../node/files/tree-loader.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { importNodes, type NodeModules } from "../node/setup/node-modules.ts";
import { packagePathsOf } from "../node/setup/reading-options.ts";
import { printDiagnostics, warn } from "../node/terminal/diagnostics.ts";
import type { ServerOptions } from "../node/viewer/server.ts";
import { AlwaysSuccess } from "../nodes/always.ts";
import type { Ros } from "../ros/ros.ts";
import type { Message } from "../ros/transport.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { UsageError } from "./exit.ts";
import { endAsInterrupted, watchInterruptions } from "./interruption.ts";
import { addLoadingOptions, collect } from "./options/loading.ts";
import { wholeNumber } from "./options/numbers.ts";
import { addRecordingOptions, prepareRecording, type RecordingOptions } from "./options/recording.ts";
import { RCLNODEJS, type RosCommandOptions, releaseName, warnOfRestarts, withConnection } from "./ros.ts";

interface CommandOptions extends LoadingOptions, RosCommandOptions, ServerOptions, RecordingOptions {
  readonly ros: string;
  readonly params?: readonly string[];
  readonly autostart?: boolean;
  readonly view?: boolean;
  readonly json?: boolean;
}

/** The viewer and the recorders, which watch each tree. */
interface Watchers {
  readonly onTree: NavigatorOptions["onTree"];
  close(): Promise<unknown>;
}

/** Nav2's launch files give these, and Tickwood reads TF in its namespace anyway. */
const USUAL_REMAPPINGS = ["/tf:=tf", "/tf_static:=tf_static"];

const STEADY_STATES = ["unconfigured", "inactive", "active", "finalized"];

export function define(command: Command): void {
  let rosWords: string[] = [];
  command
    .usage("[options] [--ros-args ...]")
    .option("--params <file>", "a ROS 2 parameter file with a section for bt_navigator (repeatable)", collect)
    .option("--autostart", "become active at once, without a lifecycle manager")
    .option("--ros <transport>", "rclnodejs, or the rosbridge at ws://HOST:PORT", RCLNODEJS)
    .option("--ros-namespace <name>", "the namespace of the robot's Nav2")
    .option("--ros-node <name>", "the bridge's own node, if it is not /rosbridge_websocket");
  addLoadingOptions(command, ["nav2", "nodes", "with", "packagePath"]).option(
    "--record <file>",
    "record each tree to a file of its own: trip.twlog gives trip-1.twlog, and so on",
  );
  addRecordingOptions(command)
    .option("--view", "serve the viewer, which shows the latest tree")
    .option("--port <port>", "the viewer's port, or 0 for any (default: 7420 if it is free)", wholeNumber)
    .option("--host <address>", "the viewer's address; any but loopback takes a token (default: 127.0.0.1)")
    .option("--token <secret>", "the viewer's token, in place of a random one")
    .option("--json", "print JSON lines")
    .action((options) => navigator(options, rosWords));
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (words) => {
    const [own, others] = splitRosWords(words);
    rosWords = others;
    return parseOptions(own);
  };
}

function printer({ json }: CommandOptions): (event: object, words: string) => void {
  return (event, words) => void process.stdout.write(`${printable(json ? JSON.stringify(event) : words)}\n`);
}

async function releaseOf(ros: Ros, options: CommandOptions): Promise<Nav2Release> {
  const name = await releaseName(ros, options);
  if (nav2Releases.includes(name as Nav2Release)) return name as Nav2Release;
  const problem = name
    ? `"${name}" is not a release of Nav2 that Tickwood knows`
    : "The robot's release of Nav2 is not known";
  throw new UsageError(`${problem}, and the navigator's messages depend on it. Give --nav2 ${nav2Releases.join("|")}.`);
}

function loaderOf(settings: Settings, { nodes, enums }: NodeModules, options: CommandOptions) {
  const load = treeLoader({
    nodes: [...nav2NodesFor(settings.release), ...nodes],
    enums,
    with: [...(options.with ?? []), ...settings.treeFolders],
    packagePaths: packagePathsOf(options),
  });
  return (name: string) => {
    const blueprint = load(name);
    printDiagnostics(blueprint.warnings);
    warnOfRestarts(blueprint);
    return blueprint;
  };
}

async function startWatchers(options: CommandOptions): Promise<Watchers> {
  const { view, port, host, token } = options;
  if (!view && (port ?? host ?? token) !== undefined) throw new UsageError("--port, --host and --token need --view.");
  const startRecording = await prepareRecording(options, true);
  const shown = { name: "navigator" };
  const idle = () => createTree(build(AlwaysSuccess({ name: "No goal yet" })));
  const viewer = view
    ? await (await import("../node/viewer/serve.ts")).serveViewer(idle(), { ...shown, port, host, token })
    : undefined;
  if (viewer !== undefined) printer(options)({ viewer: viewer.url }, `The viewer is at ${viewer.url}`);
  let written: Promise<unknown> | undefined;
  function onTree(tree: Tree): () => void {
    viewer?.add(tree, shown);
    const stopRecording = startRecording(tree);
    return () => {
      const closed = stopRecording().catch((error) => warn(messageOf(error)));
      written = Promise.all([written, closed]).then(() => {});
    };
  }
  return { onTree, close: () => Promise.all([written, viewer?.close()]) };
}

function destinationOf({ pose, poses }: Message): string {
  const all = posesOf((poses ?? [pose]) as Goals);
  const last = all.at(-1);
  if (last === undefined) return "no poses";
  const { x, y } = last.pose.position;
  return `${all.length > 1 ? `${all.length} poses, ending at ` : ""}${x.toFixed(2)}, ${y.toFixed(2)} in ${last.header.frame_id}`;
}

/** The callbacks that print what the navigator does. */
function reporting(name: string, options: CommandOptions): Partial<NavigatorOptions> {
  const print = printer(options);
  function showCause(error: unknown): void {
    const cause = error instanceof LoadError ? error : (error as Error | undefined)?.cause;
    if (cause instanceof LoadError) printDiagnostics(cause.diagnostics);
  }
  return {
    onState: (state) => !STEADY_STATES.includes(state) || print({ state }, `${name} is ${state}`),
    onGoal: (action, goal) => print({ action, goal }, `${action}: a goal of ${destinationOf(goal)}`),
    onEnd(action, { kind, reason, error }) {
      showCause(error);
      print({ action, ending: kind, reason }, `${action}: ${kind}${reason === "" ? "" : `: ${reason}`}`);
    },
    onReport({ message, error }) {
      showCause(error);
      warn(error instanceof LoadError ? message.split("\n")[0] : message);
    },
  };
}

function warnOfUnused({ name, idleFiles, remappings }: RosArguments, options: CommandOptions): void {
  for (const file of idleFiles) warn(`${file} has no parameters for ${name}.`);
  const ignored = options.ros === RCLNODEJS ? [] : remappings.filter((rule) => !USUAL_REMAPPINGS.includes(rule));
  if (ignored.length > 0) warn(`A bridge takes no remappings, so these are ignored: ${ignored.join(" ")}`);
}

/** Waits for the first connection. Then it says when that is lost and when it is back, until `signal` aborts. */
async function followConnection(ros: Ros, signal: AbortSignal): Promise<void> {
  await ros.until(() => !ros.session.transport.isOpening || signal.aborted);
  let told: string | undefined;
  function tell(): void {
    const fault = ros.goalFault;
    if (signal.aborted || (fault === undefined) === (told === undefined)) return;
    if (fault === undefined) process.stderr.write("The connection is up.\n");
    else warn(fault);
    told = fault;
  }
  tell();
  ros.listen(tell);
  await ros.until(() => ros.fault === undefined || signal.aborted);
}

async function navigator(options: CommandOptions, rosWords: readonly string[]): Promise<void> {
  const files = (options.params ?? []).flatMap((file) => ["--params-file", file]);
  const given = await readRosArguments([...files, ...rosWords], "bt_navigator", options.rosNamespace);
  const { name, namespace } = given;
  warnOfUnused(given, options);
  const modules = await importNodes(options.nodes);
  const env = modules.env as Partial<Nav2Env> | undefined;
  const parameters = { ...env?.parameters, ...given.parameters };
  const signal = watchInterruptions();
  const interrupted = once(signal, "abort");
  const watchers = await startWatchers(options);

  async function serve(ros: Ros): Promise<void> {
    // The command closes the connection itself as it ends, which needs no warning.
    const ended = new AbortController();
    await followConnection(ros, AbortSignal.any([signal, ended.signal]));
    if (!signal.aborted) await navigate(ros).finally(() => ended.abort());
  }

  async function navigate(ros: Ros): Promise<void> {
    const settings = new Settings(await releaseOf(ros, options), parameters);
    const navigator = createNavigator(ros, {
      ...reporting(name, options),
      release: settings.release,
      name,
      parameters,
      env,
      loadTree: loaderOf(settings, modules, options),
      onTree: watchers.onTree,
    });
    try {
      if (options.autostart || settings.startsActive) await navigator.activate();
      else process.stderr.write(`${printable(name)} waits for its lifecycle manager. Without one, give --autostart.\n`);
      await interrupted;
    } finally {
      // Before the connection closes, so that the tree's cleanups can still use it.
      await navigator.close();
    }
  }

  const words = [...given.remappings.flatMap((rule) => ["-r", rule]), ...given.others];
  await withConnection({ ...options, rosNamespace: namespace }, serve, { name, words }).finally(watchers.close);
  endAsInterrupted(signal);
}
