import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { condition, createTree, loadXml, statefulAction } from "tickwood";
import { serveViewer } from "tickwood/node";
import { outlineOf, record, renderSvg } from "tickwood/observe";
import { expect, onTestFinished, test } from "vitest";
import { inChromium } from "../support/chromium.ts";
import { folderWith } from "../support/cli.ts";
import { treeFile, view } from "../support/view.ts";

const GUARDED = '<ReactiveSequence>\n<BatteryOk/>\n<Drive name="to dock"/>\n</ReactiveSequence>';
const nodes = [
  condition("BatteryOk", { tick: ({ fail }, robot) => robot.battery > 20 || fail("it is flat") }),
  statefulAction("Drive", { onStart: () => "RUNNING", onRunning: () => "RUNNING" }),
];
const treeOf = (body) => createTree(loadXml(treeFile(body), { nodes }), { env: { battery: 100 } });

async function serve(tree, options = {}) {
  const viewer = await serveViewer(tree, { port: 0, ...options });
  onTestFinished(() => viewer.close());
  return viewer;
}

inChromium("the viewer", (open) => {
  test("says why a node was halted, and scrubs back to the statuses and entries of an earlier tick", async () => {
    const tree = treeOf(GUARDED);
    const page = await open((await serve(tree)).url);
    for (const battery of [90, 50, 10]) {
      tree.env.battery = battery;
      tree.blackboard.set("charge", battery);
      tree.tick();
    }
    await page.node("to dock, halted").click();
    await page.shows("halted: BatteryOk failed: it is flat at tick 3");
    await page.shows('<Drive name="to dock"/>');
    expect(await page.getByLabel("Statistics").textContent()).toContain("1 halted");
    expect(await page.getByLabel("Entries").textContent()).toBe("charge10");
    expect(await page.getByRole("toolbar", { name: "Debugger" }).count()).toBe(0);

    await page.keyboard.press(",");
    await page.node("to dock, running").waitFor();
    expect(await page.getByLabel("Entries").textContent()).toBe("charge50");
    await page.locator(".strip").click({ position: { x: 5, y: 5 } });
    await page.shows("Looking back at tick 1");
    tree.tick();
    await page.button("Back to now").click();
    await page.shows("tick 4");
  });

  test("opens a recording at its end, and plays it from its start", async () => {
    const tree = treeOf(GUARDED);
    const { recording } = record(tree);
    for (const battery of [90, 50, 40, 30, 10]) {
      tree.env.battery = battery;
      tree.tick();
    }
    const page = await open((await serve(recording)).url);
    await page.node("to dock, halted").waitFor();
    await page.button("Play").click();
    await page.node("to dock, running").waitFor();
    await page.node("to dock, halted").waitFor();
    await page.button("Play").waitFor();
  });

  test("shows names and values as text, and cuts a cyclic or huge value short", async () => {
    const tree = treeOf('<Drive name="&lt;i>slanted&lt;/i>"/>');
    const cycle = { markup: "<i>" };
    cycle.self = cycle;
    tree.blackboard.set("<i>key", cycle);
    tree.blackboard.set("huge", "x".repeat(5_000_000));
    const page = await open((await serve(tree, { name: "<i>tree" })).url);
    await page.node("<i>slanted</i>").click();
    await page.shows('{"markup":"<i>","self":"[circular]"}');
    expect(await page.locator("i:not(.quiet)").count()).toBe(0);
    expect((await page.content()).length).toBeLessThan(50_000);
    const parse = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").querySelector("text").textContent;
    const blank = await open("about:blank");
    expect(await blank.evaluate(parse, renderSvg(outlineOf(tree.blueprint)))).toBe("<i>slanted</i>");
  });

  test("calls a node the same on its card and its lane, even if its name is blank or turns text around", async () => {
    const tree = treeOf('<Sequence><BatteryOk name=" "/><Drive name="to&#x202e;dock"/></Sequence>');
    const page = await open((await serve(tree)).url);
    tree.tick();
    for (const name of ["BatteryOk", "to\\u202edock"]) {
      await page.node(name).waitFor();
      await page.getByTitle(name, { exact: true }).and(page.getByRole("button")).waitFor();
    }
  });

  test("draws only what is near the screen, and finds, folds and follows by keyboard", async () => {
    const groups = Array.from(
      { length: 200 },
      (_, n) => `<Sequence name="group ${n}"><AlwaysSuccess name="leaf ${n}."/></Sequence>`,
    );
    const tree = treeOf(`<Sequence>${groups.join("")}<Drive/></Sequence>`);
    const page = await open((await serve(tree)).url);
    await page.node("leaf 0.").waitFor();
    expect(await page.getByRole("treeitem").count()).toBeLessThan(150);
    await page.keyboard.press("/");
    await page.keyboard.type("leaf 120.");
    await page.node("leaf 121.").waitFor();
    for (const key of ["Escape", "ArrowLeft", "Space"]) await page.keyboard.press(key);
    await page.getByRole("treeitem", { name: "group 120", expanded: false, selected: true }).waitFor();
    expect(await page.node("leaf 120.").count()).toBe(0);
    await page.keyboard.press("f");
    tree.tick();
    await page.node("Drive, running").waitFor();

    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.keyboard.press("d");
    expect(await background()).not.toBe(light);
  });

  test("switches between trees, and recovers from a lost connection", async () => {
    const viewer = await serve(treeOf("<Drive/>"));
    viewer.add(treeOf("<BatteryOk/>"), { name: "second" });
    const page = await open(viewer.url);
    await page.getByRole("combobox", { name: "Tree" }).selectOption("second");
    await page.node("BatteryOk").waitFor();
    await viewer.close();
    await page.shows("The program ended");
    await serve(treeOf("<AlwaysFailure/>"), { port: Number(new URL(viewer.url).port) });
    await page.node("AlwaysFailure").waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("debugs a file: switches mocks, breaks, steps, edits an entry and forces a result", async () => {
    const folder = folderWith({ "tree.xml": treeFile('<Sequence><Look/><Drive _skipIf="parked"/><Honk/></Sequence>') });
    const page = await open((await view(["tree.xml", "--set", "parked=false"], folder)).url);
    await page.node("Look, succeeded").click();
    await page.button("Fail").click();
    await page.node("Sequence, failed").waitFor();
    await page.button("Before").click();
    await page.shows("Held before Look");
    await page.getByRole("tab", { name: "Blackboard" }).click();
    await page.button("Edit parked").click();
    await page.getByLabel("Value").fill("true");
    await page.button("Set").click();
    await page.button("Force success").click();
    await page.node("Drive, skipped").waitFor();
    await page.shows("Held before Look");
    await page.button("Succeed").click();
    await page.button("Step").click();
    await page.shows("Held before Honk");
  });

  test("shows a file's mistakes on their nodes, and runs it once it is mended", async () => {
    const folder = folderWith({ "tree.xml": treeFile('<Sequence>\n<Sleep\nmsec="soon"/><Drive/></Sequence>') });
    const page = await open((await view(["tree.xml"], folder)).url);
    await page.node("Sleep, error").waitFor();
    await page.shows("tree.xml:5");
    writeFileSync(join(folder, "tree.xml"), "<root");
    await page.shows("tree.xml:1");
    writeFileSync(join(folder, "tree.xml"), treeFile('<Sleep msec="600000"/>'));
    await page.node("Sleep, running").waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
  });

  test("offers a choice of trees where a file names no main one", async () => {
    const trees = '<BehaviorTree ID="A"><Wave/></BehaviorTree><BehaviorTree ID="B"><Bow/></BehaviorTree>';
    const { url } = await view(["t.xml"], folderWith({ "t.xml": `<root BTCPP_format="4">${trees}</root>` }));
    const page = await open(url);
    await page.getByLabel("Tree to run").selectOption("B");
    await page.locator("#tree").getByText("Bow").first().waitFor();
    expect(await page.getByLabel("Tree to run").inputValue()).toBe("B");
  });
});
