import type { EntryAddress } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { t } from "../../define/t.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { didYouMean } from "../../model/suggest.ts";
import { scopedName } from "../../observe/scoped-names.ts";
import type { FreeNode } from "../free-nodes.ts";
import type { Setting } from "../options.ts";
import { type EntryUse, EntryUses } from "./entry-uses.ts";
import { isFinitelyMany, NUMBER_TYPES, representatives } from "./ranges.ts";

const NUMBERS = NUMBER_TYPES.map(({ type }) => type);

/** How the search treats one entry. */
export interface EntryPlan {
  readonly slot: number;
  /** `{key}`, with the path of its subtree if it has one. */
  readonly label: string;
  readonly use: EntryUse;
  /** What of it belongs to a state: its value, only what kind of value it holds, or nothing. */
  readonly keep: "value" | "kind" | "nothing";
  /** Whether the user gave its values. */
  readonly given: boolean;
  /** No node writes it, so the program around the tree does, between any two ticks. */
  readonly external: boolean;
  /** It starts with any value of its range. */
  readonly startsOpen: boolean;
  /** It keeps the literal that its subtree was given. */
  readonly constant: boolean;
  /** The values to try, where a free node or that program writes it. */
  readonly range: readonly unknown[] | undefined;
  /** Why those values may not be all that matter. */
  readonly unbounded: string | undefined;
}

/** Puts entries that are copied to each other or compared into one family, since they need the same values. */
function findFamilies({ uses, copies, comparisons }: EntryUses): number[][] {
  const families = uses.map((_, slot) => [slot]);
  for (const [a, b] of [...copies, ...comparisons]) {
    if (families[a] === families[b]) continue;
    const [small, large] = [families[a], families[b]].sort((one, other) => one.length - other.length);
    for (const slot of small) {
      large.push(slot);
      families[slot] = large;
    }
  }
  return families;
}

/** The families whose values can change what the tree does. */
function findDeciding({ uses, comparisons, calculations }: EntryUses, families: number[][]): Set<number[]> {
  const deciding = new Set(comparisons.map(([slot]) => families[slot]));
  uses.forEach(({ tested, compared, opaque }, slot) => {
    if (tested || compared.length > 0 || opaque !== undefined) deciding.add(families[slot]);
  });
  for (let known = -1; known < deciding.size; ) {
    known = deciding.size;
    for (const { from, to, node } of calculations) {
      for (const slot of deciding.has(families[to]) ? from : []) {
        uses[slot].opaque ??= `${node.path} calculates with it`;
        deciding.add(families[slot]);
      }
    }
  }
  return deciding;
}

function nameOfEntry({ scope, key }: EntryAddress): string {
  return scopedName(scope.path, key);
}

export function labelOfEntry(address: EntryAddress): string {
  return `{${nameOfEntry(address)}}`;
}

/** The slot of a key of the main tree's blackboard, or of `subtree/key`. */
export function slotOfKey({ layout }: Blueprint<never>, key: string): number {
  const known = layout.addresses.map(nameOfEntry);
  const slot = layout.root.slots.get(layout.root.locate(key).key) ?? known.indexOf(key);
  if (slot >= 0) return slot;
  throw new RangeError(`No node uses the key "${key}".${didYouMean(key, known)}`);
}

function givenValues(blueprint: Blueprint<never>, set: Setting["set"] = {}): Map<number, readonly unknown[]> {
  return new Map(
    Object.entries(set).map(([key, values]) => {
      if (Array.isArray(values) && values.length > 0) return [slotOfKey(blueprint, key), values];
      throw new TypeError(`The values of "${key}" are a list of one or more, as in set: { ${key}: [1, 2] }.`);
    }),
  );
}

/** Decides, for each slot, what a state holds of it and which values it ranges over. `asked` are read by predicates. */
export function planEntries(
  blueprint: Blueprint<never>,
  free: readonly (FreeNode | undefined)[],
  set: Setting["set"],
  asked: ReadonlySet<number>,
): { readonly entries: readonly EntryPlan[]; readonly inputs: EntryUses["inputs"] } {
  const { layout } = blueprint;
  const found = new EntryUses(blueprint, free);
  const { uses, comparisons } = found;
  const given = givenValues(blueprint, set);
  for (const slot of asked) Object.assign(uses[slot], { read: true, opaque: "a predicate reads it" });
  const writers = uses.map((): NodeRecord[] => []);
  const required = new Set<number>();
  for (const { node, kind, writes } of free.filter((each) => each !== undefined)) {
    for (const slot of writes) writers[slot].push(node);
    if (kind === "async" || kind === "stateful") for (const { slot } of node.required) required.add(slot);
  }
  const families = findFamilies(found);
  const deciding = findDeciding(found, families);

  const isUnwritten = (slot: number): boolean => !uses[slot].written && writers[slot].length === 0;
  const isSupplied = (slot: number): boolean =>
    given.has(slot) ||
    (!uses[slot].created && writers[slot].length === 0 && layout.addresses[slot].scope === layout.root);
  const isOpen = (slot: number): boolean => writers[slot].length > 0 || isSupplied(slot);
  const isListed = (slot: number): boolean =>
    !uses[slot].copied && !uses[slot].computed && (given.has(slot) || !isOpen(slot));
  const valuesOf = (slot: number): unknown[] =>
    [...uses[slot].assigned, ...(given.get(slot) ?? []), layout.initial[slot]].filter((value) => value !== undefined);

  /** Whether all that free nodes write to it has one of these types. */
  function isOf(slot: number, wanted: readonly unknown[]): boolean {
    const ports = writers[slot].flatMap(({ bindings }) => bindings.filter((binding) => binding.slot === slot));
    return ports.length >= Math.max(writers[slot].length, 1) && ports.every(({ port }) => wanted.includes(port.type));
  }

  /** Values of its type, which an entry of another type needs in order to equal it. */
  const samplesOf = (slot: number): unknown[] =>
    isOf(slot, [t.boolean]) ? [false, true] : isOf(slot, NUMBERS) ? [1] : [];

  function rangeOf(slot: number): Pick<EntryPlan, "range" | "unbounded"> {
    const family = families[slot];
    if (isOf(slot, [t.boolean])) return { range: [true, false], unbounded: undefined };
    if (!deciding.has(family)) return { range: [family.flatMap(valuesOf)[0] ?? 1], unbounded: undefined };

    const members = family.map((member) => uses[member]);
    const pairs = comparisons.filter(([one]) => families[one] === family);
    const isMutual = pairs.some((pair) => !pair.some(isListed));
    const distinctions = {
      constants: family.flatMap((each) => [
        ...uses[each].compared,
        ...(pairs.length > 0 ? [...valuesOf(each), ...samplesOf(each)] : []),
      ]),
      tested: members.some(({ tested }) => tested),
      ordered: members.some(({ ordered }) => ordered),
      spare: isMutual ? Math.max(family.length, 2) : 1,
      enums: layout.enums,
      admits: NUMBER_TYPES.findLast((_, from) => isOf(slot, NUMBERS.slice(from)))?.admits,
    };
    const isBounded = isFinitelyMany(distinctions) && !(isMutual && members.some(({ computed }) => computed));
    const unbounded =
      members.find(({ opaque }) => opaque)?.opaque ?? (isBounded ? undefined : "no few values cover its comparisons");
    const hasClues = unbounded === undefined || distinctions.tested || distinctions.constants.length > 0;
    return { range: hasClues ? representatives(distinctions) : [], unbounded };
  }

  const entries = uses.map((use, slot): EntryPlan => {
    const external = isUnwritten(slot) && isSupplied(slot);
    const isRanged = use.read && isOpen(slot) && !given.has(slot);
    const { range, unbounded } = isRanged ? rangeOf(slot) : { range: given.get(slot), unbounded: undefined };
    return {
      slot,
      label: labelOfEntry(layout.addresses[slot]),
      use,
      keep: use.read && deciding.has(families[slot]) ? "value" : use.read || required.has(slot) ? "kind" : "nothing",
      given: given.has(slot),
      external,
      startsOpen: isSupplied(slot),
      constant: isUnwritten(slot) && !external,
      // Nothing says that the program sets it at all.
      range: isSupplied(slot) && isRanged ? [undefined, ...(range ?? [])] : range,
      unbounded,
    };
  });
  return { entries, inputs: found.inputs };
}
