import type { PortType } from "../../blackboard/port-type.ts";
import { input } from "../../blackboard/ports.ts";
import { decorator } from "../../define/parents.ts";
import { compareNumbers, EQUAL } from "../../script/operators.ts";
import { Precondition } from "../scripts.ts";
import { mismatchStatus, READERS } from "./readers.ts";

const COMPARED = { optional: true, description: "The value to compare" } as const;

function areSame(a: unknown, b: unknown): boolean {
  return typeof a === "number" && typeof b === "number" ? compareNumbers(EQUAL, a, b) : a !== undefined && a === b;
}

/** They compare on every tick, and halt their child on a mismatch. A value that is unset or does not convert is one. */
export const blackboardChecks = Object.entries<PortType>(READERS).map(([kind, type]) =>
  decorator(`BlackboardCheck${kind}`, {
    description: "Runs its child while two values are equal.",
    ports: {
      value_A: input(type, COMPARED),
      value_B: input(type, COMPARED),
      return_on_mismatch: input(mismatchStatus, { optional: true, description: "The status while they differ" }),
    },
    tick: ({ children, inputs }) =>
      areSame(inputs.value_A, inputs.value_B) ? children.tick() : (inputs.return_on_mismatch ?? "FAILURE"),
  }),
);

function holds(test: () => boolean): boolean {
  try {
    return test();
  } catch {
    return false;
  }
}

/** The same for a script, as `migrate` writes it. */
export const ScriptedCheck = decorator("Precondition", {
  ports: Precondition.ports,
  tick: ({ children, inputs }) => (holds(inputs.if) ? children.tick() : inputs.else),
});
