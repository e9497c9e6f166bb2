import type { PortType } from "../../blackboard/port-type.ts";
import type { Enums } from "../../blackboard/scope.ts";
import type { Store } from "../../blackboard/store.ts";
import { ENUM_LIKE } from "../../model/ports.ts";
import { messageOf } from "../../model/text.ts";
import type { FreeNode } from "../free-nodes.ts";
import type { EntryPlan } from "./entry-plan.ts";
import type { OpenBlackboard } from "./open-blackboard.ts";

/** Why a port of this type cannot read a value, if it cannot. */
export function misfit(type: PortType, value: unknown, enums: Enums): string | undefined {
  try {
    if (typeof value !== "string") type.accept(value);
    else if (value !== "" && !(enums.size === 0 && type.family === "number" && ENUM_LIKE.test(value)))
      type.parse(value, enums);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** What throws as the real node would, where an input of a free node is missing or of the wrong type. */
export function inputCheckOf(
  { node, needs, typedInputs }: FreeNode,
  entries: readonly EntryPlan[],
  world: { readonly blackboard: OpenBlackboard; readonly probe: { readonly store: Store } },
): (() => void) | undefined {
  const checked = typedInputs.filter(({ slot }) => entries[slot].mayMisfit);
  if (needs.length + checked.length === 0) return undefined;
  return () => {
    const { store } = world.probe;
    for (const { name, key, slot, type } of needs) {
      const value = slot < 0 ? undefined : world.blackboard.readIfMayBeUnset(slot);
      if (value !== undefined && (value !== "" || type.textual)) continue;
      const cause = key === undefined ? "the node is not given that port" : `the entry {${key}} is not set`;
      throw new Error(`Its input "${name}" is missing: ${cause}.`);
    }
    for (const { name, key, slot, type } of checked) {
      const value = store.read(slot);
      if (value === undefined || entries[slot].samples.includes(value)) continue;
      const problem = misfit(type, store.spelling(slot, type) ?? value, node.scope.enums);
      if (problem !== undefined) throw new Error(`It cannot read its input "${name}" from {${key}}: ${problem}`);
    }
  };
}
