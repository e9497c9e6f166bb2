import { Namesakes } from "../blackboard/namesakes.ts";
import type { Outline, OutlineNode } from "./outline.ts";

const PATH_HEAD = 499;
const PATH_TAIL = 1500;

/** `travel/goal` for a name in the subtree `travel`, and the name alone in the main tree. */
export function scopedName(scope: string, name: string): string {
  return scope === "" ? name : `${scope}/${name}`;
}

/** What BehaviorTree.CPP calls a node: `travel/turn`, or `travel/Script::7` if it has no name. */
export function fullPath({ scope, id, name, uid }: Pick<OutlineNode, "scope" | "id" | "name" | "uid">): string {
  return scopedName(scope, name === id ? `${id}::${uid}` : name);
}

/** A path without its middle, if it is too long for a format that repeats it in every line or row. */
export function abridged(path: string): string {
  return path.length <= PATH_HEAD + 1 + PATH_TAIL ? path : `${path.slice(0, PATH_HEAD)}…${path.slice(-PATH_TAIL)}`;
}

/** Throws unless the paths of the subtrees, each counted once, have at most so many characters. */
export function refuseLongPaths({ nodes }: Outline, format: string, most: number): void {
  const total = nodes.reduce(
    (sum, node) => sum + (nodes[node.parent - 1]?.category === "SubTree" ? node.scope.length : 0),
    0,
  );
  if (total <= most) return;
  throw new Error(
    `${format} holds at most ${most} characters in the paths of subtrees, and this tree has ${total}. ` +
      "Give its SubTrees shorter names.",
  );
}

/** Makes the function that gives a node's `path`, as its blueprint has it, but abridged. */
export function pathFinder({ id, nodes }: Outline): (uid: number) => string {
  const siblings: Namesakes[] = [];
  const labels = nodes.map(({ parent, name }) => {
    siblings[parent] ??= new Namesakes();
    return siblings[parent].label(name);
  });
  const paths = new Map([[0, id]]);
  function pathOf(uid: number): string {
    const path = paths.get(uid) ?? abridged(`${pathOf(nodes[uid - 1].parent)}/${labels[uid - 1]}`);
    paths.set(uid, path);
    return path;
  }
  return pathOf;
}
