import type { NodeRecord } from "../../engine/node-record.ts";
import type { Problems } from "../problems.ts";
import { constantOf, proceedsOn, SUCCESS } from "./outcomes.ts";

function amountOf(node: NodeRecord, port: string): number {
  const amount = constantOf(node, port);
  return typeof amount === "number" ? Math.max(amount, 0) : 0;
}

/** The milliseconds that a node is sure to wait before it succeeds, given those of its children. */
function leastWait(node: NodeRecord, waits: readonly number[]): number {
  const { _skipIf, _while, _successIf } = node.guards ?? {};
  if (_skipIf || _while || _successIf) return 0;
  if (node.isSubtree) return waits[0] ?? 0;
  if (node.id === "Sleep") return amountOf(node, "msec");
  if (waits.length === 0) return 0;
  if (node.id === "Delay") return amountOf(node, "delay_msec") + waits[0];
  if (node.id === "Repeat") return amountOf(node, "num_cycles") * waits[0];
  if (node.id === "Timeout" || node.id.startsWith("RetryUntilSucces")) return waits[0];
  const proceed = node.children.length > 1 || node.id === "Sequence" ? proceedsOn(node) : undefined;
  // A sequence with a memory may go on from a later child.
  if (proceed === undefined || /Memory|Star/.test(node.id)) return 0;
  return waits.reduce((least, wait) => (proceed === SUCCESS ? least + wait : Math.min(least, wait)));
}

/** Warns of a Timeout whose child must wait for longer than that to succeed. */
export function checkTimeouts(records: readonly NodeRecord[], problems: Problems): void {
  if (!records.some(({ id }) => id === "Timeout")) return;
  const waits = new Float64Array(records.length);
  for (const node of records.toReversed()) {
    const ofChildren = node.children.map(({ index }) => waits[index]);
    const wait = leastWait(node, ofChildren);
    const limit = node.id === "Timeout" ? amountOf(node, "msec") : 0;
    const isTooLong = limit > 0 && ofChildren[0] > limit;
    // One cause gets one warning, at the innermost Timeout.
    waits[node.index] = isTooLong ? 0 : wait;
    // Where its failure is turned into success, it is meant to end its child.
    if (!isTooLong || node.parent?.id === "ForceSuccess" || node.parent?.id === "Inverter") continue;
    problems.atNode("warning", "always-times-out", node, undefined, () => {
      return `never succeeds: it allows ${limit} ms, but <${node.children[0].id}> takes at least ${ofChildren[0]} ms to succeed. Allow more, or wait less.`;
    });
  }
}
