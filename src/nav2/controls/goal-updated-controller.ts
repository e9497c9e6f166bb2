import { decorator } from "../../index.ts";
import { type GoalWatch, goalHasChanged, goalPorts } from "../goal-watch.ts";
import { isFirstTick, notBegun } from "./is-first.ts";

/** As RateController, but it runs its child again when the goal has changed. */
export const GoalUpdatedController = decorator("GoalUpdatedController", {
  description: "Runs its child each time the goal changes.",
  ports: goalPorts,
  state: notBegun,
  memory: (): GoalWatch => ({}),
  sweeps: true,
  tick(context) {
    const { children } = context;
    const isFirst = isFirstTick(context);
    // A goal that comes while the child works on the old one is still new once that has finished.
    if (children.status() === "RUNNING") return children.tick();
    return goalHasChanged(context) || isFirst ? children.tick() : "RUNNING";
  },
});
