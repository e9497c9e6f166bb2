// A simulated robot for `tickwood run --ros`. Ctrl-C ends it.
import { InvalidArgumentError, Option, program } from "commander";
import { nav2Releases } from "tickwood/nav2";
import { ABORTED, CANCELED, EXECUTING, SUCCEEDED } from "./graph.js";
import { startRobot } from "./robot.js";
import { Screen } from "./screen.js";

function portNumber(text) {
  if (/^\d+$/.test(text) && Number(text) <= 65535) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 0 to 65535.");
}

const { port, nav2, doors } = program
  .description("A simulated robot with Nav2, behind a rosbridge on this machine.")
  .option("--port <port>", "the bridge's port, or 0 for any", portNumber, 9090)
  .addOption(new Option("--nav2 <release>", "the robot's release of Nav2").choices(nav2Releases).default("lyrical"))
  .option("--doors", "close the office's doors now and then")
  .parse()
  .opts();

const { world, graph, url } = await startRobot({ release: nav2, port }).catch((error) => {
  if (error.code !== "EADDRINUSE") throw error;
  program.error(`error: Another program uses the port ${port}. Stop that program, or give another --port.`);
});
if (doors) world.closeDoorsNowAndThen();

const screen = new Screen(world, `The simulated robot (Nav2 ${nav2}) is at ${url}. Ctrl-C ends it.`);
const WORDS = { [EXECUTING]: "started", [SUCCEEDED]: "succeeded", [CANCELED]: "cancelled", [ABORTED]: "aborted" };
graph.onGoalChange = ({ server, status }) => {
  const { x, y } = world.robot;
  const isReplaced = status === ABORTED && server.activeGoals.length > 0;
  const word = isReplaced ? "dropped its old goal" : WORDS[status];
  if (word) screen.say(`${server.name} ${word}, with the robot at ${x.toFixed(1)}, ${y.toFixed(1)}`);
};
