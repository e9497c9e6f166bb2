import { parseBoolean, parseNumber } from "../../blackboard/literals.ts";
import { type PortType, parseJson } from "../../blackboard/port-type.ts";
import { type EntryAddress, keyOf } from "../../blackboard/scope.ts";
import { any } from "../../blackboard/value-types.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { didYouMean } from "../../model/suggest.ts";
import { messageOf } from "../../model/text.ts";
import { UsageError } from "../setup/usage-error.ts";
import { warn } from "../terminal/diagnostics.ts";

/** How `--set` names an entry: by its key, after the path of its subtree if it is not the main tree's. */
export function settingName({ scope, key }: EntryAddress): string {
  return scope.parent === undefined ? key : `${scope.path}/${key}`;
}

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

/** The value of `--set key=json:…`. */
export function jsonValue(key: string, text: string): unknown {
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

/**
 * The blackboard that `--set key=value` asks for. A subtree's own entry is set in the blueprint, as its literals are. A
 * key that no node names is most likely misspelt, and gets a warning.
 */
export function firstEntries(blueprint: Blueprint<never>, texts: Readonly<Record<string, string>> = {}) {
  const { layout } = blueprint;
  const entries = Object.entries(texts).flatMap(([typed, text]): [string, unknown][] => {
    const key = keyOf(typed);
    const slot = slotOf(blueprint, key);
    if (slot !== undefined) return [[key, firstValue(blueprint, key, slot, text)]];
    const names = layout.addresses.map(settingName);
    const inner = names.indexOf(key);
    if (inner >= 0) {
      layout.preset(inner, firstValue(blueprint, key, inner, text));
      return [];
    }
    const inSubtree = names.find((name) => name.endsWith(`/${key}`));
    const hint = inSubtree ? ` Did you mean "${inSubtree}", which is a subtree's own?` : didYouMean(key, names);
    warn(`No node names the entry "${key}".${hint}`);
    return [[key, firstValue(blueprint, key, slot, text)]];
  });
  return Object.fromEntries(entries);
}
