import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { inProject } from "../../support/cli.ts";
import { editedFolder, openPage } from "../../support/editor.ts";
import { pageOf } from "../../support/page-client.ts";
import { treeFile } from "../../support/view.ts";

const TREE = treeFile('<Sequence>\n<Condition ID="BatteryOk"/>\n<Drive/>\n</Sequence>');
const project = (fields) => JSON.stringify({ version: 1, ...fields });
const shows = (name) => (viewer) => JSON.stringify(viewer.open.outline).includes(`"${name}"`);

async function editing(files) {
  const place = editedFolder({ "a.xml": TREE, ...files });
  const server = await place.serve();
  return { ...place, server, page: await openPage(server.url) };
}

test("a run shows the unsaved text, and editing and saving go on while a breakpoint holds it", async () => {
  const { page, read } = await editing({});
  page.replace("a.xml", "Drive", "Fly");
  const viewer = await pageOf(await page.link.run("a.xml", "Main"));
  await viewer.until(({ events }) => events.some(({ uid, to }) => uid === 1 && to === "SUCCESS"));
  expect(shows("Fly")(viewer)).toBe(true);
  viewer.command({ type: "plan", uids: [2], plan: "R" });
  await viewer.until(({ refused }) => refused?.message.includes("never RUNNING"));
  viewer.command({ type: "break", breakpoint: { uid: 2, position: "before" } });
  await viewer.until(({ state }) => state.held);

  page.replace("a.xml", "Fly", "Swim");
  await page.link.save();
  expect(read("a.xml")).toContain("Swim");
  await viewer.until(shows("Swim"));
  page.replace("a.xml", "</Sequence>", "");
  await viewer.until(({ state }) => state.problems.length > 0);
  page.link.stop();
  await viewer.until(({ trees }) => trees.names.length === 0);
});

test("a run stands in for the project's own nodes, and ends with its page", async () => {
  const nodes = `
    import { writeFileSync } from "node:fs";
    import { condition, syncAction } from "${pathToFileURL(inProject("dist/index.js"))}";
    const tick = () => { writeFileSync("moved", ""); return "SUCCESS"; };
    export const nodes = [syncAction("Drive", { tick }), condition("IsFree", { tick: () => !!tick() })];`;
  const { page, folder } = await editing({ "nodes.mjs": nodes, "tickwood.json": project({ nodes: ["nodes.mjs"] }) });
  page.replace("a.xml", "<Drive/>", "<Drive/><IsFree/>");
  const viewer = await pageOf(await page.link.run("a.xml", "Main"));
  await viewer.until(({ events }) => events.some(({ uid, to }) => uid === 1 && to === "SUCCESS"));
  expect(viewer.state.mocks.map(([uid]) => uid)).toEqual([2, 3, 4]);
  viewer.command({ type: "plan", uids: [4], plan: "R" });
  await viewer.until(({ refused }) => refused?.message.includes("IsFree is a condition"));
  await page.link.verify("a.xml", "Main");
  expect(existsSync(join(folder, "moved"))).toBe(false);
  page.link.close();
  await viewer.until(({ trees }) => trees.names.length === 0);
});

test("a run of a tree that does not load advises the project's file, and no flag", async () => {
  const { page } = await editing({});
  page.replace("a.xml", "<Drive/>", '<SubTree ID="Far"/>');
  const viewer = await pageOf(await page.link.run("a.xml", "Main"));
  await viewer.until(({ state }) => state.problems?.length > 0);
  expect(viewer.state.problems[0].message).toContain('"models" in tickwood.json');
});

test("a run and a search name a file by its path in the project", async () => {
  const { page } = await editing({});
  page.replace("a.xml", "<Drive/>", '<Script code="a := unset"/>');
  const viewer = await pageOf(await page.link.run("a.xml", "Main"));
  await viewer.until(({ state }) => state.trouble);
  const [{ reasons }] = await page.link.verify("a.xml", "Main");
  for (const message of [viewer.state.trouble.message, reasons[0]]) expect(message).toMatch(/^a\.xml:\d/);
});

test("a run counts the keys that the project gives to its tree", async () => {
  const { page } = await editing({ "tickwood.json": project({ verify: [{ file: "a.xml", given: ["known"] }] }) });
  page.replace("a.xml", TREE, treeFile('<Sequence><Sleep msec="{known}"/><Sleep msec="{other}"/></Sequence>'));
  const viewer = await pageOf(await page.link.run("a.xml", "Main"));
  await viewer.until(({ state }) => state.problems?.length > 0);
  expect(viewer.state.problems.map(({ message }) => message)).toEqual([expect.stringContaining("other")]);
});

test("the project's properties are verified on the unsaved text, and a counterexample can be played", async () => {
  const { page } = await editing({
    "tickwood.json": project({ verify: [{ file: "a.xml", guard: ["BatteryOk:Drive"] }] }),
  });
  const guardOf = async () =>
    (await page.link.verify("a.xml", "Main")).find(({ property }) => property.startsWith("guard"));
  const { verdict, reasons, url } = await guardOf();
  expect([verdict, reasons[0]]).toEqual(["violated", expect.stringContaining("Drive")]);
  const viewer = await pageOf(url);
  expect([viewer.state.kind, viewer.events.some(({ uid, to }) => uid === 3 && to === "RUNNING")]).toEqual([
    "recording",
    true,
  ]);
  page.replace("a.xml", "<Sequence", "<ReactiveSequence");
  page.replace("a.xml", "</Sequence", "</ReactiveSequence");
  expect(await guardOf()).toEqual({ property: "guard BatteryOk:Drive", verdict: "holds", reasons: [] });
});

test("without properties a tree is searched for errors, and one that does not load gives the reason", async () => {
  const { page } = await editing({});
  expect(await page.link.verify("a.xml", "Main")).toEqual([{ property: "no errors", verdict: "holds", reasons: [] }]);
  await expect(page.link.verify("a.xml", "Mian")).rejects.toThrow("Mian");
  page.replace("a.xml", "</Sequence>", "");
  await expect(page.link.run("a.xml", "Main")).rejects.toThrow("Sequence");
});

test("a long search holds up no save, and can be stopped", async () => {
  const { page, read } = await editing({ "tickwood.json": project({ verify: [{ file: "a.xml", maxSeconds: 3600 }] }) });
  const leaves = Array.from({ length: 40 }, (_, index) => `<Work${index}/>`).join("");
  page.replace("a.xml", "<Drive/>", `<Parallel success_count="20" failure_count="20">${leaves}</Parallel>`);
  const search = page.link.verify("a.xml", "Main").catch((error) => error);
  await page.link.save();
  expect(read("a.xml")).toContain("Work39");
  page.link.stop();
  expect(await search).toMatchObject({ name: "AbortError" });
});
