import type { EntriesOf, SomeKeys } from "../blackboard/declared.ts";
import type { Untyped } from "../blackboard/keys.ts";
import { parseBoolean } from "../blackboard/literals.ts";
import { type Definition, type Element, toElement } from "../define/definition.ts";
import type { KeysFor } from "../define/key-types.ts";
import type { NodeDescription, TreeDescription } from "../model/description.ts";
import { diagnostic, LoadError } from "../model/diagnostic.ts";
import { MAX_DEPTH } from "../model/limits.ts";
import type { Blueprint } from "./blueprint.ts";
import { type CompileOptions, compile } from "./compile.ts";
import { warningsInCode } from "./warnings/warn.ts";

/** What `build` takes after the root. */
export interface BuildOptions<K = SomeKeys> extends Pick<CompileOptions<Definition, K>, "enums" | "keys"> {
  /** The tree's ID; `Main` unless given. */
  readonly id?: string;
}

/** Makes a blueprint from nodes placed in code. It is checked as a file is, and throws the same `LoadError`. */
export function build<Env, Uses = object, K extends SomeKeys = Untyped>(
  root: Element<Env, Uses>,
  options?: BuildOptions<KeysFor<Uses, K>>,
): Blueprint<Env, EntriesOf<K>>;
export function build<Env>(
  root: Element<Env>,
  { id = "Main", enums, keys }: BuildOptions<Untyped> = {},
): Blueprint<Env> {
  toElement("build()", root);
  const definitions = new Map<string, Definition>();
  const subtrees = new Map<string, Definition>();
  const trees = new Map<string, TreeDescription>();
  const described = new Map<Element<Env>, NodeDescription>();

  function describe(element: Element<Env>, level: number): NodeDescription {
    const { definition } = element;
    const { declared } = definition;
    const attributes = declared ? withDefaults(element) : element.attributes;
    const known = described.get(element);
    // Past the limit, there is no need to go on: `compile` refuses the tree.
    if (known !== undefined || level > MAX_DEPTH) return known ?? { id: definition.id, attributes, children: [] };
    const inner = definition.subtree;
    const registry = inner === undefined ? definitions : subtrees;
    if ((registry.get(definition.id) ?? definition) !== definition || (inner !== undefined && definition.id === id)) {
      const message = `Two different definitions have the ID "${definition.id}". Rename one.`;
      throw new LoadError([diagnostic("error", "duplicate-id", {}, message)]);
    }
    registry.set(definition.id, definition);
    if (inner !== undefined) {
      const tree = { id: definition.id, root: describe(inner, level + 1) };
      trees.set(tree.id, declared ? { ...tree, ports: definition.ports, declared } : tree);
    }
    const children = element.children.map((child) => describe(child, level + 1));
    const node: NodeDescription = { id: definition.id, category: inner && "SubTree", attributes, children };
    described.set(element, node);
    return node;
  }

  const main = { id, root: describe(root, 1) };
  const description = { trees: new Map([[id, main], ...trees]), main: id, models: [] };
  return withAllWarnings(
    compile(description, { nodes: [...definitions.values()], enums, keys }),
    Object.keys(keys ?? {}),
  );
}

/** The props of a subtree, with the default of each port that was left out. As in a file, `_autoremap` goes before those. */
function withDefaults({ definition, attributes }: Element<never>): Element["attributes"] {
  const given = new Map(attributes.map(({ name, value }) => [name, value]));
  if (parseBoolean(String(given.get("_autoremap")))) return attributes;
  const defaults = Object.entries(definition.ports).map(([name, port]) => ({ name, value: port.default }));
  return [...attributes, ...defaults.filter(({ name, value }) => value !== undefined && !given.has(name))];
}

/** A function of its own, so that the closure keeps nothing else alive. `given` has the keys that the program may set. */
function withAllWarnings<Made extends Blueprint<never>>(blueprint: Made, given: readonly string[]): Made {
  const { records, warnings } = blueprint;
  blueprint.found = () => warningsInCode(records, given, warnings);
  return blueprint;
}
