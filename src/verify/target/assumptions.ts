import type { Rules } from "./rules.ts";

/** What the model of a target rests on, in words. */
export function listTargetAssumptions(rules: Rules): string[] {
  const { release, simulation } = rules;
  const { records } = simulation.blueprint;
  const parents = records.filter(({ children }) => children.length > 0);
  const lines = [
    `The engine is ${release.name}, in its last patch, and the file loads there. A tick is one call of the root. An error halts nothing, and ends the run.`,
  ];
  if (parents.some((node) => rules.isFree(node)))
    lines.push("An unknown parent may leave a child running, or not reset it, also when it ends or is halted.");
  if (parents.some((node) => rules.isOwnParent(node)))
    lines.push(
      "The C++ of a control that runs for real does what its definition does, and a halt reaches its children.",
    );
  if (records.some((node) => rules.isFree(node) && node.guards !== undefined))
    lines.push("No free node with scripts is a ThreadedAction or a CoroActionNode, which pass over some of them.");
  if (records.some((node) => rules.isFree(node) && node.bindings.some(({ slot }) => slot >= 0)))
    lines.push("A port whose type is not known has one that fits what the tree writes to its entry.");
  if (records.some((node) => rules.builtinId(node) === "Timeout"))
    lines.push("A Timeout's thread halts its child between two ticks, or just before the Timeout's own tick.");
  return lines;
}
