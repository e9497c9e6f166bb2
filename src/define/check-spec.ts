import { showValue } from "../blackboard/literals.ts";
import { nearest } from "../model/suggest.ts";
import type { Behavior } from "./definition.ts";

const CALLBACKS = ["state", "memory", "canStart", "onStart", "onRunning", "onHalted", "failOn"];
const OPTIONS = [...CALLBACKS, "ports", "preempts", "waitForHalts", "windDownMs", "restorable", "onInterrupted"];
const INTERRUPTIONS = [undefined, "restart", "fail", "continue"];

/** Refuses what plain JavaScript lets through and the engine would pass over, such as a stop callback that is misspelt. */
export function checkSpec(id: string, spec: Behavior, ...required: string[]): void {
  if (typeof id !== "string" || id === "") throw new TypeError("A node's definition starts with its ID, as text.");
  function refuse(problem: string): never {
    throw new TypeError(`The definition of ${id} ${problem}`);
  }
  const prototype = Object.getPrototypeOf(spec ?? 0);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    refuse("must be a plain object. Keep what an instance would hold in state, memory or env.");
  }
  const given = spec as Record<string, unknown>;
  for (const name of [...required, ...CALLBACKS.filter((callback) => given[callback] !== undefined)]) {
    if (typeof given[name] !== "function") refuse(`needs a function "${name}".`);
  }
  for (const name of Object.keys(spec)) {
    const meant = OPTIONS.includes(name) || name === "windDown" ? undefined : nearest(name, OPTIONS);
    if (meant !== undefined) refuse(`has "${name}", which nothing reads. Did you mean "${meant}"?`);
  }
  if (!INTERRUPTIONS.includes(spec.onInterrupted)) {
    refuse(`has onInterrupted: ${showValue(spec.onInterrupted)}. Use "restart", "fail" or "continue".`);
  }
  if (required.includes("run") && (spec.restorable || spec.onInterrupted === "continue")) {
    refuse("cannot go on part way through its run function. Use a statefulAction, or let it start again.");
  }
  for (const [name, port] of Object.entries(spec.ports ?? {})) {
    if (name === "name" || name === "ID" || name.startsWith("_")) {
      refuse(`cannot have a port "${name}": name, ID and names that start with _ are reserved.`);
    }
    if (port?.direction === undefined) refuse(`must make its port "${name}" with input(), output() or inout().`);
  }
}
