import type { Builtins } from "../compile/expand.ts";
import type { Definition } from "../define/definition.ts";
import { type Description, isMarkedAsFormat3, type NodeDescription, type NodeModel } from "../model/description.ts";
import { isPort } from "../model/ports.ts";
import { nearest } from "../model/suggest.ts";
import { format3Nodes, markedNodes } from "../nodes/format3/list.ts";
import { builtinNodes, extraNodes } from "../nodes/index.ts";

const byId = (nodes: readonly Definition[]) => new Map(nodes.map((node) => [node.id, node]));
const BUILTINS = byId(builtinNodes);
const IN_FORMAT_3 = byId(format3Nodes);
const MARKED = byId(markedNodes);
const NEW_IN_4 = /^(Sleep|Script|RunOnce|Precondition|TryCatch|Loop|Async|ParallelAll|Unset|Wa[si]|Skip)/;

/** Whether a node differs from a definition by more than a typing mistake. */
function isUnlike(node: NodeDescription, { ports, kind }: Definition): boolean {
  const names = Object.keys(ports);
  const given = node.attributes.filter(isPort);
  const strange = given.filter(({ name }) => !Object.hasOwn(ports, name) && nearest(name, names) === undefined);
  const isParent = kind === "control" || kind === "decorator";
  return given.length === 0 ? isParent !== node.children.length > 0 : strange.length * 2 > given.length;
}

/** Whether a node in format 3 is a team's own, and only has the name of a built-in node of format 4. */
export function isOwnInFormat3(id: string, node: NodeDescription): boolean {
  const builtin = BUILTINS.get(id);
  return builtin !== undefined && NEW_IN_4.test(id) && isUnlike(node, builtin);
}

/** The built-in node of a type, as the node's format has it. */
export function builtinOf(id: string, node: NodeDescription): Definition | undefined {
  const older = node.format === 3 ? IN_FORMAT_3.get(id) : MARKED.has(id) && isMarkedAsFormat3(node) && MARKED.get(id);
  return older || BUILTINS.get(id);
}

/** The IDs of the built-in nodes that a format has. */
export function builtinIdsOf(format: 3 | 4): string[] {
  const inFormat3 = (id: string) => !NEW_IN_4.test(id) && id !== "SequenceWithMemory";
  return format === 3 ? [...IN_FORMAT_3.keys(), ...BUILTINS.keys()].filter(inFormat3) : [...BUILTINS.keys()];
}

/** Whether a node is given a port that its model has and a definition lacks. */
function followsModel(node: NodeDescription, { ports }: Definition, model: NodeModel | undefined): boolean {
  const isGiven = (port: string) => node.attributes.some(({ name }) => name === port);
  return model?.ports.some(({ name }) => !Object.hasOwn(ports, name) && isGiven(name)) === true;
}

/** Whether a node is a team's own, and only has the same name as a definition. */
export function isNamesake(node: NodeDescription, definition: Definition, model: NodeModel | undefined): boolean {
  return followsModel(node, definition, model) || isUnlike(node, definition);
}

/**
 * The built-in nodes, for one description. Its authors may have a node of their own under a name that their engine left
 * free, such as `ForEach`. With `yieldNames`, that one is not found, so that something can stand in for it.
 */
export function builtinsFor({ models, trees }: Description, yieldNames: boolean): Builtins {
  const modelled = new Map(models.filter(({ id }) => BUILTINS.has(id)).map((model) => [model.id, model]));
  function isOwn(node: NodeDescription, builtin: Definition): boolean {
    const model = modelled.get(node.id);
    if (extraNodes.includes(builtin as Definition<unknown>)) return isNamesake(node, builtin, model);
    return followsModel(node, builtin, model) || (isMarkedAsFormat3(node) && isOwnInFormat3(node.id, node));
  }
  const [first] = trees.values();
  return {
    ids: builtinIdsOf(first?.root.format ?? 4),
    find(node) {
      const builtin = builtinOf(node.id, node);
      return builtin && yieldNames && isOwn(node, builtin) ? undefined : builtin;
    },
  };
}
