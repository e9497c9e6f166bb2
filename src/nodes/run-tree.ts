import { input, output } from "../blackboard/ports.ts";
import { Blueprint } from "../compile/blueprint.ts";
import type { Definition } from "../define/definition.ts";
import { t } from "../define/t.ts";
import { defineHost } from "../run/tree-action.ts";

const entries = t.custom<Readonly<Record<string, unknown>>>("Entries", { is: (value) => value instanceof Object });
const blueprint = t.custom<Blueprint<never>>("Blueprint", {
  is: (value) => value instanceof Blueprint,
  format: ({ id }) => id,
});

/** A plan that comes from a snapshot may use any of the `builtins`, of which RunTree is one. */
export const defineRunTree = (builtins: () => readonly Definition[]) =>
  defineHost("RunTree", builtins, {
    description: "Runs a blueprint that it is given.",
    ports: {
      tree: input(blueprint, { description: "The blueprint to run" }),
      blackboard: input(entries, { optional: true, description: "Its first entries" }),
      result: output(entries, { description: "Its entries when it has finished" }),
    },
    tree: ({ inputs }) => ({ blueprint: inputs.tree, blackboard: inputs.blackboard }),
    onResult({ outputs }, tree) {
      outputs.result = Object.fromEntries(tree.blackboard.entries());
    },
  });
