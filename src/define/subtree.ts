import { input } from "../blackboard/ports.ts";
import { string } from "../blackboard/value-types.ts";
import { type CommonProps, type Definition, define, type Element, SCRIPT_ATTRIBUTES } from "./definition.ts";

function defineSubtree<Typed>(id: string): Typed {
  return define(
    id,
    "decorator",
    {
      description: "Runs another tree on a blackboard of its own.",
      proceedOn: "SUCCESS",
    },
    input(string),
  );
}

/** The definition of every SubTree node. */
export const SUBTREE: Definition<unknown> = defineSubtree("SubTree");

const SETTINGS: readonly string[] = [...SCRIPT_ATTRIBUTES, "_autoremap", "_format", "_description"];

/** Whether an attribute of a SubTree names a key that starts with `_`. Only format 3 can pass one. */
export function isPrivateKey(name: string): boolean {
  return /^_(?!_)/.test(name) && !SETTINGS.includes(name);
}

/** A tree to use inside others. Call it to place it: `Dock({ target: key("charger") })`. */
export interface SubtreeDefinition<Env = unknown> extends Definition<Env> {
  (props?: CommonProps & { readonly _autoremap?: boolean; readonly [key: string]: unknown }): Element<Env>;
}

/** Makes a subtree in code. Like one in a file, it has a blackboard of its own, and its props remap keys. */
export function subtree<Env>(id: string, root: Element<Env>): SubtreeDefinition<Env> {
  return Object.assign(defineSubtree<SubtreeDefinition<Env>>(id), { subtree: root });
}
