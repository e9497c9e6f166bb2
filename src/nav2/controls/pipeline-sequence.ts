import { control } from "../../index.ts";

/** Ticks every child up to the furthest that has run, again on each tick. FAILURE if any fails, SUCCESS with the last. */
export const PipelineSequence = control("PipelineSequence", {
  description: "A Sequence that keeps ticking its earlier children.",
  sweeps: true,
  state: () => ({ furthest: 0 }),
  onEdit({ children, state, lost }) {
    const running = children.findLastIndex(({ status }) => status === "RUNNING");
    state.furthest = Math.max(
      running,
      children.findLastIndex(({ was = Infinity }) => was < state.furthest),
      0,
    );
    // A step that had finished elsewhere would run again on each tick.
    const repeats = children.some(({ was, status }) => was === undefined && status === "SUCCESS");
    return lost === "FAILURE" ? lost : !repeats;
  },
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
