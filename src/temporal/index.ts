export { type ActivitySpec, activity, type StepOptions } from "./activity.ts";
export type { HistoryLimits } from "./handover.ts";
export { type Entries, setEntries, treeState, updateEntries, type WorkflowTreeState } from "./messages.ts";
export { type TreeInput, type TreeResult, type TreeWorkflowSpec, treeWorkflow } from "./tree-workflow.ts";
export { workflowAction } from "./workflow-action.ts";
