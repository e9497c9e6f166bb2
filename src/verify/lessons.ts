import type { Definition } from "../define/definition.ts";

/**
 * States merge because they leave out all that seems not to matter. What a control's or a predicate's code needs cannot
 * be seen beforehand, so a search assumes that it needs nothing, and starts again whenever it meets a need.
 * The first need is always met, since until then nothing that was left out has mattered.
 */
export class Lessons {
  /** Controls that tick a child again, or out of order, within one call. */
  readonly looping = new Set<Definition>();
  /** Controls that tick a child with `displaces`. */
  readonly displacing = new Set<Definition>();
  /** Nodes that wait for a time of unknown length. */
  readonly timing = new Set<Definition>();
  /** What predicates ask: events and conditions, each as a letter and a selector; and slots. */
  readonly questions = new Set<string>();
  readonly slots = new Set<number>();

  get count(): number {
    return this.looping.size + this.displacing.size + this.timing.size + this.questions.size + this.slots.size;
  }
}
