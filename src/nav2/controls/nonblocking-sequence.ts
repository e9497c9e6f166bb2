import { control } from "../../index.ts";

/** Ticks all its children on every tick. FAILURE if any fails, SUCCESS once all succeed in one tick. */
export const NonblockingSequence = control("NonblockingSequence", {
  description: "A Sequence that does not wait for a running child.",
  sweeps: true,
  tick({ children }) {
    let running = false;
    for (let index = 0; index < children.length; index++) {
      const status = children.tick(index);
      if (status === "FAILURE") return status;
      running ||= status === "RUNNING";
    }
    return running ? "RUNNING" : "SUCCESS";
  },
});
