// Prints the mean time, in nanoseconds, of the first ticks of one real shape in a new process.
import { castRobot, robots } from "./support/robots.js";
import { elapsedMs } from "./support/timing.js";

const [name, count] = process.argv.slice(2);
const { play } = castRobot(robots.find((robot) => robot.name === name));
console.log((elapsedMs(() => play(Number(count))) * 1e6) / count);
