// Times the viewer in the Chromium on PATH: opening and panning a tree of 5,000 nodes, opening recordings of a million
// transitions, and the memory of a long live session. Usage: npm run -s bench:viewer
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { createTree, loadXml } from "tickwood";
import { recordToFile, serveViewer } from "tickwood/node";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });

const file = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");
const report = (what, figure) => console.log(`${what.padEnd(58)} ${figure}`);
const painted = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));

/** From the start of the command to the first frame that shows a node's status, and all `steps` of a recording. */
async function timeOpening(what, path, steps, use) {
  await page.goto("about:blank");
  const start = performance.now();
  const child = spawn(process.execPath, [CLI, "view", path, "--port", "0"], { stdio: ["ignore", "pipe", "ignore"] });
  try {
    const url = String(await once(child.stdout, "data")).trim();
    const served = performance.now();
    await page.goto(url, { waitUntil: "commit" });
    await page.waitForFunction(
      (last) => document.querySelector(".node[data-mark]") && document.querySelector("[type=range]").max >= last,
      steps - 1,
    );
    await painted();
    const end = performance.now();
    report(`Open ${what}`, `${Math.round(end - start)} ms, of which the page ${Math.round(end - served)}`);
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
  await timeOpening("a running tree of 5,051 nodes", path, 1, async () => {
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
  let resets = 0;
  tree.observe(({ to }) => {
    transitions++;
    if (to === "IDLE") resets++;
  });
  while (transitions < 1_000_000) {
    tree.tick();
    await nextTurn();
  }
  await logger.close();
  const steps = name.endsWith(".btlog") ? transitions - resets : tree.ticks;
  await timeOpening(`a million transitions from ${name}`, path, steps, () => timeFrames("scrub", ","));
}

async function longSession() {
  const tree = createTree(busy);
  const viewer = await serveViewer(tree, { port: 0 });
  const devtools = await page.context().newCDPSession(page);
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
  await largeTree();
  await longRecording("run.twlog");
  await longRecording("run.btlog");
  await longSession();
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
