import type { NodeRecord } from "../../engine/node-record.ts";
import { ScriptCondition } from "../../nodes/scripts.ts";
import { compileTest } from "../../script/compile.ts";
import { parseScript } from "../../script/parser.ts";
import { select } from "../../stand-ins/select.ts";
import type { Agreement } from "../conditions.ts";
import { slotsOf, textOf } from "../free-nodes.ts";
import { assigns } from "../script-parts.ts";
import type { Simulation } from "../simulation.ts";
import { FAILED, FALSE, SUCCEEDED, TRUE } from "../watches.ts";

/** A condition that a property asks about. */
export interface Truth {
  /** Whether it is true now, ticked or not. A script that throws is neither. */
  value(): boolean | undefined;
  /** Whether nothing has decided it yet in this tick. */
  isOpen(): boolean;
  /** Begins to watch it. The result says whether the tree has had this answer from it in this tick. */
  watch(answer: boolean): () => boolean;
}

type Value = Truth["value"];

const ANSWERS = ["SUCCESS", "FAILURE"];
const CONSTANTS = new Map([
  ["AlwaysSuccess", true],
  ["AlwaysFailure", false],
]);

function ofAgreement(agreement: Agreement, { conditions }: Simulation): Value {
  agreement.isAskedLate = true;
  return () => conditions.ask(agreement) === "SUCCESS";
}

function ofScript(node: NodeRecord, { probe, entries }: Simulation): Value | undefined {
  const [code] = node.bindings;
  const script = code.link === undefined ? undefined : parseScript(textOf(node.description, code));
  if (script === undefined || assigns(script)) return undefined;
  for (const slot of slotsOf(node, code)) entries[slot].use.lastUse = Infinity;
  const test = compileTest(script, node.scope);
  return () => {
    try {
      return test(probe.store);
    } catch {
      return undefined;
    }
  };
}

/** Sequences, Fallbacks, Inverters and their kin, over conditions alone. */
function ofSeries({ behavior, children }: NodeRecord, simulation: Simulation): Value | undefined {
  const parts = children.map((child) => (child.guards === undefined ? ofLogic(child, simulation) : undefined));
  if (behavior.proceedOn === undefined || parts.includes(undefined)) return undefined;
  const proceed = behavior.proceedOn === "SUCCESS";
  const { SUCCESS = "SUCCESS", FAILURE = "FAILURE" } = behavior.results ?? {};
  if (SUCCESS === "SKIPPED" || FAILURE === "SKIPPED") return undefined;
  return () => {
    let value: boolean | undefined = proceed;
    for (const part of parts) if (value === proceed) value = part?.();
    return value === undefined ? undefined : (value ? SUCCESS : FAILURE) === "SUCCESS";
  };
}

/** The value of a node that can be worked out without a tick. */
function ofLogic(node: NodeRecord, simulation: Simulation): Value | undefined {
  const agreement = simulation.conditions.agreements[node.index];
  if (agreement !== undefined) return ofAgreement(agreement, simulation);
  if (simulation.free[node.index] !== undefined) return undefined;
  if (node.children.length > 0) return ofSeries(node, simulation);
  if (node.definition === ScriptCondition) return ofScript(node, simulation);
  return CONSTANTS.has(node.id) ? () => CONSTANTS.get(node.id) : undefined;
}

/** Any other node counts by its result in this tick. Without one, it may be true or false. */
function ofResult(node: NodeRecord, simulation: Simulation): Value {
  const results = simulation.watches.add([node], { events: SUCCEEDED | FAILED });
  return () => {
    if (results.seen !== SUCCEEDED && results.seen !== FAILED)
      results.seen = simulation.choose({ about: "truth", node }, ANSWERS) === "SUCCESS" ? SUCCEEDED : FAILED;
    return results.seen === SUCCEEDED;
  };
}

export function isCondition(node: NodeRecord, { free }: Simulation): boolean {
  return (free[node.index]?.kind ?? node.kind) === "condition";
}

/** The conditions and the branches that a selector names. Conditions that agree count once. */
export function truthsOf(selector: string, simulation: Simulation): Truth[] {
  const { conditions, watches, free } = simulation;
  const nodes = select(simulation.blueprint, selector);
  const asked = nodes.filter((node) => node.children.length > 0 || isCondition(node, simulation));
  if (asked.length === 0) {
    const mend = free[nodes[0].index] ? "Declare it as one (--condition)." : "Name a node that is.";
    throw new RangeError(`"${selector}" is not a condition. ${mend}`);
  }
  const distinct = new Map(asked.map((node) => [conditions.agreements[node.index] ?? node, node]));
  return [...distinct.values()].map((node) => {
    const agreement = conditions.agreements[node.index];
    return {
      value: ofLogic(node, simulation) ?? ofResult(node, simulation),
      isOpen: () => agreement !== undefined && agreement.answer === undefined,
      watch(answer) {
        const [yes, no] = agreement === undefined ? [SUCCEEDED, FAILED] : [TRUE, FALSE];
        const watch = watches.add(agreement?.members ?? [node], { events: answer ? yes : no });
        return () => watch.seen !== 0;
      },
    };
  });
}
