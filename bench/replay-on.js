// Records an hour at 100 Hz of each real shape, and times the replay of a changed tree on it, which wraps the root.
// Usage: npm run -s bench:replay-on [-- SHAPE…]
import { record } from "tickwood/observe";
import { replayOn } from "tickwood/replay";
import { castRobot, robots } from "./support/robots.js";
import { figure, printTable } from "./support/timing.js";

const TICKS = 360_000;
const chosen = process.argv.slice(2);

function measure(robot) {
  let time = 0;
  const { tree, play } = castRobot(robot, { clock: { now: () => time, schedule: () => () => {} } });
  const { recording, stop } = record(tree, { fineTimes: false });
  for (let tick = 0; tick < TICKS; tick++) {
    time = tick * 10 + Math.random();
    play(1);
  }
  stop();
  const changed = robot.xml.replace(/(<BehaviorTree [^>]*>)(.*?)(<\/BehaviorTree>)/s, "$1<Sequence>$2</Sequence>$3");
  const before = process.cpuUsage();
  const { verdict, ticks, parting } = replayOn(recording, changed);
  const { user, system } = process.cpuUsage(before);
  if (verdict !== "same" || ticks !== TICKS) throw new Error(`${robot.name} is not the same: ${parting?.message}`);
  return {
    "An hour at 100 Hz": robot.name,
    Events: figure(recording.length),
    "Replay, s": ((user + system) / 1e6).toFixed(2),
  };
}

printTable(robots.filter(({ name }) => chosen.length === 0 || chosen.includes(name)).map(measure));
