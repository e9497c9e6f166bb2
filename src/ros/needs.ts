import type { Context, Definition, Inputs, Ports, TreeNode, TreeView } from "../index.ts";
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

/** The connection in `env`. Its first use in a tree prepares that whole tree, in case nobody has. */
export function rosOf(context: Pick<Context, "tree">, env: RosEnv): Ros {
  const ros = env?.ros;
  if (typeof ros?.learn !== "function") {
    throw new TypeError(
      "it needs a connection: give createTree the option env: { ros: connectRosbridge(url) }, or run with --ros URL.",
    );
  }
  ros.learn(context.tree);
  return ros;
}

/** To read a required input that has no value yet throws. */
function presentInputs(tree: TreeView, node: TreeNode): Inputs<Ports> {
  return new Proxy(tree.inputsOf(node), {
    get(inputs, name: string) {
      if (inputs[name] === undefined && node.definition.ports[name]?.need === "required")
        throw new Error(`${name} is unset.`);
      return inputs[name];
    },
  });
}

/** Starts to watch all that the nodes of `tree` will use. */
export function watchNeeds(ros: Ros, tree: TreeView): Readiness[] {
  return tree.blueprint.nodes.flatMap((node) => {
    const { rosNeed } = node.definition as { rosNeed?: Need<Ports, unknown> };
    try {
      return rosNeed?.(ros, presentInputs(tree, node), tree.env) ?? [];
    } catch {
      // The name depends on an entry that the tree has yet to set. If it is still bad then, the tick says so.
      return [];
    }
  });
}
