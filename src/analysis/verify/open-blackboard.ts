import { parseNumber } from "../../blackboard/literals.ts";
import type { TreeState } from "../../core/tree-state.ts";
import type { World } from "./choices.ts";
import type { ValueKeys } from "./data.ts";
import type { EntryPlan } from "./entry-plan.ts";

/** What an entry holds from a free write until something reads it. Only then does the search branch on its values. */
const UNDECIDED = Symbol("any value");
const WRITE = [true, false];

/** The values and versions of the entries that belong to a state, in turn. */
export type SavedEntries = readonly unknown[];

function kindOf(value: unknown): string {
  if (typeof value !== "string") return value === undefined ? "" : (typeof value).slice(0, 2);
  return value === "" ? "empty" : parseNumber(value) === undefined ? "text" : "digits";
}

/** A tree's blackboard, in which entries may hold any value of their range. */
export class OpenBlackboard {
  /** While this is off, a read sees an undecided entry as it is. */
  deciding = false;
  private readonly engine: TreeState;
  private readonly plans: readonly EntryPlan[];
  private readonly kept: readonly EntryPlan[];
  private readonly external: readonly EntryPlan[];
  private readonly world: World;
  private readonly keys: ValueKeys;

  constructor(engine: TreeState, plans: readonly EntryPlan[], world: World, keys: ValueKeys) {
    engine.boxNumbers();
    this.engine = engine;
    this.plans = plans;
    this.world = world;
    this.keys = keys;
    this.kept = plans.filter(({ keep }) => keep !== "nothing");
    this.external = plans.filter(({ external, range }) => external && range !== undefined);
    for (const plan of plans) {
      if (plan.range === undefined) continue;
      if (plan.use.read) this.decideOnRead(plan, plan.range);
      if (plan.given || plan.external) engine.write(plan.slot, this.anyValue(plan));
    }
  }

  private decideOnRead(entry: EntryPlan, range: readonly unknown[]): void {
    let held = this.engine.values[entry.slot];
    Object.defineProperty(this.engine.values, entry.slot, {
      get: () => {
        if (held !== UNDECIDED || !this.deciding) return held;
        const { label, unbounded } = entry;
        if (unbounded !== undefined) this.world.doubt(`${label} cannot be bounded: ${unbounded}. Set its values.`);
        if (range.length === 0) this.world.giveUp();
        held = this.world.choose({ about: "value", entry }, range);
        return held;
      },
      set(value) {
        held = value;
      },
    });
  }

  private anyValue({ given, range }: EntryPlan): unknown {
    return given && range?.length === 1 ? range[0] : UNDECIDED;
  }

  /** What an entry holds, without deciding it. */
  peek(slot: number): unknown {
    const { deciding } = this;
    this.deciding = false;
    const value = this.engine.values[slot];
    this.deciding = deciding;
    return value;
  }

  /** A free node may write these. One that `succeeds` leaves none unset. */
  mayWrite(slots: readonly number[], succeeds: boolean): void {
    for (const slot of slots) {
      const entry = this.plans[slot];
      const { keep, range, use } = entry;
      const held = this.peek(slot);
      // Where the write may bring back what is there already, it covers the case of no write.
      const covers = keep !== "value" || held === UNDECIDED || range?.includes(held) === true;
      const isCertain = keep === "nothing" || (held === undefined ? succeeds : covers && !use.watched);
      if (isCertain || this.world.choose({ about: "write", entry }, WRITE))
        this.engine.write(slot, this.anyValue(entry));
    }
  }

  /** Lets the program around the tree write the entries whose updates the tree watches. */
  beginTick(): void {
    for (const { slot, use } of this.external) if (use.watched) this.mayWrite([slot], false);
  }

  /** Forgets the values of the other entries that the program writes. */
  endTick(): void {
    for (const entry of this.external) if (!entry.use.watched) this.engine.write(entry.slot, this.anyValue(entry));
  }

  /** All that can matter of one entry. */
  keyOf(slot: number): string {
    const { layout, versions } = this.engine;
    const plan = this.plans[slot];
    const value = this.peek(slot);
    const text = plan?.keep === "kind" ? kindOf(value) : this.keys.of(value);
    if (plan === undefined || plan.use.versioned) return `${text}@${versions[slot]};`;
    return versions[slot] === 1 && layout.spellings.has(slot) ? `${text}!;` : `${text};`;
  }

  key(): string {
    let text = "";
    for (const { slot, constant } of this.kept) if (!constant) text += this.keyOf(slot);
    // Entries whose names only came up while the tree ran.
    for (let slot = this.plans.length; slot < this.engine.values.length; slot++) text += this.keyOf(slot);
    return text;
  }

  private slots(): number[] {
    const slots = this.kept.map(({ slot }) => slot);
    for (let slot = this.plans.length; slot < this.engine.values.length; slot++) slots.push(slot);
    return slots;
  }

  save(): SavedEntries {
    const saved: unknown[] = [];
    for (const slot of this.slots()) saved.push(this.peek(slot), this.engine.versions[slot]);
    return saved;
  }

  restore(saved: SavedEntries): void {
    const { values, versions } = this.engine;
    this.slots().forEach((slot, index) => {
      values[slot] = saved[2 * index];
      versions[slot] = (saved[2 * index + 1] as number | undefined) ?? 0;
    });
  }
}
