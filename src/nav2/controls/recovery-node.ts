import { control, input, t } from "../../index.ts";

const TASK = 0;
const RECOVERY = 1;

/** Runs its first child. After a failure it runs the second and, if that succeeds, tries the first again. */
export const RecoveryNode = control("RecoveryNode", {
  description: "Runs its second child to recover from a failure of its first.",
  ports: { number_of_retries: input(t.integer, { default: 1, description: "Recoveries before it gives up" }) },
  children: { min: 2, max: 2 },
  state: () => ({ retries: 0 }),
  counts: ({ number_of_retries: limit = 0 }) => ({ field: "retries", limit: limit >>> 0 }),
  waits: true,
  sweeps: true,
  tick({ children, inputs, state }) {
    // Nav2 reads the port as unsigned, so a negative count is as good as endless.
    const limit = inputs.number_of_retries >>> 0;
    while (state.retries <= limit) {
      if (children.status(RECOVERY) !== "RUNNING") {
        const status = children.tick(TASK);
        if (status !== "FAILURE" || state.retries === limit) return status;
        children.reset(TASK);
      }
      const status = children.tick(RECOVERY);
      if (status !== "SUCCESS") return status === "RUNNING" ? status : "FAILURE";
      children.reset(RECOVERY);
      state.retries++;
    }
    return "FAILURE";
  },
});
