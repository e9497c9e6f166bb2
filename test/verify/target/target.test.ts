import { control, loadXml } from "tickwood";
import { replay, verify } from "tickwood/analysis";
import { StandIns } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { treeOf } from "../support.ts";
import { kindsIn } from "./support.ts";

const RELEASES = ["3.8", "4.5", "4.6", "4.7", "4.8", "4.9", "4.10"];
const targetOf = (release) => (release === "tickwood" ? release : `btcpp-${release}`);
const explore = (blueprint, release, options = {}) =>
  verify(blueprint, { ...kindsIn(blueprint), ...options, target: targetOf(release) });
const format3 = (body, rest = "") =>
  loadXml(
    `<root BTCPP_format="3" main_tree_to_execute="Main"><BehaviorTree ID="Main">${body}</BehaviorTree>${rest}</root>`,
    {
      standIn: new StandIns().standIn,
    },
  );

/** Expects the verdict of the first property, or else of "no errors", for each list of releases. */
function expectVerdicts(blueprint, options, verdicts) {
  const wanted = Object.entries(verdicts).flatMap(([verdict, list]) => list.split(" ").map((each) => [each, verdict]));
  const found = wanted.map(([release]) => [release, explore(blueprint, release, options).properties[0].verdict]);
  expect(found).toEqual(wanted);
}

const A = '<Act name="A"/>';
const B = '<Act name="B"/>';
const APART = { exclusive: [["A", "B"]] };
const once = (code, body) => `<Sequence><RunOnce><Script code="${code}"/></RunOnce>${body}</Sequence>`;

describe("order", () => {
  const docking = treeOf(
    "<ReactiveFallback><Sequence><BatteryLow/><Say/><Dock/></Sequence><Drive/></ReactiveFallback>",
  );
  const options = { conditions: ["BatteryLow"], sync: ["Say"], async: ["Dock"], exclusive: [["Dock", "Drive"]] };

  test("the new action starts before the old one is halted", () => {
    expectVerdicts(docking, options, { holds: "tickwood", violated: RELEASES.join(" ") });
    const [{ counterexample }] = explore(docking, "4.10", options).violations;
    expect(counterexample.ticks.at(-1).events.slice(-2)).toEqual(["Dock starts", "Drive is halted"]);
  });

  test("only start-first agrees with a release", () => {
    expect(() => explore(docking, "4.10", { preemption: "halt-first" })).toThrow("cannot be halt-first");
    expect(explore(docking, "4.10", { preemption: "start-first" }).verdict).toBe("holds");
  });

  test("the assumptions name the release", () => {
    expect(explore(docking, "4.6").assumptions.join("\n")).toContain("latest patch release of BehaviorTree.CPP 4.6");
  });

  test("4.5 throws when a second child of a reactive control runs", () => {
    expectVerdicts(docking, {}, { violated: "4.5", holds: "3.8 4.6 4.10" });
  });
});

describe("halts that do not come", () => {
  test("WhileDoElse leaves its branch running while its condition runs", () => {
    const tree = treeOf(`<WhileDoElse><ForceSuccess><Sequence>${A}</Sequence></ForceSuccess>${B}<Sync/></WhileDoElse>`);
    const never = ["running(A) && running(B)"];
    expectVerdicts(tree, { never }, { holds: "tickwood", violated: "3.8 4.10" });
  });

  test("before 4.7, Precondition leaves its child running", () => {
    const guarded = `<Fallback><Precondition if="go">${A}</Precondition>${B}</Fallback>`;
    expectVerdicts(
      treeOf(guarded),
      { ...APART, set: { go: [true, false] } },
      { violated: "4.5 4.6", holds: "4.7 4.10" },
    );
  });

  test("before 4.9, a halt does not reach the child of SkipUnlessUpdated", () => {
    const watching = `<ReactiveSequence><Cond/><SkipUnlessUpdated entry="k">${A}</SkipUnlessUpdated></ReactiveSequence>`;
    const tree = treeOf(once("k := 1", `<Fallback>${watching}${B}</Fallback>`));
    expectVerdicts(tree, APART, { violated: "4.6 4.8", holds: "tickwood 4.9" });
  });

  test("an unknown parent need not halt its child", () => {
    const tree = treeOf(`<Sequence><Mine>${A}</Mine>${B}</Sequence>`);
    expectVerdicts(tree, APART, { holds: "tickwood", violated: "4.10" });
    expect(explore(tree, "4.10", APART).violations[0].counterexample.table).toContain("A is left running");
    expectVerdicts(tree, { ...APART, sequences: ["Mine"] }, { holds: "4.10" });
  });

  test("a control of one's own that leaves a halt to the engine gets no verdict", () => {
    const First = control("First", {
      tick: ({ children }) => (children.tick(0) === "RUNNING" ? "SUCCESS" : "FAILURE"),
    });
    const { reasons } = explore(treeOf(`<First>${A}</First>`, [First]), "4.10");
    expect(reasons).toEqual([expect.stringContaining("Main/First leaves the halt of A to the engine")]);
  });

  test("a predicate sees the halt of an action that an earlier tick started", () => {
    const tree = treeOf(`<ReactiveSequence><Cond/>${A}</ReactiveSequence>`);
    expectVerdicts(tree, { always: { kept: (tick) => !tick.halted("A") } }, { violated: "tickwood 4.10" });
  });

  test("an error halts nothing", () => {
    const tree = treeOf(`<Parallel>${A}<Script code="n := 'a' * 2"/></Parallel>`);
    const eventsOf = (target) => replay(tree, { target, stateful: ["Act"] }, [{}]).ticks[0].events;
    expect(eventsOf("tickwood")).toContain("A is halted");
    expect(eventsOf("btcpp-4.10")).toEqual(["A starts"]);
  });

  test("a Timeout halts its child before the tick begins", () => {
    const timed = `<Timeout msec="5"><Act _onHalted="late := true"/></Timeout>`;
    const tree = treeOf(once("late := false", `<ReactiveSequence><Sync _skipIf="!late"/>${timed}</ReactiveSequence>`));
    expect(explore(tree, "4.10", { once: true }).neverRun).toEqual([]);
    expect(explore(tree, "tickwood", { once: true }).neverRun.map(({ id }) => id)).toEqual(["Sync"]);
  });
});

describe("what a node keeps", () => {
  const statuses = (tree, release, ticks) =>
    replay(tree, { ...kindsIn(tree), target: targetOf(release) }, ticks).ticks.map(({ status }) => status);

  test("a stateful action that is not reset repeats its result", () => {
    const tree = treeOf(`<IfThenElse>${A}<AlwaysSuccess/></IfThenElse>`);
    const ticks = [{ A: ["FAILURE"] }, { A: ["SUCCESS"] }];
    expect(statuses(tree, "tickwood", ticks)).toEqual(["FAILURE", "SUCCESS"]);
    expect(statuses(tree, "4.10", ticks)).toEqual(["FAILURE", "FAILURE"]);
  });

  test("since 4.7, Precondition does not test again after a halt", () => {
    const tree = treeOf(`<ReactiveSequence><Cond/><Precondition if="go">${A}</Precondition></ReactiveSequence>`);
    const options = { never: ["started(A) && !go"], set: { go: [true, false] } };
    expectVerdicts(tree, options, { holds: "tickwood 4.6", violated: "4.7 4.10" });
  });

  test("before 4.7, a Loop uses its list up for good", () => {
    const tree = treeOf('<LoopInt queue="1" value="{i}"><AlwaysSuccess/></LoopInt>');
    expect(statuses(tree, "4.6", [{}, {}, {}])).toEqual(["RUNNING", "SUCCESS", "SUCCESS"]);
    expect(statuses(tree, "4.7", [{}, {}, {}])).toEqual(["RUNNING", "SUCCESS", "RUNNING"]);
  });

  test("in 4.8, Delay does not wait", () => {
    const tree = treeOf('<Delay delay_msec="9"><Sync/></Delay>');
    expect(statuses(tree, "4.8", [{}, {}])).toEqual(["RUNNING", "SUCCESS"]);
    expect(statuses(tree, "4.9", [{}, {}])).toEqual(["RUNNING", "RUNNING"]);
  });

  test("in 3.8, an endless Retry over an instant child may hold the tick for ever", () => {
    const tree = format3('<RetryUntilSuccessful num_attempts="-1"><Sync/></RetryUntilSuccessful>');
    expectVerdicts(tree, { alwaysEnds: true }, { violated: "4.10", incomplete: "3.8" });
    expectVerdicts(tree, {}, { holds: "3.8" });
  });
});

test.each([
  ["a skipped condition", '<IfThenElse><Cond _skipIf="true"/><Sync/></IfThenElse>', "4.5 4.10"],
  ["a Sleep with no time", '<Sequence><UnsetBlackboard key="t"/><Sleep msec="{t}"/></Sequence>', "4.10"],
  ["an unset entry in place of a default", '<Parallel success_count="{n}"><Script code="n := 1"/></Parallel>', "4.10"],
  ["the right side of &&", '<Sequence><ScriptCondition code="false && n"/><Script code="n := 1"/></Sequence>', "4.10"],
  ["a fraction in an integer", '<Script code="n := 1; n = 0.5"/>', "4.6 4.10"],
  ["an integer as a condition", '<ScriptCondition code="2"/>', "4.10"],
  ["text as a condition", `<ScriptCondition code="'true'"/>`, "4.10"],
  [
    "SetBlackboard's text in a sum",
    '<Sequence><SetBlackboard output_key="n" value="9"/><Script code="m := n + 1"/></Sequence>',
    "4.10",
  ],
])("%s throws only in BehaviorTree.CPP", (_, body, violated) => {
  expectVerdicts(treeOf(body), {}, { holds: "tickwood", violated });
});

test("a number that a SubTree is given is text before 4.9", () => {
  const tree = treeOf(
    '<SubTree ID="Sub" n="2"/>',
    [],
    '<BehaviorTree ID="Sub"><Script code="m := n * 2"/></BehaviorTree>',
  );
  expectVerdicts(tree, {}, { violated: "4.5 4.8", holds: "4.9 4.10" });
});

test("a double takes a fraction", () => {
  expectVerdicts(treeOf('<Script code="n := 1; x := 1.0; x = 0.5"/>'), {}, { holds: "4.10" });
});

test("before 4.10, a Switch reads only the first digits", () => {
  const choice = `<Switch2 variable="{v}" case_1="1.1" case_2="1.2">${A}${B}<Sync/></Switch2>`;
  expectVerdicts(treeOf(once("v := 1.2", choice)), { reachable: ["B"] }, { violated: "4.9", holds: "4.10" });
});

describe("what is not modelled", () => {
  const sub = '<BehaviorTree ID="Sub"><Script code="x := 1"/></BehaviorTree>';

  test.each([
    ["4.10", treeOf("<Finally><Sync/><Sync/></Finally>"), "Main/Finally is a node that the target does not have"],
    ["4.8", treeOf("<TryCatch><Sync/><Sync/></TryCatch>"), "Main/TryCatch is a node that the target does not have"],
    ["3.8", treeOf('<Sync _skipIf="true"/>'), 'Main/Sync has "_skipIf" in a form that only format 4 has'],
    ["4.10", format3('<SubTree ID="Sub" x="y"/>', sub), 'Main/Sub has "x" in a form that only format 3 has'],
    [
      "4.10",
      format3("<SequenceStar><Sync/></SequenceStar>"),
      "Main/SequenceStar is a node that the target does not have",
    ],
    ["3.8", format3('<SetBlackboard output_key="{k}" value="1"/>'), "takes the name of its entry from another entry"],
    ["4.10", treeOf('<SubTree ID="Sub" x="{@y}"/>', [], sub), "Main/Sub is given {@y}, so writes to it are lost"],
    ["4.10", treeOf('<Sequence _onHalted="a := 1"><Sync _skipIf="true"/></Sequence>'), "stays RUNNING inside"],
    ["4.8", treeOf('<ScriptCondition code="true || true && false"/>'), "has && after ||"],
    ["4.10", treeOf('<Script code="a := True"/>'), "has True or False"],
    ["4.10", treeOf(once("n := 1", '<SetBlackboard output_key="n" value="2"/>')), "writes text over the number in {n}"],
  ])("%s, case %#", (release, tree, reason) => {
    expect(explore(tree, "tickwood").verdict).toBe("holds");
    const { verdict, reasons } = explore(tree, release);
    expect([verdict, reasons]).toEqual(["incomplete", [expect.stringContaining(reason)]]);
  });

  test("it counts only where a run comes to it", () => {
    const tree = treeOf('<Fallback><AlwaysSuccess/><Script code="a := True"/></Fallback>');
    expect(explore(tree, "4.10").verdict).toBe("holds");
  });

  test("a replay ends there, and says why", () => {
    const { ticks, reasons } = replay(treeOf('<Script code="a := True"/>'), { target: "btcpp-4.10" }, [{}, {}]);
    expect([ticks.length, reasons.length]).toEqual([1, 1]);
  });

  test("a node that the target lacks is the team's own, if it has a model or is made free", () => {
    const body = `<Sequence><WaitUntil>${A}</WaitUntil>${B}</Sequence>`;
    const modelled = treeOf(body, [], '<TreeNodesModel><Decorator ID="WaitUntil"/></TreeNodesModel>');
    expectVerdicts(modelled, APART, { holds: "tickwood", violated: "4.10" });
    expectVerdicts(treeOf(body), { ...APART, free: ["WaitUntil"] }, { violated: "4.10" });
  });
});

test("a file of format 3 gets the nodes of format 4 from a release of 4", () => {
  const tree = format3('<Repeat num_cycles="2"><Sync/></Repeat>');
  const statusOf = (target) => replay(tree, { target, sync: ["Sync"] }, [{}]).ticks[0].status;
  expect([statusOf("btcpp-3.8"), statusOf("btcpp-4.10")]).toEqual(["SUCCESS", "RUNNING"]);
});
