import { Literal } from "../blackboard/keys.ts";
import { parseBoolean, spelledValue } from "../blackboard/literals.ts";
import { referencedKey, Scope } from "../blackboard/scope.ts";
import { isPrivateKey } from "../define/subtree.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import { type Attribute, isMarkedAsFormat3, type NodeDescription, type NodeModel } from "../model/description.ts";
import type { Problems } from "./problems.ts";

const followsFormat3 = (node: NodeDescription) => node.format === 3 || isMarkedAsFormat3(node);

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
  // Format 3 had no private keys: a subtree could be passed any key, and one that shared the blackboard shared all of it.
  const isMarked = isMarkedAsFormat3(node.description);
  const isOld = followsFormat3(node.description);
  const isPassed = (name: string) => (name.startsWith("_") ? isOld && isPrivateKey(name) : name !== "name");
  if (autoremap && isMarked && !attributes.some(({ name }) => isPassed(name))) return outer;
  const label = node.name === node.id ? `${node.id}::${node.uid}` : node.name;
  const scope = new Scope(outer.layout, outer, label, autoremap === true && (isOld ? "all" : true));

  const given = new Map<string, Attribute>(attributes.map((attribute) => [attribute.name, attribute]));
  for (const port of autoremap ? [] : (model?.ports ?? [])) {
    const value = given.get(port.name)?.value;
    const isOmitted = value === undefined || (value === "" && !/string$/i.test(port.type ?? ""));
    if (isOmitted && port.default) given.set(port.name, { name: port.name, value: port.default });
  }
  // In format 3, a literal that stands after `__autoremap` is written through it, to the parent's entry.
  let writesThrough = false;
  for (const { name, value, key: oddKey } of given.values()) {
    if (name === "_autoremap") writesThrough = isOld && autoremap === true;
    if (!isPassed(name)) continue;
    const key = oddKey ?? (typeof value === "string" ? referencedKey(value, name) : undefined);
    if (key === undefined)
      presetLiteral(scope, writesThrough ? outer.slot(name) : scope.define(name), value, node.description);
    else scope.remap(name, key);
  }
  return scope;
}

/** Such digits are a code rather than an amount: as a number they would lose some. */
const CODE = /^\s*(0\d+|\d{16,})\s*$/;

/** Scripts need `5` as a number and `true` as a boolean, while each port converts the text for its own type. */
function presetLiteral(scope: Scope, slot: number, given: unknown, node: NodeDescription): void {
  const value = given instanceof Literal ? given.text : given;
  const typed = typeof value === "string" ? spelledValue(value) : undefined;
  if (followsFormat3(node) && typed !== undefined) {
    // In format 3 the entry is a text like SetBlackboard's, which any other text may replace.
    scope.layout.preset(slot, value);
    scope.layout.numerals.set(slot, new Map([[value as string, typed]]));
    return;
  }
  scope.layout.preset(slot, typed ?? value);
  const { spellings, anyReadings } = scope.layout;
  if (typeof value !== "string") return;
  if (typed !== undefined) spellings.set(slot, value);
  // Code can give any value as it is, so text from there is meant as text.
  if (node.file === undefined || CODE.test(value)) anyReadings.set(slot, "text");
  else if (value.startsWith("json:")) anyReadings.set(slot, "json");
}
