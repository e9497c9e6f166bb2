import { input, output, t } from "../../index.ts";
import { optionalText } from "../ports.ts";
import { poseType } from "../poses.ts";
import { nav2Action } from "./nav2-action.ts";

const UNKNOWN = 999;

/** Docks at the dock with an ID or, with `use_dock_id="false"`, at a pose. */
export const DockRobot = nav2Action("DockRobot", () => ({
  description: "Docks the robot.",
  server: "dock_robot",
  unknownCode: UNKNOWN,
  ports: {
    use_dock_id: input(t.boolean, { default: true }),
    dock_id: optionalText,
    dock_pose: input(poseType, { optional: true }),
    dock_type: optionalText,
    max_staging_time: input(t.number, { default: 1000 }),
    navigate_to_staging_pose: input(t.boolean, { default: true }),
    success: output(t.boolean),
    num_retries: output(t.unsigned),
  },
  canStart({ inputs, fail }) {
    const needed = inputs.use_dock_id ? "dock_id" : "dock_pose";
    return inputs[needed] !== undefined || fail(`its input "${needed}" is missing`);
  },
  goal({ inputs: { use_dock_id, dock_id, dock_pose, dock_type, max_staging_time, navigate_to_staging_pose } }) {
    const dock = use_dock_id ? { dock_id } : { dock_pose, dock_type: dock_type ?? "" };
    return { use_dock_id, ...dock, max_staging_time, navigate_to_staging_pose };
  },
  onResult({ outputs }, result) {
    outputs.success = result.success;
    outputs.num_retries = result.num_retries;
  },
  onFailure({ outputs }, { result }) {
    outputs.success = false;
    outputs.num_retries = result?.num_retries;
  },
}));

/** Backs away from the dock. That is a relative motion, so after a pause it fails and is not repeated. */
export const UndockRobot = nav2Action("UndockRobot", () => ({
  description: "Backs away from the dock.",
  server: "undock_robot",
  unknownCode: UNKNOWN,
  onInterrupted: "fail",
  ports: {
    dock_type: optionalText,
    max_undocking_time: input(t.number, { default: 30 }),
    success: output(t.boolean),
  },
  goal: ({ inputs }) => ({ dock_type: inputs.dock_type ?? "", max_undocking_time: inputs.max_undocking_time }),
  onResult({ outputs }, result) {
    outputs.success = result.success;
  },
  onFailure({ outputs }) {
    outputs.success = false;
  },
}));
