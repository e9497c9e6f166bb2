import { parseBoolean, parseNumber } from "../../blackboard/literals.ts";
import type { PortType } from "../../blackboard/port-type.ts";
import { input, type Port } from "../../blackboard/ports.ts";
import { control } from "../../define/parents.ts";
import { t } from "../../define/t.ts";
import { compareNumbers, EQUAL } from "../../script/operators.ts";

/** Text that spells a number, a boolean or an enum stands for that number, so that `1`, `1.0` and `RED` are one case. */
const label: PortType<unknown> = {
  ...t.any,
  name: "std::string",
  parse: (text, enums) =>
    parseNumber(text, enums) ?? (/^(true|false)$/i.test(text) ? Number(parseBoolean(text)) : text),
  accept: (value) => (typeof value === "boolean" || typeof value === "bigint" ? Number(value) : value),
};

function areEqual(a: unknown, b: unknown): boolean {
  return a === b || (typeof a === "number" && typeof b === "number" && compareNumbers(EQUAL, a, b));
}

type CasePorts<Case extends number> = Record<"variable" | `case_${Case}`, Port<unknown, "input", "optional">>;

/** A Switch that compares its values as `type` reads them. */
export function switchOver<Case extends number>(type: PortType<unknown>, ...cases: Case[]) {
  const names = cases.map((number) => `case_${number}`);
  const port = (index: number) =>
    input(type, { optional: true, description: index ? `The value for child ${index}` : "The value to compare" });
  const ports = Object.fromEntries(["variable", ...names].map((name, index) => [name, port(index)]));
  return control(`Switch${cases.length}`, {
    description: "Runs the child whose case equals the variable, or else the last.",
    ports: ports as CasePorts<Case>,
    children: { min: cases.length + 1, max: cases.length + 1 },
    waits: true,
    tick(context) {
      const { children } = context;
      const inputs = context.inputs as Record<string, unknown>;
      const { variable } = inputs;
      let chosen = variable === undefined ? names.length : 0;
      while (chosen < names.length && !areEqual(variable, inputs[names[chosen]])) chosen++;
      for (let index = 0; index < children.length; index++)
        if (index !== chosen && children.status(index) !== "IDLE") children.reset(index);
      return children.tick(chosen);
    },
  });
}

/** Runs the child whose case equals `variable`, or else the last. When that changes, the running child is halted first. */
export const Switch2 = switchOver(label, 1, 2);
/** As Switch2, with three cases. */
export const Switch3 = switchOver(label, 1, 2, 3);
/** As Switch2, with four cases. */
export const Switch4 = switchOver(label, 1, 2, 3, 4);
/** As Switch2, with five cases. */
export const Switch5 = switchOver(label, 1, 2, 3, 4, 5);
/** As Switch2, with six cases. */
export const Switch6 = switchOver(label, 1, 2, 3, 4, 5, 6);
