import { type Definition, define } from "../../define/definition.ts";
import { control } from "../../define/parents.ts";
import { Fallback } from "../controls/series.ts";
import { movePlace, stepThrough } from "../controls/step-through.ts";
import { switchOver } from "../controls/switch.ts";
import { defineRepeat, defineRetry } from "../repeat.ts";
import { blackboardChecks, ScriptedCheck } from "./blackboard-check.ts";
import { CountParallel, ThresholdParallel } from "./parallel.ts";
import { READERS } from "./readers.ts";

/** Keeps its place through a failure but not through a halt, and does not end the tick between its children. */
const SequenceStar = control("SequenceStar", {
  memory: () => ({ index: 0 }),
  forgetsOnHalt: true,
  waits: true,
  onEdit: (edit) => movePlace(edit.memory, edit),
  tick({ children, memory }) {
    const place = { index: memory.index, answered: memory.index > 0 };
    const status = stepThrough(children, place, { proceedOn: "SUCCESS" });
    memory.index = place.index % children.length;
    return status;
  },
  onHalted({ memory }) {
    memory.index = 0;
  },
});

const Retry = defineRetry("never");

/** They compare text, so that `1.1` and `1.10` are two cases. */
export const textSwitches = [2, 3, 4, 5, 6].map((count) =>
  switchOver(READERS.String, ...[1, 2, 3, 4, 5, 6].slice(0, count)),
);

const called = (id: string, { kind, behavior }: Definition): Definition<unknown> => define(id, kind, behavior);

const inBoth: readonly Definition<unknown>[] = [defineRepeat("never"), Retry, ...textSwitches, ...blackboardChecks];

/** The built-in nodes of BehaviorTree.CPP 3 that format 4 lacks, or that do something else there. */
export const format3Nodes: readonly Definition<unknown>[] = [
  ...inBoth,
  SequenceStar,
  ThresholdParallel,
  called("FallbackStar", Fallback),
  called("RetryUntilSuccesful", Retry),
];

/** The same nodes as a file of format 4 asks for them, with `_format="3"`. */
export const markedNodes: readonly Definition<unknown>[] = [
  ...inBoth,
  called("SequenceWithMemory", SequenceStar),
  CountParallel,
  ScriptedCheck,
];
