import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, tickwood } from "../support/cli.ts";
import { pageOf } from "../support/page-client.ts";
import { treeFile, view } from "../support/view.ts";

const withMore = (body, more) =>
  treeFile(body).replace("</root>", `${more}</root>`).replace("<root", '<root main_tree_to_execute="Main"');
const GO = '<BehaviorTree ID="Go"><Drive/></BehaviorTree>';
const library = (tree) => `<root BTCPP_format="4">${tree}</root>`;

async function rehearse(files, ...words) {
  const folder = folderWith(files);
  const page = await pageOf((await view(["t.xml", "--period", "5", ...words], folder)).url);
  return Object.assign(page, {
    write(name, text) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    },
    /** Saves the file, and waits until its new tree has been ticked. */
    async save(text) {
      const { revision } = page.open;
      page.write("t.xml", text);
      await page.until(({ open, events, state }) => open.revision !== revision && (events.length > 0 || state.held));
    },
    runs: () => page.until(({ state, events }) => !state.trouble && events.some(({ type }) => type === "tick")),
  });
}

describe("the findings of check", () => {
  test("are on their nodes while the tree runs", async () => {
    const model = '<TreeNodesModel><Action ID="Drive"><input_port name="goal"/></Action></TreeNodesModel>';
    const page = await rehearse({ "t.xml": withMore('<Sequence>\n<Drive gaol="yard"/></Sequence>', model) });
    await page.runs();
    expect(page.state.problems).toMatchObject([{ code: "model-port", uids: [2] }]);
    expect(page.state.standIns).toEqual([2]);
  });

  test("count the keys of --set as given", async () => {
    const files = { "t.xml": treeFile('<AlwaysSuccess _skipIf="parked"/>') };
    const page = await rehearse(files, "--set", "{parked}=true");
    expect((await page.runs()).state.problems).toEqual([]);
  });

  test.each(["ReactiveFalback", "Invertr", "sequence", "PipelineSequnce"])(
    "%s does not run as a stand-in",
    async (id) => {
      const files = { "t.xml": treeFile(`<${id}><AlwaysSuccess/></${id}>`) };
      const page = await (await rehearse(files)).until(({ state }) => state.trouble);
      expect(page.state.problems).toMatchObject([{ severity: "error", code: "misspelt-node", uids: [1] }]);
      expect(await tickwood(["run", "t.xml", "--mock"], folderWith(files))).toMatchObject({ code: 2 });
    },
  );

  test("a team's own variant, or a type with a model, still has a stand-in", async () => {
    const model = '<TreeNodesModel><Control ID="Sequencer"/></TreeNodesModel>';
    const page = await rehearse({
      "t.xml": withMore("<MySequence><Sequencer><A/><B/></Sequencer><C/></MySequence>", model),
    });
    expect((await page.runs()).state.standIns).toEqual([1, 2, 3, 4, 5]);
  });
});

describe("after a save", () => {
  const drives = '<Drive to="a"/><Drive to="b"/>';

  test("plans and breakpoints stay with their nodes, also over a broken version", async () => {
    const page = await rehearse({ "t.xml": treeFile(`<Sequence>${drives}</Sequence>`) });
    page.command({ type: "plan", uids: [3], plan: "F" });
    page.command({ type: "break", breakpoint: { uid: 2, position: "after" } });
    await page.until(({ state }) => state.held);
    page.write("t.xml", "<root");
    await page.until(({ state }) => state.trouble);
    await page.save(treeFile(`<ForceSuccess><Sequence name="trip"><Drive to="c"/>${drives}</Sequence></ForceSuccess>`));
    await page.until(({ state }) => state.held);
    expect(page.state).toMatchObject({
      breakpoints: [{ uid: 4 }],
      mocks: [
        [3, "S"],
        [4, "S"],
        [5, "F"],
      ],
    });
  });

  test("a mock in the place of a defined node or a subtree is drawn as a stand-in", async () => {
    const body = '<Sequence><AlwaysFailure/><SubTree ID="Go" name="one"/><SubTree ID="Go"/><AlwaysSuccess/></Sequence>';
    const page = await rehearse({ "t.xml": withMore(body, GO) }, "--mock", "AlwaysFailure=S", "--mock", "one=RS");
    expect((await page.runs()).state.standIns).toEqual([2, 3, 5]);
  });

  test("plans from the command line follow too, and one whose node is gone is no error", async () => {
    const words = ["--mock", "Main/Sequence/Drive=F", "--mock", "Honk=F"];
    const page = await rehearse({ "t.xml": treeFile('<Sequence><Drive to="a"/><Honk/></Sequence>') }, ...words);
    await page.save(treeFile('<Sequence><Drive to="c"/><Drive to="a"/></Sequence>'));
    expect(page.state.mocks).toEqual([
      [2, "S"],
      [3, "F"],
    ]);
  });

  test("an edited entry stays with its subtree", async () => {
    const page = await rehearse({ "t.xml": withMore('<Sequence><SubTree ID="Go" n="1"/></Sequence>', GO) });
    const edits = ({ events }) => events.filter(({ key }) => key === "mode");
    page.command({ type: "set", scope: "Go::2", key: "{mode}", text: "7" });
    await page.until(() => edits(page).length > 0);
    await page.save(withMore('<Sequence><SubTree ID="Go" n="0"/><SubTree ID="Go" name="last" n="1"/></Sequence>', GO));
    await page.runs();
    expect(edits(page)).toMatchObject([{ scope: "last", value: 7 }]);
  });

  test("another tree of the file gets nothing of this one's, which keeps it", async () => {
    const page = await rehearse({ "t.xml": library(GO + GO.replace("Go", "Again")) });
    page.command({ type: "plan", uids: [1], plan: "F" });
    for (const [tree, plan] of [
      ["Again", "S"],
      ["Go", "F"],
    ]) {
      page.command({ type: "choose", tree });
      await page.until(({ open, events }) => open.outline.id === tree && events.length > 0);
      expect(page.state.mocks).toEqual([[1, plan]]);
    }
  });

  test("of broken XML, the last tree is shown as halted", async () => {
    const page = await (await rehearse({ "t.xml": treeFile("<Drive/>") }, "--mock", "Drive=R")).runs();
    page.write("t.xml", "<root");
    await page.until(({ state }) => state.trouble);
    expect(page.events.findLast(({ uid }) => uid === 1)).toMatchObject({ from: "RUNNING", to: "IDLE" });
  });
});

test.each([
  ["an include is made", '<include path="lib/go.xml"/>', {}, []],
  ["an include's include is made", '<include path="a.xml"/>', { "a.xml": library('<include path="lib/go.xml"/>') }, []],
  ["a ROS package comes", '<include ros_pkg="lib" path="go.xml"/>', {}, ["--package-path", "."]],
  ["a file of --with is mended", "", { "lib/go.xml": "<root" }, ["--with", "lib/go.xml"]],
  ["a file of --with gets the tree", "", { "lib/go.xml": library("") }, ["--with", "lib/go.xml"]],
  ["a folder of --with gets a file", "", { "lib/notes.txt": "" }, ["--with", "lib"]],
])("a tree runs once %s", async (_, include, files, words) => {
  const page = await rehearse({ "t.xml": withMore('<SubTree ID="Go"/>', include), ...files }, ...words);
  await page.until(({ state }) => state.trouble);
  page.write("lib/go.xml", library(GO));
  expect((await page.runs()).open.outline.nodes).toHaveLength(2);
});

test("a paused tree is held before its first tick after a restart, and one that runs is not", async () => {
  const page = await (await rehearse({ "t.xml": treeFile("<Sequence><Look/><Drive/></Sequence>") })).runs();
  async function restart() {
    const { revision } = page.open;
    page.command({ type: "restart" });
    await page.until(({ open }) => open.revision !== revision);
  }
  page.command({ type: "step", until: "tick" });
  await page.until(({ state }) => state.held);
  await restart();
  await page.until(({ state }) => state.held?.uid === 1);
  expect(page.events.filter(({ type }) => type === "tick")).toEqual([]);
  page.command({ type: "step", until: "node" });
  await page.until(({ state }) => state.held?.uid === 2);
  page.command({ type: "resume" });
  await restart();
  expect((await page.runs()).state.held).toBeUndefined();
});
