import type { Command } from "commander";
import { collect } from "../options/loading.ts";
import { positive } from "../options/numbers.ts";

export function addVerifyFlags(command: Command): Command {
  return command
    .optionsGroup("Properties (repeatable; a node goes by its type, name or path):")
    .option("--guard <condition:action>", "the action never runs in a tick in which the condition is false", collect)
    .option("--exclusive <a,b>", "these are never running together, not even within a tick", collect)
    .option("--before <a:b>", "b never starts unless a has succeeded", collect)
    .option("--never <expression>", 'this is never true, as in "running(Drive) && holds(EStop)"', collect)
    .option(
      "--responds <a:b>",
      "b runs whenever a is true or succeeds; a:b:3 within 3 ticks, a:b:500ms in time",
      collect,
    )
    .option("--always-ends", "if every action ends, the tree does")
    .option("--reachable <node>", "this node can run", collect)
    .option("--finishes", "the tree can finish from every state")
    .optionsGroup("The tree and its world:")
    .option("--condition <a,b>", "leaves that are conditions", collect)
    .option("--sync <a,b>", "actions that answer within their call", collect)
    .option("--stateful <a,b>", "actions that may also finish in their starting tick", collect)
    .option("--async <a,b>", "actions that never finish in their starting tick", collect)
    .option("--sequence <a,b>", "unknown parents that act as a Sequence of their children", collect)
    .option("--free <a,b>", "nodes to treat as unknown, although they have a definition", collect)
    .option("--set <key=a,b,c>", "the values that the program or a node may give to a key", collect)
    .option("--fixed <keys>", "keys that the program sets before the first tick only", collect)
    .option("--period <ms>", "the most time from one tick to the next", positive)
    .option("--once", "the tree is not ticked again after its result");
}
