import type { OutlineNode } from "./outline.ts";

/** `travel/goal` for a name in the subtree `travel`, and the name alone in the main tree. */
export function scopedName(scope: string, name: string): string {
  return scope === "" ? name : `${scope}/${name}`;
}

/** What BehaviorTree.CPP calls a node: `travel/turn`, or `travel/Script::7` if it has no name. */
export function fullPath({ scope, id, name, uid }: Pick<OutlineNode, "scope" | "id" | "name" | "uid">): string {
  return scopedName(scope, name === id ? `${id}::${uid}` : name);
}
