export { declareKeys, type EntriesOf, type Keys } from "./blackboard/declared.ts";
export { type InputKey, type Key, key, type Literal, literal, type OutputKey } from "./blackboard/keys.ts";
export type { PortType, TypeSource } from "./blackboard/port-type.ts";
export {
  type InputOptions,
  type Inputs,
  inout,
  input,
  type Need,
  type Outputs,
  output,
  type Port,
  type Ports,
  type Reference,
} from "./blackboard/ports.ts";
export type { CustomType } from "./blackboard/value-types.ts";
export { Blueprint } from "./compile/blueprint.ts";
export { type BuildOptions, build } from "./compile/build.ts";
export { type AsyncActionSpec, asyncAction } from "./define/async-action.ts";
export { checkCallbacks } from "./define/check-spec.ts";
export { type Clock, systemClock } from "./define/clock.ts";
export type { ActionContext, Children, Context, ParentContext, TickOptions, TreeView } from "./define/context.ts";
export type {
  DecoratorDefinition,
  Definition,
  Element,
  EnvOf,
  LeafDefinition,
  NodeKind,
  ParentDefinition,
  PlacedNode,
  Props,
} from "./define/definition.ts";
export type { Edit, EditedChild, OldState } from "./define/edit.ts";
export { LogicError, type Misfit, NodeError, SnapshotError, StopRefused } from "./define/errors.ts";
export { type GeneratorActionSpec, generatorAction } from "./define/generator-action.ts";
export type { KeyUse, Remapped, UsesOf } from "./define/key-types.ts";
export {
  type ActionSpec,
  type ConditionSpec,
  condition,
  type NoPorts,
  type Outcome,
  type StatefulActionSpec,
  type SyncActionSpec,
  statefulAction,
  syncAction,
} from "./define/leaves.ts";
export {
  type BranchSpec,
  type ControlSpec,
  control,
  type DecoratorSpec,
  decorator,
  type LoopSpec,
  type MappingSpec,
  type Quorum,
  type QuorumSpec,
  type SeriesSpec,
} from "./define/parents.ts";
export { type PolledConditionSpec, polledCondition } from "./define/polled-condition.ts";
export type { Report } from "./define/report.ts";
export { type SubtreeDefinition, type SubtreeOptions, subtree, type TypedSubtreeDefinition } from "./define/subtree.ts";
export { type Entry, t } from "./define/t.ts";
export type { HaltCause, Selector, Swap, TreeNode } from "./define/tree-node.ts";
export type { Interceptor } from "./engine/intercept.ts";
export type { Failure } from "./engine/verdict.ts";
export type {
  Attribute,
  Description,
  NodeCategory,
  NodeDescription,
  NodeModel,
  PortModel,
  TreeDescription,
} from "./model/description.ts";
export { type Diagnostic, LoadError } from "./model/diagnostic.ts";
export type { SourcePosition } from "./model/source.ts";
export type { Result, Status, TickResult } from "./model/status.ts";
export { AlwaysFailure, AlwaysSuccess } from "./nodes/always.ts";
export { Backoff } from "./nodes/backoff.ts";
export { AsyncFallback, AsyncSequence } from "./nodes/controls/async-series.ts";
export { Finally } from "./nodes/controls/finally.ts";
export { IfThenElse } from "./nodes/controls/if-then-else.ts";
export { Parallel, ParallelAll } from "./nodes/controls/parallel.ts";
export { RandomFallback, RandomSequence } from "./nodes/controls/random-series.ts";
export { Saga } from "./nodes/controls/saga.ts";
export { SequenceWithMemory } from "./nodes/controls/sequence-with-memory.ts";
export { Fallback, ReactiveFallback, ReactiveSequence, Sequence } from "./nodes/controls/series.ts";
export { Switch2, Switch3, Switch4, Switch5, Switch6 } from "./nodes/controls/switch.ts";
export { TryCatch } from "./nodes/controls/try-catch.ts";
export { UtilityFallback } from "./nodes/controls/utility-fallback.ts";
export { WhileDoElse } from "./nodes/controls/while-do-else.ts";
export { Cooldown } from "./nodes/cooldown.ts";
export { SkipUnlessUpdated, WaitValueUpdate, WasEntryUpdated } from "./nodes/entry-updated.ts";
export { builtinNodes, RunTree } from "./nodes/index.ts";
export { KeepRunningUntilFailure, WaitUntil } from "./nodes/keep-running.ts";
export { ForEach, LoopBool, LoopDouble, LoopInt, LoopString } from "./nodes/loops.ts";
export { ForceFailure, ForceSuccess, Inverter } from "./nodes/mappings.ts";
export { Repeat, RetryUntilSuccessful } from "./nodes/repeat.ts";
export { RunOnce } from "./nodes/run-once.ts";
export { Precondition, Script, ScriptCondition } from "./nodes/scripts.ts";
export { SetBlackboard, UnsetBlackboard } from "./nodes/set-blackboard.ts";
export { Delay, Sleep, Timeout } from "./nodes/timers.ts";
export type { Blackboard, FirstEntries } from "./run/blackboard.ts";
export { finishAfterHalt, type LateOutcome, type LateSuccess } from "./run/late-success.ts";
export type { EntryView, ObserveOptions, Transition } from "./run/observers.ts";
export { RunLoop, type RunOptions } from "./run/run-loop.ts";
export type { SwapOptions } from "./run/swap.ts";
export { createTree, type Tree, type TreeOptions } from "./run/tree.ts";
export { type TreeActionSpec, treeAction } from "./run/tree-action.ts";
export { unsavedWork } from "./run/unsaved-work.ts";
export type { OnMisfit, Remedy } from "./snapshot/carry/misfit.ts";
export type { Snapshot } from "./snapshot/format.ts";
export { type LoadOptions, loadXml } from "./xml/load.ts";
export { toXml } from "./xml/write.ts";
export { toModelXml } from "./xml/write-models.ts";
