import type { TreeNode } from "../define/tree-node.ts";
import { captureNodes } from "../engine/progress.ts";
import { ownerOf } from "../engine/stopping/wind-down.ts";
import { treesIn } from "../snapshot/inner-trees.ts";
import type { Tree } from "./tree.ts";

/** The nodes whose work a snapshot would cut off now: actions that would start again or fail, and nodes that wind down. */
export function unsavedWork(source: Tree): TreeNode[] {
  const { engine } = source;
  const running = [...treesIn(engine)].flatMap((tree) =>
    captureNodes(tree).flatMap(({ uid, work }) => {
      const node = tree.records[uid - 1];
      return work === "interrupted" && !node.hosts ? node : [];
    }),
  );
  const leftovers = engine.lazyServices?.windDowns?.leftovers.values() ?? [];
  return [...running, ...Array.from(leftovers, ({ route }) => ownerOf(route))];
}
