export type { PortType, TypeSource } from "./blackboard/port-type.ts";
export {
  type InputOptions,
  type Inputs,
  inout,
  input,
  type Outputs,
  output,
  type Port,
  type Ports,
  type Reference,
} from "./blackboard/ports.ts";
export type { CustomType } from "./blackboard/value-types.ts";
export { type AsyncActionSpec, asyncAction } from "./core/async-action.ts";
export type { Blueprint } from "./core/blueprint.ts";
export { type BuildOptions, build } from "./core/build.ts";
export { type Clock, systemClock } from "./core/clock.ts";
export type { ActionContext, Children, Context, ParentContext, TickOptions } from "./core/context.ts";
export type {
  Definition,
  Element,
  EnvOf,
  LeafDefinition,
  NodeKind,
  ParentDefinition,
  Props,
} from "./core/definition.ts";
export type { Description, NodeDescription, NodeModel, PortModel, TreeDescription } from "./core/description.ts";
export { type Diagnostic, LoadError } from "./core/diagnostic.ts";
export { LogicError, NodeError, SnapshotError } from "./core/errors.ts";
export { type GeneratorActionSpec, generatorAction } from "./core/generator-action.ts";
export type { Interceptor } from "./core/intercept.ts";
export {
  type ConditionSpec,
  condition,
  type Outcome,
  type StatefulActionSpec,
  type SyncActionSpec,
  statefulAction,
  syncAction,
} from "./core/leaves.ts";
export type { Selector, TreeNode } from "./core/node.ts";
export type { EntryView, ObserveOptions } from "./core/observers.ts";
export {
  type ControlSpec,
  control,
  type DecoratorSpec,
  decorator,
  type MappingSpec,
  type SeriesSpec,
} from "./core/parents.ts";
export { type PolledConditionSpec, polledCondition } from "./core/polled-condition.ts";
export type { Report } from "./core/report.ts";
export { RunLoop, type RunOptions } from "./core/run-loop.ts";
export type { Snapshot } from "./core/snapshot.ts";
export type { Result, Status, TickResult } from "./core/status.ts";
export { type SubtreeDefinition, subtree } from "./core/subtree.ts";
export { type Entry, t } from "./core/t.ts";
export type { HaltCause, Transition } from "./core/transition.ts";
export { type Blackboard, createTree, type Tree, type TreeOptions } from "./core/tree.ts";
export type { Failure } from "./core/verdict.ts";
export { AlwaysFailure, AlwaysSuccess } from "./nodes/always.ts";
export { AsyncFallback, AsyncSequence } from "./nodes/async-series.ts";
export { Cooldown } from "./nodes/cooldown.ts";
export { SkipUnlessUpdated, WaitValueUpdate, WasEntryUpdated } from "./nodes/entry-updated.ts";
export { Finally } from "./nodes/finally.ts";
export { IfThenElse } from "./nodes/if-then-else.ts";
export { builtinNodes } from "./nodes/index.ts";
export { KeepRunningUntilFailure, WaitUntil } from "./nodes/keep-running.ts";
export { ForEach, LoopBool, LoopDouble, LoopInt, LoopString } from "./nodes/loops.ts";
export { ForceFailure, ForceSuccess, Inverter } from "./nodes/mappings.ts";
export { Parallel, ParallelAll } from "./nodes/parallel.ts";
export { RandomFallback, RandomSequence } from "./nodes/random-series.ts";
export { Repeat, RetryUntilSuccessful } from "./nodes/repeat.ts";
export { RunOnce } from "./nodes/run-once.ts";
export { RunTree } from "./nodes/run-tree.ts";
export { Precondition, Script, ScriptCondition } from "./nodes/scripts.ts";
export { SequenceWithMemory } from "./nodes/sequence-with-memory.ts";
export { Fallback, ReactiveFallback, ReactiveSequence, Sequence } from "./nodes/series.ts";
export { SetBlackboard, UnsetBlackboard } from "./nodes/set-blackboard.ts";
export { Switch2, Switch3, Switch4, Switch5, Switch6 } from "./nodes/switch.ts";
export { Delay, Sleep, Timeout } from "./nodes/timers.ts";
export { TryCatch } from "./nodes/try-catch.ts";
export { UtilityFallback } from "./nodes/utility-fallback.ts";
export { WhileDoElse } from "./nodes/while-do-else.ts";
export { type LoadOptions, loadXml } from "./xml/load.ts";
export { toXml } from "./xml/write.ts";
export { toModelXml } from "./xml/write-models.ts";
