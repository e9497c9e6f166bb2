import type { Definition } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { TickResult } from "../../model/status.ts";
import { firstPlace, type Place, stepThrough } from "../../nodes/controls/step-through.ts";
import { maySkip } from "./leftovers.ts";
import type { Rules } from "./rules.ts";
import { type Parent, withPolicy } from "./variant.ts";

// The series of the releases before 4.7. Those of the others are Tickwood's, once the new action starts first.

const NOT_RESET = "is ticked again without a reset, and remembers its last run";

const proceedOnOf = ({ id }: NodeRecord) => (id.includes("Fallback") ? "FAILURE" : "SUCCESS");

/** It throws when a child is RUNNING, and an other one was first. */
function strictReactive(node: NodeRecord, rules: Rules): Definition {
  const proceedOn = proceedOnOf(node);
  return withPolicy(node.definition, {
    state: () => ({ first: -1 }),
    tick({ children, state, repeated }: Parent<{ first: number }>): TickResult {
      const place = firstPlace();
      const status = stepThrough(children, place, { proceedOn });
      if (status !== "RUNNING") return status;
      for (let index = 0; index < children.length; index++) if (index !== place.index) children.reset(index);
      if (repeated) rules.part(node, NOT_RESET);
      if (state.first < 0) state.first = place.index;
      if (state.first === place.index) return status;
      const [earlier, later] = [state.first, place.index].map((index) => node.children[index].name);
      throw new Error(`${rules.release.name} lets only one child run, but ${later} runs after ${earlier} has.`);
    },
  });
}

/** It is SKIPPED if each answer since its start was. So a child that ran before it was skipped counts as an answer. */
function oldSeries(node: NodeRecord, rules: Rules): Definition {
  const { id, children: nodes } = node;
  const proceedOn = proceedOnOf(node);
  const keepsPlace = id === "SequenceWithMemory";
  const yields = keepsPlace || id.startsWith("Async");
  return withPolicy(node.definition, {
    state: firstPlace,
    sweeps: !yields,
    memory: keepsPlace ? () => ({ index: 0 }) : undefined,
    tick({ children, state, memory, repeated, wake }: Parent<Place, { index: number }>): TickResult {
      if (keepsPlace) state.index = memory.index;
      const status = stepThrough(children, state, { proceedOn, wake: yields ? wake : undefined });
      if (keepsPlace) memory.index = state.index % nodes.length;
      if (status === "SKIPPED" && repeated) rules.part(node, NOT_RESET);
      state.answered = true;
      return status;
    },
  });
}

/** The definition of a series, where the target's may act otherwise than Tickwood's. */
export function seriesOf(node: NodeRecord, rules: Rules): Definition | undefined {
  const id = rules.builtinId(node);
  if (id.startsWith("Reactive")) {
    return rules.release.throwsOnSecondRunning && node.children.length > 1 ? strictReactive(node, rules) : undefined;
  }
  if (rules.since("btcpp-4.7") || !/^((Async)?(Sequence|Fallback)|SequenceWithMemory)$/.test(id)) return undefined;
  // One that keeps its place may start at its last child.
  const asked = id === "SequenceWithMemory" ? node.children.slice(-1) : node.children;
  return asked.every((child) => maySkip(child, rules)) ? oldSeries(node, rules) : undefined;
}
