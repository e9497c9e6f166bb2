import fc from "fast-check";
import { replay, verify } from "tickwood/analysis";
import { describe, expect, test } from "vitest";
import { randomTree } from "../support/random-trees.ts";
import { treeOf } from "./support.ts";

/** The first property's verdict. Each counterexample must violate its property again when it is replayed. */
function judge(body, options, rest = "") {
  const blueprint = treeOf(body, [], rest);
  const { properties, violations } = verify(blueprint, options);
  for (const { property, message, counterexample } of violations) {
    const answers = counterexample.ticks.map((tick) => tick.answers);
    expect(replay(blueprint, options, answers).violations).toContain(`${property}: ${message}`);
  }
  return properties[0].verdict;
}

/** The verdicts with the reactive controls of `body`, and with plain ones in their place. */
const bothWays = (body, ...rest) => [judge(body, ...rest), judge(body.replaceAll("Reactive", ""), ...rest)];
const MENDED = ["holds", "violated"];

describe("never", () => {
  test("asks about nodes, and about conditions that are not ticked", () => {
    const body = "<ReactiveFallback><EStop/><Drive/></ReactiveFallback>";
    expect(bothWays(body, { never: ["running(Drive) && holds(EStop)"] })).toEqual(MENDED);
  });

  test.each([
    ["running(Drive) && battery < 20", "holds"],
    ["running(Drive) && {battery} <= 20.5 && get('battery') > 20", "violated"],
    ["status() == 'SUCCESS' && !succeeded(Drive)", "holds"],
    ["count > 1", "holds"],
    ["running(Drive) && !count", "violated"],
  ])("%s: %s", (text, verdict) => {
    const body =
      '<ReactiveSequence><ScriptCondition code="battery >= 20"/><Drive _post="count := 1"/></ReactiveSequence>';
    expect(judge(body, { never: [text], given: ["battery"] })).toBe(verdict);
  });

  test.each([
    ["Drive", "as in running(Drive)"],
    ["running(Driv)", 'Did you mean "Drive"?'],
    ["mode = 1", "only reads"],
    ["mod == 1", 'Did you mean "mode"?'],
    ["running(Drive) and mode", "Write &&"],
  ])("refuses %s", (text, message) => {
    expect(() => judge('<Drive _while="mode"/>', { never: [text] })).toThrow(message);
  });
});

describe("a guard may be", () => {
  test("negated", () => {
    const body = "<ReactiveSequence><Inverter><EStop/></Inverter><Drive/></ReactiveSequence>";
    expect(bothWays(body, { guard: [["!EStop", "Drive"]] })).toEqual(MENDED);
    expect(judge(body, { guard: [["EStop", "Drive"]] })).toBe("violated");
  });

  test.each(["!estop", "!{estop}", "estop == false"])("an entry: %s", (text) => {
    const body = '<ReactiveSequence><ScriptCondition code="!estop"/><Drive/></ReactiveSequence>';
    expect(bothWays(body, { guard: [[text, "Drive"]], given: ["estop"] })).toEqual(MENDED);
  });

  test.each(["<Sequence><Measure/><Near/></Sequence>", '<Fallback><Condition ID="A"/><Condition ID="B"/></Fallback>'])(
    "a subtree: %s",
    (safe) => {
      const body = '<ReactiveSequence><SubTree ID="Safe"/><Drive/></ReactiveSequence>';
      expect(bothWays(body, { guard: [["Safe", "Drive"]] }, `<BehaviorTree ID="Safe">${safe}</BehaviorTree>`)).toEqual(
        MENDED,
      );
    },
  );

  test("a branch of conditions, whose value follows from theirs although it is not ticked", () => {
    const safe = '<Fallback name="safe"><Condition ID="A"/><Condition ID="B"/></Fallback>';
    const body = `<Sequence>${safe}<ReactiveSequence><Condition ID="B"/><Drive/></ReactiveSequence></Sequence>`;
    expect(judge(body, { guard: [["safe", "Drive"]] })).toBe("holds");
  });
});

describe("responds", () => {
  test("to a condition, ticked or not", () => {
    const body = '<ReactiveFallback><Sequence><Condition ID="Low"/><Dock/></Sequence><Patrol/></ReactiveFallback>';
    for (const within of [undefined, { ticks: 0 }, { ms: 50 }])
      expect(bothWays(body, { responds: [["Low", "Dock", within]] })).toEqual(MENDED);
  });

  test("to an action's success, if every action between them ends", () => {
    const body = "<Sequence><Grasp/><ForceSuccess><Think/></ForceSuccess><Lift/></Sequence>";
    expect(judge(body, { responds: [["Grasp", "Lift"]] })).toBe("holds");
    expect(judge(body.replaceAll("ForceSuccess", "Inverter"), { responds: [["Grasp", "Lift"]] })).toBe("violated");
    expect(judge(body, { responds: [["Grasp", "Lift", { ticks: 3 }]] })).toBe("violated");
    expect(judge(body, { responds: [["Grasp", "Lift", { ticks: 0 }]], sync: ["Think"] })).toBe("holds");
  });

  test("not by what came earlier in the same tick", () => {
    expect(
      judge("<Sequence><Lift/><Grasp/></Sequence>", { responds: [["Grasp", "Lift"]], sync: ["Lift", "Grasp"] }),
    ).toBe("violated");
  });

  test("not if a loop can keep the response away", () => {
    const body =
      '<Sequence><Grasp/><RetryUntilSuccessful num_attempts="-1"><Aim/></RetryUntilSuccessful><Lift/></Sequence>';
    expect(judge(body, { responds: [["Grasp", "Lift"]] })).toBe("violated");
  });

  test.each([
    [{ ms: 250 }, undefined, "holds"],
    [{ ms: 215 }, undefined, "violated"],
    [{ ms: 250 }, 100, "violated"],
    [{ ms: 500 }, 100, "holds"],
  ])("within %j, with ticks %s ms apart: %s", (within, periodMs, verdict) => {
    const body =
      '<Sequence><Grasp/><Sleep msec="100"/><ForceSuccess><Timeout msec="100"><Aim/></Timeout></ForceSuccess><Lift/></Sequence>';
    expect(judge(body, { responds: [["Grasp", "Lift", within]], periodMs })).toBe(verdict);
  });
});

describe("always ends", () => {
  test.each([
    ["<Sequence><A/><Parallel><B/><C/></Parallel></Sequence>", "holds"],
    [
      '<RetryUntilSuccessful num_attempts="3"><Sequence><A/><Sleep msec="5"/></Sequence></RetryUntilSuccessful>',
      "holds",
    ],
    [
      '<Timeout msec="50"><Repeat num_cycles="-1"><Sequence><A/><Sleep msec="20"/></Sequence></Repeat></Timeout>',
      "holds",
    ],
    ['<Sequence><Read to="{ms}"/><Sleep msec="{ms}"/></Sequence>', "holds"],
    ['<RetryUntilSuccessful num_attempts="-1"><A/></RetryUntilSuccessful>', "violated"],
    ['<Repeat num_cycles="-1"><Sleep msec="5"/></Repeat>', "violated"],
    ['<Parallel><A/><WaitUntil><Condition ID="Ready"/></WaitUntil></Parallel>', "violated"],
    ["<ReactiveSequence><Dock/><Drive/></ReactiveSequence>", "violated"],
    ["<Unknown><A/></Unknown>", "violated"],
  ])("%s: %s", (body, verdict) => expect(judge(body, { alwaysEnds: true })).toBe(verdict));

  test("is violated by a loop, which the table marks", () => {
    const blueprint = treeOf(
      '<Sequence><Go/><RetryUntilSuccessful num_attempts="-1"><Try/></RetryUntilSuccessful></Sequence>',
    );
    const { counterexample } = verify(blueprint, { alwaysEnds: true, async: ["Go", "Try"] }).violations[0];
    const loop = counterexample.ticks.slice(counterexample.loopsFrom - 1).flatMap(({ events }) => events);
    expect(loop).toContain("Try fails");
    expect(counterexample.table).toMatch(/repeats? for ever\.$/);
  });

  test("never holds of a random tree that cannot finish, and each of its loops replays", () => {
    const seen = new Set();
    const leaves = fc.constantFrom("A", "A", "B", 'Sleep msec="5"', 'Sleep msec="20"', "AlwaysFailure");
    fc.assert(
      fc.property(randomTree(leaves, []), (xml) => {
        const body = `<Sequence><RunOnce><Script code="g := false"/></RunOnce>${xml}</Sequence>`;
        const { reasons, neverFinishes } = verify(treeOf(body), { finishes: true, maxMegabytes: 0.1 });
        fc.pre(reasons.length === 0);
        const verdict = judge(body, { alwaysEnds: true, maxMegabytes: 2 });
        seen.add(verdict);
        if (neverFinishes !== undefined) expect(verdict).not.toBe("holds");
      }),
      { seed: 5, numRuns: 60 },
    );
    expect([...seen]).toEqual(expect.arrayContaining(MENDED));
  });
});
