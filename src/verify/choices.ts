import type { NodeRecord } from "../engine/node-record.ts";
import type { EntryPlan } from "./entries/entry-plan.ts";

/** Something that the tree does not decide. */
export type Question =
  /** A free node's answer, start or data; a timer; whether a free parent ticks this child; a random order; a long count. */
  | { readonly about: "answer" | "start" | "data" | "timer" | "turn" | "order" | "count"; readonly node: NodeRecord }
  /** In BehaviorTree.CPP: whether a free parent halts or resets this child; whether a finished action starts again. */
  | { readonly about: "halt" | "reset" | "restart"; readonly node: NodeRecord }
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
