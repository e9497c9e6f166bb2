import { copyData } from "../../model/plain-data.ts";
import { Activation } from "../activation.ts";
import { updateMode } from "../intercept.ts";
import { Journal } from "../journal.ts";
import { resumeTree, tickAside } from "../lifecycle.ts";
import type { NodeRecord } from "../node-record.ts";
import { HOSTED, PAUSED, START_FIRST, type TreeState } from "../tree-state.ts";

// A cleanup whose nodes a swap has changed or removed finishes as it was written. The tree as it was, the *former* one,
// is then a guest of the tree as it is, like one that an action has run. The two share their entries.

/** By a former tree's slots: those of the same entries in the live one. */
export const sharedSlots = new WeakMap<TreeState, Map<number, number>>();

/** A node shares its memory with its partner, whose replay must know what a cleanup has done to that. */
function recordMemories(tree: TreeState, former: TreeState): void {
  const memories = new Set(former.records.map(({ frameSlot }) => former.frames[frameSlot]?.memory));
  for (const { uid, frameSlot } of tree.records) {
    const memory = tree.frames[frameSlot]?.memory;
    if (memory !== undefined && memories.has(memory)) tree.tape?.act("remember", undefined, uid, copyData(memory));
  }
}

/** From now on `tree` ticks the cleanups of `former` as if they stood in the place of `anchor`. */
export function hostFormer(
  tree: TreeState,
  former: TreeState,
  anchor: NodeRecord,
  slots: Map<number, number>,
  shown: Uint8Array | undefined,
): void {
  const { services } = tree;
  const { windDownMs, onReport, seed, unheldClock: clock } = services;
  const host = new Activation(tree, anchor, undefined, undefined);
  Object.assign(former.services, { windDownMs, onReport, seed, clock, host });
  former.view = tree.view;
  former.mode |= HOSTED | (tree.mode & (START_FIRST | PAUSED));
  former.setTime(tree.now());
  if ((tree.mode & PAUSED) !== 0) former.services.frozenAt = tree.now();
  sharedSlots.set(former, slots);

  const journal = new Journal(former);
  journal.shown = shown ?? journal.shown;
  const read = (_: Journal, start: number, end: number): void => {
    tree.journal?.drain();
    for (const reader of tree.journal?.readers ?? []) reader.readFormer?.(journal, start, end);
  };
  journal.setReaders([{ read, rest() {} }]);

  function tickFormer(work: () => void): void {
    resumeTree(former);
    former.ticks = tree.ticks - 1;
    former.services.interceptions = services.interceptions;
    updateMode(former);
    for (const [own, live] of slots) former.restore(own, tree.read(live), tree.versions[live]);
    const versions = former.versions.slice();
    try {
      tickAside(former, work);
    } finally {
      for (const [own, live] of slots) if (former.versions[own] !== versions[own]) tree.write(live, former.read(own));
      if (tree.tape !== undefined) recordMemories(tree, former);
    }
  }
  former.services.driver = {
    wake: () => tree.wake(),
    tickAgain: () => tree.tickAgain(),
    wakeAt: (time, action) => services.driver?.wakeAt(time - former.now() + tree.now(), action),
    tickAside: tickFormer,
  };
}
