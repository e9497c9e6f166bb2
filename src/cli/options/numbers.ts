import { InvalidArgumentError } from "commander";
import { parseNumber } from "../../blackboard/literals.ts";

function numberWhere(fits: (value: number) => boolean, expected: string): (text: string) => number {
  return (text) => {
    const value = parseNumber(text);
    if (value === undefined || !fits(value)) throw new InvalidArgumentError(`Give ${expected}.`);
    return value;
  };
}

export const count = numberWhere((n) => Number.isInteger(n) && n > 0, "a whole number, 1 or more");
export const milliseconds = numberWhere((ms) => ms >= 0 && ms < Infinity, "milliseconds, 0 or more");
export const positive = numberWhere((n) => n > 0, "a number above 0");
export const wholeNumber = numberWhere((n) => Number.isSafeInteger(n) && n >= 0, "a whole number");
