import type { TransitionEvent, TreeEvent } from "../observe/events.ts";
import type { Recording } from "../observe/recording.ts";
import type { Ending } from "./result.ts";

/** How the last run of the tree in a recording ended, or nothing if it has no events. Its moment is after any cleanups. */
export function recordedEnding(recording: Recording): Ending | undefined {
  const ending = endingOfRoot(recording);
  if (ending === undefined) return undefined;
  let last = recording.length - 1;
  while (last > 0 && recording.at(last).type === "write") last--;
  const { tick, time } = recording.at(last);
  if (tick <= ending.tick) return ending;
  const message = ending.message.replace(/\.?$/, `. That was in tick ${ending.tick}, and then its cleanups ran.`);
  return { ...ending, tick, time, message };
}

function endingOfRoot(recording: Recording): Ending | undefined {
  const { nodes } = recording.outline;
  let [last, error]: (TreeEvent | undefined)[] = [];
  let root: TransitionEvent | undefined;
  /** By uid, and then by reason: where the last failure below a running node began. The root's own is at 0. */
  const origins: (Map<string | undefined, TransitionEvent> | undefined)[] = [];
  for (const event of recording) {
    last = event;
    if (event.type === "error") error ??= event;
    if (event.type !== "transition" || (event.to === "IDLE" && event.from !== "RUNNING")) continue;
    if (event.to === "FAILURE") {
      const { parent } = nodes[event.uid - 1];
      origins[parent] ??= new Map();
      origins[parent].set(event.reason, origins[event.uid]?.get(event.reason) ?? event);
    }
    origins[event.uid] = undefined;
    if (event.uid !== 1) continue;
    root = event;
    if (event.to !== "IDLE") error = undefined;
  }
  if (last === undefined) return undefined;
  if (error?.type === "error") {
    return {
      tick: error.tick,
      time: error.time,
      status: "IDLE",
      message: `It stopped with an error: ${error.message}`,
    };
  }
  if (root === undefined || root.to === "RUNNING") {
    return { tick: last.tick, time: last.time, status: "RUNNING", message: "It was still RUNNING." };
  }
  const { tick, time, to: status, halt } = root;
  if (status === "IDLE") {
    const cause = halt?.kind === "error" ? `: ${halt.message}` : "";
    return { tick, time, status, message: `It was halted${cause}.` };
  }
  const failure = origins[0]?.get(root.reason);
  const place = status === "FAILURE" && failure ? `, at ${nodes[failure.uid - 1].name}` : "";
  const reason = place && failure?.reason ? `: ${failure.reason.replace(/\.$/, "")}` : "";
  return { tick, time, status, message: `It ended in ${status}${place}${reason}.` };
}
