import type { Port } from "../../blackboard/ports.ts";
import type { Blueprint } from "../../compile/blueprint.ts";
import { type Definition, isPrecondition, SCRIPT_ATTRIBUTES } from "../../define/definition.ts";
import { t } from "../../define/t.ts";
import { type Guards, type NodeRecord, SERIES } from "../../engine/node-record.ts";
import { LooseProbe } from "../../engine/probe.ts";
import { type Release, releaseFor } from "../../model/release.ts";
import type { Result, Status } from "../../model/status.ts";
import { isSeries } from "../node-keys.ts";
import type { Setting } from "../options.ts";
import type { Simulation } from "../simulation.ts";
import { listTargetAssumptions } from "./assumptions.ts";
import { Entries, presetLiterals } from "./entries.ts";
import { EntryFacts } from "./entry-facts.ts";
import { Leftovers, maySkip } from "./leftovers.ts";
import { parentVariant } from "./parents.ts";
import { misreading } from "./reading.ts";
import { Rules } from "./rules.ts";
import { type ScriptWorld, scriptType, TargetScript } from "./scripts.ts";
import { Threads } from "./timers.ts";
import { altered, type Variant } from "./variant.ts";

export { readAs } from "./reading.ts";

/** Makes a simulation follow a release of BehaviorTree.CPP, with other definitions and through the probe. */
export class TargetModel {
  private readonly rules: Rules;
  private readonly entries: Entries;
  private readonly scripts: ScriptWorld;
  private readonly leftovers: Leftovers;
  /** By node. */
  private readonly variants: (Variant | undefined)[];
  private readonly threads: Threads;
  private loose!: LooseProbe;

  /** The simulation knows its free nodes and its entries by now. */
  constructor(simulation: Simulation, release: Release) {
    const rules = new Rules(simulation, release);
    const facts = new EntryFacts(rules);
    this.rules = rules;
    this.entries = new Entries(rules, facts);
    this.scripts = { rules, facts, entries: this.entries };
    this.leftovers = new Leftovers(rules);
    this.variants = simulation.blueprint.records.map(() => undefined);
    this.threads = new Threads(rules);
  }

  /** The parents whose children may still run after they have ended. */
  get looseParents(): readonly NodeRecord[] {
    return this.loose.parents;
  }

  /** What a node runs as, where Tickwood would run it as `usual`. */
  define(node: NodeRecord, usual: Definition): Definition {
    const { rules, entries } = this;
    const id = rules.builtinId(node);
    if (id === "SetBlackboard") return entries.setBlackboard(node);
    if (id === "UnsetBlackboard") return entries.unsetBlackboard(node);
    // A condition has to answer, with or without data, and a halt loses the result of work that has ended.
    const { waitsFor, settledAt } = usual.behavior;
    if (waitsFor ?? settledAt) return altered(usual, { waitsFor: undefined, settledAt: undefined });
    const definition = rules.isFree(node) ? usual : this.withScripts(node, usual);
    if (node.children.length === 0) return definition;
    const variant = parentVariant(node, rules, definition);
    this.variants[node.index] = variant;
    return variant.definition ?? definition;
  }

  private withScripts(node: NodeRecord, definition: Definition): Definition {
    const isScript = ({ type }: Port): boolean => type === t.script || type === t.test;
    const ports = Object.entries(definition.ports);
    if (!ports.some(([, port]) => isScript(port))) return definition;
    const swap = (port: Port): Port =>
      isScript(port) ? { ...port, type: scriptType(this.scripts, node, port.type, port.type === t.test) } : port;
    return altered(definition, { ports: Object.fromEntries(ports.map(([name, port]) => [name, swap(port)])) });
  }

  /** To be called before a tree is made of the blueprint that has these definitions. */
  prepare({ layout, records }: Blueprint<never>): void {
    presetLiterals(layout, this.rules);
    for (const node of this.rules.simulation.blueprint.records) {
      const { guards } = records[node.index];
      if (guards !== undefined) this.replaceGuards(node, guards);
    }
  }

  private replaceGuards(node: NodeRecord, guards: Guards): void {
    const misread = misreading(node, this.rules);
    for (const name of SCRIPT_ATTRIBUTES.filter((each) => guards[each] !== undefined)) {
      const text = node.description.attributes.findLast((attribute) => attribute.name === name)?.value;
      const script = new TargetScript(this.scripts, node, String(text), misread);
      const isTested = (): boolean => this.leftovers.resultOf(node) === undefined;
      guards[name] = isPrecondition(name)
        ? (store) => (isTested() ? script.test(store) : name === "_while")
        : (store) => script.run(store) as never;
    }
  }

  /** To be called once the simulation follows its tree. */
  attach(): void {
    const { rules, leftovers, variants } = this;
    const { tree, blueprint } = rules.simulation;
    this.loose = new LooseProbe(tree);
    for (const node of blueprint.records) {
      const { spare, thread } = variants[node.index] ?? {};
      if (spare !== undefined) this.loose.loosen(rules.running(node), spare);
      if (thread !== undefined) this.threads.add(node, thread);
    }
    const checks = blueprint.records.map((node) => this.checkOf(node));
    // Where nothing is skipped, a series leaves nothing of its children.
    const hasSkips = maySkip(blueprint.records[0], rules);
    const isFollowed = (node: NodeRecord): boolean =>
      hasSkips || checks[node.index] !== undefined || node.form > SERIES || !isSeries(node.parent);
    tree.intercept((node) => isFollowed(node as NodeRecord), {
      before: ({ uid }): Result | undefined => {
        if (!rules.simulation.isLive) return undefined;
        const node = blueprint.records[uid - 1];
        const repeated = leftovers.before(node);
        if (repeated !== undefined) return repeated;
        checks[node.index]?.();
        return void variants[node.index]?.before?.();
      },
      after({ uid }, status) {
        const node = blueprint.records[uid - 1];
        leftovers.after(node, status);
        if (node.parent !== undefined) variants[node.parent.index]?.afterChild?.(status);
      },
    });
  }

  /** What has to be looked at before each tick of a node, if anything. */
  private checkOf(node: NodeRecord): (() => void) | undefined {
    const { rules, entries } = this;
    const gap = misreading(node, rules) ?? entries.gapOf(node);
    return gap === undefined ? entries.inputCheckOf(node) : () => rules.part(node, ...gap);
  }

  tick(): Status {
    this.leftovers.beginTick();
    return this.loose.tick(() => this.threads.fire(this.loose));
  }

  haltLeft(): void {
    this.loose.haltLeft();
  }

  assumptions(): string[] {
    return listTargetAssumptions(this.rules);
  }
}

/** The model of a simulation's target, unless that is Tickwood. */
export function modelOf(simulation: Simulation, { target }: Setting): TargetModel | undefined {
  const release = releaseFor(target);
  return release && new TargetModel(simulation, release);
}

/** BehaviorTree.CPP has only one order. */
export function preemptionOf({ target = "tickwood", preemption }: Setting): NonNullable<Setting["preemption"]> {
  if (target === "tickwood") return preemption ?? "halt-first";
  if (preemption !== "halt-first") return "start-first";
  throw new RangeError(`${target} starts the new action first, so preemption cannot be halt-first. Leave it out.`);
}
