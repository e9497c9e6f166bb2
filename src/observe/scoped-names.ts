import { Namesakes } from "../blackboard/namesakes.ts";
import type { Outline, OutlineNode } from "./outline.ts";

/** `travel/goal` for a name in the subtree `travel`, and the name alone in the main tree. */
export function scopedName(scope: string, name: string): string {
  return scope === "" ? name : `${scope}/${name}`;
}

/** What BehaviorTree.CPP calls a node: `travel/turn`, or `travel/Script::7` if it has no name. */
export function fullPath({ scope, id, name, uid }: Pick<OutlineNode, "scope" | "id" | "name" | "uid">): string {
  return scopedName(scope, name === id ? `${id}::${uid}` : name);
}

/** Makes the function that gives a node's `path`, as its blueprint has it. */
export function pathFinder({ id, nodes }: Outline): (uid: number) => string {
  const siblings: Namesakes[] = [];
  const labels = nodes.map(({ parent, name }) => {
    siblings[parent] ??= new Namesakes();
    return siblings[parent].label(name);
  });
  const pathOf = (uid: number): string => (uid === 0 ? id : `${pathOf(nodes[uid - 1].parent)}/${labels[uid - 1]}`);
  return pathOf;
}
