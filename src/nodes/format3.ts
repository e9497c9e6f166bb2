import type { ParentContext } from "../define/context.ts";
import type { Definition } from "../define/definition.ts";
import { control, decorator } from "../define/parents.ts";
import type { TickResult } from "../model/status.ts";
import { stepThrough } from "./controls/step-through.ts";
import { Repeat, RetryUntilSuccessful } from "./repeat.ts";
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

/** Plays its rounds within one tick, unless they are endless. */
function withinTick(loop: Definition<unknown>, port: string): Definition<unknown> {
  const round = loop.behavior.tick as (context: ParentContext, env: unknown) => TickResult;
  return decorator(loop.id, {
    ports: loop.ports,
    state: loop.behavior.state,
    waits: true,
    tick(context, env) {
      let status = round(context, env);
      while (status === "RUNNING" && context.children.status() === "IDLE" && context.inputs[port] !== -1) {
        status = round(context, env);
      }
      return status;
    },
  });
}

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
  withinTick(Repeat, "num_cycles"),
  withinTick(RetryUntilSuccessful, "num_attempts"),
  BlackboardCheck,
];
