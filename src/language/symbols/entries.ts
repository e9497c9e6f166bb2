// One entry has a name in each tree that reaches it. These walks find the names.

import type { Call } from "./calls.ts";
import type { Project } from "./project.ts";
import type { Tree } from "./trees.ts";
import type { Use } from "./uses.ts";

/** A key in one tree. */
export interface Key {
  readonly tree: Tree;
  readonly name: string;
}

/** Leads to another name of the same entry: through a SubTree, or between `k` and `@k` in a main tree. */
export interface Step extends Key {
  readonly call?: Call;
  /** A port of the SubTree makes the link, so the two names need not be alike. */
  readonly isNamed?: boolean;
}

export const withoutAt = (name: string) => name.replace(/^@/, "");

/** Keys by value. As in a Set, a loop also visits what is added while it is being walked. */
export class KeySet implements Iterable<Key> {
  private readonly names = new Map<Tree, Set<string>>();
  private readonly keys: Key[] = [];

  constructor(keys: Iterable<Key> = []) {
    for (const key of keys) this.add(key);
  }

  has({ tree, name }: Key): boolean {
    return this.names.get(tree)?.has(name) === true;
  }

  add({ tree, name }: Key): void {
    if (this.has({ tree, name })) return;
    this.names.set(tree, (this.names.get(tree) ?? new Set<string>()).add(name));
    this.keys.push({ tree, name });
  }

  [Symbol.iterator](): Iterator<Key> {
    return this.keys.values();
  }
}

/** These keys, and all that the steps lead to. */
export function spread(keys: Iterable<Key>, steps: (key: Key) => Iterable<Key>): KeySet {
  const found = new KeySet(keys);
  for (const key of found) for (const next of steps(key)) found.add(next);
  return found;
}

export function stepsOut(project: Project, { tree, name }: Key): Step[] {
  const steps = project.callsTo(tree).flatMap((call): Step[] => {
    const outer = call.outerKey(name);
    return outer === undefined ? [] : [{ tree: call.node.tree, name: outer, call, isNamed: !call.shares(name) }];
  });
  return name[0] === "@" && project.isTop(tree) ? [...steps, { tree, name: name.slice(1) }] : steps;
}

export function stepsIn(project: Project, { tree, name }: Key): Step[] {
  const steps: Step[] = [];
  for (const { node, port, role } of project.usesOf(tree).get(name) ?? []) {
    const callee = role === "passes" && project.calleeOf(node);
    if (callee) steps.push({ tree: callee, name: port, call: project.callOf(node), isNamed: true });
  }
  for (const call of project.sharersIn(tree).get(name) ?? []) {
    const callee = project.calleeOf(call.node);
    if (callee) steps.push({ tree: callee, name, call });
  }
  if (project.keysIn(tree).has(`@${name}`) && project.isTop(tree)) steps.push({ tree, name: `@${name}` });
  return steps;
}

/**
 * The names of the entries that these keys may be: `outer` in their own trees and above, and `all`. The walk never goes
 * out again once it has gone in, since two SubTrees that run one tree do not join what each of them passes.
 */
export function namesOf(project: Project, keys: Iterable<Key>): { outer: KeySet; all: KeySet } {
  const outer = spread(keys, (key) => stepsOut(project, key));
  return { outer, all: spread(outer, (key) => stepsIn(project, key)) };
}

export const usesOfKey = (project: Project, { tree, name }: Key) => project.usesOf(tree).get(name) ?? [];

/** The uses of a key in its tree and in all that the tree passes it to. */
export function usesBelow(project: Project, key: Key): Use[] {
  return [...spread([key], (each) => stepsIn(project, each))].flatMap((each) => usesOfKey(project, each));
}

export const mayWrite = ({ role }: Pick<Use, "role">) => role === "writes" || role === "updates" || role === "uses";
