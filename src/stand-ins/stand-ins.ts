import { formatAny, type PortType } from "../blackboard/port-type.ts";
import { inout, input, output, type Port, type Ports } from "../blackboard/ports.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import type { Context } from "../define/context.ts";
import { type Definition, define, type NodeKind } from "../define/definition.ts";
import { matches, type TreeNode } from "../define/tree-node.ts";
import { oncePer } from "../model/collections.ts";
import type { Description, NodeCategory, NodeDescription, NodeModel, PortDirection } from "../model/description.ts";
import { nameOf } from "../model/description.ts";
import type { TickResult } from "../model/status.ts";
import { didYouMean, listOf } from "../model/suggest.ts";
import { categoryByChildren } from "../xml/elements.ts";
import { givenPorts, nodeModelsOf } from "./undefined-nodes.ts";

/** What `StandIns` takes. */
export interface StandInOptions {
  /**
   * Plans by node type, name or path. A plan such as `RRF` has a letter for each tick of a node: Running, Success or
   * Failure. Its last letter repeats.
   */
  readonly plans?: Readonly<Record<string, string>>;
  /** No plan will change after the load. An action that never runs is then a sync action, and displaces nothing. */
  readonly fixed?: boolean;
}

/** A node type that was stood in for. */
export interface StandIn {
  readonly id: string;
  readonly category: NodeCategory;
  /** What gave the category: the file's `TreeNodesModel`, a tag such as `<Condition ID>`, or the number of children. */
  readonly source: "model" | "tag" | "shape";
}

interface Plan {
  readonly letters: string;
  /** Tells a node that its plan was replaced, so that it begins at the first letter. */
  readonly revision: number;
}

type Place = { revision: number; next: number };

const UNTYPED: PortType = {
  name: "BT::Any",
  textual: true,
  parse: (text) => text,
  accept: (value) => value,
  format: formatAny,
};

const PORTS: Readonly<Record<PortDirection, Port>> = {
  input: input(UNTYPED, { optional: true }),
  inout: inout(UNTYPED, { optional: true }),
  output: output(UNTYPED),
};

const KINDS = { Condition: "condition", Action: "action", Control: "control", Decorator: "decorator" } as const;

/** Marks the behavior of a stand-in. */
const MARK = { isStandIn: true };

/** Whether a definition only holds the place of a node whose code is not known. */
export function isStandIn({ behavior }: Definition): boolean {
  return "isStandIn" in behavior;
}

/** The letters of a plan. Throws if it has others than R, S and F. */
export function readPlan(selector: string, plan: string): string {
  if (/^[RSF]+$/i.test(plan)) return plan.toUpperCase();
  throw new RangeError(`The plan of ${selector} is "${plan}". Write R, S or F for each tick, as in RRF.`);
}

/** A condition is never RUNNING. */
export const canFollow = ({ kind }: TreeNode, plan: string): boolean => kind !== "condition" || !/r/i.test(plan);

function classify({ id, category, children }: NodeDescription, model: NodeModel | undefined): StandIn {
  if (model !== undefined) return { id, category: model.category, source: "model" };
  if (category !== undefined) return { id, category, source: "tag" };
  return { id, category: categoryByChildren(children.length), source: "shape" };
}

/**
 * Stands in for the nodes that have no definition: give `standIn` to a loader. A leaf succeeds at once unless it has a
 * plan, a decorator passes its child's result on, and a control is a Sequence. Ports are optional and untyped.
 */
export class StandIns {
  private readonly fixed: boolean;
  private readonly plans = new Map<string, Plan>();
  private revisions = 0;
  private readonly found = new Map<string, StandIn>();
  private readonly definitions = new Map<string, Definition<unknown>>();
  private readonly made = new Set<Definition>();
  private readonly modelsOf = oncePer(nodeModelsOf);

  constructor({ plans = {}, fixed = false }: StandInOptions = {}) {
    this.fixed = fixed;
    for (const [selector, plan] of Object.entries(plans)) this.setPlan(selector, plan);
  }

  /** The node types that were stood in for, in the order in which they were met. */
  get list(): StandIn[] {
    return [...this.found.values()];
  }

  /** For the `standIn` option of `loadXml` and `loadFile`. */
  readonly standIn = (node: NodeDescription, description: Description): Definition<unknown> => {
    const model = this.modelsOf(description).get(node.id);
    const standIn = classify(node, model);
    this.found.set(`${standIn.category} ${node.id}`, standIn);
    const isSync = standIn.category === "Action" && this.fixed && !this.mayRun(node);
    const kind = isSync ? "syncAction" : KINDS[standIn.category as keyof typeof KINDS];
    const names = givenPorts(node);
    const directions = names.map((name) => model?.ports.find((port) => port.name === name)?.direction ?? "input");
    const key = JSON.stringify([node.id, kind, names, directions]);
    let definition = this.definitions.get(key);
    if (definition === undefined) {
      const ports = Object.fromEntries(names.map((name, index) => [name, PORTS[directions[index]]]));
      definition = this.define(node.id, kind, ports);
      this.definitions.set(key, definition);
      this.made.add(definition);
    }
    return definition;
  };

  /** Whether a node of a blueprint is one of these stand-ins. */
  has(node: TreeNode): boolean {
    return this.made.has(node.definition);
  }

  /** The plan that a node follows, if any. One for its path comes first, then for its name, then for its type. */
  planOf(node: Pick<TreeNode, "id" | "name" | "path">): string | undefined {
    return this.find(node.id, node)?.letters;
  }

  /** Gives the leaves of a type, name or path a plan, from its first letter, even while they run; or takes it away. */
  setPlan(selector: string, plan: string | undefined): void {
    if (plan === undefined) this.plans.delete(selector);
    else this.plans.set(selector, { letters: readPlan(selector, plan), revision: ++this.revisions });
  }

  /** Throws a `RangeError` for a plan that no leaf of `blueprint` can follow. */
  checkPlans({ nodes }: Blueprint<never>): void {
    const leaves = nodes.filter((node) => this.has(node) && node.children.length === 0);
    for (const [selector, { letters }] of this.plans) {
      const followers = leaves.filter((node) => matches(selector, node));
      if (followers.length === 0) {
        const known = [...new Set(leaves.flatMap(({ id, name }) => [id, name]))];
        const problem = nodes.some((node) => matches(selector, node))
          ? `"${selector}" is not a stand-in leaf, so it cannot follow a plan.`
          : `No node has the type, name or path "${selector}".${didYouMean(selector, known)}`;
        throw new RangeError(known.length === 0 ? problem : `${problem} The stand-in leaves are ${listOf(known)}.`);
      }
      if (!followers.every((node) => canFollow(node, letters))) {
        throw new RangeError(`${selector} is a condition, which is never RUNNING. Give it a plan of S and F.`);
      }
    }
  }

  /** A node has no path before the load, so a path counts if its last step is the node's name. */
  private mayRun(node: NodeDescription): boolean {
    const name = nameOf(node);
    return [...this.plans].some(
      ([selector, { letters }]) =>
        letters.includes("R") &&
        (selector === node.id || selector === name || selector.replace(/\[\d+\]$/, "").endsWith(`/${name}`)),
    );
  }

  private find(id: string, node: Pick<TreeNode, "name" | "path">): Plan | undefined {
    if (this.plans.size === 0) return undefined;
    return this.plans.get(node.path) ?? this.plans.get(node.name) ?? this.plans.get(id);
  }

  private define(id: string, kind: NodeKind, ports: Ports): Definition<unknown> {
    if (kind === "control" || kind === "decorator") return define(id, kind, { ...MARK, ports, proceedOn: "SUCCESS" });
    const tick = (context: Context<Ports, unknown, Place>): TickResult => {
      const plan = this.find(id, context);
      if (plan === undefined) return "SUCCESS";
      const place = context.memory;
      if (place.revision !== plan.revision) Object.assign(place, { revision: plan.revision, next: 0 });
      const letter = plan.letters[place.next];
      if (place.next < plan.letters.length - 1) place.next++;
      if (letter === "F") return context.fail(`its plan is ${plan.letters}`);
      if (letter === "S") return "SUCCESS";
      context.tickAgain();
      return "RUNNING";
    };
    const memory = (): Place => ({ revision: 0, next: 0 });
    return define(id, kind, {
      ...MARK,
      ports,
      memory,
      tick,
      ...(kind === "action" && { onStart: tick, restorable: true }),
    });
  }
}
