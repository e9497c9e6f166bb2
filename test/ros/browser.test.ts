import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { chromium } from "playwright-core";
import { systemClock } from "tickwood";
import { expect, onTestFinished, test } from "vitest";
import { WebSocketServer } from "ws";
import { Bridge } from "../../examples/robot/bridge.js";
import { Graph } from "../../examples/robot/graph.js";
import { startNav2 } from "../../examples/robot/nav2.js";
import { World } from "../../examples/robot/world.js";
import { inProject } from "../support/cli.ts";

const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();

const PAGE = `<script type="module">
  import { build, createTree, Fallback, Timeout } from "/index.js";
  import { NavigateToPose, poseAt, Spin } from "/nav2.js";
  import { connectRosbridge } from "/ros.js";

  const ros = connectRosbridge("ws://" + location.host);
  const root = Fallback(Timeout({ msec: 300 }, NavigateToPose({ goal: poseAt(9, 1) })), Spin({ spin_dist: 0.2 }));
  const tree = createTree(build(root), { env: { ros } });
  await ros.prepare(tree);
  const status = await tree.run();
  await ros.close();
  document.title = status;
</script>`;

test.skipIf(!executablePath)("the built modules send and cancel goals in a browser, with no bundler", async () => {
  const graph = new Graph(systemClock);
  onTestFinished(startNav2(graph, new World()));
  const bridge = new Bridge(graph);
  const server = createServer(({ url }, response) => {
    const isScript = /^\/[\w-]+\.js$/.test(url);
    response.setHeader("content-type", isScript ? "text/javascript" : "text/html");
    response.end(isScript ? readFileSync(inProject(`dist${url}`)) : PAGE);
  });
  new WebSocketServer({ server }).on("connection", (socket) => bridge.serve(socket));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close().then(() => void server.close()));

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  await page.waitForFunction("document.title");
  expect(await page.title()).toBe("SUCCESS");
  expect(graph.actions.get("/navigate_to_pose").goals.map(({ status }) => status)).toEqual([5]);
});
