// Mistakes that are easy to make in a behavior-tree engine, and that no test of a single part shows.
import { condition, createTree, input, loadXml, syncAction, t } from "tickwood";
import { expect, test } from "vitest";
import { inRoot, rig, thrownBy } from "./support/rig.ts";

const act = (name, plan = "R", more = "") => `<Act name="${name}" plan="${plan}" ${more}/>`;
const sync = (name, plan = "S") => `<Sync name="${name}" plan="${plan}"/>`;

test.each([
  `<Fallback>${sync("a", "F")}${act("b")}</Fallback>`,
  `<AsyncSequence>${sync("a")}${sync("b")}${act("c")}</AsyncSequence>`,
  `<ReactiveSequence>${sync("a")}${act("b")}</ReactiveSequence>`,
  `<ReactiveFallback>${sync("a", "F")}${act("b")}</ReactiveFallback>`,
  `<NonblockingSequence>${sync("a")}${act("b")}</NonblockingSequence>`,
  `<WhileDoElse>${sync("a")}${act("b")}${act("c")}</WhileDoElse>`,
  `<Switch2 variable="2" case_1="1" case_2="2">${act("a")}${act("b")}${act("c")}</Switch2>`,
  `<Repeat num_cycles="3">${sync("a")}</Repeat>`,
  `<KeepRunningUntilFailure>${sync("a")}</KeepRunningUntilFailure>`,
  `<Precondition if="true">${act("a")}</Precondition>`,
  `<Delay delay_msec="25">${act("a")}</Delay>`,
  `<Timeout msec="25">${act("a")}</Timeout>`,
  '<Sleep msec="25"/>',
])("as time passes, a node that is halted at any step acts as new: %s", (xml) => {
  const play = ({ tick, clock }, steps) =>
    Array.from({ length: steps }, () => {
      clock.jump(10);
      return tick();
    });
  for (let steps = 1; steps <= 4; steps++) {
    const used = rig(xml);
    play(used, steps);
    used.tree.halt();
    used.calls();
    expect(play(used, 5)).toEqual(play(rig(xml), 5));
  }
});

test("a halt keeps the place of SequenceWithMemory, and a reset clears it", () => {
  const { tree, tick, ticks, calls } = rig(`<SequenceWithMemory>${sync("a")}${act("b")}</SequenceWithMemory>`);
  ticks(2);
  tree.halt();
  expect([calls(), tick()]).toEqual(["b:halt", "RUNNING b:start"]);
  tree.reset();
  calls();
  expect(tick()).toMatch(/^RUNNING a/);
});

test("a rejection that comes after a halt is dropped", async () => {
  const { tree, tick, jobs, flush, reports } = rig("<Job/>");
  tick();
  tree.halt();
  jobs.Job.reject(new Error("too late"));
  await flush();
  expect([tick(), reports]).toEqual(["RUNNING Job:abort Job:start", []]);
});

test.each([
  (guard) => `<Cond plan="S" ${guard}/>`,
  (guard) => `<Sync plan="S" ${guard}/>`,
  (guard) => act("a", "R", guard),
  (guard) => `<Job ${guard}/>`,
  (guard) => `<Inverter ${guard}>${act("a")}</Inverter>`,
  (guard) => `<Parallel ${guard}>${act("a")}</Parallel>`,
  (guard) => `<SubTree ID="Sub" ${guard}/>`,
])("_skipIf skips every kind of node: %#", (node) => {
  const subtrees = `<BehaviorTree ID="Sub">${act("a")}</BehaviorTree>`;
  expect(rig(node('_skipIf="true"'), { subtrees }).tick()).toBe("SKIPPED");
});

test.each([
  [act("a", "R", '_skipIf="!go"'), "RUNNING a:running"],
  [`<Precondition if="go">${act("a")}</Precondition>`, "RUNNING a:running"],
  [act("a", "R", '_while="go"'), "SKIPPED a:halt"],
])("only _while is tested again while its node runs: %s", (xml, second) => {
  const { tree, tick } = rig(xml, { blackboard: { go: true } });
  tick();
  tree.blackboard.set("go", false);
  expect(tick()).toBe(second);
});

test("a script needs no space before a minus sign", () => {
  expect(rig('<ScriptCondition code="A!=-1"/>', { blackboard: { A: 1 } }).tick()).toBe("SUCCESS");
});

test("text from SetBlackboard is converted for the port that reads it", () => {
  const IsOn = condition("IsOn", { ports: { on: input(t.boolean) }, tick: ({ inputs }) => inputs.on === true });
  const xml = '<Sequence><SetBlackboard output_key="k" value="true"/><IsOn on="{k}"/></Sequence>';
  expect(rig(xml, { nodes: [IsOn] }).tick()).toBe("SUCCESS");
});

test("explicit remappings mix with _autoremap at any depth", () => {
  const subtrees = `<BehaviorTree ID="Middle"><SubTree ID="Bottom" _autoremap="true" c="3"/></BehaviorTree>
    <BehaviorTree ID="Bottom"><Sequence>
      <Read name="a" from="{a}"/><Read name="b" from="{b}"/><Read name="c" from="{c}"/>
    </Sequence></BehaviorTree>`;
  const blackboard = { a: 1, b: 0, other: 2, c: 0 };
  const { tick } = rig('<SubTree ID="Middle" _autoremap="true" b="{other}"/>', { subtrees, blackboard });
  expect(tick()).toBe("SUCCESS a=1 b=2 c=3");
});

test("an input that nobody has written fails an action, and is an error in the same words for any other node", () => {
  const { tree, tick } = rig('<Act plan="{unset}"/>');
  expect(tick()).toBe("FAILURE");
  expect(tree.lastFailure.reason).toMatch(/"plan".*\{unset\}/);
  expect(thrownBy(rig('<Cond plan="{unset}"/>').tick).message).toContain(tree.lastFailure.reason);
});

test("a tree can be swapped for another, which goes on with its entries", () => {
  const old = rig(`<Sequence><Script code="laps := 2"/>${act("a")}</Sequence>`);
  old.tick();
  old.tree.halt();
  const next = rig('<Read from="{laps}"/>', { blackboard: Object.fromEntries(old.tree.blackboard.entries()) });
  expect([old.calls(), next.tick()]).toEqual(["a:halt", "SUCCESS Read=2"]);
});

test("one tree's cooldown blocks neither another tree nor another use of the subtree", () => {
  const Fire = syncAction("Fire", { tick() {} });
  const subtree = '<BehaviorTree ID="Gun"><Cooldown msec="3600000"><Fire/></Cooldown></BehaviorTree>';
  const main = '<Sequence><SubTree ID="Gun"/><SubTree ID="Gun"/></Sequence>';
  const blueprint = loadXml(inRoot(main, subtree), { nodes: [Fire] });
  const [one, other] = [createTree(blueprint), createTree(blueprint)];
  expect([one.tick(), one.tick(), other.tick()]).toEqual(["SUCCESS", "FAILURE", "SUCCESS"]);
});
