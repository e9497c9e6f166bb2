export type { ActivitiesOf, ActivityOf, StepContext } from "./step.ts";
export { type TreeWorkerOptions, treeWorker } from "./tree-worker.ts";
