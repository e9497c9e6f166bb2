import { input } from "../blackboard/ports.ts";
import { syncAction } from "../define/leaves.ts";
import { t } from "../define/t.ts";

/** Text that goes into an entry which holds a number or a boolean becomes one too. */
function inKindOf(present: unknown, value: unknown): unknown {
  if (typeof value !== "string") return value;
  const type = typeof present === "number" ? t.number : typeof present === "boolean" ? t.boolean : t.string;
  return type.parse(value, new Map());
}

const ASSIGNS = { assigns: { from: "value", to: "output_key" } };

/** Writes `value` to the entry that `output_key` names. A literal stays text, which scripts read as the number it spells. */
export const SetBlackboard = syncAction("SetBlackboard", {
  ...ASSIGNS,
  description: "Writes a value to an entry.",
  ports: {
    value: input(t.any, { description: "A literal, or an entry to copy" }),
    output_key: input(t.namedEntry, { description: "The name of the entry to write" }),
  },
  tick({ inputs: { value, output_key: entry } }) {
    entry.value = inKindOf(entry.value, value);
  },
});

/** Unsets the entry that `key` names. */
export const UnsetBlackboard = syncAction("UnsetBlackboard", {
  description: "Unsets an entry.",
  ports: { key: input(t.namedEntry, { description: "The name of the entry" }) },
  tick({ inputs }) {
    inputs.key.value = undefined;
  },
});
