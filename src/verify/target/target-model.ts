import type { Blueprint } from "../../compile/blueprint.ts";
import type { Definition } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { LooseProbe } from "../../engine/probe.ts";
import type { Status } from "../../model/status.ts";
import type { Target } from "../../model/target.ts";
import type { Setting } from "../options.ts";
import type { Simulation } from "../simulation.ts";

/** Makes a simulation follow a release of BehaviorTree.CPP. */
export class TargetModel {
  private readonly simulation: Simulation;
  private readonly target: Target;
  private loose!: LooseProbe;

  constructor(simulation: Simulation, target: Target) {
    this.simulation = simulation;
    this.target = target;
  }

  /** The parents whose children may outlast them. */
  get looseParents(): readonly NodeRecord[] {
    return this.loose.parents;
  }

  /** What a node runs as, where Tickwood would run it as `definition`. */
  define(_: NodeRecord, definition: Definition): Definition {
    return definition;
  }

  /** To be called before a tree is made of the blueprint. */
  prepare(_: Blueprint<never>): void {}

  /** To be called once the simulation follows its tree. */
  attach(): void {
    this.loose = new LooseProbe(this.simulation.tree);
  }

  tick(): Status {
    return this.loose.tick(() => {});
  }

  haltLeft(): void {
    this.loose.haltLeft();
  }

  assumptions(): string[] {
    return [`The engine is ${this.target}. An error halts nothing, and ends the run.`];
  }
}

/** The tree as the target reads it. It has the same nodes, in the same order. */
export function readAs(blueprint: Blueprint<never>, _: Setting): Blueprint<never> {
  return blueprint;
}

/** BehaviorTree.CPP has only one order. */
export function preemptionOf({ target = "tickwood", preemption }: Setting): NonNullable<Setting["preemption"]> {
  if (target === "tickwood") return preemption ?? "halt-first";
  if (preemption !== "halt-first") return "start-first";
  throw new RangeError(`${target} starts the new action first, so preemption cannot be halt-first. Leave it out.`);
}
