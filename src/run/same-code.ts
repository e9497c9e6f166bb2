import type { Definition } from "../define/definition.ts";
import type { TreeNode } from "../define/tree-node.ts";
import type { NodeDescription } from "../model/description.ts";
import { DEEPEST, isPlain } from "../model/plain-data.ts";

/** Functions count by their text. What a class has made may hold anything, so only its class counts. */
function looksSame(a: unknown, b: unknown, depth: number): boolean {
  if (Object.is(a, b) || depth === DEEPEST) return true;
  if (typeof a === "function") return String(a) === String(b);
  if (!isPlain(a) || !isPlain(b)) return typeof a === "object" && a?.constructor?.name === b?.constructor?.name;
  const [keys, others] = [a, b].map((each) => Object.keys(each as object).filter((key) => key !== "description"));
  return (
    keys.length === others.length &&
    keys.every((key) => looksSame((a as object)[key as never], (b as object)[key as never], depth + 1))
  );
}

const verdicts = new WeakMap<Definition, WeakMap<Definition, boolean>>();

/** A module that is loaded again makes all its definitions anew. This tells those that were edited from the others. */
export function hasSameCode(old: Definition, next: Definition): boolean {
  if (old === next) return true;
  const known = verdicts.get(old) ?? new WeakMap<Definition, boolean>();
  const isSame =
    known.get(next) ??
    (old.kind === next.kind &&
      String(Object.keys(old.ports)) === String(Object.keys(next.ports)) &&
      looksSame(old.behavior, next.behavior, 0));
  verdicts.set(old, known.set(next, isSame));
  return isSame;
}

const portsOf = ({ attributes }: NodeDescription): object =>
  Object.fromEntries(
    attributes.flatMap(({ name, value, key }) => (name === "name" ? [] : [[`@${name}`, [value, key]]])),
  );

/** Whether two nodes have the same code, ports and scripts. */
export function isSameNode(old: TreeNode, next: TreeNode): boolean {
  return (
    hasSameCode(old.definition, next.definition) && looksSame(portsOf(old.description), portsOf(next.description), 0)
  );
}
