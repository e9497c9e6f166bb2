import {
  build,
  createTree,
  input,
  literal,
  loadXml,
  Repeat,
  RunTree,
  Sequence,
  Sleep,
  SnapshotError,
  statefulAction,
  subtree,
  syncAction,
  t,
  treeAction,
} from "tickwood";
import { describe, expect, test } from "vitest";
import { plannedLeaves } from "../support/planned-leaves.ts";
import { inRoot, Job, rig, thrownBy } from "../support/rig.ts";
import { stored } from "../support/snapshots.ts";

const planOf = (xml, subtrees) => loadXml(inRoot(xml, subtrees), { nodes: [...plannedLeaves, Job] });
const RUN = '<RunTree tree="{plan}" result="{result}"/>';
const STEPS =
  '<Sequence><Sync name="a" plan="S"/><Script code="n := 4"/><Job name="b"/><Sync name="c" plan="S"/></Sequence>';
const restore = (xml, tree, options) => rig(xml, { snapshot: stored(tree.snapshot()), ...options });

const Say = syncAction("Say", {
  ports: { text: input(t.any) },
  tick: ({ inputs }, said) => void said.push(inputs.text),
});

describe("a plan on the blackboard", () => {
  test("is kept, with its subtrees, though the main tree uses none of its nodes", () => {
    const plan = planOf(
      '<Sequence><SubTree ID="Part" n="2"/><Sync name="a" plan="S"/></Sequence>',
      '<BehaviorTree ID="Part"><ScriptCondition code="n == 2"/></BehaviorTree>',
    );
    const { tree } = rig(RUN, { blackboard: { plan, queue: [new Map([["next", plan]])] } });
    const restored = restore(RUN, tree);
    expect(restored.tree.blackboard.get("queue")[0].get("next")).toBe(restored.tree.blackboard.get("plan"));
    expect(restored.tick()).toBe("SUCCESS a");
  });

  test("in format 3 keeps its meaning", () => {
    const plan = loadXml(`<root main_tree_to_execute="A"><BehaviorTree ID="A"><SequenceStar>
      <SetBlackboard output_key="mine" value="1"/><SubTree ID="B" theirs="mine"/></SequenceStar></BehaviorTree>
      <BehaviorTree ID="B"><SetBlackboard output_key="theirs" value="2"/></BehaviorTree></root>`);
    const original = rig(RUN, { blackboard: { plan } });
    const restored = restore(RUN, original.tree);
    const play = ({ tick, tree }) => [tick(), tree.blackboard.get("result")];
    expect(play(restored)).toEqual(play(original));
  });

  const main = build(RunTree({ tree: "{plan}" }));
  const Greet = subtree("Greet", Say({ text: literal("{secret}") }));
  const plan = build(
    Sequence(
      Repeat({ num_cycles: 1 }, Greet()),
      Say({ text: new Date(3) }),
      RunTree({ tree: build(Say({ text: 1n })) }),
    ),
  );
  const snapshot = stored(createTree(main, { blackboard: { plan } }).snapshot());

  test("from code needs only the program's own nodes named", async () => {
    const env = [];
    expect(await createTree(main, { snapshot, env, nodes: [Say] }).run()).toBe("SUCCESS");
    expect(env).toEqual(["{secret}", new Date(3), 1n]);
  });

  test("whose nodes are not known is refused, with the way to mend that", () => {
    const error = thrownBy(() => createTree(main, { snapshot }));
    expect(error).toBeInstanceOf(SnapshotError);
    expect(error.message).toMatch(/as "nodes".*<Say>/s);
  });

  test("with a literal that cannot be saved is refused when the snapshot is taken", () => {
    const tree = createTree(main, { blackboard: { plan: build(Say({ text: new WeakSet() })) } });
    expect(() => tree.snapshot()).toThrow(/<Say> in the plan Main holds an instance of WeakSet/);
  });
});

describe("a running inner tree", () => {
  async function finish({ tick, jobs, flush }) {
    const first = tick();
    jobs.b.resolve();
    await flush();
    return [first, tick()];
  }
  const REST = ["RUNNING b:start", "SUCCESS c"];

  function started(xml, options) {
    const { tree, tick } = rig(xml, { blackboard: { plan: planOf(STEPS) }, ...options });
    tick();
    return tree;
  }

  test("keeps its place and its entries, also through a second snapshot", async () => {
    const restored = restore(RUN, restore(RUN, started(RUN)).tree);
    expect([await finish(restored), restored.tree.blackboard.get("result")]).toEqual([REST, { n: 4 }]);
  });

  test("goes on after a pause", async () => {
    const tree = started(RUN);
    tree.pause();
    const restored = restore(RUN, tree);
    restored.tree.pause();
    restored.tree.resume();
    expect(await finish(restored)).toEqual(REST);
  });

  test("goes on in an edited main tree", async () => {
    const restored = restore(
      `<Sequence><Timeout msec="50">${RUN}</Timeout></Sequence>`,
      started(`<Sequence>${RUN}</Sequence>`),
    );
    expect(await finish(restored)).toEqual(REST);
  });

  test.each([planOf("<AlwaysFailure/>"), undefined])("keeps its plan when the entry has changed: %#", async (plan) => {
    const tree = started(RUN);
    tree.blackboard.set("plan", plan);
    expect(await finish(restore(RUN, tree))).toEqual(REST);
  });

  test("keeps its plan when its action would now choose another", async () => {
    const skill = (xml) => [treeAction("Skill", { tree: () => ({ blueprint: planOf(xml) }) })];
    const tree = started("<Skill/>", { nodes: skill(STEPS) });
    expect(await finish(restore("<Skill/>", tree, { nodes: skill("<AlwaysFailure/>") }))).toEqual(REST);
  });

  test("gets its nodes from its action, whatever its literals are", () => {
    const Skill = treeAction("Skill", {
      ports: { word: input(t.string) },
      tree({ inputs: { word } }) {
        const Own = syncAction(word, { tick: (_, said) => void said.push(word) });
        return { blueprint: build(Sequence(Say({ text: new WeakSet() }), Sleep({ msec: 1e6 }), Own())) };
      },
    });
    const blueprint = build(Skill({ word: "Wave" }));
    const tree = createTree(blueprint, { env: [] });
    tree.tick();
    const env = [];
    const restored = createTree(blueprint, { env, snapshot: stored(tree.snapshot()), elapsedMs: 1e6 });
    expect([restored.tick(), env]).toEqual(["SUCCESS", ["Wave"]]);
  });

  test("names a node whose state has changed shape", () => {
    const skill = (state) => {
      const Count = statefulAction("Count", {
        restorable: true,
        state,
        onStart: () => "RUNNING",
        onRunning: () => "SUCCESS",
      });
      return [treeAction("Skill", { tree: () => ({ blueprint: build(Count()) }) })];
    };
    const tree = started("<Skill/>", { nodes: skill(() => ({ left: 3 })) });
    const error = thrownBy(() => restore("<Skill/>", tree, { nodes: skill(() => ({ rest: [] })) }));
    expect(error.misfits).toMatchObject([{ path: "Main/Count", cause: "state" }]);
  });

  test("may be within another, to any depth", async () => {
    const Dive = treeAction("Dive", {
      ports: { depth: input(t.number) },
      tree: ({ inputs: { depth } }) => ({ blueprint: depth === 0 ? planOf(STEPS) : build(Dive({ depth: depth - 1 })) }),
    });
    const xml = '<Dive depth="20"/>';
    expect(await finish(restore(xml, started(xml, { nodes: [Dive] }), { nodes: [Dive] }))).toEqual(REST);
  });

  test("draws the same random numbers, and so does the main tree", () => {
    const xml = `<Sequence>${RUN}<RandomSequence><Sync name="x" plan="S"/><Sync name="y" plan="S"/><Sync name="z" plan="S"/></RandomSequence></Sequence>`;
    const plan = planOf(xml.replace(RUN, '<Sleep msec="5"/>'));
    for (let seed = 0; seed < 8; seed++) {
      const original = rig(xml, { seed, blackboard: { plan } });
      original.tick();
      const restored = restore(xml, original.tree, { elapsedMs: 5 });
      original.clock.jump(5);
      expect(restored.ticks(4)).toEqual(original.ticks(4));
    }
  });
});

describe("the cleanups of an inner tree", () => {
  const plan = planOf(
    '<Finally><Act plan="R"/><Sequence><Sync name="a" plan="S"/><Job name="b"/></Sequence></Finally>',
  );
  const xml = `<Finally>${RUN}<Sync name="outer" plan="S"/></Finally>`;

  test("are set off by a halt of the restored tree", async () => {
    const { tree, tick } = rig(xml, { blackboard: { plan } });
    tick();
    const restored = restore(xml, tree);
    restored.tree.halt();
    void restored.tree.settled();
    await restored.clock.advance(20);
    expect(restored.calls()).toBe("Act:halt a b:start");
  });

  test.each([0, 20])("finish before the outer ones, from where they were %i ms after a halt", async (ms) => {
    const { tree, tick, clock, calls } = rig(xml, { blackboard: { plan } });
    tick();
    tree.halt();
    calls();
    void tree.settled();
    if (ms > 0) await clock.advance(ms);
    const restored = restore(xml, restore(xml, tree).tree);
    const run = restored.tree.run();
    await restored.clock.advance(20);
    expect(restored.calls()).toBe(ms > 0 ? "b:start" : "a b:start");
    restored.jobs.b.resolve();
    await restored.clock.advance(20);
    expect([restored.calls(), await run]).toEqual(["outer", "IDLE"]);
  });

  test("finish though an edit has taken away the node that ran it", async () => {
    const { tree, tick } = rig(xml, { blackboard: { plan } });
    tick();
    tree.halt();
    const edited = xml.replace(RUN, "<AlwaysSuccess/>");
    const restored = restore(edited, restore(edited, tree).tree);
    const run = restored.tree.run();
    await restored.clock.advance(20);
    restored.jobs.b.resolve();
    await restored.clock.advance(20);
    expect([restored.calls(), await run]).toEqual(["a b:start outer", "IDLE"]);
  });
});

test("a cleanup that a swap has left of the old tree finishes as written, on the main tree's entries", async () => {
  const before =
    '<Finally><Act plan="R"/><Sequence><Job name="b"/><Script code="undone := n + 1"/></Sequence></Finally>';
  const after = '<Script code="n := undone"/>';
  const { tree, tick } = rig(before, { blackboard: { n: 1, undone: 0 } });
  tick();
  tree.halt();
  tree.swap(rig(after).blueprint);
  const restored = restore(after, restore(after, tree).tree, { blackboard: { n: 5 } });
  const run = restored.tree.run();
  await restored.clock.advance(20);
  restored.jobs.b.resolve();
  await restored.clock.advance(20);
  expect([restored.calls(), await run, restored.tree.blackboard.get("undone")]).toEqual(["b:start", "IDLE", 6]);
});
