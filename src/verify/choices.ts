import type { NodeRecord } from "../engine/node-record.ts";
import type { EntryPlan } from "./entries/entry-plan.ts";

/** Something that the tree does not decide. */
export type Question =
  /** A free node's answer, in its first tick or a later one; whether it gives that at once, can start, or has data. */
  | { readonly about: "answer" | "first" | "instant" | "start" | "data"; readonly node: NodeRecord }
  /** For a property: the value of a condition that was not ticked, or whose input has changed since. */
  | { readonly about: "truth" | "change"; readonly node: NodeRecord }
  /** Whether a timer is due; has run out unseen; or whether an action had ended before it was to be halted. */
  | { readonly about: "timer" | "lapse" | "settled"; readonly node: NodeRecord }
  /** Whether a free parent ticks this child; a random order; a long count. */
  | { readonly about: "turn" | "order" | "count"; readonly node: NodeRecord }
  /** In BehaviorTree.CPP: whether a free parent halts or resets this child; whether a finished action starts again. */
  | { readonly about: "halt" | "reset" | "restart"; readonly node: NodeRecord }
  /** In BehaviorTree.CPP: whether a Delay of no time is still waiting when it first looks. */
  | { readonly about: "race"; readonly node: NodeRecord }
  /** What an entry holds; whether it is written. */
  | { readonly about: "value" | "write"; readonly entry: EntryPlan };

/** Decides questions: the search tries every option in turn, and a replay follows a script. */
export interface Chooser {
  /** The index of the option to take. */
  choose(question: Question, options: readonly unknown[]): number;
  /** Called where a tick could meet another. Returns whether to give it up, since all that follows is known. */
  meet?(position: NodeRecord): boolean;
}

/** What the parts of a simulation need of the whole. */
export interface World {
  choose<T>(question: Question, options: readonly T[]): T;
  /** Notes why the search cannot be exhaustive. */
  doubt(reason: string): void;
  /** Ends this tick with no successor. */
  giveUp(): void;
}
