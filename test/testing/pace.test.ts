import { asyncAction, createTree, loadXml } from "tickwood";
import { testTree, VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";
import { inRoot } from "../support/rig.ts";

const nodes = [asyncAction("Work", { run: ({ signal }, clock) => clock.sleep(31, signal) })];

test.each([
  '<Timeout msec="100"><Sleep msec="95"/></Timeout>',
  '<Timeout msec="95"><Sleep msec="97"/></Timeout>',
  '<Timeout msec="100"><Sequence><Work/><Work/><Sleep msec="3"/><Work/></Sequence></Timeout>',
  '<Timeout msec="20"><Repeat num_cycles="5"><AlwaysSuccess/></Repeat></Timeout>',
  '<Backoff num_attempts="4"><AlwaysFailure/></Backoff>',
])("%s ends in a test as it does in run()", async (xml) => {
  const blueprint = loadXml(inRoot(xml), { nodes });
  const [real, tested] = [new VirtualClock(), new VirtualClock()];
  const tree = createTree(blueprint, { clock: real, env: real, seed: 1 });
  const ending = tree.run().then((status) => [status, real.now(), tree.ticks]);
  await real.advance(1000);
  const kit = testTree(blueprint, { clock: tested, env: tested });
  expect([await kit.tickUntil(), tested.now(), kit.tree.ticks]).toEqual(await ending);
});

test("a test runs the cleanups that a halt has left, as run() does", async () => {
  const kit = testTree(
    inRoot('<Timeout msec="20"><Finally><Sleep msec="99"/><Sleep name="rest" msec="5"/></Finally></Timeout>'),
  );
  expect([await kit.tickUntil(), kit.count("rest").succeeded, kit.clock.now()]).toEqual(["FAILURE", 1, 25]);
});
