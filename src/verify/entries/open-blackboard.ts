import { parseNumber } from "../../blackboard/literals.ts";
import type { Store } from "../../blackboard/store.ts";
import type { Probe } from "../../engine/probe.ts";
import type { World } from "../choices.ts";
import type { Key } from "../key.ts";
import type { EntryPlan } from "./entry-plan.ts";

/** What an entry holds from a free write until something reads it. Only then does the search branch on its values. */
export const UNDECIDED = Symbol("any value");
const WRITE = [true, false];
const LONGEST_NUMBER = 400;

/** The values and versions of the entries that belong to a state, in turn. */
export type SavedEntries = readonly unknown[];

function kindOf(value: unknown): string {
  if (typeof value !== "string") return typeof value;
  return value === "" ? "empty" : value.length > LONGEST_NUMBER || parseNumber(value) === undefined ? "text" : "digits";
}

/** A tree's blackboard, in which entries may hold any value of their range. */
export class OpenBlackboard {
  /** While this is off, a read sees an undecided entry as it is. */
  deciding = false;
  /** What an entry holds, without deciding it. */
  readonly peek: (slot: number) => unknown;
  private readonly store: Store;
  private readonly plans: readonly EntryPlan[];
  /** The slots that belong to a state. */
  private readonly kept: number[];
  private slotCount: number;
  private readonly external: readonly EntryPlan[];
  private readonly world: World;

  constructor(probe: Probe, plans: readonly EntryPlan[], world: World) {
    const { store } = probe;
    this.store = store;
    this.peek = probe.decideOnRead(UNDECIDED, (slot) => this.decide(slot));
    this.plans = plans;
    this.slotCount = plans.length;
    this.world = world;
    this.kept = plans.filter(({ keep, constant }) => keep !== "nothing" && !constant).map(({ slot }) => slot);
    this.external = plans.filter(({ external, range, keep }) => external && range !== undefined && keep !== "nothing");
    for (const plan of plans)
      if (plan.range !== undefined && plan.startsOpen) store.write(plan.slot, this.anyValue(plan));
  }

  private decide(slot: number): unknown {
    const entry = slot < this.plans.length ? this.plans[slot] : undefined;
    if (!this.deciding || entry?.range === undefined || !entry.use.read) return UNDECIDED;
    const { label, range, unbounded } = entry;
    if (unbounded !== undefined)
      this.world.doubt(`${label} has too many values to try: ${unbounded}. Give its values (--set).`);
    if (range.length === 0) this.world.giveUp();
    return this.world.choose({ about: "value", entry }, range);
  }

  private anyValue({ isListed, range }: EntryPlan): unknown {
    return isListed && range?.length === 1 ? range[0] : UNDECIDED;
  }

  /** What an entry holds. It is decided only if it might then be unset. */
  readIfMayBeUnset(slot: number): unknown {
    return this.plans[slot].range?.includes(undefined) ? this.store.read(slot) : this.peek(slot);
  }

  /** Whether a write may give the value that is there already. Then the case of no write need not be tried. */
  private isCovered({ slot, keep, range = [], use }: EntryPlan): boolean {
    const held = this.peek(slot);
    if (keep === "nothing") return true;
    if (use.watched) return false;
    if (held === UNDECIDED || range.includes(held)) return true;
    return (
      keep === "kind" && held !== undefined && (!use.read || range.some((value) => kindOf(value) === kindOf(held)))
    );
  }

  /** A free node may write these. One that `succeeds` leaves none unset. */
  mayWrite(slots: readonly number[], succeeds: boolean): void {
    for (const slot of slots) {
      const entry = this.plans[slot];
      const isCertain = this.isCovered(entry) || (succeeds && this.peek(slot) === undefined);
      if (isCertain || this.world.choose({ about: "write", entry }, WRITE))
        this.store.write(slot, this.anyValue(entry));
    }
  }

  /** Lets the program around the tree write its entries, where that needs a choice. */
  beginTick(): void {
    for (const entry of this.external) if (!this.isCovered(entry)) this.mayWrite([entry.slot], false);
  }

  /** Forgets the values of its other entries. */
  endTick(): void {
    for (const entry of this.external) if (this.isCovered(entry)) this.store.write(entry.slot, this.anyValue(entry));
  }

  /** Writes all that can matter of one entry. */
  writeEntry(key: Key, slot: number): void {
    const { layout, versions } = this.store;
    const plan = slot < this.plans.length ? this.plans[slot] : undefined;
    key.value(plan?.keep === "kind" ? kindOf(this.peek(slot)) : this.peek(slot));
    if (plan === undefined || plan.use.versioned) key.count(versions[slot]);
    else if (layout.spellings.has(slot)) key.count(Number(versions[slot] === 1));
  }

  /** Leaves out the program's entries that a tick has done with, once it can only reach the nodes from `horizon` on. */
  write(key: Key, horizon: number): void {
    for (const slot of this.slots()) {
      const plan = slot < this.plans.length ? this.plans[slot] : undefined;
      if (plan?.external && plan.use.lastUse < horizon && this.isCovered(plan)) key.value(UNDECIDED);
      else this.writeEntry(key, slot);
    }
  }

  /** Entries whose names only came up while the tree ran belong to a state too. */
  private slots(): readonly number[] {
    while (this.slotCount < this.store.versions.length) this.kept.push(this.slotCount++);
    return this.kept;
  }

  save(): SavedEntries {
    const saved: unknown[] = [];
    for (const slot of this.slots()) saved.push(this.peek(slot), this.store.versions[slot]);
    return saved;
  }

  restore(saved: SavedEntries): void {
    let next = 0;
    // An undecided entry may turn out to be unset.
    this.store.blankings++;
    for (const slot of this.slots())
      this.store.restore(slot, saved[next++], (saved[next++] as number | undefined) ?? 0);
  }
}
