import { showValue } from "../blackboard/literals.ts";
import { ANY_SLOT, type Enums } from "../blackboard/scope.ts";
import type { Store } from "../blackboard/store.ts";
import { arithmetic, calculate, compare, compareNumbers, negate } from "./operators.ts";
import { Numeral, plain, toBoolean, toKindOf } from "./values.ts";

// What a step does to the machine's one register, the value so far.
/** Replaces it with the operand. */
export const LOAD = 0;
export const CALCULATE = 1;
export const COMPARE = 2;
/** A comparison inside a chain: if it holds, the operand is the left side of the next one. */
export const COMPARE_ON = 3;
export const TEST = 4;
export const NOT = 5;
export const NEGATE = 6;
/** Nothing: the step is there for its write. */
export const KEEP = 7;

/** No slot, or no operator. */
export const NONE = -1;
/** In place of an operator: the write may create its entry. */
export const CREATE = -2;

/**
 * One step of a compiled script. Each costs a turn of the loop, so a step does as much as it can: it reads an entry,
 * applies one operator, writes an entry and branches. `speed < 2` and `next := count + 1` are one step each.
 */
export class Step {
  /** It compares with a constant number, or it and the steps up to a write calculate with constant numbers. */
  numeric = false;
  /** The action of a numeric step that reads its own left side, where {@link runner} can take it. */
  shortcut = NONE;
  /** The slot to read into the register first. */
  from = NONE;
  action: number;
  /** The code of the action's operator. */
  operator = NONE;
  /** The operand is the entry in this slot, or else the value of `inner`, or else `constant`. */
  slot = NONE;
  inner: Step | undefined = undefined;
  constant: unknown = undefined;
  /** The slot to write the result to. */
  to = NONE;
  /** The operator's code in a write such as `+=`; {@link CREATE} for `:=`; {@link NONE} for `=`. */
  update = NONE;
  next: Step | undefined;
  /** Takes the place of `next` when the result is `false`. */
  ifFalse: Step | undefined;

  constructor(action: number, next: Step | undefined, ifFalse: Step | undefined) {
    this.action = action;
    this.next = next;
    this.ifFalse = ifFalse;
  }
}

/** What the steps of a script need off the fast path. */
export interface Names {
  readonly enums: Enums;
  /** Each slot's key as the script spells it. */
  readonly keys: Map<number, string>;
}

function unset(slot: number, names: Names): never {
  const key = names.keys.get(slot);
  throw new Error(`The entry "${key}" is not set. Set it first, as in ${key} := 0, or put it in quotes if it is text.`);
}

function read(store: Store, slot: number, names: Names): unknown {
  const value = store.read(slot);
  return value === undefined ? unset(slot, names) : typeof value === "string" ? asNumeral(store, slot, value) : value;
}

function asNumeral({ layout: { numerals } }: Store, slot: number, text: string): Numeral | string {
  const value = numerals.size === 0 ? undefined : (numerals.get(slot)?.get(text) ?? numerals.get(ANY_SLOT)?.get(text));
  return value === undefined ? text : new Numeral(text, value);
}

function keepKind(before: unknown, value: unknown, slot: number, names: Names): unknown {
  const held = plain(before, value);
  const kept = toKindOf(held, plain(value, held), names.enums);
  if (kept !== undefined) return kept;
  throw new Error(
    `The entry "${names.keys.get(slot)}" holds ${showValue(held)} and keeps its kind, so it cannot take ${showValue(value)}. Use another entry, or unset this one first.`,
  );
}

/**
 * The function that runs the steps from `first` on. Its own loop is a fast path for what most scripts are made of:
 * an entry compared with a constant, and an entry calculated from another and constants, in unboxed doubles.
 * A step that it cannot finish it leaves, untouched, to {@link run}.
 */
export function runner(first: Step, names: Names): (store: Store) => unknown {
  return (store) => {
    let step: Step | undefined = first;
    let holds = false;
    while (step.shortcut !== NONE) {
      const entry = store.numbers[step.from];
      if (Number.isNaN(entry)) break;
      if (step.shortcut === COMPARE) {
        holds = compareNumbers(step.operator, entry, step.constant as number);
        step = holds ? step.next : step.ifFalse;
        if (step === undefined) return holds;
      } else {
        let last = step;
        let result = entry;
        for (; ; last = last.next as Step) {
          result = calculate(last.operator, result, last.constant as number);
          if (last.to !== NONE) break;
        }
        if (Number.isNaN(store.numbers[last.to])) break;
        store.write(last.to, result);
        return last.next === undefined ? result : plain(run(last.next, result, store, names));
      }
    }
    return plain(run(step, holds, store, names));
  };
}

/** Takes any steps, from `first` on, and returns the register. */
export function run(first: Step, register: unknown, store: Store, names: Names): unknown {
  let value = register;
  let step: Step | undefined = first;
  while (step !== undefined) {
    const { from, action, operator, slot, to } = step;
    if (from !== NONE) value = read(store, from, names);
    let operand = step.constant;
    if (operand === undefined) {
      if (slot !== NONE) operand = read(store, slot, names);
      else if (step.inner !== undefined) operand = run(step.inner, undefined, store, names);
    }

    if (action === COMPARE) value = compare(operator, value, operand, names.enums);
    else if (action === CALCULATE) value = arithmetic(operator, value, operand);
    else if (action === LOAD) value = operand;
    else if (action === TEST || action === NOT) value = toBoolean(value, names.enums) === (action === TEST);
    else if (action === NEGATE) value = negate(operator, value);
    else if (action === COMPARE_ON) {
      const holds = compare(operator, value, operand, names.enums);
      value = holds && operand;
      step = holds ? step.next : step.ifFalse;
      continue;
    }

    if (to !== NONE) {
      const { update } = step;
      let held = store.read(to);
      if (typeof held === "string") held = asNumeral(store, to, held);
      if (update !== CREATE && held === undefined) unset(to, names);
      if (update > NONE) value = arithmetic(update, held, value);
      if (!(typeof held === "number" && typeof value === "number")) value = keepKind(held, value, to, names);
      store.write(to, value);
    }
    step = value === false ? step.ifFalse : step.next;
  }
  return value;
}
