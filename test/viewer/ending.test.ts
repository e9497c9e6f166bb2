import { once } from "node:events";
import { pathToFileURL } from "node:url";
import { createTree, loadXml, statefulAction } from "tickwood";
import { serveViewer } from "tickwood/node";
import { expect, onTestFinished, test } from "vitest";
import { inChromium } from "../support/chromium.ts";
import { folderWith, inProject, launch } from "../support/cli.ts";
import { eventsIn, pageOf } from "../support/page-client.ts";
import { treeFile, view } from "../support/view.ts";

const Drive = statefulAction("Drive", {
  onStart: () => "RUNNING",
  onRunning(_, robot) {
    if (robot.isStuck) throw new Error("The wheel is stuck.");
    return "SUCCESS";
  },
});
const treeOf = (body) => createTree(loadXml(treeFile(body), { nodes: [Drive] }), { env: {} });

async function serve(tree, port = 0) {
  const viewer = await serveViewer(tree, { port });
  onTestFinished(() => viewer.close());
  return viewer;
}

/** Gathers the events and the types of the messages that a page is sent, and never asks for more, as a hidden one. */
async function hiddenPageOf(url) {
  const { socket } = await pageOf(url);
  const heard = [];
  socket.on("message", (data, isBinary) => {
    if (isBinary) heard.push(...eventsIn(data));
    else heard.push(JSON.parse(data));
  });
  return { socket, heard };
}

test("a page has a run's last events before close() resolves, and a stalled one does not keep it waiting", async () => {
  const tree = treeOf("<Sequence><Drive/><Drive/></Sequence>");
  const viewer = await serve(tree);
  const [page, stalled] = [await hiddenPageOf(viewer.url), await hiddenPageOf(viewer.url)];
  stalled.socket.pause();
  await tree.run({ periodMs: 40 });
  await viewer.close();
  const { heard } = page;
  expect(heard.findLast(({ type }) => type === "tick")).toMatchObject({ tick: 3, status: "SUCCESS" });
  expect(heard.slice(-2).map(({ type }) => type)).toEqual(["farewell", "end"]);
});

test("a program that exits without close() still sends its last events", async () => {
  const program = `
    import { once } from "node:events";
    import { AlwaysFailure, build, createTree } from ${JSON.stringify(pathToFileURL(inProject("dist/index.js")))};
    import { serveViewer } from ${JSON.stringify(pathToFileURL(inProject("dist/node.js")))};
    const tree = createTree(build(AlwaysFailure()));
    console.log((await serveViewer(tree, { port: 0 })).url);
    await once(process, "SIGUSR2");
    tree.tick();
    tree.tick();
    process.exit();`;
  const { child } = launch(process.execPath, ["main.mjs"], { cwd: folderWith({ "main.mjs": program }) });
  const { socket, heard } = await hiddenPageOf(String(await once(child.stdout, "data")).trim());
  child.kill("SIGUSR2");
  await once(socket, "close");
  expect(heard.findLast(({ type }) => type === "tick")).toMatchObject({ tick: 2, status: "FAILURE" });
});

inChromium("the end of a program", (open) => {
  test("shows a live tree's error and its end, and announces the next run", async () => {
    const tree = treeOf("<Drive/>");
    const viewer = await serve(tree);
    const page = await open(viewer.url);
    tree.tick();
    await page.node("Drive, running").waitFor();
    tree.env.isStuck = true;
    expect(() => tree.tick()).toThrow("stuck");
    await viewer.close();
    await page.shows("The program ended");
    await page.shows("Drive threw at tick 2: The wheel is stuck.");

    await serve(treeOf("<AlwaysFailure/>"), Number(new URL(viewer.url).port));
    await page.shows("A new run has begun");
    await page.node("AlwaysFailure").waitFor();
    await page.button("Show the earlier run").click();
    await page.node(/^Drive, halted, The wheel is stuck/).waitFor();
    await page.button("Show the new run").click();
    await page.node("AlwaysFailure").waitFor();
  });

  test("follows a swap, and offers the earlier tree with the halts that the swap made", async () => {
    const tree = treeOf('<Parallel><Sleep name="gone" msec="1e9"/><Sleep name="stays" msec="2e9"/></Parallel>');
    const page = await open((await serve(tree)).url);
    tree.tick();
    await page.node("stays, running").click();
    tree.swap(loadXml(treeFile('<Parallel><Inverter><Sleep name="stays" msec="2e9"/></Inverter></Parallel>')));
    await page.node("Inverter, running").waitFor();
    expect(await page.node("stays, running").getAttribute("aria-selected")).toBe("true");
    await page.button("Show the earlier tree").click();
    await page.node(/^gone, halted/).waitFor();
    tree.halt();
    await page.button("Show the new tree").click();
    await page.node(/^stays, halted/).waitFor();
  });

  test("says when the program is suspended, and shows the halt that Ctrl-C brings", async () => {
    const { url, running } = await view(["t.xml"], folderWith({ "t.xml": treeFile('<Sleep msec="600000"/>') }));
    const page = await open(url);
    await page.node("Sleep, running").waitFor();
    running.child.kill("SIGSTOP");
    await page.shows("The program does not answer").finally(() => running.child.kill("SIGCONT"));
    await page.getByRole("alert").waitFor({ state: "detached" });
    running.child.kill("SIGINT");
    await page.shows("The program ended");
    await page.node("Sleep, halted").waitFor();
  });
});
