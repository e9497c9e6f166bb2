import type { Enums } from "../../blackboard/scope.ts";
import { t } from "../../define/t.ts";
import { compareNumbers, EQUAL, TOLERANCE } from "../../script/operators.ts";
import { toNumeric } from "../../script/values.ts";

/** All that tells the values of some entries apart. */
export interface Distinctions {
  readonly constants: readonly unknown[];
  readonly tested: boolean;
  readonly ordered: boolean;
  readonly equated: boolean;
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

/** Numbers that `==` takes for a constant although they are not, where they act unlike all of `plain`. */
function nearMisses(points: readonly number[], plain: readonly number[], distinctions: Distinctions): number[] {
  const { constants, tested, ordered, equated, spare, admits } = distinctions;
  if (!equated) return [];
  // Between entries that hold fractions `==` is not transitive, so each may be one step further out.
  if (spare > 1) {
    const hasThird = admits?.(0.5) === true && (points.length > 0 || spare > 2);
    const steps = Array.from({ length: hasThird ? spare : 0 }, (_, index) => (index + 1) * 0.75 * TOLERANCE);
    return (points.length > 0 ? points : plain.slice(0, 1)).flatMap((point) => steps.map((step) => point + step));
  }
  const equals = constants.filter((constant) => typeof constant !== "string").map(Number);
  const actOf = (value: number): string =>
    [
      tested && value === 0,
      ordered && points.map((point) => Math.sign(value - point)),
      equals.map((each) => compareNumbers(EQUAL, value, each)),
    ].join();
  const edges = points.flatMap((point) => [point - TOLERANCE, point, point + TOLERANCE]).sort((a, b) => a - b);
  const isCrowded = points.some((point, index) => point - points[index - 1] <= 2 * TOLERANCE);
  const seen = new Set(ordered || tested || isCrowded ? plain.map(actOf) : []);
  const middles = seen.size === 0 ? [] : edges.slice(1).map((edge, index) => (edge + edges[index]) / 2);
  return middles.filter((value) => seen.size < seen.add(actOf(value)).size);
}

function around(distinctions: Distinctions): unknown[] {
  const { constants, tested, ordered, spare, enums } = distinctions;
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
  const below = (point: number, index: number): number =>
    index === 0 ? Math.ceil(point) - 1 : between(points[index - 1], point);
  const plain = [...(ordered ? points.flatMap((point, index) => [below(point, index), point]) : points), ...others];
  const plainNumbers = plain.filter((value) => typeof value === "number");
  return [...words, ...plain, ...nearMisses(points, plainNumbers, distinctions)];
}
