import { IDLE } from "../model/status.ts";
import { captureNodes, type NodeProgress, restoreNodes } from "./progress.ts";
import type { TreeState } from "./tree-state.ts";
import { statusOf } from "./word.ts";

/** Saves the nodes of a tree and puts them back, as often as a search needs. */
export class Rewinder {
  private readonly engine: TreeState;

  constructor({ engine }: { readonly engine: TreeState }) {
    this.engine = engine;
  }

  save(): NodeProgress[] {
    return captureNodes(this.engine);
  }

  /** Puts the nodes of a halted tree back as they were after so many ticks. */
  restore(ticks: number, nodes: readonly NodeProgress[]): void {
    const { engine } = this;
    const { words, program, records, journal } = engine;
    const { blankWords } = program;
    for (let slot = 0; slot < words.length; slot++) if (words[slot] > 0) words[slot] = blankWords[slot];
    restoreNodes(engine, ticks, nodes);
    if (journal === undefined) return;
    // Or the halt of a node that runs again would reach no reader.
    journal.shown.fill(IDLE);
    for (const { uid } of nodes) journal.shown[uid - 1] = statusOf(engine, records[uid - 1]);
  }
}
