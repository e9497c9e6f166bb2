import type { Rules } from "./rules.ts";

/** What the model of a target assumes, in words. */
export function listTargetAssumptions(rules: Rules): string[] {
  const { release, simulation } = rules;
  const { records } = simulation.blueprint;
  const parents = records.filter(({ children }) => children.length > 0);
  const lines = [
    `The engine is the latest patch release of ${release.name}, and it can load the file. A tick is one call of the root. An error halts nothing, and ends the run.`,
  ];
  if (parents.some((node) => rules.isFree(node)))
    lines.push(
      "An unknown parent may leave a child running, or not reset it. That includes when the parent ends or is halted.",
    );
  if (parents.some((node) => rules.isOwnParent(node)))
    lines.push(
      "The C++ of a control that runs for real does what its definition does, and a halt reaches its children.",
    );
  if (records.some((node) => rules.isFree(node) && node.guards !== undefined))
    lines.push("No free node with scripts is a ThreadedAction or a CoroActionNode, which ignore some scripts.");
  if (records.some((node) => rules.isFree(node) && node.bindings.some(({ slot }) => slot >= 0)))
    lines.push("A port of an unknown type can read what the tree writes to its entry.");
  if (records.some((node) => rules.builtinId(node) === "Timeout"))
    lines.push("A Timeout's thread halts its child between two ticks, or just before the Timeout's own tick.");
  return lines;
}
