import {
  asyncAction,
  build,
  condition,
  control,
  decorator,
  input,
  key,
  output,
  ReactiveFallback,
  Sequence,
  statefulAction,
  syncAction,
  t,
} from "tickwood";
import { replay, verify } from "tickwood/analysis";
import { nav2Nodes } from "tickwood/nav2";
import { loadFile } from "tickwood/node";
import { formatRecording, parseRecording } from "tickwood/observe";
import { StandIns } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { hasShared, shared } from "../support/shared.ts";
import { treeOf } from "./support.ts";

const never = () => {
  throw new Error("A free node's code must not run.");
};
const check = (body, options = {}, nodes = []) => verify(treeOf(body, nodes), options);
const eventsOf = ({ violations }) => violations[0].counterexample.ticks.map(({ events }) => events.join(", "));
const neverRun = (...given) => check(...given).neverRun.map(({ name }) => name);

describe("a guard", () => {
  const options = { guard: [["BatteryOk", "Drive"]] };

  test("is violated in two ticks under a Sequence, and holds under a ReactiveSequence", () => {
    const result = check("<Sequence><BatteryOk/><Drive/></Sequence>", options);
    expect(eventsOf(result)).toEqual([
      "BatteryOk succeeds, Drive starts",
      "Drive runs on, BatteryOk is false but is not ticked",
    ]);
    const mended = treeOf("<ReactiveSequence><BatteryOk/><Drive/></ReactiveSequence>");
    expect(verify(mended, options)).toMatchObject({ verdict: "holds", reasons: [] });

    const { ticks, recording } = result.violations[0].counterexample;
    expect(
      replay(
        mended,
        options,
        ticks.map(({ answers }) => answers),
      ).violations,
    ).toEqual([]);
    expect(parseRecording(formatRecording(recording).split("\n")).at(recording.length - 1)).toMatchObject({ tick: 2 });
  });

  test("cannot be replayed once a node of its counterexample is renamed", () => {
    expect(() =>
      replay(treeOf("<Sequence><BatteryOk/><Drive/></Sequence>"), options, [{ Driver: ["RUNNING"] }]),
    ).toThrow('Did you mean "Drive"?');
  });

  test("is about the condition's value, not what a decorator or a script makes of it", () => {
    for (const asked of ["<ForceSuccess><BatteryOk/></ForceSuccess>", '<BatteryOk _successIf="true"/>']) {
      expect(check(`<ReactiveSequence>${asked}<Drive/></ReactiveSequence>`, options).verdict).toBe("violated");
    }
  });

  test("may be a ScriptCondition, and may guard all the actions in a branch", () => {
    const inside = '<ScriptCondition name="ok" code="level > 20"/><Sequence name="job"><A/><B/></Sequence>';
    const setting = { guard: [["ok", "job"]], set: { level: [10, 50] } };
    expect(check(`<ReactiveSequence>${inside}</ReactiveSequence>`, setting).verdict).toBe("holds");
    expect(eventsOf(check(`<Sequence>${inside}</Sequence>`, setting))[1]).toMatch("{level} is 10");
  });
});

describe("exclusion", () => {
  const dockOrPatrol =
    '<ReactiveFallback><Sequence><Condition ID="Low"/><Dock/></Sequence><Patrol/></ReactiveFallback>';
  const options = { exclusive: [["Dock", "Patrol"]] };

  test("holds for an async action, and is violated within a tick under start-first", () => {
    expect(check(dockOrPatrol, { ...options, async: ["Dock"] }).verdict).toBe("holds");
    expect(eventsOf(check(dockOrPatrol, { ...options, async: ["Dock"], preemption: "start-first" }))).toEqual([
      "Low fails, Patrol starts",
      "Low succeeds, Dock starts, Patrol is halted",
    ]);
  });

  test("is violated by a stateful action that has declined in onStart", () => {
    expect(eventsOf(check(dockOrPatrol, { ...options, stateful: ["Dock"] }))).toEqual([
      "Low succeeds, Dock starts, Dock fails, Patrol starts",
      "Low succeeds, Dock starts, Patrol is halted",
    ]);
  });

  test("takes kinds from definitions, in a tree built in code", () => {
    const Patrol = asyncAction("Patrol", { run: never });
    const verdictWith = (Dock) => verify(build(ReactiveFallback(Dock(), Patrol())), options).verdict;
    const stateful = { onStart: never, onRunning: never };
    expect(verdictWith(statefulAction("Dock", stateful))).toBe("violated");
    expect(verdictWith(statefulAction("Dock", { ...stateful, preempts: true }))).toBe("holds");
    expect(verdictWith(asyncAction("Dock", { run: never, canStart: never }))).toBe("holds");
  });
});

test("before, reachable and predicates are checked, each with its own verdict", () => {
  const { properties } = check(
    "<Fallback><Sequence><Grasp/><Lift/></Sequence><ForceSuccess><Drop/></ForceSuccess><Cry/></Fallback>",
    {
      before: [
        ["Grasp", "Lift"],
        ["Grasp", "Drop"],
      ],
      reachable: ["Drop", "Cry"],
      always: {
        "a failure is followed up": (tick) => !tick.failed("Lift") || tick.started("Drop"),
        "nothing is halted": (tick) => !tick.halted("Lift") && !tick.halted("Grasp"),
        "it ends with Lift": (tick) => tick.status !== "SUCCESS" || tick.succeeded("Lift"),
      },
    },
  );
  expect(properties.filter(({ verdict }) => verdict === "violated").map(({ name }) => name)).toEqual([
    "before Grasp:Drop",
    "it ends with Lift",
    "reachable Cry",
  ]);
});

describe("conditions", () => {
  const both = (first, between, second) =>
    neverRun(`<Sequence><Is ${first}/>${between}<Inverter><Is ${second}/></Inverter><Act/></Sequence>`, {
      conditions: ["Is"],
    });

  test("of one type and name with the same inputs agree within a tick", () => {
    expect(both('x="1"', "", 'x="1"')).toEqual(["Act"]);
    expect(both('x="{k}"', "", 'x="{k}"')).toEqual(["Act"]);
  });

  test("need not agree with other names or inputs, after a write to one, or in a later tick", () => {
    expect(both('x="1" name="a"', "", 'x="1" name="b"')).toEqual([]);
    expect(both('x="1"', "", 'x="2"')).toEqual([]);
    expect(both('x="{k}"', '<Script code="k := 1"/>', 'x="{k}"')).toEqual([]);
    expect(both("", "<Wait/>", "")).toEqual([]);
  });
});

describe("a key that a free node writes", () => {
  const reading = (script) => `<Sequence><Read v="{v}" w="{w}"/><ScriptCondition code="${script}"/><Act/></Sequence>`;

  test.each([
    "v == 'a'",
    "v != 'a' && v != 'other'",
    "v > 1 && v < 2",
    "v < -3",
    "v > 9",
    "!v",
    "v != w",
    "v == w && v != 1",
    "u := v; u == 7",
  ])("takes a value for which %s", (script) =>
    expect(check(reading(script), { reachable: ["Act"] }).verdict).toBe("holds"),
  );

  test("keeps its value until it is written again, and its type", () => {
    expect(neverRun(reading("v > 5 && v < 3"))).toEqual(["Act"]);
    const Read = syncAction("Read", { ports: { v: output(t.integer), w: output(t.boolean) }, tick: never });
    expect(neverRun(reading("v > 1 && v < 2"), {}, [Read])).toEqual(["Act"]);
  });

  test("takes each case of a Switch, and so does one that nobody writes", () => {
    const cases = '<Switch2 variable="{v}" case_1="a" case_2="2"><A/><B/><C/></Switch2>';
    expect(neverRun(`<Sequence><Read v="{v}"/>${cases}</Sequence>`)).toEqual([]);
    expect(neverRun(cases)).toEqual([]);
    expect(neverRun(cases, { set: { v: ["a", "z"] } })).toEqual(["B"]);
  });

  test.each(["v * 2 == 14", "v < w", "v < 'm'", "u := v + 1; u == 9"])(
    "has too many values in %s, unless it is set",
    (script) => {
      const options = { before: [["Read", "Act"]] };
      expect(check(reading(script), options)).toMatchObject({
        verdict: "incomplete",
        reasons: expect.arrayContaining([expect.stringMatching("{v} has too many values")]),
      });
      expect(check(reading(script), { set: { v: [7, 8], w: [1] } }).reasons).toEqual([]);
    },
  );

  test("may be unset after a failure, which is an error", () => {
    const { violations } = check('<Fallback><Read v="{v}"/><ScriptCondition code="v > 1"/></Fallback>');
    expect(violations).toMatchObject([{ property: "no errors", message: expect.stringMatching('"v" is not set') }]);
  });
});

test("a key that scripts only update may start unset or with any value", () => {
  const result = check('<Sequence><ScriptCondition code="mode == 2"/><Act _post="mode = 1"/></Sequence>', {
    sync: ["Act"],
  });
  expect(result).toMatchObject({ reasons: [], neverRun: [], violations: [{ property: "no errors" }] });
});

describe("the findings", () => {
  test("include states from which the tree can never finish, which violate only if that is asked for", () => {
    const trap = '<Fallback><Try/><Repeat num_cycles="-1"><AlwaysSuccess/></Repeat></Fallback>';
    const { verdict, neverFinishes } = check(trap, { async: ["Try"] });
    expect([verdict, neverFinishes.counterexample.ticks.length]).toEqual(["holds", 2]);
    expect(check(trap, { finishes: true }).verdict).toBe("violated");
    expect(
      check('<RetryUntilSuccessful num_attempts="-1"><Try/></RetryUntilSuccessful>', { finishes: true }).verdict,
    ).toBe("holds");
  });

  test("cover timers, every random order, unknown parents, and later runs of the tree", () => {
    expect(neverRun('<Fallback><Timeout msec="9"><ForceSuccess><A/></ForceSuccess></Timeout><B/></Fallback>')).toEqual(
      [],
    );
    expect(neverRun('<Fallback><Timeout msec="0"><ForceSuccess><A/></ForceSuccess></Timeout><B/></Fallback>')).toEqual([
      "B",
    ]);
    for (const parent of ["RandomSequence", "Unknown"]) {
      expect(check(`<${parent}><A/><B/></${parent}>`, { before: [["A", "B"]] }).verdict).toBe("violated");
    }
    expect(check("<Unknown><A/><B/></Unknown>", { before: [["A", "B"]], sequences: ["Unknown"] }).verdict).toBe(
      "holds",
    );
    const second = "<Fallback><RunOnce><AlwaysSuccess/></RunOnce><A/></Fallback>";
    expect([neverRun(second), neverRun(second, { once: true })]).toEqual([[], ["A"]]);
  });
});

test.each([
  '<RetryUntilSuccessful name="loop" num_attempts="999999999"><Try/></RetryUntilSuccessful>',
  '<RecoveryNode name="loop" number_of_retries="-1"><Try/><AlwaysSuccess/></RecoveryNode>',
])("a huge limit is explored to its end in a few states: %s", (loop) => {
  const always = { "it never gives up": (tick) => !tick.failed("loop") };
  const result = check(loop, { always });
  expect(result).toMatchObject({ verdict: "violated", reasons: [] });
  expect(eventsOf(result).join()).toMatch("loop nears its limit");
});

describe("the verdict is incomplete", () => {
  const counting = (test) =>
    `<Sequence><Script code="n := 0"/><KeepRunningUntilFailure><Sequence><Script code="n += 1"/>${test}</Sequence></KeepRunningUntilFailure></Sequence>`;

  test("at a cap, though not for a counter that decides nothing", () => {
    const endless = counting('<ScriptCondition code="n > 0"/>');
    expect(check(endless, { maxMegabytes: 1 })).toMatchObject({
      verdict: "incomplete",
      reasons: [expect.stringMatching("1 MB")],
      neverRun: [],
    });
    expect(check(endless, { maxSeconds: 0.01 }).reasons).toEqual([expect.stringMatching("0.01 s")]);
    expect(check(counting("")).verdict).toBe("holds");
  });

  test.each([
    ["reads env", { tick: ({ children }, env) => (env.open ? children.tick() : "FAILURE") }],
    ["calculates with now", { tick: ({ children, now }) => (now > 5 ? children.tick() : "FAILURE") }],
    ["draws random numbers", { tick: ({ children, random }) => (random() < 2 ? "FAILURE" : children.tick()) }],
    ["more than plain data", { state: () => new Set(), tick: ({ children }) => children.tick() }],
  ])("for a control that %s, unless it is made free", (reason, spec) => {
    const nodes = [decorator("Own", spec)];
    expect(check("<Own><A/></Own>", {}, nodes)).toMatchObject({
      verdict: "incomplete",
      reasons: [expect.stringMatching(reason)],
    });
    expect(check("<Own><A/></Own>", { free: ["Own"], reachable: ["A"] }, nodes).verdict).toBe("holds");
  });

  test("for a tick that may never end", () => {
    const Spin = decorator("Spin", {
      tick({ children }) {
        while (children.tick() === "FAILURE") children.reset();
        return "SUCCESS";
      },
    });
    const { reasons } = check("<Spin><AlwaysFailure/></Spin>", {}, [Spin]);
    expect(reasons).toEqual([expect.stringMatching("maybe for ever")]);
  });
});

describe("states merge within a tick", () => {
  const many = (text) => Array.from({ length: 100 }, (_, index) => text(index)).join("");

  test("so that their number grows with the tree, not with the paths through it", () => {
    const pairs = `<Sequence>${many((n) => `<Fallback><Condition ID="C${n}"/><A${n}/></Fallback>`)}</Sequence>`;
    const conditions = many((n) => `<Condition ID="C${n}"/>`);
    expect(check(pairs).states).toBeLessThan(350);
    expect(check(pairs, { sync: Array.from({ length: 100 }, (_, n) => `A${n}`) }).states).toBeLessThan(250);
    expect(
      check(`<Timeout msec="5"><ReactiveSequence>${conditions}<Act/></ReactiveSequence></Timeout>`).states,
    ).toBeLessThan(250);
  });

  test("also under unknown parents", () => {
    const nested = `${"<Wrap>".repeat(30)}<Act/>${"</Wrap>".repeat(30)}`;
    expect(check(nested, { maxSeconds: 20 })).toMatchObject({ verdict: "holds" });
  });

  test("but not where a control's own variables differ", () => {
    const Vote = control("Vote", {
      tick({ children }) {
        const votes = [0, 1, 2].filter((index) => {
          const status = children.tick(index);
          children.reset(index);
          return status === "SUCCESS";
        });
        return String(votes) === "1" ? children.tick(3) : "FAILURE";
      },
    });
    expect(neverRun("<Vote><A/><B/><C/><Act/></Vote>", { conditions: ["A", "B", "C"] }, [Vote])).toEqual([]);
  });
});

test("an action whose required input the tree has not set may fail to start", () => {
  const Drive = asyncAction("Drive", { ports: { goal: input(t.string) }, run: never });
  const options = { always: { "no early end": (tick) => !tick.failed("Drive") || tick.ran("Drive") } };
  expect(verify(build(Sequence(Drive({ goal: key("goal") }))), options).verdict).toBe("violated");
  expect(verify(build(Sequence(Drive({ goal: key("goal") }))), { ...options, set: { goal: ["a"] } }).verdict).toBe(
    "holds",
  );
});

test.each([
  [{ guards: [] }, 'Did you mean "guard"?'],
  [{ guard: ["Ok", "Act"] }, "Write guard as"],
  [{ guard: [["Ok", "Akt"]] }, 'Did you mean "Act"?'],
  [{ guard: [["Sequence", "Act"]] }, "is not a condition"],
  [{ exclusive: [["Act"]] }, "two nodes or more"],
  [{ sync: ["Act"], stateful: ["Act"] }, "Choose one"],
  [{ set: { nothing: [1] } }, 'uses the key "nothing"'],
  [{ always: { odd: () => {} } }, "must return a boolean"],
])("a claim that would check nothing is refused: %j", (options, message) => {
  expect(() => check("<Sequence><Ok/><Act/></Sequence>", options, [condition("Ok", { tick: never })])).toThrow(message);
});

test.skipIf(!hasShared)(
  "Nav2's default tree is explored completely",
  () => {
    const project = shared("corpus/ros-navigation+navigation2");
    const path = `${project}/nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml`;
    const blueprint = loadFile(path, { with: [project], nodes: nav2Nodes, standIn: new StandIns().standIn });
    const result = verify(blueprint, {
      exclusive: [["Spin", "FollowPath"]],
      reachable: ["BackUp"],
      given: ["goal"],
      maxSeconds: 200,
    });
    expect(result).toMatchObject({ verdict: "holds", neverRun: [], neverFinishes: undefined });
  },
  240_000,
);

test("a counterexample's recording says in words that an entry may hold any value", () => {
  const result = check('<Sequence><Look out="{x}"/><Repeat num_cycles="{x}"><Go/></Repeat></Sequence>', {
    set: { x: ["a", "b"] },
  });
  const writes = [...result.violations[0].counterexample.recording].filter(({ type }) => type === "write");
  expect(writes.map(({ value }) => value)).toEqual(["(any value)", "(any value)", "a"]);
});
