import type { PortType } from "../../blackboard/port-type.ts";
import type { EntryAddress } from "../../blackboard/scope.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { t } from "../../define/t.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { memo } from "../../model/collections.ts";
import { didYouMean } from "../../model/suggest.ts";
import { scopedName } from "../../observe/scoped-names.ts";
import type { FreeNode } from "../free-nodes.ts";
import type { Setting } from "../options.ts";
import type { Formula } from "../properties/formula.ts";
import { type EntryUse, EntryUses } from "./entry-uses.ts";
import { misfit } from "./input-checks.ts";
import { isFinitelyMany, NUMBER_TYPES, representatives } from "./ranges.ts";

const NUMBERS = NUMBER_TYPES.map(({ type }) => type);
/** Stands for any text that is no number. */
const TEXT = "some text";
const FRACTION = /\/|\d\.\d|\de-/;

/** How the search treats one entry. */
export interface EntryPlan {
  readonly slot: number;
  /** Its key, after the path of its subtree if it has one; and that in braces. */
  readonly name: string;
  readonly label: string;
  readonly use: EntryUse;
  /** What of it belongs to a state: its value, only what kind of value it holds, or nothing. */
  readonly keep: "value" | "kind" | "nothing";
  /** Whether the user gave its values. */
  readonly isListed: boolean;
  /** The program around the tree may write it between any two ticks. */
  readonly external: boolean;
  /** It counts as given only because the program is likely to set it. */
  readonly isLikelyGiven: boolean;
  /** It starts with any value of its range. */
  readonly startsOpen: boolean;
  /** It keeps the literal that its subtree was given. */
  readonly constant: boolean;
  /** The values to try, where a free node or that program writes it. */
  readonly range: readonly unknown[] | undefined;
  /** Why those values may not be all that matter. */
  readonly unbounded: string | undefined;
  /** The values that it may hold only as samples of whatever is written, and whether there are none. */
  readonly samples: readonly unknown[];
  readonly isExact: boolean;
  /** It may hold what a port of a free node cannot read. */
  readonly mayMisfit: boolean;
  /** The free nodes that may write it only for all that is known of their ports. */
  readonly guessedWriters: readonly NodeRecord[];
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
  uses.forEach(({ tested, checked, compared, opaque }, slot) => {
    if (tested || checked || compared.length > 0 || opaque !== undefined) deciding.add(families[slot]);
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

export function keysOf({ layout }: Blueprint<never>): string[] {
  return layout.addresses.map(nameOfEntry);
}

function findSlot(blueprint: Blueprint<never>, key: string): number {
  const { root } = blueprint.layout;
  return root.slots.get(root.locate(key).key) ?? (key.includes("/") ? keysOf(blueprint).indexOf(key) : -1);
}

export function hasKey(blueprint: Blueprint<never>, key: string): boolean {
  return findSlot(blueprint, key) >= 0;
}

/** The slot of a key of the main tree's blackboard, or of `subtree/key`. */
export function slotOfKey(blueprint: Blueprint<never>, key: string): number {
  const slot = findSlot(blueprint, key);
  if (slot >= 0) return slot;
  throw new RangeError(`No node uses the key "${key}".${didYouMean(key, keysOf(blueprint))}`);
}

function listedValues(blueprint: Blueprint<never>, set: Setting["set"] = {}): Map<number, readonly unknown[]> {
  return new Map(
    Object.entries(set).map(([key, values]) => {
      if (Array.isArray(values) && values.length > 0) return [slotOfKey(blueprint, key), values];
      throw new TypeError(`The values of "${key}" are a list of one or more, as in set: { ${key}: [1, 2] }.`);
    }),
  );
}

/** What the free nodes do with one entry. */
interface FreeUse {
  /** The type of each write, if it is known. */
  readonly written: (PortType | undefined)[];
  readonly read: PortType[];
  readonly guessedWriters: NodeRecord[];
  isRequired: boolean;
}

function findFreeUses(uses: readonly EntryUse[], free: readonly (FreeNode | undefined)[]): FreeUse[] {
  const found = uses.map((): FreeUse => ({ written: [], read: [], guessedWriters: [], isRequired: false }));
  for (const { node, writes, guessedWrites, typedInputs, typedOutputs, needs } of free.filter(
    (each) => each !== undefined,
  )) {
    for (const slot of writes) found[slot].written.push(typedOutputs.find((port) => port.slot === slot)?.type);
    for (const slot of guessedWrites) found[slot].guessedWriters.push(node);
    for (const { slot, type } of typedInputs) found[slot].read.push(type);
    for (const { slot } of node.required) if (slot >= 0) found[slot].isRequired = true;
    for (const { slot } of needs) if (slot >= 0) uses[slot].read = true;
  }
  return found;
}

/** Whether a script can make what a port of this type refuses, from values that it takes. */
function mayLeave(type: PortType, script: string): boolean {
  if (type === t.number || type === t.string) return false;
  return type === t.integer
    ? FRACTION.test(script)
    : type !== t.unsigned || FRACTION.test(script) || script.includes("-");
}

/** Decides, for each slot, what a state holds of it and which values it ranges over. `asked` are read by predicates. */
export function planEntries(
  blueprint: Blueprint<never>,
  free: readonly (FreeNode | undefined)[],
  setting: Setting,
  formulas: readonly Formula[],
  asked: ReadonlySet<number>,
): { readonly entries: readonly EntryPlan[]; readonly inputs: EntryUses["inputs"] } {
  const { layout } = blueprint;
  const found = new EntryUses(blueprint, free, formulas);
  const { uses, comparisons, calculations } = found;
  const listed = listedValues(blueprint, setting.set);
  const fixed = new Set(setting.fixed?.map((key) => findSlot(blueprint, key)));
  const given = new Set([...listed.keys(), ...fixed, ...(setting.given ?? []).map((key) => findSlot(blueprint, key))]);
  const likely = new Set(setting.likelyGiven?.map((key) => findSlot(blueprint, key)));
  for (const slot of asked)
    Object.assign(uses[slot], { read: true, lastUse: Infinity, opaque: "a predicate reads it" });
  const frees = findFreeUses(uses, free);
  const families = findFamilies(found);

  const hasWriters = (slot: number): boolean => frees[slot].written.length > 0;
  const isSupplied = (slot: number): boolean =>
    given.has(slot) || (!uses[slot].created && !hasWriters(slot) && layout.addresses[slot].scope === layout.root);
  const isOpen = (slot: number): boolean => hasWriters(slot) || isSupplied(slot);
  const isSampled = (slot: number): boolean => isOpen(slot) && !listed.has(slot);
  const isFew = (slot: number): boolean => !uses[slot].copied && !uses[slot].computed && !isSampled(slot);
  const isText = (type: PortType | undefined): boolean => type?.family === "string";
  const valuesOf = (slot: number): unknown[] =>
    [...uses[slot].assigned, ...(listed.get(slot) ?? []), layout.initial[slot]].filter((value) => value !== undefined);
  /** The values that are known to reach the entries of a family. */
  const knownIn = memo((family: number[]) =>
    family.flatMap((slot) => [
      ...valuesOf(slot),
      ...(isSampled(slot) && frees[slot].written.includes(t.string) ? [TEXT] : []),
    ]),
  );

  frees.forEach(({ read }, slot) => {
    const refuses = (type: PortType): boolean =>
      knownIn(families[slot]).some((value) =>
        value !== TEXT || !isText(type) ? misfit(type, value, layout.enums) : false,
      ) ||
      (uses[slot].computed && calculations.some(({ to, script }) => to === slot && mayLeave(type, script)));
    if (![...new Set(read)].some(refuses)) return;
    uses[slot].checked = true;
    for (const member of families[slot]) uses[member].read = true;
  });
  const deciding = findDeciding(found, families);

  /** Whether all that free nodes write to it has one of these types. */
  const isOf = (slot: number, wanted: readonly unknown[]): boolean =>
    hasWriters(slot) && frees[slot].written.every((type) => wanted.includes(type));

  /** Values of its type, which an entry of another type needs in order to equal it. */
  const samplesOf = (slot: number): unknown[] =>
    isOf(slot, [t.boolean]) ? [false, true] : isOf(slot, NUMBERS) ? [1] : [];

  /** The same values as an entry holds them, if its writers say that it is text, which need not be a number. */
  function spelt(slot: number, values: readonly unknown[]): unknown[] {
    const { written } = frees[slot];
    if (!written.some(isText) && !uses[slot].joined) return [...values];
    const others = written.every(isText) ? [] : values;
    const hasWord = values.some((value) => typeof value === "string" && value.startsWith("other"));
    return [...new Set([...others, ...values.map(String), ...(hasWord && !uses[slot].checked ? [] : [TEXT])])];
  }

  function rangeOf(slot: number): Pick<EntryPlan, "range" | "unbounded"> {
    const family = families[slot];
    if (isOf(slot, [t.boolean])) return { range: [true, false], unbounded: undefined };
    if (!deciding.has(family)) {
      const sample = isOf(slot, NUMBERS) ? 1 : (knownIn(family)[0] ?? (uses[slot].joined ? TEXT : 1));
      return { range: spelt(slot, [sample]), unbounded: undefined };
    }

    const members = family.map((member) => uses[member]);
    const pairs = comparisons.filter(([one]) => families[one] === family);
    const isMutual = pairs.some((pair) => !pair.some(isFew));
    const distinctions = {
      constants: family.flatMap((each) => [
        ...uses[each].compared,
        ...(pairs.length > 0 ? [...valuesOf(each), ...samplesOf(each)] : []),
      ]),
      tested: members.some(({ tested }) => tested),
      ordered: members.some(({ ordered }) => ordered),
      equated: members.some(({ equated }) => equated),
      spare: isMutual ? Math.max(family.length, 2) : 1,
      enums: layout.enums,
      admits: NUMBER_TYPES.findLast((_, from) => isOf(slot, NUMBERS.slice(from)))?.admits,
    };
    const isBounded = isFinitelyMany(distinctions) && !(isMutual && members.some(({ computed }) => computed));
    const unbounded =
      members.find(({ opaque }) => opaque)?.opaque ??
      (isBounded ? undefined : "a few values cannot cover its comparisons");
    const hasClues = unbounded === undefined || distinctions.tested || distinctions.constants.length > 0;
    return { range: spelt(slot, hasClues ? representatives(distinctions) : []), unbounded };
  }

  const ranges = uses.map(({ read }, slot) =>
    read && isSampled(slot) ? rangeOf(slot) : { range: listed.get(slot), unbounded: undefined },
  );
  const samplesIn = memo((family: number[]) =>
    family
      .flatMap((slot) => (isSampled(slot) ? (ranges[slot].range ?? []) : []))
      .filter((value) => !knownIn(family).includes(value)),
  );
  const isExact = memo((family: number[]) => !family.some(isSampled));
  const entries = uses.map((use, slot): EntryPlan => {
    const { range, unbounded } = ranges[slot];
    const family = families[slot];
    const isLikelyGiven = likely.has(slot) && isSupplied(slot) && !given.has(slot);
    const isGiven = given.has(slot) || isLikelyGiven;
    return {
      slot,
      name: nameOfEntry(layout.addresses[slot]),
      label: labelOfEntry(layout.addresses[slot]),
      use,
      keep: use.read && deciding.has(family) ? "value" : use.read || frees[slot].isRequired ? "kind" : "nothing",
      isListed: listed.has(slot),
      external: isSupplied(slot) && !fixed.has(slot),
      isLikelyGiven,
      startsOpen: isSupplied(slot),
      constant: !use.written && !isOpen(slot),
      // Nothing says that the program sets it at all.
      range:
        use.read && isSupplied(slot) && !isGiven
          ? [undefined, ...(range ?? [])]
          : (range ?? (isGiven ? [1] : undefined)),
      unbounded,
      samples: samplesIn(family),
      isExact: isExact(family),
      mayMisfit: use.checked || use.computed,
      guessedWriters: frees[slot].guessedWriters,
    };
  });
  return { entries, inputs: found.inputs };
}
