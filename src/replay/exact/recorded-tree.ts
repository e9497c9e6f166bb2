import type { PortType } from "../../blackboard/port-type.ts";
import type { Port } from "../../blackboard/ports.ts";
import { Blueprint } from "../../compile/blueprint.ts";
import { Expander } from "../../compile/expand.ts";
import { type Behavior, type Definition, define } from "../../define/definition.ts";
import { SUBTREE } from "../../define/subtree.ts";
import { t } from "../../define/t.ts";
import type { Description, NodeDescription, TreeDescription } from "../../model/description.ts";
import { SourceFile } from "../../model/source.ts";
import type { Result } from "../../model/status.ts";
import { fromExact } from "../../observe/exact/exact-value.ts";
import { branchKey, type RecordedPort, type RecordedType, type TreeSource } from "../../observe/exact/tree-source.ts";
import { builtinOf } from "../../xml/builtins.ts";

/** A recorded port. A type of the program's own takes any value as it is, since the code that read it is not here. */
export function portOf({ direction, need, type: name, standard = "", textual, default: value }: RecordedPort): Port {
  const own: PortType = { ...t.any, name, textual, parse: (text) => text };
  const type = Object.hasOwn(t, standard) ? (t[standard as keyof typeof t] as PortType) : own;
  return { direction, need, type, default: value === undefined ? undefined : fromExact(value) };
}

/** A definition with the kind, ports and flags of a recorded type. `behavior` gives its callbacks, and wins. */
export function definitionOf({ id, kind, ports, flags, next }: RecordedType, behavior: Behavior): Definition {
  return define(id, kind, {
    ...flags,
    ports: Object.fromEntries(ports.map((port) => [port.name, portOf(port)])),
    next: next && ((index: number, result: Result, count: number) => next[branchKey(index, result, count)]),
    ...behavior,
  });
}

/** The trees of a source, and each of its nodes in depth-first order. */
function describe(source: TreeSource): [Description, NodeDescription[]] {
  const files = source.files.map(({ name, text }) => new SourceFile(name, text));
  const trees = new Map<string, TreeDescription>();
  const nodes: NodeDescription[] = [];
  function take(): NodeDescription {
    const { id, category, attributes, children: count, format, file = -1, offset } = source.nodes[nodes.length];
    const children: NodeDescription[] = [];
    const given = attributes.map((attribute) => ({ ...attribute, value: fromExact(attribute.value) }));
    const node = { id, category, attributes: given, children, format, file: files[file], offset };
    nodes.push(node);
    for (let index = 0; index < count; index++) {
      const child = take();
      if (category !== "SubTree") children.push(child);
      else if (!trees.has(id)) trees.set(id, { id, root: child, file: child.file });
    }
    return node;
  }
  const { main, subtreeModels: models } = source;
  const root = take();
  const all = new Map([[main, { id: main, root, file: root.file }], ...trees]);
  return [{ trees: all, main, models, origin: { file: files[0] }, included: files.slice(1) }, nodes];
}

/** The tree of a recording, with the built-in nodes themselves, and what `standIn` gives for each of the program's types. */
export function recordedBlueprint(
  source: TreeSource,
  standIn: (type: RecordedType) => Definition,
  declared?: Blueprint["declared"],
): Blueprint {
  const [description, nodes] = describe(source);
  const definitions = source.types.map((type) => standIn(type));
  const expander = new Expander(description, { enums: source.enums });
  let count = 0;
  const records = expander.expand({ id: source.main, root: nodes[0] }, () => {
    const { type } = source.nodes[count];
    const node = nodes[count++];
    const builtin = node.category === "SubTree" ? SUBTREE : builtinOf(node.id, node);
    const definition = type === undefined ? builtin : definitions[type];
    if (definition === undefined)
      throw new Error(
        `The recording has a node ${node.id}, which this version of Tickwood does not have. Use a newer one.`,
      );
    return { description: node, definition };
  });
  expander.problems.throwIfAny();
  records[0].scope.layout.declared = declared;
  return new Blueprint(source.main, records, records[0].scope.layout, description, []);
}
