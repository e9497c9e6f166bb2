import { IDLE } from "../model/status.ts";
import type { NodeRecord } from "./node-record.ts";
import { captureNodes, type NodeProgress, restoreNodes } from "./progress.ts";
import type { TreeState } from "./tree-state.ts";
import { statusOf } from "./word.ts";

/** Saves the nodes of a tree and puts them back, as often as a search needs. Of an idle node it only reads the word. */
export class Rewinder {
  private readonly engine: TreeState;
  /** By slot: the node whose word or stamp is there. */
  private readonly owners: NodeRecord[];
  private readonly remembering: readonly NodeRecord[];

  constructor({ engine }: { readonly engine: TreeState }) {
    const { records, words } = engine;
    this.engine = engine;
    this.owners = new Array(words.length);
    for (const node of records) {
      this.owners[node.slot] = node;
      if (node.stampSlot >= 0) this.owners[node.stampSlot] = node;
    }
    this.remembering = records.filter(({ behavior }) => behavior.memory !== undefined);
  }

  save(): NodeProgress[] {
    const { engine, owners } = this;
    const { words } = engine;
    const nodes = new Set(this.remembering);
    for (let slot = 0; slot < words.length; slot++) if (words[slot] > 0) nodes.add(owners[slot]);
    return captureNodes(engine, nodes);
  }

  /** Puts the nodes of a halted tree back as they were after so many ticks. */
  restore(ticks: number, nodes: readonly NodeProgress[]): void {
    const { engine } = this;
    const { words, program, records, journal } = engine;
    const { blankWords } = program;
    // No blank word is above 0, and every other one is.
    for (let slot = 0; slot < words.length; slot++) if (words[slot] > 0) words[slot] = blankWords[slot];
    restoreNodes(engine, ticks, nodes);
    if (journal === undefined) return;
    // Or the halt of a node that runs again would reach no reader.
    journal.shown.fill(IDLE);
    for (const { uid } of nodes) journal.shown[uid - 1] = statusOf(engine, records[uid - 1]);
  }
}
