import type { Blueprint } from "../compile/blueprint.ts";
import { compile } from "../compile/compile.ts";
import type { Definition } from "../define/definition.ts";
import { SUBTREE } from "../define/subtree.ts";
import type { NodeDescription, NodeModel, TreeDescription } from "../model/description.ts";
import { LoadError } from "../model/diagnostic.ts";
import { MAX_DEPTH } from "../model/limits.ts";
import { hostingOf } from "./hosting.ts";
import { damaged, reading, refuse } from "./refusal.ts";
import { type ValueWriter, valueReader } from "./values.ts";

// A plan is a blueprint that is data to its tree. A snapshot holds its description, and the code of its nodes comes
// from the program that restores it.

interface PlanNode extends Pick<NodeDescription, "id" | "category" | "format" | "writtenTag"> {
  readonly attributes?: readonly (readonly [name: string, value: unknown, key?: string])[];
  /** How many of the nodes that follow are its children. */
  readonly children?: number;
}

interface Plan {
  /** The main tree first. Each has its nodes in depth-first order. */
  readonly trees: readonly { readonly id: string; readonly nodes: readonly PlanNode[] }[];
  readonly models: readonly NodeModel[];
  readonly enums: Readonly<Record<string, number>>;
}

export function writePlan({ id, records, description, layout }: Blueprint<never>, writer: ValueWriter): Plan {
  const owner = (): string => `the plan ${id}`;
  const roots = new Map([[id, records[0].description]]);
  for (const node of records) if (node.isSubtree) roots.set(node.id, node.children[0].description);
  function list(node: NodeDescription, nodes: PlanNode[]): PlanNode[] {
    const { id, category, format, writtenTag, children } = node;
    const pairs = node.attributes.map(({ name, value, key }) => (key ? [name, value, key] : [name, value]));
    const attributes = pairs.length === 0 ? undefined : (pairs as never);
    const saved = { id, category, format, writtenTag, attributes, children: children.length || undefined };
    nodes.push(writer.writeRecord(saved, () => `<${id}> in ${owner()}`));
    for (const child of children) list(child, nodes);
    return nodes;
  }
  const models = description.models
    .filter((model) => model.category === "SubTree" && roots.has(model.id))
    .map(({ id, category, ports }) => ({ id, category, ports: ports.map(({ file, offset, ...port }) => port) }));
  return {
    trees: Array.from(roots, ([id, root]) => ({ id: writer.write(id, owner) as string, nodes: list(root, []) })),
    ...writer.writeRecord({ models, enums: Object.fromEntries(layout.enums) }, owner),
  };
}

function describeTree({ id, nodes }: Plan["trees"][number]): [string, TreeDescription] {
  let next = 0;
  function take(level: number): NodeDescription {
    if (level > MAX_DEPTH) damaged(`a plan has more than ${MAX_DEPTH} levels`);
    const { id, category, format, writtenTag, attributes: pairs = [], children: count = 0 } = nodes[next++];
    const attributes = pairs.map(([name, value, key]) => ({ name, value, key }));
    const children: NodeDescription[] = [];
    while (children.length < count) children.push(take(level + 1));
    return { id, category, format, writtenTag, attributes, children };
  }
  return [id, { id, root: take(0) }];
}

const definitionsIn = (blueprint: Blueprint<never> | undefined): Definition[] =>
  [...new Set(blueprint?.records.map(({ definition }) => definition))].filter((each) => each !== SUBTREE);

/** Reads a snapshot's values, and builds each of its plans when it is first needed. */
export class PlanReader {
  readonly read = valueReader((index) => this.build(index as number));
  /** `undefined` while one is being built. */
  private readonly built = new Map<number, Blueprint<never> | undefined>();
  private readonly plans: readonly unknown[];
  private readonly main: Blueprint<never>;
  private readonly nodes: readonly Definition[];
  /** The types of node that the main tree uses. */
  private own: Definition[] | undefined;

  constructor(plans: readonly unknown[], main: Blueprint<never>, nodes: readonly Definition[]) {
    this.plans = plans;
    this.main = main;
    this.nodes = nodes;
  }

  /** The types of node in `like` count before all others. */
  build(index: number, like?: Blueprint<never>): Blueprint<never> {
    const { built, plans } = this;
    if (!Number.isInteger(index) || !(index in plans)) damaged("it names a plan that it does not have");
    if (!built.has(index)) {
      built.set(index, undefined);
      built.set(
        index,
        reading("a plan", () => this.compile(this.read(plans[index]) as Plan, like)),
      );
    }
    return built.get(index) ?? damaged("a plan holds itself");
  }

  private compile({ trees, models, enums }: Plan, like: Blueprint<never> | undefined): Blueprint<never> {
    const { nodes = [], standIn, builtins } = this.main.vocabulary;
    this.own ??= definitionsIn(this.main);
    const { own } = this;
    // A file's built-in nodes depend on its format, so those of the main tree's must not stand for the plan's.
    const implied = builtins ? [] : [...own.flatMap((each) => hostingOf(each)?.builtins?.() ?? []), ...own];
    const description = { trees: new Map(trees.map(describeTree)), main: trees[0].id, models };
    try {
      const known = [...implied, ...nodes, ...this.nodes, ...definitionsIn(like)];
      return compile(description, { nodes: known, enums, standIn }, builtins);
    } catch (cause) {
      if (!(cause instanceof LoadError)) throw cause;
      const mend = 'Give the types of node that it was made with to createTree, as "nodes".';
      refuse(`its plan ${description.main} cannot be built. ${mend}\n${cause.message}`, { cause });
    }
  }
}
