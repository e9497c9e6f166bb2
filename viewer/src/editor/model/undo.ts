import type { FileEdit } from "../../../../src/xml/edits/index.ts";

/** Keystrokes in one place are undone together, unless there is this much time between them. */
const PAUSE_MS = 1000;

/** A file, and the offsets of a tree in it and of the nodes that are selected. */
export interface Spot {
  readonly path: string;
  readonly tree?: number;
  readonly selection: readonly number[];
}

/** What takes one step back: edits, to be made from the last to the first. They lead the user `from` one spot `to` another. */
export interface Step {
  readonly changes: (readonly FileEdit[])[];
  readonly to: Spot | undefined;
  from?: Spot;
  /** It takes back what came from the disk, or from another page. */
  readonly isOutside?: boolean;
}

export const pathsOf = ({ changes }: Step): string[] => changes.flat().map(({ path }) => path);

/** One history for the picture and the text, over all files. A step holds only the spans that it changed. */
export class UndoHistory {
  readonly past: Step[] = [];
  readonly future: Step[] = [];
  /** How many steps have been taken, either way. */
  travels = 0;
  private typing: { readonly where: string; readonly at: number } | undefined;

  /** `where` names the field that is being typed in, if one is. */
  record(step: Step, where?: string): Step {
    const at = performance.now();
    const goesOn = where !== undefined && this.typing?.where === where && at - this.typing.at < PAUSE_MS;
    if (goesOn) this.past[this.past.length - 1].changes.push(...step.changes);
    else this.past.push(step);
    this.typing = where === undefined ? undefined : { where, at };
    this.future.length = 0;
    return this.past[this.past.length - 1];
  }

  touches(path: string): boolean {
    return [...this.past, ...this.future].some((step) => pathsOf(step).includes(path));
  }

  /** Makes one step of those from `index` on. */
  joinFrom(index: number): void {
    for (const { changes, from } of this.past.splice(index + 1)) {
      this.past[index].changes.push(...changes);
      this.past[index].from = from;
    }
  }

  /** `take` makes a step, and returns the one that reverses it. */
  travel(way: "back" | "on", take: (step: Step) => Step): void {
    const [from, to] = way === "back" ? [this.past, this.future] : [this.future, this.past];
    const step = from.pop();
    this.typing = undefined;
    this.travels++;
    if (step !== undefined) to.push(take(step));
  }

  /** No step can be taken through a file that is gone. */
  forgetMissing(exists: (path: string) => boolean): void {
    for (const steps of [this.past, this.future]) {
      const last = steps.findLastIndex((step) => !pathsOf(step).every(exists));
      if (last >= 0) this.typing = undefined;
      steps.splice(0, last + 1);
    }
  }
}
