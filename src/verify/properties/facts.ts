import type { NodeRecord } from "../../engine/node-record.ts";
import { RUNNING } from "../../model/status.ts";
import { select } from "../../stand-ins/select.ts";
import type { Simulation } from "../simulation.ts";
import { FAILED, HALTED, RAN, STARTED, SUCCEEDED } from "../watches.ts";
import type { Formula, Verb } from "./formula.ts";
import { isCondition, truthsOf } from "./truths.ts";

const EVENTS = { started: STARTED, ran: RAN, succeeded: SUCCEEDED, failed: FAILED, halted: HALTED };

export function isRunning({ index }: NodeRecord, { probe, tree }: Simulation): boolean {
  return probe.statusOf(tree.blueprint.records[index]) === RUNNING;
}

/** A parent is RUNNING even while it only asks its conditions, so it stands for the actions in it. */
export function actionsOf(selector: string, simulation: Simulation): NodeRecord[] {
  const isAction = (node: NodeRecord): boolean =>
    simulation.free[node.index] === undefined ? node.kind === "action" : !isCondition(node, simulation);
  const within = (node: NodeRecord): NodeRecord[] =>
    node.children.length > 0 ? node.children.flatMap(within) : isAction(node) ? [node] : [];
  const actions = select(simulation.blueprint, selector).flatMap((node) =>
    node.children.length > 0 || isCondition(node, simulation) ? within(node) : node,
  );
  if (actions.length === 0) throw new RangeError(`There is no action in "${selector}". Name an action.`);
  return [...new Set(actions)];
}

/** Begins to watch for something that predicates and expressions can ask of a tick. */
export function factOf(verb: Verb, selector: string, simulation: Simulation): () => boolean {
  if (verb === "holds") {
    const truths = truthsOf(selector, simulation);
    return () => truths.every((truth) => truth.value() === true);
  }
  const nodes = select(simulation.blueprint, selector);
  if (verb === "running") return () => nodes.some((node) => isRunning(node, simulation));
  const watch = simulation.watches.add(nodes, { events: EVENTS[verb] });
  return () => watch.seen !== 0;
}

/** Begins to watch for all that an expression asks. */
export function testOf(formula: Formula, simulation: Simulation): () => boolean {
  const answers = formula.calls.map(({ verb, selector }) =>
    verb === "status" ? () => simulation.status : factOf(verb, selector, simulation),
  );
  return formula.compile(simulation.probe.store, answers, (message) => simulation.doubt(message));
}
