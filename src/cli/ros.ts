import { printable } from "../model/text.ts";
import { nav2Leaves } from "../nav2/list.ts";
import { connectRosbridge } from "../ros/rosbridge/transport.ts";
import { createTree, type Tree } from "../run/tree.ts";
import { type Extras, load } from "./loading.ts";
import type { LoadingOptions } from "./loading-options.ts";
import { joinEnvs } from "./node-modules.ts";

/** The options that connect a run to a robot. */
export interface RosCommandOptions {
  readonly ros?: string;
  readonly rosNamespace?: string;
  readonly rosNode?: string;
}

/** Loads a file with Nav2's nodes, and gives `use` its tree, connected and ready. However that ends, it disconnects. */
export async function withRobot(
  file: string,
  options: LoadingOptions & RosCommandOptions & { readonly ros: string },
  extras: Extras,
  use: (tree: Tree) => Promise<void>,
): Promise<void> {
  const { blueprint, treeOptions } = await load(file, options, { ...extras, nodes: nav2Leaves });
  const ros = connectRosbridge(options.ros, { namespace: options.rosNamespace, bridgeNode: options.rosNode });
  try {
    const tree = createTree(blueprint, { ...treeOptions, env: joinEnvs([treeOptions.env, { ros }]) });
    await ros.prepare(tree);
    // A tree may fall back on other branches without a word, so the cause is told once, at the start.
    if (ros.goalFault !== undefined) process.stderr.write(`warning: ${printable(ros.goalFault)}\n`);
    await use(tree);
  } finally {
    await ros.close();
  }
}
