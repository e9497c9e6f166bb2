import type { NodeRecord } from "../../engine/node-record.ts";
import type { NodeModel } from "../../model/description.ts";
import type { CppTarget, Release } from "../../model/release.ts";
import { RUNNING } from "../../model/status.ts";
import { isAtLeast } from "../../model/target.ts";
import { format3Nodes, markedNodes } from "../../nodes/format3/list.ts";
import { builtinNodes } from "../../nodes/index.ts";
import { nodeModelsOf } from "../../stand-ins/undefined-nodes.ts";
import type { Simulation } from "../simulation.ts";

const BUILT_IN = new Set<unknown>([...builtinNodes, ...format3Nodes, ...markedNodes]);

/** Whether Tickwood itself defines a node's type, in either format. */
export function isBuiltIn({ definition }: NodeRecord): boolean {
  return BUILT_IN.has(definition);
}

/** What a node does that the model cannot follow, and how to mend that. */
export type Gap = readonly [what: string, mend: string];

/** What the parts of a target's model share. Their nodes are those of the simulation's blueprint. */
export class Rules {
  readonly simulation: Simulation;
  readonly release: Release;
  readonly models: ReadonlyMap<string, NodeModel>;

  constructor(simulation: Simulation, release: Release) {
    this.simulation = simulation;
    this.release = release;
    this.models = nodeModelsOf(simulation.blueprint.description);
  }

  since(target: CppTarget): boolean {
    return isAtLeast(this.release.target, target);
  }

  isFree({ index }: NodeRecord): boolean {
    return this.simulation.free[index] !== undefined;
  }

  /** The ID of a built-in node that runs for real, `SubTree`, or else the empty text. */
  builtinId(node: NodeRecord): string {
    return this.isFree(node) ? "" : node.isSubtree ? "SubTree" : isBuiltIn(node) ? node.id : "";
  }

  /** Whether a control or a decorator runs for real, but is not built in. */
  isOwnParent(node: NodeRecord): boolean {
    return node.children.length > 0 && !this.isFree(node) && this.builtinId(node) === "";
  }

  /** The node of the tree that runs, which has the model's definition. */
  running({ index }: NodeRecord): NodeRecord {
    return this.simulation.tree.blueprint.records[index];
  }

  isRunning(node: NodeRecord): boolean {
    return this.simulation.probe.statusOf(this.running(node)) === RUNNING;
  }

  /** The run has come to something that is not modelled. It ends here, since the rest of it would not be the target's. */
  part(node: NodeRecord, what: string, mend = ""): void {
    this.simulation.doubt(`${node.path} ${what}. That is not modelled for ${this.release.name}. ${mend}`.trimEnd());
    this.simulation.giveUp();
  }
}
