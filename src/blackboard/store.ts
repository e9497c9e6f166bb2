import type { EntryAddress, KeyResolver, Layout, Scope } from "./scope.ts";

/** Entries that no node names in the blueprint. They are one tree's own, so the blueprint never grows. */
interface LateEntries {
  readonly slots: Map<string, number>;
  readonly addresses: EntryAddress[];
}

const NO_VERSIONS: number[] = [];

/** The blackboard values of one tree, by slot. `undefined` is an unset entry. */
export class Store {
  readonly layout: Layout;
  values: unknown[];
  /** How often each slot was written. */
  versions: number[];
  private late: LateEntries | undefined;

  constructor(layout: Layout) {
    this.layout = layout;
    this.values = layout.initial.slice();
    this.versions = this.values.length === 0 ? NO_VERSIONS : this.values.map((value) => (value === undefined ? 0 : 1));
    this.late = undefined;
  }

  read(slot: number): unknown {
    return this.values[slot];
  }

  write(slot: number, value: unknown): void {
    this.values[slot] = value;
    this.versions[slot]++;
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
    if (this.versions === NO_VERSIONS) this.versions = [];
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
