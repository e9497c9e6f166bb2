// What the text in a port stands for. The checks read it in a compiled tree, and editors in a half-typed file.

import type { PortType } from "../../blackboard/port-type.ts";
import { keyOnPort } from "../../blackboard/scope.ts";
import type { PortDirection } from "../../model/description.ts";

/** A port takes a value, a script, the entry itself, or the name of an entry. */
export type Taken = "value" | "script" | "entry" | "name";

export function takenBy(type: PortType | undefined): Taken {
  return !type?.link ? "value" : type.textual ? "script" : type.linksReferences ? "entry" : "name";
}

/** What is known of a port, and of the file that sets it. */
export interface KnownPort {
  readonly name: string;
  readonly direction: PortDirection | undefined;
  readonly takes: Taken;
  /** A definition has the port, so nothing about it is guessed. */
  readonly isDefined: boolean;
  readonly isInFormat3: boolean;
}

/**
 * `reference` is `{key}` or `{=}`. `output` is a key without braces, as format 3 allows. A `guess` is a word that a node
 * with no definition may take for a key. Else the port's type decides.
 */
export type PortText = "reference" | "output" | "guess" | Taken;

/** Users' nodes follow SetBlackboard, and take the name of the entry to write. */
function mayNameEntry({ name, direction, isDefined }: KnownPort): boolean {
  return !isDefined && (name === "output_key" || (direction !== "input" && /^\w*(key|out\w*)$/.test(name)));
}

export function readPortText(text: string, port: KnownPort): { is: PortText; key: string } {
  const key = keyOnPort(text, port.name, port.direction ?? "inout");
  if (key !== undefined) return { is: "reference", key };
  if (port.takes !== "value") return { is: port.takes, key: text.trim() };
  const isOutput = port.direction === "output" && port.isInFormat3;
  return { is: isOutput ? "output" : mayNameEntry(port) ? "guess" : "value", key: text.trim() };
}
