import type { NodeKind } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { withoutRequired } from "../../stand-ins/rebuild.ts";
import { isStandIn } from "../../stand-ins/stand-ins.ts";
import type { Roles } from "../reading/roles.ts";
import type { Plan } from "./plans.ts";

/** What the engine must take a leaf for in a replay. Its definition, the recording and its mock each have a say. */
export function leafTypeOf(
  { id, definition, kind: ownKind, behavior: own }: NodeRecord,
  roles: Roles,
  plan: Plan | undefined,
) {
  const recorded = roles.types.get(id);
  const isKnown = !isStandIn(definition) && recorded?.flags === undefined;
  const type = isKnown ? { kind: ownKind, flags: own, settles: Boolean(own.settles || own.settledAt) } : recorded;
  let kind: NodeKind =
    (type?.kind === "condition") === (recorded?.kind === "condition")
      ? (type?.kind ?? ownKind)
      : (recorded?.kind ?? ownKind);
  if (kind === "condition" && plan?.mayRun) {
    throw new RangeError(`${id} is a condition, which is never RUNNING. Give it a plan of S and F.`);
  }
  if (plan?.mayRun || recorded?.kind === "action") kind = "action";
  const { preempts, outlastsStart, waitForHalts, onInterrupted, hosts } = type?.flags ?? {};
  const ports = withoutRequired(definition.ports);
  const flags = { ports, preempts: preempts || hosts, outlastsStart, waitForHalts, onInterrupted };
  return { kind, flags, settles: type?.settles };
}
