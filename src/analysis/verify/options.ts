import type { Status } from "../../core/status.ts";
import type { TreeOptions } from "../../core/tree.ts";

/** What happened in one tick. A node is named by its type, name or path; of several, any one counts. */
export interface TickView {
  /** The tree's result. A tick that threw gives IDLE. */
  readonly status: Status;
  started(node: string): boolean;
  /** It started or ran on. */
  ran(node: string): boolean;
  succeeded(node: string): boolean;
  failed(node: string): boolean;
  halted(node: string): boolean;
  /** It is RUNNING at the end of the tick. */
  running(node: string): boolean;
  /** Whether a condition is true in this tick, ticked or not. Of several, all must be. */
  holds(condition: string): boolean;
  /** An entry of the main tree's blackboard, at the end of the tick. */
  get(key: string): unknown;
}

/** What is to be proved. Nodes are named by type, name or path. */
export interface Claims {
  /** The action never runs in a tick in which the condition is false. */
  readonly guard?: readonly (readonly [condition: string, action: string])[];
  /** No two of a list are ever running together, not even within a tick. */
  readonly exclusive?: readonly (readonly string[])[];
  /** The second never starts unless the first has succeeded. */
  readonly before?: readonly (readonly [first: string, second: string])[];
  /** Each of these can run. */
  readonly reachable?: readonly string[];
  /** From every state, the tree can still finish. */
  readonly finishes?: boolean;
  /** By name: predicates that are true of every tick. Each must depend on its argument alone. */
  readonly always?: Readonly<Record<string, (tick: TickView) => boolean>>;
}

/** What is known of the world around a tree. */
export interface Setting extends Pick<TreeOptions, "preemption"> {
  /** Leaves that are conditions. */
  readonly conditions?: readonly string[];
  /** Actions that answer within their call. */
  readonly sync?: readonly string[];
  /** Actions that may run on, and may also finish in their starting tick. */
  readonly stateful?: readonly string[];
  /** Nodes to treat as unknown, although they have a definition. */
  readonly free?: readonly string[];
  /** The values that keys of the main tree's blackboard can have. */
  readonly set?: Readonly<Record<string, readonly unknown[]>>;
  /** The tree is not ticked again once it has finished. */
  readonly once?: boolean;
}

/** How far a search has come. */
export interface SearchProgress {
  readonly states: number;
  /** The length of the runs that are being explored. */
  readonly ticks: number;
  readonly seconds: number;
}

/** What `verify` takes. */
export interface VerifyOptions extends Claims, Setting {
  /** The cap on time; 60 unless given. */
  readonly maxSeconds?: number;
  /** The cap on the memory that states take, by an estimate; 512 unless given. */
  readonly maxMegabytes?: number;
  /** Called about once a second. */
  readonly onProgress?: (progress: SearchProgress) => void;
}
