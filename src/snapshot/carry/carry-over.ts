import type { Report } from "../../define/report.ts";
import type { Progress } from "../../engine/progress.ts";
import type { Program } from "../../engine/tree-state.ts";
import { type Outline, type OutlineNode, outlineOf } from "../outline.ts";
import { Carrier, type CarryOptions } from "./carrier.ts";
import { findRunning } from "./find-running.ts";
import { goOn, remember } from "./go-on.ts";
import { Misfits } from "./misfit.ts";
import { pairsOf } from "./pairs.ts";

export type { CarryOptions };

export interface Carried {
  /** In the new tree's uids and scopes. It shares its values with the old progress. */
  readonly progress: Progress;
  /** The partner of an old node: the same type of node, whether or not it goes on. */
  newOf(uid: number): number | undefined;
  /** The old RUNNING nodes that do not go on as they are. A live tree halts these. */
  readonly stopped: readonly number[];
  /** For `onReport`: which entries have no place in the new tree. */
  readonly reports: readonly Report[];
}

/** A control that a remedy has ended owes its cleanups, as after a halt. Says whether they are all still there. */
function oweCleanups(carrier: Carrier, old: OutlineNode, node: OutlineNode, firstRank: number): boolean {
  const { state, memory } = carrier.stored.get(old) ?? {};
  const children = {
    length: old.children.length,
    status: (index: number) => carrier.stored.get(old.children[index])?.status,
  };
  const indexes = carrier.record(node).behavior.cleanupChild?.({ state, memory, children, inputs: {} }, undefined);
  return [indexes ?? []].flat().every((index, order, all) => {
    const child = carrier.standings.heirOf(old.children[index as number]);
    if (child === undefined) return false;
    carrier.note(child, { cleanup: firstRank + order / all.length });
    if (carrier.running.has(child)) goOn(carrier, child);
    return true;
  });
}

function keepCleanups(carrier: Carrier): void {
  const { pairs, going, replayed, ended, options } = carrier;
  let rank = pairs.old.nodes.length;
  for (const old of pairs.old.nodes.filter(({ form }) => form === "cleaner").reverse()) {
    const node = pairs.partners.get(old);
    if (node === undefined || !carrier.wasRunning(old) || carrier.stored.get(old)?.work === "held") continue;
    if (going.has(node)) continue;
    if (ended.has(old) ? options.isLive || oweCleanups(carrier, old, node, rank++) : replayed.has(node)) continue;
    carrier.ask(old, "cleanup", "owes its cleanup, and would no longer run it");
  }
}

function carry(carrier: Carrier): void {
  const { nodes } = carrier.pairs.now;
  findRunning(carrier);
  carrier.standings.project();
  for (const node of [nodes[0], ...carrier.carried.keys()]) goOn(carrier, node);
  keepCleanups(carrier);
  for (const node of nodes) remember(carrier, node);
}

/** Turns the progress of one tree into that of an edited one. It changes no tree, and nothing in `progress`. */
export function carryOver(progress: Progress, from: Outline, to: Program, options: CarryOptions = {}): Carried {
  if (from === outlineOf(to) && !options.hasNewCode && !options.isOutlineInferred) {
    return { progress, newOf: (uid) => uid, stopped: [], reports: [] };
  }
  const pairs = pairsOf(from, to);
  const misfits = new Misfits(to.records, options.onMisfit);
  const partnerOf = (uid: number) => pairs.partners.get(pairs.old.nodes[uid - 1]);
  for (;;) {
    const targets = misfits.targets.length;
    const carrier = new Carrier(progress, pairs, misfits, options);
    carry(carrier);
    // A remedy that goes on at another node changes all that has been worked out.
    if (misfits.targets.length > targets) continue;
    misfits.throwIfAny();
    const nodes = [...carrier.carried.values()].sort((a, b) => a.uid - b.uid);
    const stopped = progress.nodes.filter(
      ({ uid, status }) => status === "RUNNING" && !carrier.going.has(partnerOf(uid)),
    );
    return {
      progress: { ...progress, nodes, entries: [...carrier.entries.values()] },
      newOf: (uid) => partnerOf(uid)?.uid,
      stopped: stopped.map(({ uid }) => uid),
      reports: carrier.reports,
    };
  }
}
