import { control } from "../../index.ts";

/** Ticks every child up to the furthest that has run, again on each tick. FAILURE if any fails, SUCCESS with the last. */
export const PipelineSequence = control("PipelineSequence", {
  description: "A Sequence that keeps ticking its earlier children.",
  sweeps: true,
  state: () => ({ furthest: 0 }),
  tick({ children, state }) {
    let skipped = 0;
    for (let index = 0; index < children.length; index++) {
      const status = children.tick(index);
      if (status === "FAILURE") return status;
      if (status === "SKIPPED") skipped++;
      if (status === "RUNNING" && index >= state.furthest) {
        state.furthest = index;
        return status;
      }
    }
    return skipped === children.length ? "SKIPPED" : "SUCCESS";
  },
});
