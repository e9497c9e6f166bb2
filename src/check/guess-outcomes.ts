import { UNKNOWN } from "../compile/expand.ts";
import { type Guess, LATE, ofNode, PROMPT, PROMPT_FAILURE, RUNS } from "../compile/warnings/outcomes.ts";
import type { Definition } from "../define/definition.ts";
import type { CodeModel } from "../model/code-model.ts";
import type { ModelKind, NodeModel } from "../model/description.ts";

/** A stateful node may end in its first tick, and a service's reply may be there by then. */
const OF_KINDS: Partial<Record<ModelKind, number>> = {
  stateful: LATE | RUNS | PROMPT,
  threaded: LATE | RUNS,
  "ros-action": LATE | RUNS | PROMPT_FAILURE,
  "ros-service": LATE | RUNS | PROMPT,
};

function ofModel({ kind, firstTick }: CodeModel): number | undefined {
  if (firstTick === "always-ends") return PROMPT;
  return firstTick === "never-succeeds" ? LATE | RUNS | PROMPT_FAILURE : kind && OF_KINDS[kind];
}

/** An unknown leaf goes by the kind of its model, or else counts as the `likely` one of its ID. */
export function guessOutcomes(likely: ReadonlyMap<string, Definition>, models: ReadonlyMap<string, NodeModel>): Guess {
  return (node, children) => {
    if (node.definition !== UNKNOWN) return undefined;
    const model = models.get(node.id);
    return (model && ofModel(model)) ?? ofNode(node, likely.get(node.id) ?? UNKNOWN, children);
  };
}
