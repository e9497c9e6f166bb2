import type { Definition } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";

// The ways in which a node may end, as a set of bits. A late result comes after the node has been RUNNING.
const PROMPT_SUCCESS = 1;
export const PROMPT_FAILURE = 2;
const LATE_SUCCESS = 4;
const LATE_FAILURE = 8;
export const SKIP = 16;
/** It is known to be RUNNING at times, whether or not it ends. */
export const RUNS = 32;

export const SUCCESS = PROMPT_SUCCESS | LATE_SUCCESS;
export const FAILURE = PROMPT_FAILURE | LATE_FAILURE;
export const PROMPT = PROMPT_SUCCESS | PROMPT_FAILURE;
export const LATE = LATE_SUCCESS | LATE_FAILURE;

const delayed = (ways: number) => (ways & ~PROMPT) | ((ways & PROMPT) << 2);

/** The value of a port that has a literal or a default. */
export function constantOf(node: NodeRecord, port: string): unknown {
  const binding = node.bindings.find(({ name }) => name === port);
  return binding !== undefined && binding.slot < 0 ? binding.constant : undefined;
}

const SERIES_WITH_CALLBACKS = new Map([
  ["SequenceWithMemory", SUCCESS],
  ["SequenceStar", SUCCESS],
  ["AsyncSequence", SUCCESS],
  ["AsyncFallback", FAILURE],
]);

/** For a control that ticks its children one after the other: the result on which it goes on to the next. */
export function proceedsOn(node: NodeRecord): number | undefined {
  const { proceedOn } = node.behavior;
  return proceedOn ? (proceedOn === "SUCCESS" ? SUCCESS : FAILURE) : SERIES_WITH_CALLBACKS.get(node.id);
}

function ofSeries(children: readonly number[], proceed: number): number {
  let ways = 0;
  let isPrompt = true;
  for (const child of children) {
    ways |= (isPrompt ? child : delayed(child)) & ~proceed;
    if (!(child & (proceed | SKIP))) return ways;
    isPrompt &&= (child & ((proceed & PROMPT) | SKIP)) !== 0;
  }
  return ways | (proceed & (isPrompt ? PROMPT | LATE : LATE));
}

function mapped(
  ways: number,
  { SUCCESS: success = "SUCCESS", FAILURE: failure = "FAILURE" }: Record<string, string>,
): number {
  const turn = (from: number, to: string) => {
    const target = to === "SKIPPED" ? SKIP : to === "SUCCESS" ? SUCCESS : FAILURE;
    return target & ((ways & from & PROMPT && PROMPT | SKIP) | (ways & from & LATE && LATE | SKIP));
  };
  return (ways & (SKIP | RUNS)) | turn(SUCCESS, success) | turn(FAILURE, failure);
}

function ofAction(node: NodeRecord, { behavior }: Definition): number {
  if (node.id === "Sleep" && constantOf(node, "msec") !== undefined) {
    return constantOf(node, "msec") === 0 ? PROMPT_SUCCESS : LATE_SUCCESS | RUNS;
  }
  return LATE | RUNS | (behavior.canStart ? PROMPT_FAILURE : 0);
}

/** A tree of one constant leaf, be that in a Sequence or not, is there for projects to replace. */
function isPlaceholder({ id, children }: NodeRecord): boolean {
  return id.startsWith("Always") || (id.startsWith("Sequence") && children.length === 1 && isPlaceholder(children[0]));
}

/** The ways in which a node may end if it has this definition. */
export function ofNode(node: NodeRecord, definition: Definition, children: readonly number[]): number {
  if (definition.kind === "action") return ofAction(node, definition);
  if (node.id === "AlwaysSuccess" || node.id === "AlwaysFailure")
    return node.id === "AlwaysSuccess" ? PROMPT_SUCCESS : PROMPT_FAILURE;
  if (children.length === 0 || (node.isSubtree && isPlaceholder(node.children[0]))) return PROMPT;
  const proceed = proceedsOn(node);
  if (proceed !== undefined) return mapped(ofSeries(children, proceed), node.behavior.results ?? {});
  const [child] = children;
  switch (node.id) {
    case "KeepRunningUntilFailure":
      return (child & FAILURE ? FAILURE & (child | LATE) : 0) | (child & SKIP) | RUNS;
    case "Repeat":
    case "RetryUntilSuccesful":
    case "RetryUntilSuccessful": {
      const rounds = constantOf(node, node.id === "Repeat" ? "num_cycles" : "num_attempts");
      const again = node.id === "Repeat" ? SUCCESS : FAILURE;
      if (rounds === -1) return (child & ~again) | RUNS;
      return rounds ? child : child | (again & PROMPT);
    }
    case "Delay":
      return delayed(child) | RUNS;
    case "Timeout":
      return child | LATE_FAILURE;
    default:
      // A policy that is not known here may do anything, such as answer without ticking a child.
      return PROMPT | LATE | (children.some((ways) => ways & RUNS) ? RUNS : 0);
  }
}

/** What a check can tell of a node that has no definition, given the ways of its children. */
export type Guess = (node: NodeRecord, children: readonly number[]) => number | undefined;

/** The ways in which each node may end, by its index. Where that cannot be known, it may end in any way. */
export function outcomesOf(records: readonly NodeRecord[], guess?: Guess): Uint8Array {
  const outcomes = new Uint8Array(records.length);
  for (const node of records.toReversed()) {
    const { _skipIf, _while, _successIf, _failureIf } = node.guards ?? {};
    const guarded =
      (_skipIf || _while ? SKIP : 0) | (_successIf ? PROMPT_SUCCESS : 0) | (_failureIf ? PROMPT_FAILURE : 0);
    const children = node.children.map(({ index }) => outcomes[index]);
    outcomes[node.index] = guarded | (guess?.(node, children) ?? ofNode(node, node.definition, children));
  }
  return outcomes;
}
