import type { PortType } from "../blackboard/port-type.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeDescription, NodeModel, PortModel, TreeDescription } from "../model/description.ts";
import { isPort } from "../model/ports.ts";
import { nearest } from "../model/suggest.ts";
import { descend } from "../model/walk.ts";
import { isNamesake } from "../xml/builtins.ts";
import { modelOf } from "../xml/write-models.ts";

/** A port of such a model also has the type that reads its literals. */
export type LikelyPort = PortModel & { readonly reader?: PortType };

/** A node of another shape, or with ports of which none is even near one of the definition's, only shares its name. */
function couldBe({ children, category, attributes }: NodeDescription, { kind, ports }: Definition): boolean {
  const isParent = kind === "control" || kind === "decorator";
  const categories = isParent ? ["Control", "Decorator"] : ["Action", "Condition"];
  if (children.length > 0 !== isParent || (category !== undefined && !categories.includes(category))) return false;
  const given = attributes.filter(isPort);
  return (
    given.length === 0 || given.some(({ name }) => Object.hasOwn(ports, name) || nearest(name, Object.keys(ports)))
  );
}

function inUse(
  trees: Iterable<TreeDescription>,
  candidates: readonly Definition[],
  isFitting: (node: NodeDescription, candidate: Definition) => boolean,
): Definition[] {
  const byId = new Map(candidates.map((candidate) => [candidate.id, candidate]));
  const fits = new Map<Definition, boolean>();
  for (const { root } of byId.size === 0 ? [] : trees) {
    for (const node of descend(root)) {
      const candidate = node.category === "SubTree" ? undefined : byId.get(node.id);
      if (candidate !== undefined) fits.set(candidate, fits.get(candidate) !== false && isFitting(node, candidate));
    }
  }
  return candidates.filter((candidate) => fits.get(candidate));
}

/** Those of the `leaves` that the trees seem to use, by ID. */
export function leavesInUse(
  trees: Iterable<TreeDescription>,
  leaves: readonly Definition[] = [],
): Map<string, Definition> {
  return new Map(inUse(trees, leaves, couldBe).map((leaf) => [leaf.id, leaf]));
}

/** Those of the `likely` definitions that the trees use, unless they have a node of their `own`, or a model that shows one. */
export function definitionsInUse(
  trees: Iterable<TreeDescription>,
  models: ReadonlyMap<string, NodeModel>,
  likely: readonly Definition[] = [],
  own: readonly Definition[] = [],
): Definition[] {
  const candidates = likely.filter(({ id }) => !own.some((definition) => definition.id === id));
  return inUse(trees, candidates, (node, candidate) => !isNamesake(node, candidate, models.get(node.id)));
}

/** The IDs of the `leaves` whose ports the trees set, where a model of that ID lacks them. */
export function leavesOverModels(
  trees: Iterable<TreeDescription>,
  models: ReadonlyMap<string, NodeModel>,
  leaves: readonly Definition[] = [],
): string[] {
  const rivals = leaves.filter(({ id }) => models.has(id));
  return inUse(trees, rivals, ({ id, attributes }, { ports }) => {
    const given = attributes.filter(isPort).map(({ name }) => name);
    const model = models.get(id) as NodeModel;
    return (
      given.every((name) => Object.hasOwn(ports, name)) &&
      given.some((name) => !model.ports.some((port) => port.name === name))
    );
  }).map(({ id }) => id);
}

export function likelyModel(leaf: Definition): NodeModel {
  const model = modelOf(leaf);
  const ports: LikelyPort[] = model.ports.map((port) => ({ ...port, reader: leaf.ports[port.name].type }));
  return { ...model, ports };
}
