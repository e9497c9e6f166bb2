// Times the shapes of real robots' trees in each way that users run them.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { recordToFile } from "tickwood/node";
import { castRobot, castRunningRobot, FIRST_TICKS, robots } from "./support/robots.js";
import { figure, geometricMean, median, nsPerRound, printTable, times } from "./support/timing.js";
import { assertSameWork } from "./support/workloads.js";

const COLD_TICKS = 1000;
const LOGGED_TICKS = 65_536;

/** Each way of running, with the peer's time that it is compared with. */
const WAYS = {
  "tick()": "nsPerTick",
  "run()": "nsPerTick",
  Observer: "nsObserved",
  ".btlog": "nsLogged",
  ".twlog": "nsLogged",
  "run() and .twlog": "nsLogged",
};

/** From the first tick until the file is closed. `start` gives a stage and its logger. */
async function nsPerLoggedTick(start) {
  const samples = [];
  for (let round = 0; round < 5; round++) {
    const { play, logger } = start();
    const startedAt = performance.now();
    play(LOGGED_TICKS);
    await logger.close();
    samples.push(((performance.now() - startedAt) * 1e6) / LOGGED_TICKS);
    if (logger.lost > 0) throw new Error(`${logger.path} lost ${logger.lost} events.`);
    rmSync(logger.path);
  }
  return median(samples);
}

/** Plays the first ticks in each way, and checks that they did the peer's work. */
function rehearse(robot) {
  const [plain, observed, running] = [castRobot(robot), castRobot(robot), castRunningRobot(robot)];
  let heard = 0;
  observed.tree.observe(() => void heard++);
  for (const { tree, agent, play } of [plain, observed, running]) {
    play(FIRST_TICKS - tree.ticks);
    assertSameWork(robot.name, agent, robot.totals);
  }
  return { robot, plain, observed, running };
}

/** A robot at 10 Hz takes minutes to get past the compiler's warm-up. */
function coldNsOf({ name }) {
  const words = [fileURLToPath(new URL("first-ticks.js", import.meta.url)), name, COLD_TICKS];
  return median(Array.from({ length: 3 }, () => Number(execFileSync(process.execPath, words))));
}

async function measure({ robot, plain, observed, running }, folder, driver) {
  const peer = driver && JSON.parse(execFileSync(driver, [robot.path], { encoding: "utf8" }));
  if (peer) assertSameWork(`The peer's ${robot.name}`, peer, robot.totals);
  const logging = (stage, extension) => ({
    ...stage,
    logger: recordToFile(stage.tree, join(folder, `run${extension}`)),
  });
  const ns = {
    "tick()": nsPerRound(plain.play, 31),
    "run()": nsPerRound(running.play, 31),
    Observer: nsPerRound(observed.play, 31),
    ".btlog": await nsPerLoggedTick(() => logging(plain, ".btlog")),
    ".twlog": await nsPerLoggedTick(() => logging(plain, ".twlog")),
    "run() and .twlog": await nsPerLoggedTick(() => logging(running, ".twlog")),
  };
  const coldNs = coldNsOf(robot);
  const ratios = peer && Object.fromEntries(Object.entries(WAYS).map(([way, field]) => [way, peer[field] / ns[way]]));
  return { workload: robot.name, nodes: plain.tree.blueprint.nodes.length, ...robot.totals, coldNs, ns, peer, ratios };
}

export async function measureRealShapes(driver) {
  // Every file runs in every way before any is timed, so that none has the compiler's attention to itself.
  const stages = robots.map(rehearse);
  const folder = mkdtempSync(join(tmpdir(), "tickwood-bench-"));
  const results = [];
  try {
    for (const stage of stages) results.push(await measure(stage, folder, driver));
  } finally {
    for (const { running } of stages) running.tree.halt();
    rmSync(folder, { recursive: true });
  }
  return results;
}

export function printRealShapes(results) {
  const mean = (read) => geometricMean(results.map(read));
  const cells = (nsOf, ratioOf) =>
    Object.fromEntries(Object.keys(WAYS).map((way) => [way, `${figure(nsOf(way))} ns ${times(ratioOf(way)) ?? ""}`]));
  printTable([
    ...results.map(({ workload, nodes, calls, halts, sum, ns, ratios, coldNs }) => ({
      "Real shape": workload,
      Nodes: nodes,
      calls: figure(calls),
      halts: figure(halts),
      sum: figure(sum),
      ...cells(
        (way) => ns[way],
        (way) => ratios?.[way],
      ),
      "First 1,000 ticks": `${figure(coldNs)} ns`,
    })),
    {
      "Real shape": "Geometric mean",
      ...cells(
        (way) => mean(({ ns }) => ns[way]),
        (way) => mean(({ ratios }) => ratios?.[way]),
      ),
      "First 1,000 ticks": `${figure(mean(({ coldNs }) => coldNs))} ns`,
    },
  ]);
}
