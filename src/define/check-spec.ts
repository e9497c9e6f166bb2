import { showValue } from "../blackboard/literals.ts";
import type { Ports } from "../blackboard/ports.ts";
import { nearest, refuseMisspelt } from "../model/suggest.ts";
import type { Behavior } from "./definition.ts";

export const NODE_CALLBACKS = ["state", "memory", "migrate", "onEdit"];
export const ACTION_CALLBACKS = [...NODE_CALLBACKS, "canStart", "onHalted"];
const OPTIONS = ["ports", "preempts", "waitForHalts", "windDown", "windDownMs", "restorable", "onInterrupted"];
/** The options that are one of a few words. */
const CHOICES = {
  onInterrupted: ["restart", "fail", "continue"],
  proceedOn: ["SUCCESS", "FAILURE"],
  repeatOn: ["SUCCESS", "FAILURE"],
  endsTick: ["always", "afterInstantRound", "never"],
};
const STOP_WORDS = /cancel|abort|stop|halt|interrupt|preempt|clean|dispose/i;

function refuseSpec(id: string, problem: string): never {
  throw new TypeError(`The definition of ${id} ${problem}`);
}

/** For functions that define nodes: refuses a callback in `spec` that is not among `known`, and so would never be called. */
export function checkCallbacks(id: string, spec: object, known: readonly string[]): void {
  for (const [name, value] of Object.entries(spec)) {
    if (typeof value !== "function" || known.includes(name)) continue;
    const meant = nearest(name, known) ?? known.find((each) => each === "onHalted" && STOP_WORDS.test(name));
    const mend = meant === undefined ? `Its callbacks are ${known.join(", ")}.` : `Did you mean "${meant}"?`;
    refuseSpec(id, `has "${name}", which nothing calls. ${mend}`);
  }
}

/** Refuses what plain JavaScript lets through and the engine would pass over, such as a stop callback that is misspelt. */
export function checkSpec(id: string, spec: Behavior, required: string[], optional: readonly string[] = []): void {
  if (typeof id !== "string" || id === "") throw new TypeError("A node's definition starts with its ID, as text.");
  const refuse = (problem: string): never => refuseSpec(id, problem);
  if (typeof spec === "function") refuse(`is a function. Put it in an object: { ${required[0]}() { … } }.`);
  const prototype = Object.getPrototypeOf(spec ?? 0);
  if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
    refuse("must be a plain object. Keep what an instance would hold in state, memory or env.");
  }
  const given = spec as Record<string, unknown>;
  for (const name of [...required, ...optional.filter((callback) => given[callback] !== undefined)]) {
    if (typeof given[name] !== "function") refuse(`needs a function "${name}".`);
  }
  checkCallbacks(id, spec, [...required, ...optional]);
  refuseMisspelt(`The definition of ${id}`, spec, [...OPTIONS, ...required, ...optional]);
  for (const [name, words] of Object.entries(CHOICES)) {
    if (given[name] === undefined || words.includes(given[name] as string)) continue;
    const quoted = words.map((word) => `"${word}"`);
    refuse(`has ${name}: ${showValue(given[name])}. Use ${quoted.slice(0, -1).join(", ")} or ${quoted.at(-1)}.`);
  }
  if (required.includes("run") && (spec.restorable || spec.onInterrupted === "continue")) {
    refuse("cannot go on part way through its run function. Use a statefulAction, or let it start again.");
  }
  checkPorts(id, spec.ports ?? {});
}

export function checkPorts(id: string, ports: Ports): void {
  for (const [name, port] of Object.entries(ports)) {
    if (name === "name" || name === "ID" || name.startsWith("_")) {
      refuseSpec(id, `cannot have a port "${name}": name, ID and names that start with _ are reserved.`);
    }
    if (port?.direction === undefined)
      refuseSpec(id, `must make its port "${name}" with input(), output() or inout().`);
  }
}
