import { cpSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createServer } from "vite";
import { expect, onTestFinished, test, vi } from "vitest";
import { buildGuard } from "../examples/game/guard.ts";
import { inChromium } from "./support/chromium.ts";
import { folderWith, inProject } from "./support/cli.ts";

// Each frame is painted, and a busy machine paints slowly.
vi.setConfig({ testTimeout: 180_000 });

test("the guard's tree draws no warning", () => {
  expect(buildGuard().warnings).toEqual([]);
});

inChromium("the game", (open) => {
  /** Serves a copy that stands beside an installed package. The page's time moves only in `play`. */
  async function startGame() {
    const folder = folderWith({ "package.json": '{ "type": "module" }' });
    const root = join(folder, "game");
    cpSync(inProject("examples/game"), root, { recursive: true });
    for (const part of ["dist", "package.json"])
      cpSync(inProject(part), join(folder, "node_modules/tickwood", part), { recursive: true });
    const server = await createServer({ root, logLevel: "silent", server: { port: 0 } });
    await server.listen();
    onTestFinished(() => server.close());

    const page = await open("about:blank");
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    const connected = page.waitForEvent("console", (line) => line.text() === "[vite] connected.");
    await Promise.all([connected, page.goto(server.resolvedUrls.local[0])]);
    const press = (name) => page.locator(`#${name}`).dispatchEvent("click");
    const stored = () => page.evaluate(() => JSON.parse(localStorage.getItem("lantern-garden")));
    const file = join(root, "guard.ts");
    const original = readFileSync(file, "utf8");
    return {
      page,
      press,
      play: (ms) => page.clock.runFor(ms),
      save: () => press("save").then(stored),
      /** Makes the file differ from the example by one replacement, and waits for the page to say so. */
      async edit(from, to, notice) {
        expect(original).toContain(from);
        // Vite's watcher drops a change that comes just after another, so it saves until the page has answered.
        async function saveUntilSaid() {
          const said = await page.locator("#notice").textContent();
          if (said.match(notice)) return said;
          writeFileSync(join(folder, "draft"), original.replace(from, to));
          renameSync(join(folder, "draft"), file);
          return said;
        }
        await expect.poll(saveUntilSaid, { interval: 400, timeout: 30_000 }).toMatch(notice);
      },
    };
  }

  const places = ({ world }) => world.guards.map(({ x, y }) => [x.toFixed(1), y.toFixed(1)]);

  test("lets guards patrol, hear a whistle and catch the thief, and shows their trees", async () => {
    const { page, play, save, edit } = await startGame();
    await page.keyboard.down("ArrowUp");
    await play(1000);
    await page.keyboard.up("ArrowUp");
    await page.keyboard.press("e");
    await play(100);
    expect((await save()).world.guards.map(({ mood }) => mood)).toEqual(["curious", "calm", "calm"]);
    await play(3500);
    expect(await page.locator("#score").textContent()).toContain("Caught: 1");
    await page.clock.resume();
    const shown = (name) => page.frameLocator("#panel iframe").getByRole("treeitem", { name }).first().waitFor();
    await shown("chase");
    await edit('name: "chase"', 'name: "hunt"', "The guards follow the edited tree.");
    await shown("hunt");
  });

  test("keeps the world over an edit, and goes on after a broken one", async () => {
    const { play, save, edit } = await startGame();
    await play(500);
    const before = await save();
    await edit("speed: 1.3", "speed: 0", "The guards follow the edited tree.");
    await play(300);
    const standing = await save();
    expect(places(standing)).toEqual(places(before));
    expect(standing.world.time).toBeGreaterThan(before.world.time);

    await edit("speed: 1.3", "sped: 1.3", /has no port "sped". Did you mean "speed"/);
    await edit("speed: 1.3", "speed: 2", "The guards follow the edited tree.");
    await edit("speed: 1.3", "speed: (", /guard\.ts|did not load/);
    await play(300);
    expect(places(await save())).not.toEqual(places(standing));
  });

  test("goes on from a save after the tree was edited and the page was loaded again", async () => {
    const { page, press, play, save, edit } = await startGame();
    await play(5000);
    const saved = await save();
    await play(3000);
    const uninterrupted = await save();
    expect(places(uninterrupted)).not.toEqual(places(saved));

    await edit("Sleep({ msec: 350 }), ", "", "The guards follow the edited tree.");
    await page.evaluate((text) => localStorage.setItem("lantern-garden", text), JSON.stringify(saved));
    await page.reload();
    await play(100);
    await press("load");
    await play(3000);
    const { world } = await save();
    for (const [index, { x, y }] of uninterrupted.world.guards.entries())
      expect(Math.hypot(world.guards[index].x - x, world.guards[index].y - y)).toBeLessThan(0.1);
  });
});
