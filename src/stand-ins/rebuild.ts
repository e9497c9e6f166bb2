import type { Port, Ports } from "../blackboard/ports.ts";
import { Blueprint } from "../compile/blueprint.ts";
import { Expander } from "../compile/expand.ts";
import type { Definition } from "../define/definition.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { NodeDescription } from "../model/description.ts";

/** The same ports, of which none keeps a node from starting. */
export function withoutRequired(ports: Ports): Ports {
  const loosen = (port: Port): Port => (port.need === "required" ? { ...port, need: "optional" } : port);
  return Object.fromEntries(Object.entries(ports).map(([name, port]) => [name, loosen(port)]));
}

/** A node as it is placed for another definition: with the ports that this has, and as a leaf if this is one. */
function adapt({ description, definition: old }: NodeRecord, definition: Definition): NodeDescription {
  if (definition === old) return description;
  const { kind, ports } = definition;
  const attributes = description.attributes.filter(({ name }) => /^(name$|_)/.test(name) || Object.hasOwn(ports, name));
  const children = kind === "control" || kind === "decorator" ? description.children : [];
  return { ...description, category: undefined, attributes, children };
}

/** The same tree with a definition chosen anew for each node. A leaf's definition drops all that was below the node. */
export function rebuild(blueprint: Blueprint<never>, choose: (node: NodeRecord) => Definition): Blueprint<never> {
  const { id, description, records, layout } = blueprint;
  const expander = new Expander(description, { enums: Object.fromEntries(layout.enums) });
  const originals: NodeRecord[] = [];
  const rebuilt = expander.expand({ id, root: records[0].description }, (parent) => {
    const original = parent === undefined ? records[0] : originals[parent.index].children[parent.children.length];
    originals.push(original);
    const definition = choose(original);
    return { description: adapt(original, definition), definition };
  });
  expander.problems.throwIfAny();
  rebuilt[0].scope.layout.declared = layout.declared;
  return Object.assign(new Blueprint(id, rebuilt, rebuilt[0].scope.layout, description, blueprint.found), {
    vocabulary: blueprint.vocabulary,
  });
}
