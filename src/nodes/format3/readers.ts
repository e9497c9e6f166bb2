import { parseBoolean, parseNumber } from "../../blackboard/literals.ts";
import type { PortType } from "../../blackboard/port-type.ts";

/** Reads a value as BehaviorTree.CPP 3.8 does. What that cannot convert is `undefined`, and no error. */
function reader<T>(name: string, parse: (text: string) => T, convert: (value: number) => T): PortType<T | undefined> {
  const accept = (value: unknown) => (typeof value === "object" ? undefined : convert(Number(value)));
  return { name, textual: true, parse, accept, format: String };
}

const asInt = (value: number) => ((value | 0) === value ? value : undefined);
const asDouble = (value: number) => (Number.isNaN(value) ? undefined : value);

/** By the word that ends the name of a BlackboardCheck. As in C++, a number may be followed by anything. */
export const READERS = {
  Int: reader("int", (text) => asInt(Number.parseInt(text, 10)), asInt),
  Double: reader("double", (text) => parseNumber(text) ?? asDouble(Number.parseFloat(text)), asDouble),
  Bool: reader("bool", parseBoolean, (value) => parseBoolean(String(value))),
  String: reader("std::string", String, (value) => value.toFixed(Number.isInteger(value) ? 0 : 6)),
};

/** The status that `return_on_mismatch` spells, if any. */
export function parseMismatch(text: string) {
  return (["SUCCESS", "FAILURE", "RUNNING"] as const).find((status) => status === text);
}

export const mismatchStatus = reader("BT::NodeStatus", parseMismatch, () => undefined);
