// Nav2's servers and topics, for the robot of a World.
import { ABORTED, CANCELED, CANCELING, SUCCEEDED } from "./graph.js";
import { fieldsOf, sinceFor } from "./interfaces.js";
import { startLocalization } from "./localization.js";
import { addServices } from "./services.js";
import { STEP_MS, STEP_S, tasksOf } from "./tasks.js";

const CHARGE_PER_STEP = 0.01;

/** Puts the robot of `world` on `graph`, as that release of Nav2 would. Returns the function that switches it off. */
export function startNav2(graph, world, release = "lyrical") {
  const since = sinceFor(release);

  async function execute(task, goal) {
    while (goal.isActive && goal.status !== CANCELING) {
      const { done, value } = task.next();
      if (done) {
        const { error_code = 0, error_msg = "", ...result } = value;
        goal.end(error_code === 0 ? SUCCEEDED : ABORTED, {
          ...result,
          ...(since("jazzy") && { error_code, error_msg }),
        });
      } else {
        if (value !== undefined) goal.feedback(value);
        await graph.sleep(STEP_MS);
      }
    }
    goal.end(CANCELED);
  }

  const tasks = Object.entries(tasksOf(graph, world, since)).filter(([, [type]]) => fieldsOf(type, since));
  const servers = tasks.map(([name, [type, start]]) =>
    graph.addAction(`/${name}`, {
      type: `nav2_msgs/action/${type}`,
      fields: fieldsOf(type, since),
      preempts: true,
      execute: (goal) => execute(start(goal.args), goal),
    }),
  );
  addServices(graph, world, since);
  graph.addService("/rosapi/get_ros_version", () => ({ version: 2, distro: release }));

  const localize = startLocalization(graph, world, STEP_S);
  let cancel;
  function step() {
    cancel = graph.clock.schedule(step, STEP_MS);
    world.sense();
    if (world.isDocked) world.battery = Math.min(1, world.battery + CHARGE_PER_STEP);
    localize();
    const battery = { percentage: world.battery, voltage: 22 + 4 * world.battery, temperature: Number.NaN };
    graph.publish("/battery_status", { ...battery, power_supply_status: world.isDocked ? 1 : 2 });
  }
  step();
  return () => {
    cancel();
    for (const goal of servers.flatMap((server) => server.activeGoals)) goal.end(ABORTED);
  };
}
