import { parseBoolean, parseNumber } from "../blackboard/literals.ts";
import { type PortType, parseJson } from "../blackboard/port-type.ts";
import { any } from "../blackboard/value-types.ts";
import type { Blueprint } from "../core/blueprint.ts";
import { messageOf } from "../core/errors.ts";
import { UsageError } from "./exit.ts";

function readersOf({ layout, records }: Blueprint<never>, key: string): PortType[] {
  const address = layout.root.locate(key);
  const slot = address.scope.slots.get(address.key);
  return records
    .flatMap(({ bindings }) => bindings.filter((binding) => binding.slot === slot))
    .filter(({ port }) => port.direction !== "output" && port.type.name !== any.name)
    .map(({ port }) => port.type);
}

/** Scripts need `5` as a number. It stays text where a port would read the two differently, as with `007`. */
function firstValue(blueprint: Blueprint<never>, key: string, text: string): unknown {
  if (text.startsWith("json:")) return parseJson(text);
  const typed = /\d/.test(text) ? parseNumber(text) : parseBoolean(text);
  if (typed === undefined) return text;
  try {
    const { enums } = blueprint.layout;
    return readersOf(blueprint, key).every((type) => type.accept(typed) === type.parse(text, enums)) ? typed : text;
  } catch {
    return text;
  }
}

/** The blackboard that `--set key=value` asks for. */
export function firstEntries(blueprint: Blueprint<never>, texts: Readonly<Record<string, string>> = {}) {
  const entries = Object.entries(texts).map(([key, text]): [string, unknown] => {
    try {
      return [key, firstValue(blueprint, key, text)];
    } catch (error) {
      throw new UsageError(`--set ${key} is not JSON: ${messageOf(error)}`);
    }
  });
  return Object.fromEntries(entries);
}
