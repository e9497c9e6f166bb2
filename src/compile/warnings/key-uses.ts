import type { Port } from "../../blackboard/ports.ts";
import { referencedKey } from "../../blackboard/scope.ts";
import { isScript } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import type { Attribute, NodeModel, PortModel } from "../../model/description.ts";
import { ENUM_LIKE, isPort, portOf } from "../../model/ports.ts";
import type { Expression } from "../../script/ast.ts";
import { parseScript } from "../../script/parser.ts";
import { ScriptError } from "../../script/script-error.ts";
import { UNKNOWN } from "../expand.ts";
import { readPortText, takenBy } from "./port-text.ts";

/** `either` is a port that is inout, or of which nothing is known. */
export type Access = "read" | "write" | "either";

/** One mention of a blackboard key. */
export interface KeyUse {
  readonly node: NodeRecord;
  /** Missing where a port's default names the key. */
  readonly attribute: Attribute | undefined;
  readonly key: string;
  readonly access: Access;
}

type Mention = (key: string, access: Access) => void;

const ACCESS = { input: "read", output: "write", inout: "either" } as const;

function visit(expression: Expression, mention: Mention): void {
  if (expression.kind === "name") mention(expression.name, "read");
  else if (expression.kind === "unary") visit(expression.operand, mention);
  else if (expression.kind === "assignment") {
    visit(expression.value, mention);
    // Only := makes an entry; the others need one to be there.
    mention(expression.key, expression.operator === ":=" ? "write" : "read");
  } else if (expression.kind === "conditional") {
    for (const part of [expression.test, expression.ifTrue, expression.ifFalse]) visit(part, mention);
  } else if (expression.kind !== "literal") for (const operand of expression.operands) visit(operand, mention);
}

function inScript(node: NodeRecord, text: string, mention: Mention): void {
  const unlessEnum: Mention = (key, access) => {
    if (access === "write" || !(node.scope.enums.has(key) || ENUM_LIKE.test(key))) mention(key, access);
  };
  try {
    for (const statement of parseScript(text)) visit(statement, unlessEnum);
  } catch (error) {
    // The loader has reported it.
    if (!(error instanceof ScriptError)) throw error;
  }
}

function inPort(node: NodeRecord, attribute: Attribute, model: NodeModel | undefined, mention: Mention): void {
  const { name, value: text } = attribute;
  // Code may give any other value, which names no key.
  if (typeof text !== "string") return;
  const { ports } = node.definition;
  const port = Object.hasOwn(ports, name) ? ports[name] : undefined;
  // An editor makes each new port an input, and models often leave an error port so.
  const modelled = model && !name.startsWith("error") ? portOf(model, name) : undefined;
  const direction = (port ?? modelled)?.direction ?? "inout";
  const isInFormat3 = node.description.format === 3;
  const { is, key } = readPortText(text, {
    name,
    direction,
    takes: takenBy(port?.type),
    isDefined: port !== undefined,
    isInFormat3,
  });
  if (is === "reference" || is === "output") mention(key, ACCESS[direction]);
  else if (is === "script") inScript(node, text, mention);
  else if (is === "entry") mention(key, "read");
  else if (is === "name" && node.id !== "UnsetBlackboard") mention(key, node.behavior.assigns ? "write" : "either");
  else if (is === "guess") mention(key, "either");
}

function inDefault(node: NodeRecord, name: string, port: Port | PortModel, mention: Mention): void {
  if (port.direction === "input" || typeof port.default !== "string") return;
  const key = referencedKey(port.default, name);
  if (key && !node.description.attributes.some((given) => given.name === name && given.value !== ""))
    mention(key, "write");
}

/** The keys that outputs which were left out write by default. An input's default is the node's own affair. */
function inDefaults(node: NodeRecord, model: NodeModel | undefined, mention: Mention): void {
  if (model) for (const port of model.ports) inDefault(node, port.name, port, mention);
  for (const { name, port } of node.bindings) inDefault(node, name, port, mention);
}

/** Every mention of a key in the ports and scripts of these nodes. */
export function keyUses(records: readonly NodeRecord[], models: ReadonlyMap<string, NodeModel>): KeyUse[] {
  const uses: KeyUse[] = [];
  let node: NodeRecord;
  let attribute: Attribute | undefined;
  const mention: Mention = (key, access) => uses.push({ node, attribute, key, access });
  for (node of records) {
    const model = node.definition === UNKNOWN ? models.get(node.id) : undefined;
    // The ports of a SubTree only rename keys, unless its tree is missing and may do anything with them.
    const usesPorts = !node.isSubtree || node.children.length === 0;
    for (attribute of node.description.attributes) {
      if (isScript(attribute.name)) inScript(node, String(attribute.value), mention);
      else if (usesPorts && isPort(attribute)) inPort(node, attribute, model, mention);
    }
    attribute = undefined;
    inDefaults(node, model, mention);
  }
  return uses;
}
