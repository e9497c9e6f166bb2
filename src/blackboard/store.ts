import type { PortType } from "./port-type.ts";
import type { EntryAddress, KeyResolver, Layout, Scope } from "./scope.ts";
import { any } from "./value-types.ts";

/** Entries that no node names in the blueprint. They are one tree's own, so the blueprint never grows. */
interface LateEntries {
  readonly slots: Map<string, number>;
  readonly addresses: EntryAddress[];
}

/** Shared by all trees without entries, and replaced before it would be written. */
const EMPTY: never[] = [];

/** The blackboard values of one tree, by slot. `undefined` is an unset entry. */
export class Store {
  readonly layout: Layout;
  /** Where `numbers` has NaN. */
  values: unknown[];
  /** Numbers are kept apart, where a write allocates nothing; so a tree that only calculates makes no garbage. */
  numbers: number[];
  /** How often each slot was written. */
  versions: number[];
  /** Grows whenever an entry may have lost its value, so that a reader need not look each time. */
  blankings = 0;
  /** Hears of each write. */
  writeLog: { write(slot: number, value: unknown): void } | undefined = undefined;
  private late: LateEntries | undefined;

  constructor(layout: Layout) {
    this.layout = layout;
    const isEmpty = layout.initial.length === 0;
    this.values = isEmpty ? EMPTY : layout.initial.slice();
    this.numbers = isEmpty ? EMPTY : layout.initialNumbers.slice();
    this.versions = isEmpty ? EMPTY : layout.initialVersions.slice();
    this.late = undefined;
  }

  read(slot: number): unknown {
    const number = this.numbers[slot];
    return Number.isNaN(number) ? this.values[slot] : number;
  }

  write(slot: number, value: unknown): void {
    if (typeof value === "number" && !Number.isNaN(this.numbers[slot] + value)) this.numbers[slot] = value;
    else this.replace(slot, value);
    this.versions[slot]++;
    if (this.writeLog !== undefined) this.writeLog.write(slot, value);
  }

  /** Puts an entry back as it was. That is no write. */
  restore(slot: number, value: unknown, version: number): void {
    this.replace(slot, value);
    this.versions[slot] = version;
  }

  /** A write other than of one number over another. */
  private replace(slot: number, value: unknown): void {
    if (value === undefined || (typeof value === "string" && value.length === 0)) this.blankings++;
    this.values[slot] = value;
    this.numbers[slot] = typeof value === "number" ? value : Number.NaN;
  }

  /** The literal that a subtree was given, if `reader` is to have its text: the slot holds `007` as 7, for scripts. */
  spelling(slot: number, reader: PortType): string | undefined {
    const { spellings, anyReadings } = this.layout;
    return this.versions[slot] === 1 && (reader !== any || anyReadings.has(slot)) ? spellings.get(slot) : undefined;
  }

  /** Whether the text in a slot is a `json:` literal that a subtree was given, and not just text that starts so. */
  holdsJson(slot: number): boolean {
    return this.versions[slot] === 1 && this.layout.anyReadings.get(slot) === "json";
  }

  /** The slot of `key` as `scope` sees it, if there is one. */
  find(scope: Scope, key: string): number | undefined {
    const address = scope.locate(key);
    return address.scope.slots.get(address.key) ?? this.late?.slots.get(lateKey(address));
  }

  /** The slot of `key` as `scope` sees it, made if it is new. */
  slot(scope: Scope, key: string): number {
    return this.find(scope, key) ?? this.add(scope.locate(key));
  }

  /** Resolves keys that are only known while the tree runs. */
  resolver(scope: Scope): KeyResolver {
    return { enums: scope.enums, slot: (key) => this.slot(scope, key) };
  }

  address(slot: number): EntryAddress {
    const { addresses } = this.layout;
    return addresses[slot] ?? (this.late as LateEntries).addresses[slot - addresses.length];
  }

  private add(address: EntryAddress): number {
    if (this.values === EMPTY) [this.values, this.numbers, this.versions] = [[], [], []];
    this.numbers.push(Number.NaN);
    this.versions.push(0);
    const slot = this.values.push(undefined) - 1;
    this.late ??= { slots: new Map(), addresses: [] };
    this.late.slots.set(lateKey(address), slot);
    this.late.addresses.push(address);
    return slot;
  }
}

function lateKey({ scope, key }: EntryAddress): string {
  return `${scope.index}:${key}`;
}
