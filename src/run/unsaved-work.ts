import type { TreeNode } from "../define/tree-node.ts";
import { captureNodes } from "../engine/progress.ts";
import { ownerOf } from "../engine/stopping/wind-down.ts";
import type { Tree } from "./tree.ts";

/** The nodes whose work a snapshot would cut off now: actions that would start again or fail, and nodes that wind down. */
export function unsavedWork({ engine }: Tree): TreeNode[] {
  const running = captureNodes(engine).filter(({ work }) => work === "interrupted");
  const leftovers = engine.lazyServices?.windDowns?.leftovers.values() ?? [];
  return [
    ...running.map(({ uid }) => engine.records[uid - 1]),
    ...Array.from(leftovers, ({ route }) => ownerOf(route)),
  ];
}
