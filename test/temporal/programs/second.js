import { workflowInfo } from "@temporalio/workflow";
import { build, input, Sleep, t } from "tickwood";
import { activity, treeWorkflow } from "tickwood/temporal";

// The next deploy of first.js: Old and Instant are gone, Do has other ports, and each tree in code is another.
const Do = activity("Do", { ports: { step: input(t.string), more: input(t.number) }, startToCloseTimeout: "2m" });

export default (input) => treeWorkflow({ tree: workflowInfo().workflowType, nodes: [Do] })(input);

export const inCode = treeWorkflow({ tree: build(Do({ step: "new", more: 1 })) });
export const withOwnNode = treeWorkflow({ tree: build(Sleep({ msec: 5 })) });
