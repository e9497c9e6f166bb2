import type { ParentContext } from "../../define/context.ts";
import type { Activation } from "../activation.ts";
import { frameOf } from "../frame.ts";
import { clearTree, haltAll, haltTree, pauseTree, resumeTree, tickAside } from "../lifecycle.ts";
import type { NodeRecord } from "../node-record.ts";
import { tickCleanups } from "../stopping/cleanup.ts";
import { displace, noteStart } from "../stopping/preemption.ts";
import { routeTo, windDownsOf } from "../stopping/wind-down.ts";
import { haltSome } from "../swap/halt-some.ts";
import { PROBED, type TreeState } from "../tree-state.ts";
import type { Act } from "./cues.ts";

/** What some acts need of a player, since more of the recording belongs to them. */
export interface Performer {
  readonly tree: TreeState;
  readonly endGuestCleanup: (() => void) | undefined;
  playEnding(context: Activation): void;
  playSettlement(activation: Activation, settledAt: number | undefined): void;
  oweGuestCleanup(host: NodeRecord): void;
}

/** Does to a replayed tree what the program did. */
export function performAct(
  player: Performer,
  act: Act,
  node: NodeRecord,
  context: Activation & ParentContext,
  values: readonly never[],
): unknown {
  const { tree } = player;
  const [first, second, third] = values;
  switch (act) {
    case "halt":
      return haltTree(tree);
    case "haltAll":
      return haltAll(tree);
    case "haltSome":
      return haltSome(tree, new Set(values.map((uid) => tree.records[uid - 1])));
    case "remember":
      return Object.assign(frameOf(tree, tree.records[first - 1]), { memory: second });
    case "clear":
      return clearTree(tree);
    case "pause":
      return pauseTree(tree);
    case "resume":
      return resumeTree(tree);
    case "sweep":
      return tickAside(tree, () => tickCleanups(tree));
    case "probe":
      tree.mode = (tree.mode & ~PROBED) | (first & PROBED);
      return;
    case "defer":
      return context.defer(() => player.playEnding(context));
    case "settle":
      return player.playSettlement(context, first);
    case "deadline":
      return context.wakeAt(first);
    case "tickChild":
      return context.children.tick(first, second);
    case "resetChild":
      return context.children.reset(first, second);
    case "expire":
      return context.children.expire(first, second);
    case "windDown":
      return windDownsOf(tree).begin(routeTo(tree, node), second, first);
    case "woundDown": {
      const leftover = windDownsOf(tree).leftovers.get(first);
      return leftover && windDownsOf(tree).leaveTime(Object.assign(leftover, { hasFailed: third }), second);
    }
    case "displace":
      return displace(tree, node, first);
    case "noteStart":
      return noteStart(tree, node);
    case "owe":
      return player.oweGuestCleanup(node);
    case "cleaned":
      return player.endGuestCleanup?.();
  }
}
