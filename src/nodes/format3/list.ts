import type { Definition } from "../define/definition.ts";
import { control, decorator } from "../define/parents.ts";
import { stepThrough } from "./controls/step-through.ts";
import { defineRepeat, defineRetry } from "./repeat.ts";
import { Precondition } from "./scripts.ts";

/** Keeps its place through a failure but not through a halt, and does not end the tick between its children. */
const SequenceStar = control("SequenceWithMemory", {
  memory: () => ({ index: 0 }),
  waits: true,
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

/** An entry that is unset, or cannot be compared, is a mismatch. */
function holds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    return false;
  }
}

/** Compares on every tick, and halts its child on a mismatch. */
const BlackboardCheck = decorator("Precondition", {
  ports: Precondition.ports,
  tick: ({ children, inputs }) => (holds(inputs.if) ? children.tick() : inputs.else),
});

/** What these built-in nodes are with `_format="3"`: their counterparts in BehaviorTree.CPP 3.8. */
export const format3Nodes: readonly Definition<unknown>[] = [
  SequenceStar,
  defineRepeat("never"),
  defineRetry("never"),
  BlackboardCheck,
];
