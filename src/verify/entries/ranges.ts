import type { Enums } from "../../blackboard/scope.ts";
import { t } from "../../define/t.ts";
import { toNumeric } from "../../script/values.ts";

/** All that tells the values of some entries apart. */
export interface Distinctions {
  readonly constants: readonly unknown[];
  readonly tested: boolean;
  readonly ordered: boolean;
  /** How many values, equal to no constant, may have to differ from each other. */
  readonly spare: number;
  readonly enums: Enums;
  /** Which numbers the entry can hold, if its type says that it holds nothing else. */
  readonly admits: ((value: number) => boolean) | undefined;
}

const isUnsigned = (value: number): boolean => Number.isInteger(value) && value >= 0;

/** Widest first. */
export const NUMBER_TYPES = [
  { type: t.number, admits: Number.isFinite },
  { type: t.integer, admits: Number.isInteger },
  { type: t.unsigned, admits: isUnsigned },
] as const;

/** Whether `representatives` has a value for each way in which the comparisons can come out. */
export function isFinitelyMany({ constants, ordered, spare }: Distinctions): boolean {
  const isPlain = (constant: unknown): boolean =>
    typeof constant === "boolean" ||
    (typeof constant === "string" && !ordered) ||
    (typeof constant === "number" && Math.abs(constant) < 2 ** 52);
  return constants.every(isPlain) && !(ordered && spare > 1);
}

function between(low: number, high: number): number {
  const whole = Math.floor(low) + 1;
  return whole < high ? whole : (low + high) / 2;
}

/** The constants, and a value for each gap around them. */
export function representatives(distinctions: Distinctions): unknown[] {
  const { constants, tested, ordered, spare, enums, admits } = distinctions;
  if (admits !== undefined) {
    const numbers = constants.flatMap((constant) => toNumeric(constant, enums) ?? []).map(Number);
    // The gap in which unsigned numbers begin must not be stood for by a negative one.
    const least = ordered && !admits(-1) ? [0] : [];
    return (around({ ...distinctions, constants: [...numbers, ...least] }) as number[]).filter(admits);
  }
  // Two entries that are only tested may both be true and still differ.
  const seemsBoolean = constants.length > 0 || (tested && spare === 1);
  const isBoolean = seemsBoolean && !ordered && constants.every((constant) => typeof constant === "boolean");
  return isBoolean ? [true, false] : around(distinctions);
}

function around({ constants, tested, ordered, spare, enums }: Distinctions): unknown[] {
  const words = [...new Set(constants.filter((constant) => typeof constant === "string"))];
  const numbers = constants.filter((constant) => typeof constant === "number" || typeof constant === "boolean");
  const isNumeric = words.every((word) => toNumeric(word, enums) !== undefined);
  const points = [...new Set([...numbers.map(Number), ...(tested ? [0] : [])])].sort((a, b) => a - b);
  const highest = Math.floor(Math.max(0, ...points, ...words.map((word) => Number(toNumeric(word, enums) ?? 0))));
  const others: unknown[] = [];
  for (let count = 1; others.length < spare; count++) {
    const other = isNumeric ? highest + count : `other${count === 1 ? "" : count}`;
    if (!words.includes(other as string)) others.push(other);
  }
  if (!ordered) return [...words, ...points, ...others];
  const below = (point: number, index: number): number =>
    index === 0 ? Math.ceil(point) - 1 : between(points[index - 1], point);
  return [...words, ...points.flatMap((point, index) => [below(point, index), point]), ...others];
}
