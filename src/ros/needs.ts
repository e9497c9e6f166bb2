import { mismatch } from "../blackboard/port-type.ts";
import type { Inputs, Ports } from "../blackboard/ports.ts";
import type { Definition } from "../define/definition.ts";
import type { BaseContext } from "../engine/base-context.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { TreeState } from "../engine/tree-state.ts";
import type { Ros } from "./ros.ts";

/** What ROS nodes need of a tree's `env`. */
export interface RosEnv {
  readonly ros: Ros;
}

/** Whether a node is ready for its first tick, or has waited long enough. */
export type Readiness = (waitedMs: number) => boolean;

/** Starts to watch the server or the topic that a node will use. */
type Need<P extends Ports, Env> = (ros: Ros, inputs: Inputs<P>, env: Env) => Readiness | undefined;

/** Gives a definition what `ros.prepare` is to do for each of its nodes. */
export function withNeed<P extends Ports, Env, Typed extends Definition & { readonly ports: P }>(
  definition: Typed & Definition<Env> & { readonly ports: P },
  need: Need<P, Env>,
): Typed {
  return Object.assign(definition, { rosNeed: need });
}

/** The tree that a callback runs in. */
export function treeOf(context: object): TreeState {
  return (context as BaseContext).tree;
}

/** The connection in `env`. Its first use in a tree prepares that whole tree, in case nobody has. */
export function rosOf(context: object, env: RosEnv): Ros {
  const ros = env?.ros;
  if (typeof ros?.learn !== "function") {
    throw new TypeError(
      "it needs a connection: give createTree the option env: { ros: connectRosbridge(url) }, or run with --ros URL.",
    );
  }
  ros.learn(treeOf(context));
  return ros;
}

/** A node's inputs as they stand outside a tick. To read a required one that has no value yet throws. */
function presentInputs(tree: TreeState, { bindings }: NodeRecord): Inputs<Ports> {
  const inputs = {};
  for (const { name, port, slot, constant } of bindings) {
    const value = (slot < 0 ? undefined : tree.read(slot)) ?? constant;
    const isUnset = value === undefined && port.need === "required";
    Object.defineProperty(inputs, name, { get: () => (isUnset ? mismatch(`the input ${name}`, value) : value) });
  }
  return inputs;
}

/** Starts to watch all that the nodes of `tree` will use. */
export function watchNeeds(ros: Ros, tree: TreeState): Readiness[] {
  return tree.blueprint.records.flatMap((node) => {
    const { rosNeed } = node.definition as { rosNeed?: Need<Ports, unknown> };
    try {
      return rosNeed?.(ros, presentInputs(tree, node), tree.env) ?? [];
    } catch {
      // The name depends on an entry that the tree has yet to set. If it is still bad then, the tick says so.
      return [];
    }
  });
}
