import { condition, input, output, syncAction, t } from "tickwood";
import { verify } from "tickwood/analysis";
import { describe, expect, test } from "vitest";
import { treeOf } from "./support.ts";

const check = (body, options = {}, nodes = [], rest = "") => verify(treeOf(body, nodes, rest), options);
const first = (...given) => check(...given).properties[0].verdict;
const modelOf = (kind) =>
  `<TreeNodesModel><Action ID="Say"><MetadataFields><Metadata kind="${kind}"/></MetadataFields></Action></TreeNodesModel>`;

describe("a leaf of no known kind", () => {
  const body = "<ReactiveSequence><SetSpeed/><Say/><Sequence><Drive/><Dock/></Sequence></ReactiveSequence>";
  const options = { before: [["Dock", "Drive"]] };

  test("may be instant, and the counterexample says what rules that out", () => {
    const [{ advice }] = check(body, options).violations;
    // Whether Drive runs on makes no difference.
    expect(advice).toEqual([expect.stringContaining('add async: ["SetSpeed", "Say"].')]);
  });

  test("may answer with nothing halted, as a sync action does", () => {
    const choice =
      '<ReactiveFallback><Sequence><Condition ID="Low"/><Say/><AlwaysFailure/></Sequence><Drive/></ReactiveFallback>';
    const exclusive = [["Say", "Drive"]];
    expect([first(choice, { exclusive }), first(choice, { exclusive, async: ["Say"] })]).toEqual(["violated", "holds"]);
  });

  test.each([
    ["sync", "violated"],
    ["ros-action", "violated"],
    ["threaded", "incomplete"],
  ])("takes its kind from a model: %s", (kind, verdict) => {
    expect(first(body, { ...options, async: ["SetSpeed"] }, [], modelOf(kind))).toBe(verdict);
  });

  test("may have ended between two ticks, so that a halt takes its result", () => {
    const pay = '<ReactiveSequence><Condition ID="Ok"/><Pay/></ReactiveSequence>';
    const never = ["succeeded(Pay) && failed(Ok)"];
    expect([first(pay, { never }), first(pay, { never, stateful: ["Pay"] })]).toEqual(["violated", "holds"]);
  });
});

test("an async action that is halted in its starting tick has not ended", () => {
  const body = '<Parallel success_count="1"><Pay/><AlwaysSuccess/></Parallel>';
  expect(first(body, { never: ["succeeded(Pay)"], async: ["Pay"] })).toBe("holds");
});

describe("a property says nothing", () => {
  test("if a node that it names can never run", () => {
    const { verdict, reasons } = check("<Fallback><ForceSuccess><A/></ForceSuccess><B/></Fallback>", {
      exclusive: [["A", "B"]],
    });
    expect([verdict, reasons]).toEqual(["incomplete", [expect.stringMatching("B can never run")]]);
  });

  test("if an error comes before some of them", () => {
    const inner = '<BehaviorTree ID="Inner"><ScriptCondition code="unset"/></BehaviorTree>';
    for (const before of ["", "<Drive/><Dock/>"]) {
      const body = `<Sequence>${before}<SubTree ID="Inner"/><Parallel><Drive/><Dock/></Parallel></Sequence>`;
      const { properties } = check(
        body,
        { exclusive: [["Drive", "Dock"]], never: ["started(Dock) && running(Drive)"] },
        [],
        inner,
      );
      expect(properties.map(({ verdict }) => verdict)).toEqual(["incomplete", "incomplete", "violated"]);
    }
  });

  test("but one that a node never runs holds", () => {
    const body = "<Fallback><ForceSuccess><A/></ForceSuccess><Alarm/></Fallback>";
    expect(first(body, { never: ["started(Alarm)"] })).toBe("holds");
    expect(first(body, { never: ["started(Alarm) && running(A)"] })).toBe("incomplete");
  });
});

test("a condition need not hold for an input that has changed since it was asked", () => {
  const body = (later) =>
    `<ReactiveSequence><Script code="v := 1"/><SpeedOk v="{v}"/><Script code="${later} := 9"/><Drive/></ReactiveSequence>`;
  const options = { guard: [["SpeedOk", "Drive"]] };
  expect([first(body("v"), options), first(body("w"), options)]).toEqual(["violated", "holds"]);
});

describe("a key that the program writes", () => {
  const body =
    '<Sequence><Script code="estop := false"/><ScriptCondition name="free" code="!estop"/><Drive/></Sequence>';
  const guard = [["free", "Drive"]];

  test.each([{ set: { estop: [true, false] } }, { given: ["estop"] }])(
    "may change although the tree sets it: %j",
    (world) => {
      const [{ advice }] = check(body, { guard, ...world }).violations;
      expect(advice.at(-1)).toMatch('fixed: ["estop"]');
      expect(first(body, { guard, ...world, fixed: ["estop"] })).toBe("holds");
    },
  );

  test("is set from the first tick", () => {
    const reading = '<ScriptCondition code="level > 2"/>';
    expect(check(reading).violations[0].advice).toEqual([expect.stringContaining('given: ["level"]')]);
    expect(check(reading, { given: ["level", "unused"] }).verdict).toBe("holds");
  });
});

describe("an error is found", () => {
  const nodes = [
    condition("Slow", { ports: { speed: input(t.number) }, tick: () => true }),
    syncAction("Count", { ports: { n: input(t.unsigned) }, tick() {} }),
    syncAction("Listen", { ports: { text: output(t.string) }, tick() {} }),
  ];
  const script = (code) => `<Script code="${code}"/>`;

  test.each([
    ['<Slow speed="{v}"/>', "is missing"],
    [`${script("v := 'fast'")}<Slow speed="{v}"/>`, "cannot read its input"],
    [`<Listen text="{said}"/>${script("v := said")}<Slow speed="{v}"/>`, "cannot read its input"],
    [`<Listen text="{v}"/>${script("w := v * 2")}`, "needs numbers"],
    ['<Listen text="{v}"/><ScriptCondition code="v > 2"/>', "two numbers or two texts"],
    [
      `${script("v := 3")}<Repeat num_cycles="5"><Sequence>${script("v -= 1")}<Count n="{v}"/></Sequence></Repeat>`,
      "0 or more",
    ],
  ])("in %s", (body, message) => {
    expect(check(`<Sequence>${body}</Sequence>`, {}, nodes).violations).toMatchObject([
      { property: "no errors", message: expect.stringMatching(message) },
    ]);
  });

  test.each([
    `${script("v := '1.5'")}<Slow speed="{v}"/>`,
    '<Measure to="{v}"/><Slow speed="{v}"/>',
    `<Listen text="{v}"/><ScriptCondition code="v == 'stop'"/>`,
    `<Measure to="{v}"/>${script("w := v + 'cm'")}`,
    `${script("v := 0")}<Repeat num_cycles="-1"><Sequence>${script("v += 1")}<Count n="{v}"/></Sequence></Repeat>`,
  ])("but not in %s", (body) => {
    expect(check(`<Sequence>${body}</Sequence>`, {}, nodes).verdict).toBe("holds");
  });

  test("by the types of a model too", () => {
    const model = '<TreeNodesModel><Action ID="Go"><input_port name="speed" type="double"/></Action></TreeNodesModel>';
    expect(check(`<Sequence>${script("v := 'fast'")}<Go speed="{v}"/></Sequence>`, {}, [], model).verdict).toBe(
      "violated",
    );
  });
});

test.each([
  "x == 1 && x > 1",
  "x == 1 && x < 1",
  "x == 0 && x",
  "x == 1 && x == 1.0000002",
  "x == y && y == 1 && x != 1",
])("a number may be just inside the tolerance of ==: %s", (code) => {
  const Measure = syncAction("Measure", { ports: { x: output(t.number), y: output(t.number) }, tick() {} });
  const body = `<Sequence><Measure x="{x}" y="{y}"/><ScriptCondition code="${code}"/><Goal/></Sequence>`;
  expect(first(body, { reachable: ["Goal"] }, [Measure])).toBe("holds");
});

describe("the cap on memory", () => {
  test("counts text that doubles", () => {
    const round = `<Sequence><Script code="s := s .. s"/><ScriptCondition code="s != 'x'"/></Sequence>`;
    const body = `<Sequence><Script code="s := 'ab'"/><KeepRunningUntilFailure>${round}</KeepRunningUntilFailure></Sequence>`;
    expect(check(body, { maxMegabytes: 4 })).toMatchObject({
      verdict: "incomplete",
      reasons: [expect.stringMatching("4 MB")],
    });
  });

  test("counts the tree itself, and every property is then incomplete", () => {
    const { properties, states } = check(`<Sequence>${"<A/><B/>".repeat(1000)}</Sequence>`, {
      before: [["A", "B"]],
      alwaysEnds: true,
      maxMegabytes: 1,
    });
    expect([states, properties.map(({ name, verdict }) => `${verdict} ${name}`)]).toEqual([
      0,
      ["incomplete before A:B", "incomplete always ends", "incomplete no errors"],
    ]);
  });
});
