import { showValue } from "../../blackboard/literals.ts";
import type { Definition } from "../../core/definition.ts";
import { listOf } from "../../core/suggest.ts";
import { format3Nodes } from "../../nodes/format3.ts";
import { builtinNodes } from "../../nodes/index.ts";
import type { FreeKind } from "./free-nodes.ts";
import type { Setting } from "./options.ts";
import type { Simulation } from "./simulation.ts";

const KNOWN: readonly Definition[] = [...builtinNodes, ...format3Nodes];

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
export function listAssumptions({ blueprint, free, entries, hasTimers }: Simulation, setting: Setting): string[] {
  const { preemption = "halt-first", once } = setting;
  const frees = free.filter((each) => each !== undefined);
  const lines = Object.entries(KINDS).flatMap(([kind, meaning]) => {
    const nodes = frees.filter((each) => each.kind === kind).map(({ node }) => node);
    return nodes.length === 0 ? [] : `${meaning}: ${listIds(nodes)}.`;
  });
  if (frees.length > 0)
    lines.push("These nodes never throw, are never SKIPPED, and stop at once when they are halted.");
  const own = blueprint.records.filter(
    ({ index, isSubtree, definition }) => !free[index] && !isSubtree && !KNOWN.includes(definition),
  );
  if (own.length > 0)
    lines.push(`These run for real, and keep all they know in their state and memory: ${listIds(own)}.`);
  if (hasTimers) lines.push("Any timer may be due or not in any tick, however long it is.");

  const ranged = entries.filter(({ range = [], use }) => use.read && range.length > 0);
  for (const { label, range = [], external, given, keep, use } of ranged) {
    if (keep !== "value") continue;
    const values = range.map((value) => (value === undefined ? "unset" : showValue(value))).join(", ");
    const when = external
      ? "in any tick"
      : given && use.written
        ? "at first, and after a free node's write"
        : "once written";
    lines.push(`${label} is one of ${values}${given ? "" : " (which stand for all values)"}, ${when}.`);
  }
  if (ranged.some(({ external }) => !external)) {
    lines.push("A free node may write its outputs at any time while it runs, and has set them when it succeeds.");
  }
  if (entries.length > 0) lines.push("The program around the tree writes no entry that the tree writes itself.");
  const again = once ? "is not ticked again after its result" : "may be ticked again after a result";
  lines.push(`Preemption is ${preemption}. The tree ${again}, and nobody else halts or pauses it.`);
  return lines;
}
