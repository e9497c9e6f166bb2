// A SubTree resets its top node after each result. A few parents do not, and a few nodes then act differently.

import type { Project } from "../symbols/project.ts";
import type { Node } from "../symbols/trees.ts";

/** Nav2's nodes that start again only after a reset. */
const PACERS = ["RateController", "DistanceController", "SpeedController", "GoalUpdatedController", "SingleTrigger"];
const PIPELINES = ["PipelineSequence", "NonblockingSequence"];
/** These reset a finished child before they tick it again. */
const RESETTERS = [
  "Sequence",
  "Fallback",
  "Inverter",
  "ForceSuccess",
  "ForceFailure",
  "Repeat",
  "RetryUntilSuccessful",
];

/** The parent of `place`, if `node` would act otherwise directly below it than with a SubTree between them. */
export function parentThatTells(project: Project, place: Node, node: Node): Node | undefined {
  const parent = place.tree.nodes.find(({ element }) => element.children.includes(place.element));
  if (parent === undefined || node.isSubtree) return undefined;
  const origin = project.typeOf(node)?.origin;
  const isUsersDecorator = origin !== "built-in" && origin !== "nav2" && node.element.children.length === 1;
  const tells = PACERS.includes(node.id)
    ? !RESETTERS.includes(parent.id)
    : isUsersDecorator && PIPELINES.includes(parent.id);
  return tells ? parent : undefined;
}
