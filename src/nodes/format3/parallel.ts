import { input } from "../../blackboard/ports.ts";
import type { Children } from "../../define/context.ts";
import { control } from "../../define/parents.ts";
import { t } from "../../define/t.ts";
import type { TickResult } from "../../model/status.ts";
import { checkCounts, Parallel, reachable } from "../controls/parallel.ts";

/** Counts the results anew on each tick, in the order of the children. So a later child's result counts only in its turn. */
function sweep(children: Children, successes: number, failures: number): TickResult {
  let succeeded = 0;
  let failed = 0;
  let skipped = 0;
  for (let index = 0; index < children.length; index++) {
    const before = children.status(index);
    const status = before === "SUCCESS" || before === "FAILURE" ? before : children.tick(index);
    if (status === "SUCCESS" && ++succeeded === successes) return status;
    if (status === "FAILURE" && (++failed === failures || failed > children.length - successes)) return status;
    if (status === "SKIPPED") skipped++;
  }
  // Format 3 skipped nothing, but a migrated file may come to, and must not then wait for ever.
  if (skipped === 0 || succeeded + failed + skipped < children.length) return "RUNNING";
  return skipped === children.length ? "SKIPPED" : succeeded + skipped >= successes ? "SUCCESS" : "FAILURE";
}

const SHARED = { concurrent: true, sweeps: true, check: checkCounts };

/** The Parallel of a format 3 file. The first releases had one `threshold`, and failed only once it was out of reach. */
export const ThresholdParallel = control("Parallel", {
  ...SHARED,
  ports: {
    success_threshold: Parallel.ports.success_count,
    failure_threshold: Parallel.ports.failure_count,
    threshold: input(t.integer, { optional: true }),
  },
  tick({ children, inputs }) {
    const { length } = children;
    const { threshold } = inputs;
    if (threshold !== undefined) return sweep(children, reachable("threshold", threshold, length), length);
    const successes = reachable("success_threshold", inputs.success_threshold, length);
    return sweep(children, successes, reachable("failure_threshold", inputs.failure_threshold, length));
  },
});

/** The same with the ports of format 4. */
export const CountParallel = control("Parallel", {
  ...SHARED,
  ports: Parallel.ports,
  tick({ children, inputs }) {
    const successes = reachable("success_count", inputs.success_count, children.length);
    return sweep(children, successes, reachable("failure_count", inputs.failure_count, children.length));
  },
});
