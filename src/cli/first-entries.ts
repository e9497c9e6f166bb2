import { parseBoolean, parseNumber } from "../blackboard/literals.ts";
import { type PortType, parseJson } from "../blackboard/port-type.ts";
import { any } from "../blackboard/value-types.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { didYouMean } from "../model/suggest.ts";
import { messageOf, printable } from "../model/text.ts";
import { UsageError } from "./exit.ts";

function slotOf({ layout }: Blueprint<never>, key: string): number | undefined {
  const address = layout.root.locate(key);
  return address.scope.slots.get(address.key);
}

function readersOf(blueprint: Blueprint<never>, slot: number | undefined): PortType[] {
  return blueprint.records
    .flatMap(({ bindings }) => bindings.filter((binding) => binding.slot === slot))
    .filter(({ port }) => port.direction !== "output" && port.type.name !== any.name)
    .map(({ port }) => port.type);
}

function jsonValue(key: string, text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    throw new UsageError(`--set ${key} is not JSON: ${messageOf(error)}`);
  }
}

/** Scripts need `5` as a number. It stays text where a port would read the two differently, as with `007`. */
export function firstValue(blueprint: Blueprint<never>, key: string, slot: number | undefined, text: string): unknown {
  if (text.startsWith("json:")) return jsonValue(key, text);
  const typed = /\d/.test(text) ? parseNumber(text) : parseBoolean(text);
  if (typed === undefined) return text;
  try {
    const { enums } = blueprint.layout;
    return readersOf(blueprint, slot).every((type) => type.accept(typed) === type.parse(text, enums)) ? typed : text;
  } catch {
    return text;
  }
}

/** The blackboard that `--set key=value` asks for. A key that no node names is most likely misspelt, and gets a warning. */
export function firstEntries(blueprint: Blueprint<never>, texts: Readonly<Record<string, string>> = {}) {
  const entries = Object.entries(texts).map(([key, text]): [string, unknown] => {
    const slot = slotOf(blueprint, key);
    if (slot === undefined) {
      const hint = didYouMean(key, blueprint.layout.root.slots.keys());
      process.stderr.write(`warning: ${printable(`No node names the entry "${key}".${hint}`)}\n`);
    }
    return [key, firstValue(blueprint, key, slot, text)];
  });
  return Object.fromEntries(entries);
}
