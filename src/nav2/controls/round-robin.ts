import { control, input, t } from "../../index.ts";
import { byRelease } from "../releases.ts";

/**
 * A Fallback that starts from the child after the one that last succeeded. Its own FAILURE or halt clears that place,
 * and so does a halt of the tree. Without `wrap_around` it is FAILURE once its last child has finished, even with
 * SUCCESS. Before Lyrical it always wraps, so there that is the default.
 */
export const RoundRobin = byRelease((release) =>
  control("RoundRobin", {
    description: "Tries its children in turn, going on from where it last succeeded.",
    ports: {
      wrap_around: input(t.boolean, {
        default: !release.since("lyrical"),
        description: "Go on from the first child after the last",
      }),
    },
    state: () => ({ failures: 0 }),
    memory: () => ({ next: 0 }),
    forgetsOnHalt: true,
    waits: true,
    sweeps: true,
    tick({ children, inputs, state, memory }) {
      let skipped = 0;
      while (state.failures + skipped < children.length) {
        const status = children.tick(memory.next);
        if (status === "RUNNING") return status;
        if (status === "FAILURE") state.failures++;
        if (status === "SKIPPED") skipped++;
        memory.next = (memory.next + 1) % children.length;
        if (memory.next === 0 && !inputs.wrap_around) break;
        if (status === "SUCCESS") return status;
      }
      memory.next = 0;
      return skipped === children.length ? "SKIPPED" : "FAILURE";
    },
    onEdit({ children, state, memory, lost }) {
      const running = children.findIndex(({ status }) => status === "RUNNING");
      const kept = children.findIndex(({ was }) => was === memory.next);
      // Where the child whose turn it is has gone, the turn is that of the one after its predecessor.
      const after = children.findLastIndex(({ was = Infinity }) => was < memory.next) + 1;
      memory.next = running >= 0 ? running : kept >= 0 && memory.next > 0 ? kept : after % children.length;
      state.failures = Math.min(state.failures, children.length - 1);
      return lost === "SUCCESS" ? lost : true;
    },
    onHalted({ memory }) {
      memory.next = 0;
    },
  }),
);
