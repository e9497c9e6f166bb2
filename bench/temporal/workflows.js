import { build, input, key, Sequence, t } from "tickwood";
import { activity, treeWorkflow } from "tickwood/temporal";

export { order } from "../../examples/fleet/workflows.js";
export * from "./by-hand.js";

const Reserve = activity("Reserve", {
  ports: { item: input(t.string) },
  startToCloseTimeout: "1m",
  heartbeatTimeout: "10s",
});
const steps = (length) =>
  treeWorkflow({ tree: build(Sequence(...Array.from({ length }, () => Reserve({ item: key("item") })))) });

export const oneStep = steps(1);
export const tenSteps = steps(10);
