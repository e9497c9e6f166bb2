import type { Located } from "../../model/description.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { placeOf, setAttribute, setType, typeOf } from "../elements.ts";
import { attributeOf, findAttribute, type XmlElement } from "../parse.ts";

export const NEW_TYPES = new Map([
  ["SequenceStar", "SequenceWithMemory"],
  ["FallbackStar", "Fallback"],
  ["RetryUntilSuccesful", "RetryUntilSuccessful"],
  ["SubTreePlus", "SubTree"],
]);
export const NEW_ATTRIBUTES = new Map([
  ["Parallel success_threshold", "success_count"],
  ["Parallel failure_threshold", "failure_count"],
  ["SubTree __autoremap", "_autoremap"],
]);

function oldName(old: string, name: string, at: Located): Diagnostic {
  return diagnostic("warning", "old-name", at, `${old} is now called ${name}.`);
}

/** The first editor wrote each port of a SubTree as a child: `<remap internal="target" external="goal"/>`. */
function readRemaps(element: XmlElement, warnings?: Diagnostic[]): void {
  const { attributes, offset } = element;
  const ports = new Map<string, string>();
  const names = new Set(attributes.map(({ name }) => name));
  element.children = element.children.filter((child) => {
    const [name, key] = [attributeOf(child, "internal"), attributeOf(child, "external")];
    if (child.tag !== "remap" || !name || key === undefined || names.has(name)) return true;
    names.add(name);
    if (key !== "") ports.set(name, key.startsWith("{") ? key : `{${key}}`);
    warnings?.push(
      diagnostic("warning", "old-name", child, `<remap> is now an attribute: ${name}="${ports.get(name) ?? ""}".`),
    );
    return false;
  });
  element.attributes = [...attributes, ...[...ports].map(([name, value]) => ({ name, value, offset, end: -1 }))];
}

/** Gives a node and its attributes their present names. Early releases of format 4 still took the old ones. */
export function rename(element: XmlElement, warnings?: Diagnostic[]): void {
  const old = typeOf(element);
  const type = NEW_TYPES.get(old) ?? old;
  if (type !== old) {
    setType(element, type);
    warnings?.push(oldName(old, type, element));
  }
  if (type !== "Parallel" && type !== "SubTree") return;
  if (type === "SubTree" && element.children.length > 0) readRemaps(element, warnings);
  for (const attribute of element.attributes) {
    const name = NEW_ATTRIBUTES.get(`${type} ${attribute.name}`);
    if (name === undefined || findAttribute(element, name)) continue;
    warnings?.push(oldName(attribute.name, name, placeOf(element, attribute)));
    attribute.name = name;
  }
}

/** Keeps what a node did in format 3, where format 4 has no other words for it. */
export function markAsFormat3(element: XmlElement): void {
  setAttribute(element, "_format", "3");
}
