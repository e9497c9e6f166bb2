import { printable } from "../model/text.ts";
import { connectRosbridge } from "../ros/rosbridge/transport.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { type Extras, load } from "./loading.ts";
import type { LoadingOptions } from "./loading-options.ts";
import { joinEnvs } from "./node-modules.ts";
import { distributionOf, simulatedClockOf } from "./robot-facts.ts";

/** The options that connect a run to a robot. */
export interface RosCommandOptions {
  readonly ros?: string;
  readonly rosNamespace?: string;
  readonly rosNode?: string;
  readonly simTime?: boolean;
}

/** Loads a file with Nav2's nodes, and gives `use` its tree, connected and ready. However that ends, it disconnects. */
export async function withRobot(
  file: string,
  options: LoadingOptions & RosCommandOptions & { readonly ros: string },
  extras: Extras,
  use: (tree: Tree) => Promise<void>,
): Promise<void> {
  const ros = connectRosbridge(options.ros, { namespace: options.rosNamespace, bridgeNode: options.rosNode });
  try {
    const nav2 = options.nav2 ?? (await distributionOf(ros));
    const { blueprint, treeOptions } = await load(file, { ...options, nav2 }, { ...extras, nav2: "run" });
    const clock = options.simTime ? await simulatedClockOf(ros) : undefined;
    const tree = createTree(blueprint, { ...treeOptions, clock, env: joinEnvs([treeOptions.env, { ros }]) });
    await ros.prepare(tree);
    // A tree may fall back on other branches without a word, so the cause is told once, at the start.
    if (ros.goalFault !== undefined) process.stderr.write(`warning: ${printable(ros.goalFault)}\n`);
    await use(tree);
  } finally {
    await ros.close();
  }
}
