import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createTree, loadXml } from "tickwood";
import { publishGroot2 } from "tickwood/groot2";
import { formatRecording, record } from "tickwood/observe";
import { describe, expect, onTestFinished, test } from "vitest";
import { restoreOutline } from "../../src/observe/scope-table.ts";
import { folderWith, tickwood } from "../support/cli.ts";
import { cppPublisher } from "../support/cpp-publisher.ts";
import { Database } from "../support/native.ts";
import { pageOf } from "../support/page-client.ts";
import { hasShared, shared } from "../support/shared.ts";
import { treeFile, view } from "../support/view.ts";

const LOGS = Database ? ["run.btlog", "run.db3"] : ["run.btlog"];
const STEPS = treeFile("<Sequence><Look/><Drive/></Sequence>");

async function heldBeforeDrive() {
  const folder = folderWith({ "tree.xml": STEPS });
  const { url, running } = await view(["tree.xml", "--period", "5"], folder);
  const page = await pageOf(url);
  page.command({ type: "break", breakpoint: { uid: 3, position: "before" } });
  await page.until(({ state }) => state.held);
  return { folder, url, running, page };
}

describe("tickwood view", () => {
  test.each([
    [[], "Give one thing to view"],
    [["missing.xml"], "missing.xml"],
    [["notes.xml"], "notes.xml:1:"],
    [["run.btlog"], "not a recording"],
    [["tree.xml", "--mock", "Driev=F"], 'Did you mean "Drive"'],
    [["tree.xml", "--port", "70000"], "0 to 65535"],
    [["--groot2", "1667"], "HOST:PORT"],
  ])("exits with 2, and prints no URL, for %j", async (words, message) => {
    const folder = folderWith({ "tree.xml": STEPS, "notes.xml": "<root", "run.btlog": "notes" });
    const { code, stdout, stderr } = await tickwood(["view", "--port", "0", ...words], folder);
    expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
    expect(stderr).toContain(message);
  });

  test("stands in for Nav2's conditions as conditions, and gives a type's plan to the leaf, not its namesake", async () => {
    const body = '<RecoveryNode name="FollowPath"><FollowPath/><GoalUpdated/></RecoveryNode>';
    const { url } = await view(["tree.xml", "--mock", "FollowPath=R"], folderWith({ "tree.xml": treeFile(body) }));
    const page = await (await pageOf(url)).until(({ open }) => open);
    expect(page.open.outline.nodes.map(({ category }) => category)).toEqual(["Control", "Action", "Condition"]);
  });

  test("ends on Ctrl-C, even at a breakpoint", async () => {
    const { running } = await heldBeforeDrive();
    running.child.kill("SIGINT");
    expect((await running).code).toBe(130);
  });

  test("follows an edit of the file, even at a breakpoint, which stays on its node", async () => {
    const { folder, page } = await heldBeforeDrive();
    writeFileSync(join(folder, "tree.xml"), STEPS.replace("<Look/>", "<Look/><Honk/>"));
    await page.until(({ open, state }) => open.outline.nodes.length === 4 && state.held?.uid === 4);
  });

  test("lets a held tree go when its last page has left", async () => {
    const folder = folderWith({
      "tree.xml": treeFile("<Say/>"),
      "nodes.mjs": `import { syncAction } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
        let count = 0;
        export const Say = syncAction("Say", { tick: () => void console.log("call " + ++count) });`,
    });
    const { url, running } = await view(["tree.xml", "--nodes", "./nodes.mjs"], folder);
    const page = await (await pageOf(url)).until(({ state }) => state.stopped);
    page.command({ type: "step", until: "node" });
    await page.until(({ state }) => state.held);
    page.socket.close();
    await running.printed("call 2");
  });

  test.skipIf(!hasShared).each(LOGS)("opens BehaviorTree.CPP's %s", async (name) => {
    const page = await pageOf((await view([shared(`groot2/${name}`)])).url);
    await page.until(({ events }) => events.some(({ uid, to }) => uid === 1 && to === "RUNNING"));
    expect(page.state).toMatchObject({ kind: "recording", allowed: [] });
  });

  test("attaches to a Groot2 publisher, and only watches unless told otherwise", async () => {
    const tree = createTree(loadXml(treeFile('<Sleep msec="600000"/>')));
    const publisher = await publishGroot2(tree, { port: 0 });
    onTestFinished(() => publisher.close());
    tree.tick();
    const page = await pageOf((await view(["--groot2", `127.0.0.1:${publisher.port}`])).url);
    await page.until(({ events }) => events.some(({ to }) => to === "RUNNING"));
    expect(page.state).toMatchObject({ kind: "groot2", allowed: [] });
  });

  test("sends a long path of a subtree once, and not with each of its nodes", async () => {
    const name = "n".repeat(100_000);
    const inner = `<BehaviorTree ID="Go"><Sequence>${"<AlwaysSuccess/>".repeat(6000)}</Sequence></BehaviorTree>`;
    const xml = treeFile(`<SubTree ID="Go" name="${name}"/>`).replace("</root>", `${inner}</root>`);
    const text = formatRecording(record(createTree(loadXml(xml, { main: "Main" }))).recording);
    const page = await pageOf((await view(["run.twlog"], folderWith({ "run.twlog": text }))).url);
    expect(restoreOutline(page.open.outline)[0].nodes[6001].scope).toBe(name);
  });

  test("offers no breakpoint after a node where the program has none", async () => {
    const { port } = await cppPublisher("4.6");
    const page = await pageOf((await view(["--groot2", `127.0.0.1:${port}`, "--controls"])).url);
    await page.until(({ state }) => state?.positions !== undefined);
    expect(page.state.positions).toEqual(["before"]);
  });
});
