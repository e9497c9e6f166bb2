import type { Status } from "../model/status.ts";
import { didYouMean } from "../model/suggest.ts";
import type { Target } from "../model/target.ts";
import type { TreeOptions } from "../run/tree.ts";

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

/** A trigger, what must follow it, and maybe how soon. */
export type Response = readonly [
  trigger: string,
  response: string,
  within?: { readonly ticks: number } | { readonly ms: number },
];

/** What is to be proved. Nodes are named by type, name or path. */
export interface Claims {
  /** The action never runs in a tick in which the condition is false. That may be `!Name`, a subtree or an expression. */
  readonly guard?: readonly (readonly [condition: string, action: string])[];
  /** No two of a list are ever running together, not even within a tick. */
  readonly exclusive?: readonly (readonly string[])[];
  /** The second never starts unless the first has succeeded. */
  readonly before?: readonly (readonly [first: string, second: string])[];
  /** Expressions that are not true at the end of any tick, such as `running(Drive) && holds(EStop)`. */
  readonly never?: readonly string[];
  /** Whenever the first is true or succeeds, the second then runs. Either may be an expression. */
  readonly responds?: readonly Response[];
  /** If every action ends, the tree does. */
  readonly alwaysEnds?: boolean;
  /** Each of these can run. */
  readonly reachable?: readonly string[];
  /** From every state, the tree can still finish. */
  readonly finishes?: boolean;
  /** By name: predicates that are true of every tick. Each must depend on its argument alone. */
  readonly always?: Readonly<Record<string, (tick: TickView) => boolean>>;
}

/** What is known of the world around a tree. */
export interface Setting extends Pick<TreeOptions, "preemption"> {
  /** The engine that will run the tree; `tickwood` unless given. */
  readonly target?: Target;
  /** Leaves that are conditions. */
  readonly conditions?: readonly string[];
  /** Actions that answer within their call. */
  readonly sync?: readonly string[];
  /** Actions that may run on, and may also finish in their starting tick. */
  readonly stateful?: readonly string[];
  /** Actions that never finish in their starting tick. */
  readonly async?: readonly string[];
  /** Actions that may also fail without starting, as one with `canStart` does. */
  readonly declining?: readonly string[];
  /** Unknown controls that act as a Sequence, and unknown decorators that pass their child's result on. */
  readonly sequences?: readonly string[];
  /** Nodes to treat as unknown, although they have a definition. */
  readonly free?: readonly string[];
  /** The values that the program or a free node may give to keys. A subtree's own key is `subtree/key`. */
  readonly set?: Readonly<Record<string, readonly unknown[]>>;
  /** Keys that the program sets before the first tick, and may change between any two. The tree need not use them. */
  readonly given?: readonly string[];
  /** Keys that count as `given` if no node creates them, such as the names that the C++ has in quotes. */
  readonly likelyGiven?: readonly string[];
  /** Keys that the program sets before the first tick only. */
  readonly fixed?: readonly string[];
  /** The most time from one tick to the next. Unless given, there is no limit. */
  readonly periodMs?: number;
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
  /** The limit on time; 30 unless given. */
  readonly maxSeconds?: number;
  /** The limit on the memory that states take, by an estimate; 512 unless given. */
  readonly maxMegabytes?: number;
  /** Called about once a second. */
  readonly onProgress?: (progress: SearchProgress) => void;
}

const DECLARED_LISTS = [
  "conditions",
  "sync",
  "stateful",
  "async",
  "declining",
  "sequences",
  "free",
  "given",
  "likelyGiven",
  "fixed",
] as const;

/** The options that matter for a single run. */
export const RUN_OPTIONS: readonly (keyof (Claims & Setting))[] = [
  "guard",
  "exclusive",
  "before",
  "never",
  "responds",
  "alwaysEnds",
  "always",
  ...DECLARED_LISTS,
  "set",
  "periodMs",
  "preemption",
  "target",
  "once",
];
const ALL_OPTIONS: readonly string[] = [
  ...RUN_OPTIONS,
  "reachable",
  "finishes",
  "maxSeconds",
  "maxMegabytes",
  "onProgress",
];

const LISTS = ["reachable", "never", ...DECLARED_LISTS] as const;

/** Whether a claim says that something must happen some day. An endless loop can violate such a claim. */
export function isLasting({ responds = [], alwaysEnds }: Claims): boolean {
  return responds.length > 0 || alwaysEnds === true;
}

/** The claims of each search. A lasting one has its own, since what it remembers would multiply the others' states. */
export function searchesOf({ responds = [], alwaysEnds, ...others }: Claims): Claims[] {
  return [others, ...responds.map((response) => ({ responds: [response] })), ...(alwaysEnds ? [{ alwaysEnds }] : [])];
}

function isResponse(response: unknown): boolean {
  if (!Array.isArray(response) || response.length > 3) return false;
  const [trigger, answer, within = { ticks: 0 }] = response;
  const isLimit = Object.keys(within).length === 1 && (Number.isInteger(within.ticks) ? within.ticks : within.ms) >= 0;
  return typeof trigger === "string" && typeof answer === "string" && isLimit;
}

/** A property that was misspelt or misshapen would otherwise go unchecked, and the verdict would be `holds`. */
export function checkOptions(options: VerifyOptions): void {
  const stray = Object.keys(options).find((name) => !ALL_OPTIONS.includes(name));
  if (stray !== undefined) throw new TypeError(`There is no option "${stray}".${didYouMean(stray, ALL_OPTIONS)}`);
  for (const name of ["guard", "exclusive", "before"] as const) {
    const fits = (nodes: unknown): boolean => Array.isArray(nodes) && (name === "exclusive" || nodes.length === 2);
    const lists: unknown = options[name] ?? [];
    if (!Array.isArray(lists) || !lists.every(fits)) throw new TypeError(`Write ${name} as ${name}: [["A", "B"]].`);
  }
  for (const name of LISTS) {
    if (!Array.isArray(options[name] ?? [])) throw new TypeError(`Write ${name} as ${name}: ["A"].`);
  }
  if (!Array.isArray(options.responds ?? []) || options.responds?.every(isResponse) === false)
    throw new TypeError('Write responds as responds: [["A", "B"], ["A", "C", { ticks: 2 }], ["A", "D", { ms: 500 }]].');
  if (typeof options.always === "function") throw new TypeError('Name the predicate: always: { "a rule": predicate }.');
  for (const name of ["maxSeconds", "maxMegabytes", "periodMs"] as const) {
    if (!((options[name] ?? 1) > 0)) throw new RangeError(`${name} is a number above 0, not ${options[name]}.`);
  }
}
