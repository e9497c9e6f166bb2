// Times the viewer in the Chromium on PATH: opening and panning a tree of 5,000 nodes, opening recordings of a million
// transitions and of an hour of real shapes, and the memory of a long live session.
// Usage: npm run -s bench:viewer [-- ROBOT...], where the names of files in robots/ leave only their hours.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { createTree, loadXml } from "tickwood";
import { openRecording, recordToFile, serveViewer } from "tickwood/node";
import { castRobot, robots } from "./support/robots.js";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

const file = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const report = (what, figure) => console.log(`${what.padEnd(58)} ${figure}`);
const painted = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

const devtools = await page.context().newCDPSession(page);

/** The CPU time of the page's own thread so far, which other work on the machine hardly changes. */
async function pageCpuMs() {
  const { metrics } = await devtools.send("Performance.getMetrics");
  return metrics.find(({ name }) => name === "ThreadTime").value * 1000;
}

/** The same for the main thread of a process, on Linux. */
const processCpuMs = ({ pid }) => Number(readFileSync(`/proc/${pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;

/** From the start of the command to the first frame that shows a node's status, and the `last` moment of a recording. */
async function timeOpening(what, path, last, use) {
  await page.goto("about:blank");
  const start = performance.now();
  const child = spawn(process.execPath, [CLI, "view", path, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const url = String(await once(child.stdout, "data")).trim();
    const served = performance.now();
    await page.goto(url, { waitUntil: "commit" });
    await devtools.send("Performance.enable");
    await page.waitForFunction(
      (last) =>
        document.querySelector(".node[data-mark]") &&
        document.querySelector(".moment time")?.textContent.startsWith(last),
      last,
    );
    await painted();
    const end = performance.now();
    report(`Open ${what}`, `${Math.round(end - start)} ms, of which the page ${Math.round(end - served)}`);
    report(
      "  CPU time of the command, and of the page",
      `${Math.round(processCpuMs(child))} ms, ${Math.round(await pageCpuMs())} ms`,
    );
    await use();
  } finally {
    child.kill("SIGINT");
    await once(child, "close");
  }
}

/** Frames a second over two seconds, with a pan by the wheel, or a key, in each. */
async function timeFrames(what, key) {
  const rate = await page.evaluate(async (key) => {
    const tree = document.getElementById("tree");
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 2000; frames++) {
      const pan = { deltaY: frames % 120 < 60 ? 25 : -25, shiftKey: true };
      tree.dispatchEvent(key ? new KeyboardEvent("keydown", { key, bubbles: true }) : new WheelEvent("wheel", pan));
      await new Promise(requestAnimationFrame);
    }
    return (frames * 1000) / (performance.now() - start);
  }, key);
  report(`  ${what}`, `${rate.toFixed(0)} frames a second`);
}

async function largeTree() {
  const leaf = (index) => `<Step${index} goal="{goal}" speed="0.${index}"/>`;
  const group = (index) => `<Fallback name="option ${index}">${times(9, leaf)}</Fallback>`;
  const path = join(folder, "large.xml");
  writeFileSync(path, file(`<Sequence>${times(50, () => `<Sequence>${times(10, group)}</Sequence>`)}</Sequence>`));
  await timeOpening("a running tree of 5,051 nodes", path, "tick", async () => {
    await timeFrames("pan, close up");
    for (let step = 0; step < 3; step++) await page.keyboard.press("-");
    await timeFrames("pan, with the most cards on the screen");
    await page.keyboard.press("0");
    await timeFrames("pan, with the whole tree on the screen");
  });
}

const busy = loadXml(
  file(`<ReactiveSequence>${times(30, () => "<AlwaysSuccess/>")}<Sleep msec="1e9"/></ReactiveSequence>`),
);

async function longRecording(name) {
  const path = join(folder, name);
  const tree = createTree(busy);
  const logger = recordToFile(tree, path);
  let transitions = 0;
  tree.observe(() => transitions++);
  while (transitions < 1_000_000) {
    tree.tick();
    await nextTurn();
  }
  await logger.close();
  const { tick, time } = Array.from(openRecording(path)).findLast(({ to }) => to !== "IDLE");
  const last = tick > 0 ? `tick ${tick}` : `${(time / 1000).toFixed(3)} s`;
  await timeOpening(`a million transitions from ${name}`, path, last, () => timeFrames("scrub", ","));
}

/** The page's CPU time for a frame, while the slider jumps about with a node selected. */
async function timeScrubbing(what) {
  const frames = 60;
  const before = await pageCpuMs();
  await page.evaluate(async (frames) => {
    const slider = document.querySelector("[type=range]");
    for (let frame = 1; frame <= frames; frame++) {
      slider.value = ((frame * 0.618) % 1) * slider.max;
      slider.dispatchEvent(new Event("input"));
      await new Promise(requestAnimationFrame);
    }
  }, frames);
  report(`  ${what}`, `${(((await pageCpuMs()) - before) / frames).toFixed(1)} ms of CPU a frame`);
}

async function hourOf(name) {
  const path = join(folder, `${name}.twlog`);
  const clock = { now: () => robot.agent.time * 10, schedule: () => () => {} };
  let robot = { agent: { time: 0 } };
  robot = castRobot(
    robots.find((each) => each.name === name),
    { clock },
  );
  const logger = recordToFile(robot.tree, path);
  while (robot.tree.ticks < 360_000) {
    robot.play(1000);
    await nextTurn();
  }
  await logger.close();
  await timeOpening(`an hour at 100 Hz of ${name}`, path, "tick 360000", async () => {
    await page.locator(".lane > button").first().click();
    await timeScrubbing("scrub");
    const before = await pageCpuMs();
    await page.getByRole("tab", { name: "Events" }).click();
    await page.getByRole("list", { name: "Events" }).waitFor();
    report("  open Events", `${Math.round((await pageCpuMs()) - before)} ms of CPU`);
    await timeScrubbing("scrub, with Events open");
  });
}

async function longSession() {
  const tree = createTree(busy);
  const viewer = await serveViewer(tree, { port: 0 });
  await page.goto(viewer.url);
  for (let round = 1; round <= 4; round++) {
    while (tree.ticks < round * 30_000) {
      tree.tick();
      if (tree.ticks % 20 === 0) await nextTurn();
    }
    await page.getByText(`tick ${tree.ticks}`, { exact: true }).waitFor();
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize, backingStorageSize } = await devtools.send("Runtime.getHeapUsage");
    const [inPage, inServer] = [usedSize + backingStorageSize, process.memoryUsage.rss()].map((bytes) =>
      Math.round(bytes / 1e6),
    );
    report(
      `Live, after ${((tree.ticks * 90) / 1e6).toFixed(1)} million transitions`,
      `page heap ${inPage} MB, process ${inServer} MB`,
    );
  }
  await viewer.close();
}

try {
  const named = process.argv.slice(2);
  for (const name of named.length > 0 ? named : ["navigation2", "robocup_demo"]) await hourOf(name);
  if (named.length === 0) {
    await largeTree();
    await longRecording("run.twlog");
    await longRecording("run.btlog");
    await longSession();
  }
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
