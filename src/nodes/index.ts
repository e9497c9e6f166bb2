import type { Definition } from "../define/definition.ts";
import { AlwaysFailure, AlwaysSuccess } from "./always.ts";
import { Backoff } from "./backoff.ts";
import { AsyncFallback, AsyncSequence } from "./controls/async-series.ts";
import { Finally } from "./controls/finally.ts";
import { IfThenElse } from "./controls/if-then-else.ts";
import { Parallel, ParallelAll } from "./controls/parallel.ts";
import { RandomFallback, RandomSequence } from "./controls/random-series.ts";
import { Saga } from "./controls/saga.ts";
import { SequenceWithMemory } from "./controls/sequence-with-memory.ts";
import { Fallback, ReactiveFallback, ReactiveSequence, Sequence } from "./controls/series.ts";
import { Switch2, Switch3, Switch4, Switch5, Switch6 } from "./controls/switch.ts";
import { TryCatch } from "./controls/try-catch.ts";
import { UtilityFallback } from "./controls/utility-fallback.ts";
import { WhileDoElse } from "./controls/while-do-else.ts";
import { Cooldown } from "./cooldown.ts";
import { SkipUnlessUpdated, WaitValueUpdate, WasEntryUpdated } from "./entry-updated.ts";
import { KeepRunningUntilFailure, WaitUntil } from "./keep-running.ts";
import { ForEach, LoopBool, LoopDouble, LoopInt, LoopString } from "./loops.ts";
import { ForceFailure, ForceSuccess, Inverter } from "./mappings.ts";
import { Repeat, RetryUntilSuccessful } from "./repeat.ts";
import { RunOnce } from "./run-once.ts";
import { defineRunTree } from "./run-tree.ts";
import { Precondition, Script, ScriptCondition } from "./scripts.ts";
import { SetBlackboard, UnsetBlackboard } from "./set-blackboard.ts";
import { Delay, Sleep, Timeout } from "./timers.ts";

/** The nodes of BehaviorTree.CPP 4.10. SubTree is the loader's own. */
const standardNodes: readonly Definition<unknown>[] = [
  AlwaysFailure,
  AlwaysSuccess,
  AsyncFallback,
  AsyncSequence,
  Delay,
  Fallback,
  ForceFailure,
  ForceSuccess,
  IfThenElse,
  Inverter,
  KeepRunningUntilFailure,
  LoopBool,
  LoopDouble,
  LoopInt,
  LoopString,
  Parallel,
  ParallelAll,
  Precondition,
  ReactiveFallback,
  ReactiveSequence,
  Repeat,
  RetryUntilSuccessful,
  RunOnce,
  Script,
  ScriptCondition,
  Sequence,
  SequenceWithMemory,
  SetBlackboard,
  SkipUnlessUpdated,
  Sleep,
  Switch2,
  Switch3,
  Switch4,
  Switch5,
  Switch6,
  Timeout,
  TryCatch,
  UnsetBlackboard,
  WaitValueUpdate,
  WasEntryUpdated,
  WhileDoElse,
];

/** Runs the blueprint in `tree` as a tree of its own, and gives its result. A halt or a pause reaches that tree. */
export const RunTree = defineRunTree(() => builtinNodes);

/** The nodes that Tickwood adds. Files from elsewhere may use these IDs for nodes of their own. */
export const extraNodes: readonly Definition<unknown>[] = [
  Backoff,
  Cooldown,
  Finally,
  ForEach,
  RandomFallback,
  RandomSequence,
  RunTree,
  Saga,
  UtilityFallback,
  WaitUntil,
];

/** Every node that a file may use without defining it. */
export const builtinNodes: readonly Definition<unknown>[] = [...standardNodes, ...extraNodes];
