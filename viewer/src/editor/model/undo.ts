import type { FileEdit } from "../../../../src/xml/edits/index.ts";

/** Keystrokes in one place are undone together, unless this much time parts them. */
const PAUSE_MS = 1000;

/** A file, and the offsets of a tree in it and of the nodes that are selected. */
export interface Spot {
  readonly path: string;
  readonly tree?: number;
  readonly selection: readonly number[];
}

/** What takes one step back: edits, to be made from the last to the first, and where the user then stands. */
export interface Step {
  readonly changes: (readonly FileEdit[])[];
  readonly spot: Spot | undefined;
}

/** One history for the picture and the text, over all files. A step holds only the spans that it changed. */
export class UndoHistory {
  readonly past: Step[] = [];
  readonly future: Step[] = [];
  private typing: { readonly where: string; readonly at: number } | undefined;

  /** `where` names the field that is being typed in, if one is. */
  record(inverse: readonly FileEdit[], spot: Spot | undefined, where?: string): void {
    const at = performance.now();
    const goesOn = where !== undefined && this.typing?.where === where && at - this.typing.at < PAUSE_MS;
    if (goesOn) this.past[this.past.length - 1].changes.push(inverse);
    else this.past.push({ changes: [inverse], spot });
    this.typing = where === undefined ? undefined : { where, at };
    this.future.length = 0;
  }

  /** Makes one step of those from `index` on. */
  joinFrom(index: number): void {
    for (const { changes } of this.past.splice(index + 1)) this.past[index].changes.push(...changes);
  }

  /** `take` makes a step, and returns the one that reverses it. */
  travel(way: "back" | "on", take: (step: Step) => Step): void {
    const [from, to] = way === "back" ? [this.past, this.future] : [this.future, this.past];
    const step = from.pop();
    this.typing = undefined;
    if (step !== undefined) to.push(take(step));
  }

  /** No step can be taken through a file that is gone. */
  forgetMissing(exists: (path: string) => boolean): void {
    for (const steps of [this.past, this.future]) {
      const last = steps.findLastIndex(({ changes }) => changes.flat().some(({ path }) => !exists(path)));
      if (last >= 0) this.typing = undefined;
      steps.splice(0, last + 1);
    }
  }
}
