import { parseBoolean, parseNumber } from "../blackboard/literals.ts";
import { referencedKey, Scope } from "../blackboard/scope.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { followsFormat3, type NodeModel } from "../model/description.ts";
import type { Problems } from "./problems.ts";

/** The blackboard inside a SubTree node, remapped as its attributes and the defaults of its `model` say. */
export function openScope(node: NodeRecord, model: NodeModel | undefined, problems: Problems): Scope {
  const { attributes } = node.description;
  const setting = attributes.find(({ name }) => name === "_autoremap");
  const autoremap = setting === undefined || setting.value === "" ? false : parseBoolean(String(setting.value));
  if (autoremap === undefined) {
    problems.atNode(
      "error",
      "bad-literal",
      node,
      setting,
      () => `has _autoremap="${setting?.value}". Use true or false.`,
    );
  }
  const outer = node.scope;
  // Format 3 had no private keys, so a subtree that shared the blackboard shared all of it.
  if (autoremap && followsFormat3(node.description)) return outer;
  const label = node.name === node.id ? `${node.id}::${node.uid}` : node.name;
  const scope = new Scope(outer.layout, outer, label, autoremap === true);

  const given = new Map(attributes.map(({ name, value }) => [name, value]));
  for (const port of autoremap ? [] : (model?.ports ?? [])) {
    const value = given.get(port.name);
    const isOmitted = value === undefined || (value === "" && !/string$/i.test(port.type ?? ""));
    if (isOmitted && port.default) given.set(port.name, port.default);
  }
  for (const [name, value] of given) {
    if (name === "name" || name.startsWith("_")) continue;
    const key = typeof value === "string" ? referencedKey(value, name) : undefined;
    if (key === undefined) defineLiteral(scope, name, value);
    else scope.remap(name, key);
  }
  return scope;
}

/** Scripts need `5` as a number and `true` as a boolean, while each port converts the text for its own type. */
function defineLiteral(scope: Scope, name: string, value: unknown): void {
  const typed =
    typeof value === "string" && !/^[\s+-]*inf/i.test(value) ? (parseNumber(value) ?? parseBoolean(value)) : undefined;
  const slot = scope.define(name, typed ?? value);
  if (typed !== undefined) scope.layout.spellings.set(slot, value as string);
}
