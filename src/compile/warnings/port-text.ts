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
  readonly isInFormat3: boolean;
}

/** `reference` is `{key}` or `{=}`. `output` is a key without braces, as format 3 allows. Else the port's type decides. */
export function readPortText(text: string, port: KnownPort): { is: "reference" | "output" | Taken; key: string } {
  const key = keyOnPort(text, port.name, port.direction ?? "inout");
  if (key !== undefined) return { is: "reference", key };
  const isOutput = port.takes === "value" && port.direction === "output" && port.isInFormat3;
  return { is: isOutput ? "output" : port.takes, key: text.trim() };
}
