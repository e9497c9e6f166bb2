import { accessSync, constants, openSync, readdirSync, rmSync } from "node:fs";
import { join, parse, resolve } from "node:path";
import { systemReason } from "../files/read-text.ts";

/** A file that has just been made. */
export interface NewFile {
  readonly path: string;
  readonly file: number;
}

/** For an option that says how many files to keep. */
export function checkCount(option: string, count: number): void {
  if (count === Infinity || (Number.isInteger(count) && count > 0)) return;
  throw new RangeError(`${option} is a whole number, 1 or more; not ${count}.`);
}

/** The files `trip-1.twlog`, `trip-2.twlog` and so on for `trip.twlog`, whichever process has written them. */
export class LogSeries {
  private readonly path: string;
  private readonly keep: number;

  constructor(path: string, keep = Infinity) {
    this.path = path;
    this.keep = keep;
  }

  /** Throws what would keep the first file from being made. */
  checkFolder(): void {
    try {
      accessSync(`${parse(resolve(this.path)).dir}/`, constants.W_OK);
    } catch (cause) {
      throw new Error(`Cannot record to ${this.path}: ${systemReason(cause)}.`, { cause });
    }
  }

  /** Its number is above all others, so that the order holds when old files are gone. */
  create(): NewFile {
    for (let number = (this.numbers().at(-1) ?? 0) + 1; ; number++) {
      const path = this.pathOf(number);
      try {
        return { path, file: openSync(path, "wx") };
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      }
    }
  }

  /** Deletes all but the last files. The last `whole` belong together, and all stay. */
  prune(whole = 1): void {
    if (this.keep === Infinity) return;
    for (const number of this.numbers().slice(0, -Math.max(this.keep, whole)))
      rmSync(this.pathOf(number), { force: true });
  }

  private pathOf(number: number): string {
    const { dir, name, ext } = parse(this.path);
    return join(dir, `${name}-${number}${ext}`);
  }

  private numbers(): number[] {
    const { dir, name, ext } = parse(resolve(this.path));
    return readdirSync(dir, { withFileTypes: true })
      .filter((entry) => entry.isFile() && entry.name.startsWith(`${name}-`) && entry.name.endsWith(ext))
      .map((entry) => entry.name.slice(name.length + 1, -ext.length))
      .filter((digits) => /^[1-9]\d{0,8}$/.test(digits))
      .map(Number)
      .sort((a, b) => a - b);
  }
}
