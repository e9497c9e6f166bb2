import type { CheckOptions } from "../../check/check.ts";
import { Workspace } from "../files/workspace.ts";
import { nav2Of } from "./nav2-nodes.ts";
import { readingOptions, type Setup } from "./reading-options.ts";

/** How a command's files are read, and what they are checked against. */
export async function prepareCheck(options: Setup): Promise<{ workspace: Workspace; checking: CheckOptions }> {
  const { ownNodes: nodes, ...reading } = await readingOptions(options);
  const { controls: likelyNodes, others: likelyLeaves } = nav2Of(options);
  const { tree, given, target, knowsAllNodes } = options;
  return {
    workspace: new Workspace(reading),
    checking: {
      nodes,
      enums: reading.enums,
      likelyNodes,
      likelyLeaves,
      tree,
      given,
      likelyGiven: options.code?.likelyKeys,
      givesAnyKey: options.code?.setsAnyKey,
      target,
      knowsAllNodes,
    },
  };
}
