import { activity, treeWorkflow } from "tickwood/temporal";

const limits = { startToCloseTimeout: "5m", heartbeatTimeout: "10s", retry: { maximumInterval: "2s" } };

/** The workflow of a release that has these steps, each with its undoing. */
export function missionWith(steps) {
  const nodes = steps.flatMap((step) => [activity(step, limits), activity(`Undo${step}`, limits)]);
  return treeWorkflow({ tree: "mission.xml", nodes });
}
