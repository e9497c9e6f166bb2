import type { Blueprint } from "../../compile/blueprint.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { Probe } from "../../engine/probe.ts";
import type { Tree } from "../../run/tree.ts";
import type { Roles } from "../reading/roles.ts";
import type { Step, Tape } from "../reading/tape.ts";
import type { Comparison } from "./comparison.ts";
import type { Counterparts } from "./counterparts.ts";
import type { Cursor } from "./cursor.ts";
import type { Entries } from "./entries.ts";
import type { Inputs } from "./inputs.ts";
import type { Plan } from "./plans.ts";

/** What the parts of one replay share. */
export interface Stage {
  readonly tape: Tape;
  readonly roles: Roles;
  readonly cursor: Cursor;
  readonly pairs: Counterparts;
  readonly entries: Entries;
  readonly inputs: Inputs;
  readonly comparison: Comparison;
  /** The tree as it was given, and its nodes as they are played. The two have the same shape. */
  readonly original: Blueprint<never>;
  readonly records: readonly NodeRecord[];
  readonly tree: Tree;
  readonly probe: Probe;
  /** By the index of a node. */
  readonly plans: readonly (Plan | undefined)[];
  /** The slots whose values the user gave. */
  readonly given: ReadonlySet<number>;
  /** The log has no blackboard, so only what the tree's own scripts write is known. */
  readonly isBlind: boolean;
  /** The log seems to be of BehaviorTree.CPP, where work that has ended between two ticks may still be halted. */
  readonly losesResults: boolean;
  /** The usual time between two ticks. */
  readonly periodMs: number;
  readonly now: number;
  /** The recorded step that is being played, if this tick is one. */
  readonly step: Step | undefined;
  /** Its index or, between steps, that of the next. */
  readonly stepIndex: number;
  /** The tree is being put where the recording begins. */
  readonly isPriming: boolean;
  /** Whether the recording answers for one of its nodes, in place of code. */
  isStoodIn(old: number): boolean;
  /** What a node gives a port, or else the port's default. */
  textOf(node: NodeRecord, port: string): string | undefined;
  defaultOf(node: NodeRecord, port: string): string | undefined;
  /** Moves the clock on to a mark of this tick. */
  reach(mark: number): void;
  /** Asks for a tick, should the recording have none near that time. */
  wakeAt(time: number): void;
  /** Notes what was worked out. Notes with one `sentence` are joined, and `%` stands for their nodes. */
  infer(sentence: string, node?: NodeRecord): void;
  /** Ends the replay. */
  ask(node: NodeRecord, question: { message: string; needs?: "mock" | "definition" | "entry"; key?: string }): never;
}
