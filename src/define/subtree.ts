import { type CommonProps, type Definition, define, type Element } from "./definition.ts";

function defineSubtree<Typed>(id: string): Typed {
  return define(id, "decorator", {
    description: "Runs another tree on a blackboard of its own.",
    proceedOn: "SUCCESS",
  });
}

/** The definition of every SubTree node. */
export const SUBTREE: Definition<unknown> = defineSubtree("SubTree");

/** A tree to use inside others. Call it to place it: `Dock({ target: "{charger}" })`. */
export interface SubtreeDefinition<Env = unknown> extends Definition<Env> {
  (props?: CommonProps & { readonly _autoremap?: boolean; readonly [key: string]: unknown }): Element<Env>;
}

/** Makes a subtree in code. Like one in a file, it has a blackboard of its own, and its props remap keys. */
export function subtree<Env>(id: string, root: Element<Env>): SubtreeDefinition<Env> {
  return Object.assign(defineSubtree<SubtreeDefinition<Env>>(id), { subtree: root });
}
