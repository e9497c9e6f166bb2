import type { PortType } from "../blackboard/port-type.ts";
import { input, output } from "../blackboard/ports.ts";
import { decorator } from "../define/parents.ts";
import { t } from "../define/t.ts";

/** The items are copied at the start, so that the child may change the array, and the array is left as it was. */
const noItems = <T>() => ({ items: undefined as readonly T[] | undefined, next: 0 });

function loopOver<T>(id: string, type: PortType<T>) {
  return decorator(id, {
    description: "Runs its child for each item of a list.",
    ports: {
      queue: input(t.array(type), { optional: true, description: "The items" }),
      if_empty: input(t.status, { default: "SUCCESS", description: "The status once no item is left" }),
      value: output(type, { description: "The present item" }),
    },
    state: noItems<T>,
    waits: true,
    tick(context) {
      const { children, inputs, state } = context;
      if (children.status() !== "RUNNING") {
        state.items ??= inputs.queue?.slice();
        if (state.items === undefined || state.next === state.items.length) return inputs.if_empty;
        context.outputs.value = state.items[state.next++];
      }
      const status = children.tick();
      if (status === "FAILURE") return status;
      if (status !== "RUNNING") context.wake();
      return "RUNNING";
    },
  });
}

/** Runs its child for each whole number in `queue`, one a tick at most. FAILURE if it fails; a halt starts it over. */
export const LoopInt = loopOver("LoopInt", t.integer);
/** As LoopInt, for booleans. */
export const LoopBool = loopOver("LoopBool", t.boolean);
/** As LoopInt, for numbers. */
export const LoopDouble = loopOver("LoopDouble", t.number);
/** As LoopInt, for text. */
export const LoopString = loopOver("LoopString", t.string);

/** Runs its child for each item of any array, one a tick at most. SUCCESS with the last; a halt starts it over. */
export const ForEach = decorator("ForEach", {
  description: "Runs its child for each item of any array.",
  ports: {
    items: input(t.array(t.any), { description: "The array" }),
    item: output(t.any, { description: "The present item" }),
    index: output(t.unsigned, { description: "Its index, from 0" }),
  },
  state: noItems<unknown>,
  waits: true,
  tick(context) {
    const { children, outputs, state } = context;
    state.items ??= context.inputs.items.slice();
    if (state.items.length === 0) return "SUCCESS";
    if (children.status() !== "RUNNING") {
      outputs.item = state.items[state.next];
      outputs.index = state.next++;
    }
    const status = children.tick();
    if (status === "RUNNING" || status === "FAILURE") return status;
    if (state.next === state.items.length) return "SUCCESS";
    context.wake();
    return "RUNNING";
  },
});
