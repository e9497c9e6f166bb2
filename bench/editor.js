// Times the editor in the Chromium on PATH, from a key's press to the frame that shows its effect.
// Usage: npm run -s bench:editor -- [NODES]

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { figure, printTable } from "./support/timing.js";

const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const ROUNDS = 20;
const nodes = Number(process.argv[2] ?? 5000);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("\n");

const MODELS = `<root BTCPP_format="4"><TreeNodesModel><Condition ID="IsAt"><input_port name="place"/></Condition>
  <Action ID="Plan"><input_port name="place"/><output_port name="path"/></Action>
  <Action ID="Drive"><input_port name="path"/><input_port name="speed" type="double"/></Action></TreeNodesModel></root>`;
const leg = (index) => `      <Fallback name="leg ${index}">
        <IsAt place="stop ${index}"/>
        <Sequence>
          <Plan place="stop ${index}" path="{path${index}}"/>
          <Drive path="{path${index}}" speed="0.5"/>
        </Sequence>
      </Fallback>`;
const treeFile = (id, size) =>
  `<root BTCPP_format="4" main_tree_to_execute="${id}">\n  <BehaviorTree ID="${id}">\n    <Sequence>\n${times(size / 5, leg)}\n    </Sequence>\n  </BehaviorTree>\n</root>\n`;

const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
});
const rows = [];

async function inEditor(files, use) {
  const [folder, state] = [0, 1].map(() => mkdtempSync(join(tmpdir(), "tickwood-")));
  for (const [name, text] of Object.entries({ ...files, "nodes.xml": MODELS })) writeFileSync(join(folder, name), text);
  const options = { stdio: ["ignore", "pipe", "ignore"], env: { ...process.env, XDG_STATE_HOME: state } };
  const child = spawn(process.execPath, [CLI, "edit", folder, "--port", "0"], options);
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 }, reducedMotion: "reduce" });
  try {
    await page.goto(String(await once(child.stdout, "data")).trim());
    await page.locator(".palette .item").first().waitFor();
    await page.locator('.node[aria-label="Drive"]').first().click();
    await use(page);
  } finally {
    await page.close();
    child.kill("SIGINT");
    await once(child, "close");
    for (const each of [folder, state]) rmSync(each, { recursive: true });
  }
}

/** Presses the keys in turn, again and again. Each is timed until the text of `shownIn` has changed and is painted. */
async function time(page, shownIn, keys) {
  const taken = new Map(Object.keys(keys).map((title) => [title, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [title, key] of Object.entries(keys)) {
      await page.evaluate((selector) => {
        const part = document.querySelector(selector);
        let start;
        addEventListener("keydown", (event) => (start = event.timeStamp), { capture: true });
        window.shown = new Promise((done) => {
          const observer = new MutationObserver(() => {
            observer.disconnect();
            // A message from within a frame arrives as soon as that frame is painted.
            const { port1, port2 } = new MessageChannel();
            port1.onmessage = () => done(performance.now() - start);
            requestAnimationFrame(() => port2.postMessage(0));
          });
          observer.observe(part, { subtree: true, childList: true, characterData: true });
        });
      }, shownIn);
      await page.keyboard.press(key);
      taken.get(title).push(await page.evaluate(() => window.shown));
      await page.waitForTimeout(150);
    }
  }
  for (const [title, all] of taken) {
    all.sort((a, b) => a - b);
    rows.push({ "Until it shows": title, "Median, ms": figure(all[ROUNDS / 2]), "Worst, ms": figure(all.at(-1)) });
  }
}

await inEditor({ "big.xml": treeFile("Big", nodes) }, async (page) => {
  await time(page, "#tree", { [`Duplicate a node, among ${figure(nodes)}`]: "Control+d", "Undo that": "Control+z" });
  await time(page, "#tree", { "Move it earlier": "Alt+ArrowUp", "Move it later": "Alt+ArrowDown" });
  await page.getByRole("textbox", { name: "Name" }).focus();
  await time(page, "#tree", { "A letter in a form": "x", "Take it away": "Backspace" });
  await page.locator(".cm-line", { hasText: 'name="leg 0"' }).click();
  for (const key of ["End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await time(page, "#tree", { "A letter in the XML": "x", "Take that away": "Backspace" });
});

const project = Array.from({ length: 200 }, (_, index) => [`trip${index}.xml`, treeFile(`Trip${index}`, 100)]);
await inEditor(Object.fromEntries(project), async (page) => {
  await page.getByRole("textbox", { name: "speed" }).focus();
  await time(page, ".findings", { "A finding, among 200 files of 100 nodes": "x", "Its going away": "Backspace" });
});

await browser.close();
printTable(rows);
