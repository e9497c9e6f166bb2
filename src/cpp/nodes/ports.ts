import type { PortDirection, PortModel } from "../../model/description.ts";
import type { Call } from "../evaluate/calls.ts";
import { numeral } from "../evaluate/literals.ts";
import { constructStandard } from "../evaluate/standard-library.ts";
import { located, type Place, type Port, textOf, unknown, type Value } from "../evaluate/values.ts";
import { LIBRARY_RANK } from "./library.ts";

const DIRECTIONS: readonly PortDirection[] = ["input", "output", "inout"];
const MAKERS = ["InputPort", "OutputPort", "BidirectionalPort"];

function directionOf(value: Value | undefined): PortDirection | undefined {
  return value?.is === "number" ? DIRECTIONS[value.number] : undefined;
}

/** Answers the calls of BehaviorTree.CPP that make or change a port. */
export function portCall({ name, types: [type], args, receiver, at }: Call): Value | undefined {
  if (receiver?.is === "port") {
    if (name === "setDefaultValue") receiver.fallback = args[0];
    if (name === "setDescription") receiver.description = textOf(args[0]);
    return unknown(at);
  }
  const takesDirection = name === "CreatePort" || name === "PortInfo";
  if (receiver || !(takesDirection || MAKERS.includes(name))) return undefined;
  const direction = takesDirection ? directionOf(args[0]) : DIRECTIONS[MAKERS.indexOf(name)];
  if (direction === undefined) return unknown(at);
  if (name === "PortInfo") return { is: "port", name: "", direction, at };
  const [id, ...rest] = args.slice(takesDirection ? 1 : 0);
  if (id?.is !== "text") return unknown(at);
  // With two arguments the second is the description, even if it looks like a default.
  const fallback = rest.length > 1 ? rest[0] : undefined;
  return { is: "port", name: id.text, direction, type, at, fallback, description: textOf(rest.at(-1)) };
}

/** As BehaviorTree.CPP writes it: empty for a value that has no text. */
function defaultText({ fallback, type, at }: Port): string | undefined {
  if (fallback === undefined || fallback.is === "text") return fallback?.text;
  const value = (type && constructStandard(type, [fallback], at)) ?? fallback;
  if (value.is !== "number") return textOf(value) ?? "";
  if (value.form === "bool") return String(value.number !== 0);
  if (value.label !== undefined) return type?.name === "BT::NodeStatus" ? value.label : `json:${value.number}`;
  const written = numeral(value.number, value.form === "real");
  // Six decimals would make a tolerance of 1e-9 zero.
  return Number(written) === 0 && value.number !== 0 ? String(value.number) : written;
}

function typeName({ type }: Port): string | undefined {
  if (type === undefined) return "BT::AnyTypeAllowed";
  return type.isVague || type.name === "void" ? undefined : type.name.replace(/ const$/, "");
}

/** The ports in a `PortsList`, and the code that may add others. `home` stands for places in the library. */
export function flatten(all: Value, home: Place): { ports: Port[]; gaps: Place[] } {
  const byName = new Map<string, Port>();
  const gaps: Place[] = [];
  const shown = (at: Place) => (at.unit.source.rank === LIBRARY_RANK ? home : at);
  const seen = new Set<Value>();
  const visit = (value: Value) => {
    if (seen.has(value)) return;
    seen.add(value);
    if (value.is === "list") {
      const [key, info] = value.items;
      if (value.items.length === 2 && key.is === "text" && info.is === "port") visit({ ...info, name: key.text });
      else value.items.forEach(visit);
    } else if (value.is !== "port" || value.name === "") gaps.push("at" in value ? shown(value.at) : home);
    // A map keeps the first of two entries with one key.
    else if (!byName.has(value.name)) byName.set(value.name, { ...value, at: shown(value.at) });
  };
  visit(all);
  return { ports: [...byName.values()], gaps };
}

export function portModel(port: Port): PortModel {
  const { name, direction, description, at } = port;
  return {
    name,
    direction,
    type: typeName(port),
    default: defaultText(port),
    description: description || undefined,
    ...located(at),
  };
}
