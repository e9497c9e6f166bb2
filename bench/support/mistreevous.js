import { BehaviourTree, State } from "mistreevous";

const COMPOSITES = { Sequence: "sequence", Fallback: "selector" };

/**
 * The same work on mistreevous, where it can express it: Sequences and Fallbacks over instant leaves without ports.
 * It has no reactive controls, blackboard or scripts.
 */
export function castOnMistreevous(blueprint) {
  const isLeaf = ({ id }) => /^(Yes|No|Do)\d$/.test(id);
  if (!blueprint.nodes.every((node) => isLeaf(node) || node.id in COMPOSITES)) return undefined;
  const agent = { time: 0, calls: 0, halts: 0 };
  function define({ id, kind, children, definition }) {
    if (children.length > 0) return { type: COMPOSITES[id], children: children.map(define) };
    const { tick } = definition.behavior;
    agent[id] ??= kind === "condition" ? () => tick(undefined, agent) : () => tick(undefined, agent) ?? State.SUCCEEDED;
    return { type: kind === "condition" ? "condition" : "action", call: id };
  }
  const tree = new BehaviourTree({ type: "root", child: define(blueprint.root) }, agent);
  return {
    agents: [agent],
    play(count) {
      for (let frame = 0; frame < count; frame++) tree.step();
    },
  };
}
