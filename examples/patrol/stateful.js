// A guarded patrol, which a low battery interrupts for docking. Drive is started, polled, and maybe halted.
import { input, statefulAction, t } from "tickwood";
import { runMission } from "./mission.js";

const Drive = statefulAction("Drive", {
  ports: { goal: input(t.string) },
  onStart({ inputs }, robot) {
    robot.driveTo(inputs.goal);
    return "RUNNING";
  },
  onRunning: (_, robot) => (robot.goal === undefined ? "SUCCESS" : "RUNNING"),
  // The next action waits for this promise, so the docking starts only when the robot stands still.
  onHalted: (_, robot) => robot.stop(),
});

await runMission(Drive);
