import { type Definition, type Element, isDefinition } from "../define/definition.ts";
import type { NodeDescription, TreeDescription } from "../model/description.ts";
import { diagnostic, LoadError } from "../model/diagnostic.ts";
import { MAX_DEPTH } from "../model/limits.ts";
import type { Blueprint } from "./blueprint.ts";
import { type CompileOptions, compile } from "./compile.ts";
import { warningsInCode } from "./warnings/warn.ts";

/** What `build` takes after the root. */
export interface BuildOptions extends Pick<CompileOptions, "enums"> {
  /** The tree's ID; `Main` unless given. */
  readonly id?: string;
}

/** Makes a blueprint from nodes placed in code. It is checked as a file is, and throws the same `LoadError`. */
export function build<Env>(root: Element<Env>, { id = "Main", enums }: BuildOptions = {}): Blueprint<Env> {
  if (isDefinition(root))
    throw new TypeError(`build() takes a placed node: write ${root.id}() rather than ${root.id}.`);
  const definitions = new Map<string, Definition>();
  const subtrees = new Map<string, Definition>();
  const trees = new Map<string, TreeDescription>();
  const described = new Map<Element<Env>, NodeDescription>();

  function describe(element: Element<Env>, level: number): NodeDescription {
    const { definition, attributes } = element;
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
    if (inner !== undefined) trees.set(definition.id, { id: definition.id, root: describe(inner, level + 1) });
    const children = element.children.map((child) => describe(child, level + 1));
    const node: NodeDescription = { id: definition.id, category: inner && "SubTree", attributes, children };
    described.set(element, node);
    return node;
  }

  const main = { id, root: describe(root, 1) };
  const description = { trees: new Map([[id, main], ...trees]), main: id, models: [] };
  return withAllWarnings(compile(description, { nodes: [...definitions.values()], enums }), []);
}

/** A function of its own, so that the closure keeps nothing else alive. `given` has the keys that the program may set. */
function withAllWarnings<Made extends Blueprint<never>>(blueprint: Made, given: readonly string[]): Made {
  const { records, warnings } = blueprint;
  blueprint.found = () => warningsInCode(records, given, warnings);
  return blueprint;
}
