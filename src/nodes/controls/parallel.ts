import { input } from "../../blackboard/ports.ts";
import { control } from "../../define/parents.ts";
import { t } from "../../define/t.ts";

/** A negative count is from the end: -1 is all the children. */
function threshold(count: number, children: number): number {
  return count < 0 ? Math.max(children + count + 1, 0) : count;
}

export function checkCounts(
  counts: Readonly<Record<string, number | undefined>>,
  children: number,
): string | undefined {
  const name = Object.keys(counts).find((port) => (counts[port] ?? 0) > children);
  return name && `has ${name}="${counts[name]}", but only ${children} children. Lower it, or use -1 for all.`;
}

export function reachable(name: string, count: number, children: number): number {
  if (count > children) throw new RangeError(`It ${checkCounts({ [name]: count }, children)}`);
  return threshold(count, children);
}

/** Ticks all its unfinished children, and ends, halting the rest, as soon as either count is reached. */
export const Parallel = control("Parallel", {
  description: "Runs its children together until enough have succeeded or failed.",
  ports: {
    success_count: input(t.integer, { default: -1, description: "Successes that make SUCCESS; -1 is all" }),
    failure_count: input(t.integer, { default: 1, description: "Failures that make FAILURE; -1 is all" }),
  },
  check: checkCounts,
  quorum: ({ success_count: successes, failure_count: failures }, count) => ({
    successes: reachable("success_count", successes, count),
    failures: reachable("failure_count", failures, count),
    skipsSucceed: successes < 0,
  }),
});

/** Ticks all its unfinished children until none is left, and halts none. FAILURE if `max_failures` of them failed. */
export const ParallelAll = control("ParallelAll", {
  description: "Runs its children together until all have finished.",
  ports: { max_failures: input(t.integer, { default: 1, description: "Failures that make FAILURE; -1 is all" }) },
  concurrent: true,
  sweeps: true,
  state: () => ({ successes: 0, failures: 0 }),
  check: checkCounts,
  onEdit({ state, children, lost }) {
    state.successes = children.filter(({ status }) => status === "SUCCESS").length;
    state.failures = children.filter(({ status }) => status === "FAILURE").length;
    return lost === "FAILURE" ? lost : true;
  },
  tick({ children, inputs, state }) {
    const fatal = reachable("max_failures", inputs.max_failures, children.length);
    let skipped = 0;
    for (let index = 0; index < children.length; index++) {
      const before = children.status(index);
      const status = before === "SUCCESS" || before === "FAILURE" ? undefined : children.tick(index);
      if (status === "SUCCESS") state.successes++;
      else if (status === "FAILURE") state.failures++;
      else if (status === "SKIPPED") skipped++;
    }
    if (skipped === children.length) return "SKIPPED";
    if (skipped + state.successes + state.failures < children.length) return "RUNNING";
    return state.failures >= fatal ? "FAILURE" : "SUCCESS";
  },
});
