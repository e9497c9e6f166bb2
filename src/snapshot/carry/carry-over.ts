import { SnapshotError } from "../../define/errors.ts";
import type { Progress } from "../../engine/progress.ts";
import type { Program } from "../../engine/tree-state.ts";
import { matchTrees } from "../../model/match/match.ts";
import { type Outline, outlineOf } from "../outline.ts";
import type { OnMisfit } from "./misfit.ts";

export interface CarryOptions {
  readonly onMisfit?: OnMisfit;
  /** The old tree is at work, so an action that has changed can be halted and started again. */
  readonly isLive?: boolean;
  /** In a live tree: whether an old node's code is not that of its partner. */
  readonly hasNewCode?: (oldUid: number, newUid: number) => boolean;
}

export interface Carried {
  /** In the new tree's uids and scopes. It shares its values with the old progress. */
  readonly progress: Progress;
  /** The partner of an old node that keeps its progress. */
  newOf(uid: number): number | undefined;
  /** The old RUNNING nodes that do not go on as they are. A live tree halts these. */
  readonly stopped: readonly number[];
}

/** Turns the progress of one tree into that of an edited one. It changes no tree, and nothing in `progress`. */
export function carryOver(progress: Progress, from: Outline, to: Program, _options: CarryOptions = {}): Carried {
  if (from === outlineOf(to)) return { progress, newOf: (uid) => uid, stopped: [] };
  const { newOf } = matchTrees(JSON.parse(from), JSON.parse(outlineOf(to)));
  const nodes = progress.nodes.map((node) => {
    const uid = newOf(node.uid);
    if (uid === undefined) throw new SnapshotError(`Node ${node.uid} has no partner.`);
    return { ...node, uid };
  });
  return { progress: { ...progress, nodes: nodes.sort((a, b) => a.uid - b.uid) }, newOf, stopped: [] };
}
