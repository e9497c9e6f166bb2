import type { PortType } from "../blackboard/port-type.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeDescription, NodeModel, PortModel, TreeDescription } from "../model/description.ts";
import { nearest } from "../model/suggest.ts";
import { descend } from "../model/walk.ts";
import { isPort } from "../xml/elements.ts";
import { modelOf } from "../xml/write-models.ts";

/** A port of such a model also has the type that reads its literals. */
export type LikelyPort = PortModel & { readonly reader?: PortType };

/** A node with children, or with ports of which none is even near one of the leaf's, only shares its name. */
function couldBe({ children, category = "Action", attributes }: NodeDescription, { ports }: Definition): boolean {
  if (children.length > 0 || (category !== "Action" && category !== "Condition")) return false;
  const given = attributes.filter(isPort);
  return (
    given.length === 0 || given.some(({ name }) => Object.hasOwn(ports, name) || nearest(name, Object.keys(ports)))
  );
}

/** Those of the `leaves` that the trees seem to use, by ID. */
export function leavesInUse(
  trees: Iterable<TreeDescription>,
  leaves: readonly Definition[] = [],
): Map<string, Definition> {
  const byId = new Map(leaves.map((leaf) => [leaf.id, leaf]));
  const fits = new Map<Definition, boolean>();
  for (const { root } of byId.size === 0 ? [] : trees) {
    for (const node of descend(root)) {
      const leaf = node.category === "SubTree" ? undefined : byId.get(node.id);
      if (leaf !== undefined) fits.set(leaf, fits.get(leaf) !== false && couldBe(node, leaf));
    }
  }
  return new Map(leaves.filter((leaf) => fits.get(leaf)).map((leaf) => [leaf.id, leaf]));
}

export function likelyModel(leaf: Definition): NodeModel {
  const model = modelOf(leaf);
  const ports: LikelyPort[] = model.ports.map((port) => ({ ...port, reader: leaf.ports[port.name].type }));
  return { ...model, ports };
}
