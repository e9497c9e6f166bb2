import { conflictOf, MissingKey } from "../blackboard/declared.ts";
import { Key, Literal } from "../blackboard/keys.ts";
import { showValue } from "../blackboard/literals.ts";
import type { Port } from "../blackboard/ports.ts";
import { keyOnPort } from "../blackboard/scope.ts";
import { any } from "../blackboard/value-types.ts";
import type { Attribute } from "../model/description.ts";
import { didYouMean } from "../model/suggest.ts";

function refuseReference(id: string, name: string, text: string, key: string): never {
  const given = showValue(text);
  throw new TypeError(
    `${id} was given ${given} for "${name}", which may mean an entry or that text. ` +
      `Write key(${showValue(key)}) for the entry, or literal(${given}) for the text.`,
  );
}

/** What a prop is in a tree's description. Text stays a `Literal` only where a file would mean something else by it. */
export function attributeOf(id: string, name: string, given: unknown, port: Port | undefined): Attribute {
  if (given instanceof MissingKey) {
    const hint = didYouMean(given.name, given.known);
    throw new TypeError(`"${name}" of ${id} was given the key "${given.name}", which is not declared.${hint}`);
  }
  if (given instanceof Key) {
    const conflict = port && given.type && conflictOf(port, given.type);
    if (conflict) throw new TypeError(`"${name}" of ${id} uses the key "${given.name}" ${conflict}.`);
    return { name, value: port?.type.namesEntry ? given.name : String(given) };
  }
  const text = given instanceof Literal ? given.text : given;
  if (typeof text !== "string" || port === undefined) return { name, value: text };
  const { type, direction } = port;
  const key = keyOnPort(text, name, direction);
  if (key !== undefined && given === text) {
    if (direction !== "output" && (type.holdsText?.(text) ?? true)) refuseReference(id, name, text, key);
    return { name, value: text };
  }
  const isMisread =
    key !== undefined || (type === any ? text.startsWith("json:") : given !== text && text === "" && !type.textual);
  return { name, value: isMisread ? new Literal(text) : text };
}
