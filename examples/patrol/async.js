// The same patrol, with Drive as an async function. A halt aborts its signal.
import { once } from "node:events";
import { asyncAction, input, t } from "tickwood";
import { runMission } from "./mission.js";

const Drive = asyncAction("Drive", {
  ports: { goal: input(t.string) },
  async run({ inputs, signal }, robot) {
    robot.driveTo(inputs.goal);
    try {
      await once(robot, "arrived", { signal });
    } finally {
      // The next action waits until this function has ended.
      if (robot.goal !== undefined) await robot.stop();
    }
  },
});

await runMission(Drive);
