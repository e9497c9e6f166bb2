// The keys that one node names itself. What a SubTree passes is in calls.ts.

import { referencedKey } from "../../blackboard/scope.ts";
import { readPortText, type Taken, takenBy } from "../../compile/warnings/port-text.ts";
import { isScript } from "../../define/definition.ts";
import { ENUM_LIKE, isPort } from "../../model/ports.ts";
import type { Span } from "../../model/text-edit.ts";
import { namesIn } from "../../script/parser.ts";
import { builtinOf } from "../../xml/builtins.ts";
import { isBareWord } from "../../xml/detect-format.ts";
import { attributeOf, findAttribute, type XmlAttribute, type XmlElement } from "../../xml/parse.ts";
import type { NodeType, PortType, Reference } from "../language.ts";
import { portsWithDefaults } from "./nav2-entries.ts";
import { partSpan, tagSpans, valueSpan } from "./spans.ts";
import type { Node } from "./trees.ts";

/** One place where a node has a key. The span is that of the name, with any `@`, or of what stands for it. */
export interface Use extends Span {
  readonly node: Node;
  readonly key: string;
  readonly role: Reference["role"];
  readonly port: string;
  /** Missing where a default names the key. */
  readonly attribute?: XmlAttribute;
  /** `same` is `{=}` or `=`. A `guess` is a bare word that one of the user's nodes may take for a key. */
  readonly form: "braces" | "same" | "bare" | "guess" | "script" | "default";
  /** It is a key only if the trees have one of that name: else it is a literal or an enum. */
  readonly isDoubtful?: boolean;
  /** The port takes the entry itself, not its value. */
  readonly takesEntry?: boolean;
  /** The entry holds a script or a name, so the node may reach any key. */
  readonly isIndirect?: boolean;
}

const ROLES = { input: "reads", output: "writes", inout: "updates" } as const;

/** Where `key` stands in an attribute that is known to mean it. */
export function keyIn(element: XmlElement, attribute: XmlAttribute, key: string): Span & Pick<Use, "form"> {
  const { value } = attribute;
  const index = value.indexOf(key);
  if (index < 0) return { ...partSpan(element, attribute, value.indexOf("="), 1), form: "same" };
  return { ...partSpan(element, attribute, index, key.length), form: value.includes("{") ? "braces" : "bare" };
}

function inScript(node: Node, attribute: XmlAttribute): Use[] {
  return namesIn(attribute.value).map(({ name: key, offset, operator }) => ({
    ...partSpan(node.element, attribute, offset, key.length),
    node,
    key,
    role: operator === undefined ? "reads" : operator === ":=" || operator === "=" ? "writes" : "updates",
    port: attribute.name,
    attribute,
    form: "script",
    isDoubtful: operator === undefined && ENUM_LIKE.test(key),
  }));
}

/** What is known of a port. Only a definition tells that it takes the name of an entry. */
function portOf({ id, meant }: Node, type: NodeType | undefined, name: string) {
  const described: Partial<PortType> | undefined = type?.ports.find((port) => port.name === name);
  const ports = type === undefined || type.origin === "built-in" ? builtinOf(id, meant)?.ports : undefined;
  const port = ports && Object.hasOwn(ports, name) ? ports[name] : undefined;
  const takes: Taken = described?.isScript
    ? "script"
    : port
      ? takenBy(port.type)
      : described?.namesKey
        ? "entry"
        : "value";
  const direction = port?.direction ?? (type?.origin === "used" ? undefined : described?.direction);
  const isBuiltin = port !== undefined;
  // A node that is handed the entry itself may write it, though its port is an input.
  return { takes, isBuiltin, direction: takes === "entry" && !isBuiltin ? undefined : direction };
}

function inPort(node: Node, { name, value }: XmlAttribute, type: NodeType | undefined): Use[] {
  const { element } = node;
  const attribute = findAttribute(element, name);
  if (attribute === undefined || value.trim() === "") return [];
  const { takes, direction, isBuiltin } = portOf(node, type, name);
  const isInFormat3 = node.tree.source.format === 3;
  const { is, key } = readPortText(value, { name, direction, takes, isDefined: isBuiltin, isInFormat3 });
  const use = (role: Use["role"], more?: Partial<Use>): Use[] => [
    {
      ...keyIn(element, attribute, key),
      node,
      key,
      role,
      port: name,
      attribute,
      takesEntry: takes === "entry",
      ...more,
    },
  ];
  if (is === "reference")
    return use(direction ? ROLES[direction] : "uses", { isIndirect: takes === "script" || takes === "name" });
  if (is === "script") return inScript(node, attribute);
  if (is === "entry") return use(isBuiltin ? "reads" : "uses");
  if (is === "output" || is === "name") return use("writes", { takesEntry: is === "name" });
  // In format 3, any port of which nothing is known may be an output.
  const mayBeKey = is === "guess" || (isInFormat3 && direction === undefined);
  return mayBeKey && isBareWord(key) ? use("uses", { form: "guess", isDoubtful: name !== "output_key" }) : [];
}

/** Empty text leaves a port out, unless the port reads text. */
function isOmitted({ element }: Node, { name, direction, type = "" }: PortType): boolean {
  const value = attributeOf(element, name);
  return value === undefined || (value === "" && (direction === "output" || !/string$/i.test(type)));
}

/** Where a key that only a default names is shown: at the port if that is written empty, or else at the node's tag. */
export function defaultSpan(element: XmlElement, port: string): Span {
  const attribute = findAttribute(element, port);
  return attribute ? valueSpan(element, attribute) : tagSpans(element)[0];
}

export function usesIn(node: Node, type: NodeType | undefined): Use[] {
  const uses: Use[] = [];
  for (const attribute of node.meant.attributes) {
    if (isScript(attribute.name)) uses.push(...inScript(node, attribute));
    else if (!node.isSubtree && isPort(attribute)) uses.push(...inPort(node, attribute, type));
  }
  for (const port of portsWithDefaults(type)) {
    const key = port.default && referencedKey(port.default, port.name);
    if (!key || !isOmitted(node, port)) continue;
    const role = ROLES[port.direction];
    uses.push({ ...defaultSpan(node.element, port.name), node, key, role, port: port.name, form: "default" });
  }
  return uses;
}
