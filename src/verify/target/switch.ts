import type { PortType } from "../../blackboard/port-type.ts";
import type { Enums } from "../../blackboard/scope.ts";
import type { Definition } from "../../define/definition.ts";
import type { NodeRecord } from "../../engine/node-record.ts";
import { literalType } from "../../model/release-types.ts";
import { switchOver } from "../../nodes/controls/switch.ts";
import { textOf } from "../free-nodes.ts";
import type { Rules } from "./rules.ts";
import { seeing } from "./variant.ts";

/** A Switch reads each value as text, with six decimals. Before 4.10 the first digits of a text are its number. */
function labelType(rules: Rules): PortType<unknown> {
  const isWhole = rules.since("btcpp-4.10");
  function parse(text: string, enums?: Enums): unknown {
    const digits = isWhole ? undefined : /^-?\d+/.exec(text)?.[0];
    return enums?.get(text) ?? (digits !== undefined || literalType(text) ? Number(digits ?? text) : text);
  }
  const accept = (value: unknown): unknown => (typeof value === "object" ? value : parse(Number(value).toFixed(6)));
  return { name: "std::string", textual: true, parse, accept, format: String };
}

/** The Switch of format 4, to which `true` is a word like any other. */
export function switchOf(node: NodeRecord, rules: Rules): Definition | undefined {
  if (rules.release.format === 3) return undefined;
  const { bindings, description, scope } = node;
  const type = labelType(rules);
  const definition = switchOver(type, ...bindings.slice(1).map((_, index) => index + 1));
  // The values of an open entry were chosen to meet each case as Tickwood reads it.
  const isOpen = bindings.some(({ slot }) => rules.simulation.entries[slot]?.isExact === false);
  const unmet = bindings.find(
    (binding) =>
      typeof binding.constant === "number" &&
      type.accept(binding.constant) !== type.parse(textOf(description, binding), scope.enums),
  );
  if (!isOpen || unmet === undefined) return definition;
  return seeing(definition, () => {
    const mend = "Give the values of its variable (--set).";
    rules.part(node, `has the case "${textOf(description, unmet)}", which only that text matches`, mend);
    return {};
  });
}
