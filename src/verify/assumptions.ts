import { showValue } from "../blackboard/literals.ts";
import { matches } from "../define/tree-node.ts";
import { listOf } from "../model/suggest.ts";
import { isStandIn } from "../stand-ins/stand-ins.ts";
import type { FreeKind } from "./free-nodes.ts";
import type { Claims, Setting } from "./options.ts";
import type { Simulation } from "./simulation.ts";
import { isBuiltIn } from "./target/rules.ts";
import { preemptionOf } from "./target/target-model.ts";
import { USUAL_PERIOD_MS } from "./time/timers.ts";

const KINDS: Readonly<Record<FreeKind, string>> = {
  condition: "Conditions, which have one value in a tick if they have the same type, name and inputs",
  async: "Actions that keep running, succeed or fail, and never finish in their first tick",
  stateful: "Stateful actions, which may also finish in their first tick",
  sync: "Sync actions, which succeed or fail at once",
  unknown: "Leaves of an unknown kind, which may answer at once or keep running",
  parent: "Unknown parents, which tick any of their children once a tick, in order, and give any result",
};

function listIds(nodes: readonly { readonly id: string }[]): string {
  return listOf([...new Set(nodes.map(({ id }) => id))]);
}

/** What a verdict assumes, in words. */
export function listAssumptions(
  { blueprint, free, entries, timers, longCounts, model }: Simulation,
  setting: Claims & Setting,
): string[] {
  const { once, periodMs } = setting;
  const frees = free.filter((each) => each !== undefined);
  const lines = Object.entries(KINDS).flatMap(([kind, meaning]) => {
    const nodes = frees.filter((each) => each.kind === kind).map(({ node }) => node);
    return nodes.length === 0 ? [] : `${meaning}: ${listIds(nodes)}.`;
  });
  const triggers = (setting.responds ?? []).flatMap(([text]) =>
    blueprint.records.filter((node) => matches(text, node)),
  );
  const unsure = triggers.filter(({ index }) => free[index]?.kind === "unknown");
  if (unsure.length > 0)
    lines.push(
      `These need a response only when they succeed: ${listIds(unsure)}. If you declare one as a condition (--condition), it needs a response whenever it is true.`,
    );
  if (frees.length > 0)
    lines.push("Free nodes throw only for a bad input, are never SKIPPED, and stop at once when they are halted.");
  const real = blueprint.records.filter((node) => !free[node.index] && !node.isSubtree && !isBuiltIn(node));
  const plain = real.filter(({ definition }) => isStandIn(definition));
  const own = real.filter(({ definition }) => !isStandIn(definition));
  if (plain.length > 0) lines.push(`These act as a Sequence of their children, and write nothing: ${listIds(plain)}.`);
  if (own.length > 0)
    lines.push(`These run their real code, which must keep all its data in state and memory: ${listIds(own)}.`);
  const counting = blueprint.records.filter(({ index }) => longCounts[index] !== undefined);
  if (counting.length > 0)
    lines.push(
      `These have a limit of 100,000 rounds or more, so the search lets them jump to their last round at any time: ${listIds(counting)}.`,
    );
  if (periodMs !== undefined) lines.push(`Ticks are at most ${periodMs} ms apart.`);
  else if (timers.compared.size > 0)
    lines.push("Any time may pass between two ticks, and in a free node's call (--period).");
  if (periodMs === undefined && setting.responds?.some(([, , within]) => within !== undefined && "ms" in within))
    lines.push(`While a response is due within a time, ticks are at most ${USUAL_PERIOD_MS} ms apart (--period).`);
  if (timers.loose.size > 0)
    lines.push(`These wait for a time of unknown length, which may be due in any tick: ${listIds([...timers.loose])}.`);

  const ranged = entries.filter(
    ({ range = [], use, unbounded }) => use.read && range.length > 0 && unbounded === undefined,
  );
  const written = new Set(frees.flatMap(({ writes }) => writes));
  for (const { slot, label, range = [], external, startsOpen, keep } of ranged) {
    if (keep !== "value") continue;
    const values = range.map((value) => (value === undefined ? "unset" : showValue(value))).join(", ");
    const moments = [
      startsOpen && (external ? "in any tick" : "at first"),
      written.has(slot) && "after a free node's write",
    ];
    const why = range.includes(undefined) ? ", since no node sets it (--given)" : "";
    lines.push(`${label} is one of ${values} ${moments.filter(Boolean).join(" and ")}${why}.`);
  }
  if (ranged.some(({ slot }) => written.has(slot))) {
    lines.push(
      "A free node may write its outputs at any time while it runs. When it succeeds, they are all set. Each value has the type that its readers need, unless the port has another type.",
    );
  }
  const likely = entries.filter(({ isLikelyGiven }) => isLikelyGiven).map(({ name }) => name);
  if (likely.length > 0)
    lines.push(
      `Your program sets these keys before the first tick, since its code has their names: ${listOf(likely)}.`,
    );
  if (entries.length > 0)
    lines.push(
      "An entry that the tree sets has no value at first. Only scripts and ports change it, unless the program writes it too (--given).",
    );
  const again = once ? "is not ticked again after its result" : "may be ticked again after a result";
  lines.push(...(model?.assumptions() ?? []));
  lines.push(`Preemption is ${preemptionOf(setting)}. The tree ${again}, and nobody else halts or pauses it.`);
  return lines;
}
