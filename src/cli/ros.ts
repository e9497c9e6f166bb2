import { writeSync } from "node:fs";
import type { Blueprint } from "../compile/blueprint.ts";
import { warningsInCode } from "../compile/warnings/warn.ts";
import { printable } from "../model/text.ts";
import { loadPeer } from "../node/files/optional-peer.ts";
import { type Extras, load } from "../node/loading/load.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { joinEnvs } from "../node/setup/node-modules.ts";
import { printDiagnostics, warn } from "../node/terminal/diagnostics.ts";
import { connectRclnodejs, type RclnodejsModule, type RclnodejsNode } from "../ros/rclnodejs/transport.ts";
import type { Ros } from "../ros/ros.ts";
import { connectRosbridge } from "../ros/rosbridge/transport.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { EXIT_NOT_STOPPED, UsageError } from "./exit.ts";
import { distributionOf, simulatedClockOf } from "./robot-facts.ts";

/** The value of `--ros` that joins ROS directly. */
export const RCLNODEJS = "rclnodejs";

/** The options that connect a command to a robot. */
export interface RosCommandOptions {
  readonly ros?: string;
  readonly rosNamespace?: string;
  readonly rosNode?: string;
  readonly simTime?: boolean;
}

/** The node that a command is, where the transport makes it one. */
interface OwnNode {
  readonly name: string;
  /** What follows `--ros-args`. */
  readonly words: readonly string[];
}

interface Rclnodejs extends RclnodejsModule {
  readonly Node: new (
    name: string,
    namespace: string,
    context: undefined,
    options: object,
  ) => RclnodejsNode & { spin(): void };
  init(context: undefined, words: readonly string[]): Promise<void>;
  removeSignalHandlers(): void;
  shutdown(): void;
}

async function joinRos(options: RosCommandOptions, own: OwnNode): Promise<[Ros, leave: () => void]> {
  if (options.rosNode !== undefined)
    throw new UsageError("--ros-node names a bridge's node, and rclnodejs needs none.");
  const isSourced = Boolean(process.env.AMENT_PREFIX_PATH);
  const purpose = `Joining ROS directly${isSourced ? "" : " needs a sourced ROS 2 (or give --ros ws://HOST:PORT), and"}`;
  const rclnodejs = loadPeer<Rclnodejs>(RCLNODEJS, 2, purpose);
  // The signal handlers of rclnodejs would shut ROS down before a cancel can leave.
  rclnodejs.removeSignalHandlers();
  await rclnodejs.init(undefined, [own.name, "--ros-args", ...own.words]);
  const namespace = options.rosNamespace?.replace(/(?<=.)\/$/, "") ?? "";
  // Nothing is logged through ROS, and on Humble to enable that makes ROS warn of a second node with this name.
  const node = new rclnodejs.Node(own.name, namespace, undefined, { enableRosout: false });
  node.spin();
  return [connectRclnodejs(rclnodejs, node), () => rclnodejs.shutdown()];
}

/** It is said last of all, however the process ends. */
function tellIfNotStopped(ros: Ros): void {
  const causes = ros.unconfirmedStops.map((cause) => `  ${printable(cause)}\n`);
  if (causes.length === 0) return;
  writeSync(process.stderr.fd, `\n${causes.join("")}THE ROBOT MAY STILL BE MOVING. Stop it by other means.\n`);
  process.exitCode = EXIT_NOT_STOPPED;
}

/** A tree may fall back on other branches without a word, so the causes are told once, at the start. */
function warnOfFaults(ros: Ros, { rosNamespace }: RosCommandOptions): void {
  const { goalFault, serverFaults } = ros;
  for (const fault of goalFault === undefined ? serverFaults : [goalFault]) warn(fault);
  if (rosNamespace === undefined && serverFaults.some((fault) => fault.endsWith("is absent"))) {
    warn("If the robot's servers are in a namespace, give it with --ros-namespace.");
  }
}

/**
 * In C++, a service node that is answered within its tick halts nothing. Here each call takes a tick, so a tree that
 * works there may stop and start the robot without end.
 */
export function warnOfRestarts({ records }: Blueprint<never>): void {
  printDiagnostics(warningsInCode(records, [], []).filter(({ code }) => code === "reactive-restart"));
}

/** Gives `use` a connection over the transport that `--ros` names. However that ends, it disconnects. */
export async function withConnection(
  options: RosCommandOptions & { readonly ros: string },
  use: (ros: Ros) => Promise<void>,
  own: OwnNode = { name: `tickwood_${process.pid}`, words: [] },
): Promise<void> {
  const [ros, leave] =
    options.ros === RCLNODEJS
      ? await joinRos(options, own)
      : [connectRosbridge(options.ros, { namespace: options.rosNamespace, bridgeNode: options.rosNode })];
  process.once("exit", () => tellIfNotStopped(ros));
  try {
    await use(ros);
  } finally {
    await ros.close();
    leave?.();
  }
}

/** From `--nav2`, or else from the robot. A command that has joined ROS is on the robot's own distribution. */
export async function releaseName(ros: Ros, options: LoadingOptions & RosCommandOptions): Promise<string | undefined> {
  const told = options.nav2 ?? (options.ros === RCLNODEJS ? undefined : await distributionOf(ros));
  return told || process.env.ROS_DISTRO;
}

/** Loads a file with Nav2's nodes, and gives `use` its tree, connected and ready. */
export async function withRobot(
  file: string,
  options: LoadingOptions & RosCommandOptions & { readonly ros: string },
  extras: Extras,
  use: (tree: Tree) => Promise<void>,
): Promise<void> {
  await withConnection(options, async (ros) => {
    const nav2 = await releaseName(ros, options);
    const { blueprint, treeOptions } = await load(file, { ...options, nav2 }, { ...extras, nav2: "run" });
    warnOfRestarts(blueprint);
    const clock = options.simTime ? await simulatedClockOf(ros) : undefined;
    const tree = createTree(blueprint, { ...treeOptions, clock, env: joinEnvs([treeOptions.env, { ros }]) });
    await ros.prepare(tree);
    warnOfFaults(ros, options);
    await use(tree);
  });
}
