import { parseBoolean, spelledValue } from "../blackboard/literals.ts";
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
    if (key === undefined) defineLiteral(scope, name, value, node.description.file !== undefined);
    else scope.remap(name, key);
  }
  return scope;
}

/** Such digits are a code rather than an amount: as a number they would lose some. */
const CODE = /^\s*(0\d+|\d{16,})\s*$/;

/** Scripts need `5` as a number and `true` as a boolean, while each port converts the text for its own type. */
function defineLiteral(scope: Scope, name: string, value: unknown, isInFile: boolean): void {
  const typed = typeof value === "string" ? spelledValue(value) : undefined;
  const slot = scope.define(name, typed ?? value);
  const { spellings, anyReadings } = scope.layout;
  if (typeof value !== "string") return;
  if (typed !== undefined) spellings.set(slot, value);
  // Code can give any value as it is, so text from there is meant as text.
  if (!isInFile || CODE.test(value)) anyReadings.set(slot, "text");
  else if (value.startsWith("json:")) anyReadings.set(slot, "json");
}
