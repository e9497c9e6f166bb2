import { input, output, t, treeAction } from "tickwood";
import { expect, test } from "vitest";
import { rig } from "../support/rig.ts";

function hosting(inner, main) {
  const { blueprint } = rig(inner);
  const Skill = treeAction("Skill", {
    ports: { given: input(t.number, { default: 0 }), made: output(t.number) },
    tree: ({ inputs }) => ({ blueprint, blackboard: { n: inputs.given } }),
    onResult({ outputs }, tree) {
      outputs.made = tree.blackboard.get("n");
    },
  });
  return rig(main, { nodes: [Skill] });
}

test("it hands entries in and out", () => {
  const { tick, tree } = hosting('<Script code="n *= 2"/>', '<Skill given="4" made="{made}"/>');
  expect([tick(), tree.blackboard.get("made")]).toEqual(["SUCCESS", 8]);
});

test("the inner tree displaces a running action only when an action of its own starts", () => {
  const { ticks } = hosting(
    '<Sequence><Cond name="low" plan="FFS"/><Act name="dock" plan="R"/></Sequence>',
    '<ReactiveFallback><Skill/><Act name="work" plan="R"/></ReactiveFallback>',
  );
  expect(ticks(3)).toEqual(["RUNNING low work:start", "RUNNING low work:running", "RUNNING low work:halt dock:start"]);
});

test("the inner tree's action waits for a wind-down of the outer tree", async () => {
  const { tick, ticks, jobs, flush } = hosting(
    '<Sequence><Cond name="low" plan="FS"/><Act name="dock" plan="R"/></Sequence>',
    '<ReactiveFallback><Skill/><Job name="work"/></ReactiveFallback>',
  );
  expect(ticks(3)).toEqual(["RUNNING low work:start", "RUNNING low work:abort", "RUNNING"]);
  jobs.work.resolve();
  await flush();
  expect(tick()).toBe("RUNNING dock:start");
});

test("the outer tree's action waits for a wind-down of the inner tree", async () => {
  const { tick, ticks, jobs, flush } = hosting(
    '<Job name="work"/>',
    '<Fallback><ReactiveSequence><Cond name="ok" plan="SF"/><Skill/></ReactiveSequence><Act name="dock" plan="R"/></Fallback>',
  );
  expect(ticks(3)).toEqual(["RUNNING ok work:start", "RUNNING ok work:abort", "RUNNING"]);
  jobs.work.resolve();
  await flush();
  expect(tick()).toBe("RUNNING dock:start");
});
