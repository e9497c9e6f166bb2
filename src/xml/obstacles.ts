import { parseBoolean } from "../blackboard/literals.ts";
import { referencedKey } from "../blackboard/scope.ts";
import { addTo } from "../model/collections.ts";
import { isMarkedAsFormat3 } from "../model/description.ts";
import { isPort } from "../model/ports.ts";
import { isTypeName, readsAsPort, releaseOf } from "../model/release.ts";
import { builtinModels } from "../model/release-nodes.ts";
import { literalType } from "../model/release-types.ts";
import { isOwnInFormat3 } from "./builtins.ts";
import { typeOf } from "./elements.ts";
import { checkKindOf } from "./format3/counterparts.ts";
import { isRemapping } from "./format3/subtrees.ts";
import { attributeOf, findAttribute, type XmlAttribute, type XmlElement } from "./parse.ts";

/** Why BehaviorTree.CPP 4 refuses an element, or runs it differently, and what to do about that. */
export interface Obstacle {
  readonly element: XmlElement;
  readonly message: string;
}

const CPP = "BehaviorTree.CPP 4";

/** The first literal of a SubTree that stands after its `_autoremap`. In format 3, that sets the parent's entry. */
export function passesThrough(subtree: XmlElement): XmlAttribute | undefined {
  const { attributes } = subtree;
  const sharing = findAttribute(subtree, "_autoremap");
  const later = sharing && parseBoolean(sharing.value) ? attributes.slice(attributes.indexOf(sharing)) : [];
  return later.find((port) => isRemapping(port) && referencedKey(port.value, port.name) === undefined);
}

function* ofNames(element: XmlElement): Generator<string> {
  const id = attributeOf(element, "ID") ?? "";
  if (element.tag === "BehaviorTree") {
    if (!isTypeName(id) || builtinModels("btcpp-4.10").has(id))
      yield `${CPP} refuses a tree called "${id}". Give it an ID of letters, digits and _ that is not Root or a node's.`;
    return;
  }
  const dotted = typeOf(element) === "ReactiveSequence" && element.children.find((child) => !isTypeName(typeOf(child)));
  if (dotted)
    yield `${CPP}.10 refuses a node called "${typeOf(dotted)}" directly under a ReactiveSequence. Put it in a Sequence.`;
  for (const { name, value, key } of element.attributes.filter(isPort)) {
    if (!readsAsPort(releaseOf("btcpp-4.10"), name))
      yield `${CPP} ignores the port "${name}". Give it a name of letters, digits and _ that starts with a letter.`;
    if (key !== undefined && value !== `{${key}}`)
      yield `In format 4, ${name} passes the entry ${value}, and no longer one that is called "${key}". Check that you want this.`;
  }
}

/** What is wrong with an element's names. */
export function obstaclesAt(element: XmlElement): Obstacle[] {
  return [...ofNames(element)].map((message) => ({ element, message }));
}

function* ofSubtree(element: XmlElement, usesPrivateKeys: boolean): Generator<string> {
  for (const { name, value } of element.format === 3 ? element.attributes.filter(isPort) : []) {
    const type = literalType(value);
    if (type)
      yield `${CPP}.10 holds ${name}="${value}" as ${type === "double" ? "a" : "an"} ${type}, and refuses the file if a port of another type reads it. In that case, write it with a SetBlackboard and pass the entry.`;
  }
  if (!isMarkedAsFormat3(element)) return;
  const literal = passesThrough(element);
  if (literal)
    yield `In ${CPP}, ${literal.name}="${literal.value}" no longer sets the parent's entry. If the parent needs it, set it there.`;
  if (usesPrivateKeys || element.attributes.some((port) => isRemapping(port) && !isPort(port)))
    yield `${CPP} shares no key that starts with _ with this subtree. Rename those keys.`;
}

function ofBuiltin(element: XmlElement, written: string): string {
  const type = typeOf(element);
  if (checkKindOf(type))
    return `${CPP} has no ${type}, and no script says the same as this one. Write a Switch2 on value_A, with value_B as its case_1.`;
  if (isOwnInFormat3(type, element) && findAttribute(element, "if") === undefined)
    return `${CPP} has a ${type} of its own. Rename yours.`;
  const differs = `This ${written} runs differently in ${CPP}:`;
  if (type === "Precondition")
    return `${differs} a Precondition throws if its entry is unset or of another type, and does not test again while its child runs. Set the entry first; to keep testing, use a ScriptCondition in a ReactiveSequence.`;
  if (type === "SequenceWithMemory")
    return `${differs} a SequenceWithMemory keeps its place when it is halted, and may end the tick between its children.`;
  if (type === "Parallel")
    return `${differs} it counts the results of all finished children first. So it may end sooner, or with another result.`;
  if (type.startsWith("Switch")) return `${differs} it compares numbers by value, so 1.1 and 1.10 are one case.`;
  return `${differs} it may end the tick between two rounds, and a reactive parent then asks its conditions again.`;
}

/** The keys that a SetBlackboard copies or a SubTree gives a literal, under all the names that remapping gives them. */
function untypedKeys(nodes: readonly XmlElement[]): Set<string> {
  const keys = new Set<string>();
  const aliases = new Map<string, string[]>();

  for (const node of nodes) {
    const type = typeOf(node);
    for (const { name, value } of node.attributes.filter(isPort)) {
      const key = referencedKey(value, name);
      if (type === "SetBlackboard" && key !== undefined) keys.add(key);
      if (type !== "SubTree") continue;
      if (key === undefined) keys.add(name);
      else {
        addTo(aliases, name, key);
        addTo(aliases, key, name);
      }
    }
  }
  // The loop also visits what is added to the set.
  for (const key of keys) for (const alias of aliases.get(key) ?? []) keys.add(alias);
  return keys;
}

/** BehaviorTree.CPP 4.10 drops the text that a SetBlackboard writes to an entry of no type. */
export function lostLiterals(nodes: readonly XmlElement[]): Obstacle[] {
  const old = nodes.filter(({ format }) => format === 3);
  const untyped = untypedKeys(old);
  return old.flatMap((element) => {
    const key = attributeOf(element, "output_key") ?? "";
    const isLiteral = referencedKey(attributeOf(element, "value") ?? "", "value") === undefined;
    if (typeOf(element) !== "SetBlackboard" || !isLiteral || !untyped.has(key)) return [];
    const cause = `{${key}} is also copied, or given a value by a SubTree`;
    return { element, message: `${CPP}.10 may lose this value, since ${cause}. Write it with a Script.` };
  });
}

/** What a node that was `written` in format 3 loses in BehaviorTree.CPP 4, which ignores `_format="3"`. */
export function lostInCpp(element: XmlElement, written: string, usesPrivateKeys: boolean): Obstacle[] {
  if (element.format === 3 && written === "RoundRobin" && findAttribute(element, "wrap_around"))
    return [
      {
        element,
        message:
          "If your Nav2 has no port wrap_around, remove it. Its RoundRobin always starts again after the last child.",
      },
    ];
  if (written !== "SubTree" && !isMarkedAsFormat3(element)) return [];
  const messages = written === "SubTree" ? [...ofSubtree(element, usesPrivateKeys)] : [ofBuiltin(element, written)];
  return messages.map((message) => ({ element, message }));
}
