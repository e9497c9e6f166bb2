import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeAll, expect, test } from "vitest";
import { measure } from "../../bench/support/bundles.js";
import { inChromium } from "../support/chromium.ts";
import { inProject } from "../support/cli.ts";

const GAME = `
  import { build, createTree, Sequence, statefulAction } from ${JSON.stringify(inProject("dist/index.js"))};
  import { showViewer } from ${JSON.stringify(inProject("dist/viewer.js"))};
  function character(id) {
    const action = statefulAction(id, {
      onStart: (_, log) => (log.starts++, "RUNNING"),
      onRunning: () => "RUNNING",
    });
    return createTree(build(Sequence(action())), { env: { starts: 0 } });
  }
  const [guard, dog] = [character("Patrol"), character("Bark")];
  (function frame() {
    guard.tick();
    requestAnimationFrame(frame);
  })();
  dog.run();
  const keys = [];
  addEventListener("keydown", ({ key }) => keys.push(key));
  const viewer = showViewer(guard, { name: "guard" });
  viewer.add(dog, { name: "dog" });
  Object.assign(window, { guard, dog, keys, viewer, character, showViewer });
`;

let server;
let url;
beforeAll(async () => {
  const { code } = await measure(GAME);
  server = createServer((request, response) => {
    const isScript = request.url === "/game.js";
    response.setHeader("Content-Security-Policy", "default-src 'none'; script-src 'self'; img-src 'self'");
    response.setHeader("Content-Type", `text/${isScript ? "javascript" : "html"}; charset=utf-8`);
    response.end(isScript ? code : '<!doctype html><title>Game</title><script type="module" src="/game.js"></script>');
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${server.address().port}/`;
});
afterAll(() => server?.close());

const panelOf = (page) => page.frameLocator("iframe");
const appOf = (page) => panelOf(page).frameLocator("iframe");
const press = (frame, name) => frame.getByRole("button", { name, exact: true }).first().click();
const sees = (frame, name) => frame.getByRole("treeitem", { name }).waitFor();
const poll = (page, code) => expect.poll(() => page.evaluate(code), { timeout: 20_000 });

inChromium("a viewer in a web page", (open) => {
  test.each([
    ["ticked by hand", "guard", "Patrol", "dog"],
    ["under run()", "dog", "Bark", "guard"],
  ])("pauses a tree %s, ticks it once, halts nothing, and lets it go on closing", async (_, name, action, other) => {
    const page = await open(url);
    const app = appOf(page);
    await app.getByLabel("Tree", { exact: true }).selectOption(name);
    await sees(app, `${action}, running`);
    expect(await app.getByRole("button", { name: "Step", exact: true }).count()).toBe(0);
    await press(app, "Pause");
    await app.getByText("Paused between ticks").waitFor();
    const standing = `[${name}.ticks, ${name}.now]`;
    const [ticks, now] = await page.evaluate(standing);
    const otherGoesOn = async () =>
      poll(page, `${other}.ticks`).toBeGreaterThan((await page.evaluate(`${other}.ticks`)) + 5);
    await otherGoesOn();
    expect(await page.evaluate(standing)).toEqual([ticks, now]);

    await press(app, "Tick");
    await otherGoesOn();
    await poll(page, `${name}.ticks`).toBe(ticks + 1);
    expect(await page.evaluate(`${name}.now`)).toBeGreaterThan(now);

    await press(panelOf(page), "Close");
    await poll(page, `${name}.ticks`).toBeGreaterThan(ticks + 5);
    expect(await page.evaluate(`[${name}.env.starts, frames.length]`)).toEqual([1, 0]);
  });

  test("leaves the game its keys and title, moves, resizes, and replaces a tree by name", async () => {
    const page = await open(url);
    await sees(appOf(page), "Patrol, running");
    await page.keyboard.press("w");
    await appOf(page).getByRole("treeitem", { name: "Patrol" }).click();
    await page.keyboard.press("f");
    expect(await page.evaluate("[keys, document.title]")).toEqual([["w"], "Game"]);

    const { x, y, width, height } = await page.locator("iframe").boundingBox();
    for (const [left, top, by] of [
      [x + 200, y + 14, -100],
      [x - 98, y - 98, -50],
    ]) {
      await page.mouse.move(left, top);
      await page.mouse.down();
      await page.mouse.move(left + by, top + by, { steps: 2 });
      await page.mouse.up();
    }
    const moved = { x: x - 150, y: y - 150, width: width + 50, height: height + 50 };
    expect(await page.locator("iframe").boundingBox()).toEqual(moved);

    expect(await page.evaluate('showViewer(character("Chase"), { name: "guard" }) === viewer')).toBe(true);
    await sees(appOf(page), "Chase");
    expect(await appOf(page).getByLabel("Tree", { exact: true }).textContent()).toBe("guarddog");
  });

  test("goes to a window and back, and fills an element", async () => {
    const page = await open(url);
    const [popup] = await Promise.all([page.waitForEvent("popup"), press(panelOf(page), "Open in a window")]);
    await sees(popup.frameLocator("iframe"), "Patrol, running");
    expect(await page.locator("iframe").count()).toBe(0);
    await popup.evaluate("setTimeout(() => close())");
    await sees(appOf(page), "Patrol, running");

    await page.evaluate("viewer.close(); void showViewer(dog, { element: document.body })");
    await sees(page.frameLocator("body > iframe"), "Bark, running");
  });
});
