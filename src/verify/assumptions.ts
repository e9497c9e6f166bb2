import { showValue } from "../blackboard/literals.ts";
import type { Definition } from "../define/definition.ts";
import { listOf } from "../model/suggest.ts";
import { format3Nodes, markedNodes } from "../nodes/format3/list.ts";
import { builtinNodes } from "../nodes/index.ts";
import { isStandIn } from "../stand-ins/stand-ins.ts";
import { nodeModelsOf } from "../stand-ins/undefined-nodes.ts";
import { type FreeKind, isGuessed } from "./free-nodes.ts";
import type { Setting } from "./options.ts";
import type { Simulation } from "./simulation.ts";
import { preemptionOf } from "./target/target-model.ts";

const KNOWN: readonly Definition[] = [...builtinNodes, ...format3Nodes, ...markedNodes];

const KINDS: Readonly<Record<FreeKind, string>> = {
  condition: "Conditions, with one value a tick for one type with the same inputs",
  async: "Actions that run on, succeed or fail, but not in their starting tick",
  stateful: "Stateful actions, which may also finish in their starting tick",
  sync: "Sync actions, which succeed or fail at once",
  parent: "Unknown parents, which tick any of their children once a tick, in order, and give any result",
};

function listIds(nodes: readonly { readonly id: string }[]): string {
  return listOf([...new Set(nodes.map(({ id }) => id))]);
}

/** What a verdict rests on, in words. */
export function listAssumptions(
  { blueprint, free, entries, hasTimers, longCounts, model }: Simulation,
  setting: Setting,
): string[] {
  const { once } = setting;
  const frees = free.filter((each) => each !== undefined);
  const lines = Object.entries(KINDS).flatMap(([kind, meaning]) => {
    const nodes = frees.filter((each) => each.kind === kind).map(({ node }) => node);
    return nodes.length === 0 ? [] : `${meaning}: ${listIds(nodes)}.`;
  });
  const models = nodeModelsOf(blueprint.description);
  if (frees.some(({ kind, node }) => kind === "async" && isGuessed(node, models))) {
    lines.push(
      "A leaf that has no model or definition is taken for an action. Declare those that are not (--condition).",
    );
  }
  if (frees.length > 0) lines.push("Free nodes never throw, are never SKIPPED, and stop at once when they are halted.");
  const real = blueprint.records.filter(
    ({ index, isSubtree, definition }) => !free[index] && !isSubtree && !KNOWN.includes(definition),
  );
  const plain = real.filter(({ definition }) => isStandIn(definition));
  const own = real.filter(({ definition }) => !isStandIn(definition));
  if (plain.length > 0) lines.push(`These act as a Sequence of their children, and write nothing: ${listIds(plain)}.`);
  if (own.length > 0)
    lines.push(`These run for real, and keep all they know in their state and memory: ${listIds(own)}.`);
  const counting = blueprint.records.filter(({ index }) => longCounts[index] !== undefined);
  if (counting.length > 0)
    lines.push(`A limit of 100,000 rounds or more may be near after any round: ${listIds(counting)}.`);
  if (hasTimers) lines.push("Any timer may be due or not in any tick, however long it is.");

  const ranged = entries.filter(({ range = [], use }) => use.read && range.length > 0);
  const written = new Set(frees.flatMap(({ writes }) => writes));
  for (const { slot, label, range = [], external, startsOpen, given, keep } of ranged) {
    if (keep !== "value") continue;
    const values = range.map((value) => (value === undefined ? "unset" : showValue(value))).join(", ");
    const moments = [
      startsOpen && (external ? "in any tick" : "at first"),
      written.has(slot) && "after a free node's write",
    ];
    const why = startsOpen && !given ? ", since no node sets it (--set)" : "";
    lines.push(`${label} is one of ${values} ${moments.filter(Boolean).join(" and ")}${why}.`);
  }
  if (ranged.some(({ slot }) => written.has(slot))) {
    lines.push("A free node may write its outputs at any time while it runs, and has set them when it succeeds.");
  }
  if (entries.length > 0)
    lines.push("An entry that the tree sets starts unset, unless it was given, and only scripts and ports change it.");
  const again = once ? "is not ticked again after its result" : "may be ticked again after a result";
  lines.push(...(model?.assumptions() ?? []));
  lines.push(`Preemption is ${preemptionOf(setting)}. The tree ${again}, and nobody else halts or pauses it.`);
  return lines;
}
