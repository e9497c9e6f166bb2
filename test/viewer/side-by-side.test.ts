import { condition, createTree, loadXml, statefulAction } from "tickwood";
import { Recording, record } from "tickwood/observe";
import { expect, onTestFinished, test } from "vitest";
import { ViewerServer } from "../../src/node/viewer/server.ts";
import { showSideBySide } from "../../src/node/viewer/side-by-side.ts";
import { inChromium } from "../support/chromium.ts";
import { treeFile } from "../support/view.ts";

const nodes = [
  condition("Ok", { tick: (_, robot) => robot.isOk }),
  statefulAction("Drive", { onStart: () => "RUNNING", onRunning: () => "RUNNING" }),
];

/** A tick every second. `Ok` fails from the third on. */
function runOf(body, ticks) {
  const env = { isOk: true, time: 0 };
  const tree = createTree(loadXml(treeFile(body), { nodes }), { env, clock: { now: () => env.time } });
  const { recording } = record(tree);
  for (let tick = 1; tick <= ticks; tick++) {
    Object.assign(env, { isOk: tick < 3, time: tick * 1000 });
    tree.tick();
  }
  return recording;
}

function withoutTicks(recording) {
  const log = new Recording(recording.outline);
  for (const event of recording) if (event.type === "transition") log.append({ ...event, tick: 0 });
  return log;
}

inChromium("two runs side by side", (open) => {
  test.each([
    ["ticks", (run) => run, "tick 3", "2"],
    ["time", withoutTicks, "3.000 s", "2.5 s"],
  ])("open where they part, and share the cursor and the selection, by %s", async (_, convert, moment, earlier) => {
    const server = new ViewerServer({ port: 0 });
    onTestFinished(() => server.close());
    const recorded = convert(runOf("<Sequence><Ok/><Drive/></Sequence>", 6));
    const replayed = runOf("<ReactiveSequence><AlwaysSuccess/><Ok/><Drive/></ReactiveSequence>", 4);
    const parting = { tick: 3, time: 3000, message: "<i>Drive</i> is halted.", recordedUid: 3, replayedUid: 4 };
    const page = await open(await showSideBySide(server, recorded, replayed, parting));
    const node = (side, name, selected) =>
      page.getByRole("tree", { name: side }).getByRole("treeitem", { name, selected });

    await page.shows(`At ${moment}: <i>Drive</i> is halted.`);
    await node("Recorded", /^Drive, running.*first difference/, true).waitFor();
    await node("Replayed", /^Drive, halted.*first difference/, true).waitFor();
    await node("Replayed", /^AlwaysSuccess.*added/).waitFor();

    await node("Replayed", /^Ok, failed/).click();
    await node("Recorded", /^Ok, succeeded/, true).waitFor();
    expect(await page.getByLabel("Node", { exact: true }).textContent()).toMatch(
      /replayed run.*failed.*In the recorded run.*succeeded/,
    );
    await page.getByLabel("Go to").fill(earlier);
    await page.keyboard.press("Enter");
    await node("Replayed", /^Drive, running/).waitFor();
    await page.button("Go there").click();
    await node("Replayed", /^Drive, halted/, true).waitFor();
  });
});
