import type { Builtins } from "../compile/expand.ts";
import type { Definition } from "../define/definition.ts";
import { type Description, isMarkedAsFormat3, type NodeDescription } from "../model/description.ts";
import { nearest } from "../model/suggest.ts";
import { format3Nodes } from "../nodes/format3.ts";
import { builtinNodes, extraNodes } from "../nodes/index.ts";
import { isPort } from "./elements.ts";

const byId = (nodes: readonly Definition[]) => new Map(nodes.map((node) => [node.id, node]));
const BUILTINS = byId(builtinNodes);
const IN_FORMAT_3 = byId(format3Nodes);
const NEW_IN_4 = /^(Sleep|Script|RunOnce|Precondition|TryCatch|Loop|Async|ParallelAll|Unset|Wa[si]|Skip)/;

/** Whether a node differs from a definition by more than a slip. */
function isUnlike(node: NodeDescription, { ports, kind }: Definition): boolean {
  const names = Object.keys(ports);
  const given = node.attributes.filter(isPort);
  const strange = given.filter(({ name }) => !Object.hasOwn(ports, name) && nearest(name, names) === undefined);
  const isParent = kind === "control" || kind === "decorator";
  return given.length === 0 ? isParent !== node.children.length > 0 : strange.length * 2 > given.length;
}

/** Whether a node of a format 3 file is its authors' own, under a name that format 4 has since taken. */
export function isOwnInFormat3(id: string, node: NodeDescription): boolean {
  const builtin = BUILTINS.get(id);
  return builtin !== undefined && NEW_IN_4.test(id) && isUnlike(node, builtin);
}

/**
 * The built-in nodes, for one description. Its authors may have a node of their own under a name that their engine left
 * free, such as `ForEach`. With `yieldNames`, that one is not found, so that something can stand in for it.
 */
export function builtinsFor({ models }: Description, yieldNames: boolean): Builtins {
  const modelled = new Map(models.filter(({ id }) => BUILTINS.has(id)).map((model) => [model.id, model.ports]));
  function isNamesake(node: NodeDescription, builtin: Definition): boolean {
    if (
      modelled
        .get(node.id)
        ?.some(
          ({ name }) => !Object.hasOwn(builtin.ports, name) && node.attributes.some((given) => given.name === name),
        )
    )
      return true;
    const wasFree = extraNodes.includes(builtin as Definition<unknown>);
    return wasFree ? isUnlike(node, builtin) : isMarkedAsFormat3(node) && isOwnInFormat3(node.id, node);
  }
  return {
    ids: [...BUILTINS.keys()],
    find(node) {
      const builtin = (isMarkedAsFormat3(node) && IN_FORMAT_3.get(node.id)) || BUILTINS.get(node.id);
      return builtin && yieldNames && isNamesake(node, builtin) ? undefined : builtin;
    },
  };
}
