// Records an hour at 100 Hz of each real shape, and times the opening and the replay of its file.
// Usage: npm run -s bench:replay [-- SHAPE…]
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openRecording, recordToFile } from "tickwood/node";
import { replay } from "tickwood/replay";
import { castRobot, robots } from "./support/robots.js";
import { figure, printTable } from "./support/timing.js";

const TICKS = 360_000;
const PERIOD_MS = 10;
const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
const chosen = process.argv.slice(2);

/** What `work` gives, and the processor's time for it in seconds, which other programs change little. */
function timed(work) {
  const before = process.cpuUsage();
  const result = work();
  const { user, system } = process.cpuUsage(before);
  return [result, ((user + system) / 1e6).toFixed(2)];
}

async function recordHour(robot, path) {
  let time = 0;
  const { tree, play } = castRobot(robot, { clock: { now: () => time, schedule: () => () => {} } });
  const logger = recordToFile(tree, path, { bufferBytes: 2 ** 29 });
  for (let tick = 0; tick < TICKS; tick++) {
    // No two ticks of a real run are quite a period apart.
    time = tick * PERIOD_MS + Math.random();
    play(1);
  }
  await logger.close();
}

async function measure(robot) {
  const path = join(folder, `${robot.name}.twlog`);
  await recordHour(robot, path);
  const [recording, opening] = timed(() => openRecording(path));
  const [{ verdict, ticks, parting }, replaying] = timed(() => replay(recording));
  if (verdict !== "same" || ticks !== TICKS) throw new Error(`${robot.name} is not the same: ${parting?.message}`);
  const bytes = statSync(path).size;
  rmSync(path);
  return {
    "An hour at 100 Hz": robot.name,
    Events: figure(recording.length),
    MB: figure(bytes / 1e6),
    "Bytes a tick": figure(bytes / TICKS),
    "Opening, s": opening,
    "Replay, s": replaying,
  };
}

try {
  const rows = [];
  for (const robot of robots) if (chosen.length === 0 || chosen.includes(robot.name)) rows.push(await measure(robot));
  printTable(rows);
} finally {
  rmSync(folder, { recursive: true });
}
