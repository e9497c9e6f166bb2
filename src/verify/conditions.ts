import type { Store } from "../blackboard/store.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { World } from "./choices.ts";
import type { EntryPlan } from "./entries/entry-plan.ts";
import { type FreeNode, isInCleanup, textOf } from "./free-nodes.ts";
import { Key } from "./key.ts";

const ANSWERS = ["SUCCESS", "FAILURE"] as const;

/** The free conditions of one type and name with the same inputs. They have one value a tick. */
export interface Agreement {
  readonly members: NodeRecord[];
  readonly reads: readonly number[];
  /** A property may ask for it at any point of a tick, or a halt may tick a member. */
  isAskedLate: boolean;
  answer: (typeof ANSWERS)[number] | undefined;
  /** How often its inputs had been written when it answered. Once one is written again, it is asked again. */
  writes: number;
}

/** The values of the free conditions in the tick that is under way. */
export class Conditions {
  /** By node. */
  readonly agreements: (Agreement | undefined)[];
  private readonly answered: Agreement[] = [];
  private readonly store: Store;
  private readonly world: World;

  constructor(store: Store, free: readonly (FreeNode | undefined)[], entries: readonly EntryPlan[], world: World) {
    this.store = store;
    this.world = world;
    const keys = new Key();
    const { initial, spellings } = store.layout;
    function inputsOf(node: NodeRecord): string[] {
      return node.bindings.flatMap((binding) => {
        const { name, port, slot, constant, link } = binding;
        if (port.direction === "output") return [];
        if (link !== undefined) return `${name}<${node.scope.index}:${keys.textOf(textOf(node.description, binding))}`;
        if (slot >= 0 && !entries[slot].constant) return `${name}{${slot}`;
        return `${name}=${keys.textOf(slot < 0 ? constant : (spellings.get(slot) ?? initial[slot] ?? constant))}`;
      });
    }
    const known = new Map<string, Agreement>();
    this.agreements = free.map((each) => {
      if (each?.kind !== "condition") return undefined;
      const { node, reads } = each;
      const key = JSON.stringify([node.id, node.name, inputsOf(node).sort()]);
      const agreement = known.get(key) ?? { members: [], reads, isAskedLate: false, answer: undefined, writes: 0 };
      known.set(key, agreement);
      agreement.members.push(node);
      agreement.isAskedLate ||= isInCleanup(node);
      return agreement;
    });
  }

  private countWrites({ reads }: Agreement): number {
    let writes = 0;
    for (const slot of reads) writes += this.store.versions[slot];
    return writes;
  }

  /** The value of these conditions now. Only a tick gives `write`, which writes their outputs and changes no answer. */
  ask(agreement: Agreement, write?: (succeeds: boolean) => void): (typeof ANSWERS)[number] {
    if (agreement.answer === undefined) this.answered.push(agreement);
    if (agreement.answer === undefined || agreement.writes !== this.countWrites(agreement)) {
      const about = write !== undefined ? "answer" : agreement.answer === undefined ? "truth" : "change";
      agreement.answer = this.world.choose({ about, node: agreement.members[0] }, ANSWERS);
    }
    write?.(agreement.answer === "SUCCESS");
    agreement.writes = this.countWrites(agreement);
    return agreement.answer;
  }

  forget(): void {
    for (const agreement of this.answered) agreement.answer = undefined;
    this.answered.length = 0;
  }

  /** Writes the answers that may be asked for again, in a tick that can still reach the nodes from `horizon` on. */
  write(key: Key, horizon: number): void {
    const answers: number[] = [];
    for (const agreement of this.answered) {
      const { members, isAskedLate, answer, writes } = agreement;
      const isAhead = isAskedLate || members[members.length - 1].index >= horizon;
      if (isAhead && writes === this.countWrites(agreement))
        answers.push(members[0].index * 2 + Number(answer === "SUCCESS"));
    }
    key.count(answers.length);
    for (const answer of answers.sort((a, b) => a - b)) key.count(answer);
  }
}
