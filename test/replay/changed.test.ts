import { asyncAction, condition, createTree, decorator, input, loadXml, output, syncAction, t } from "tickwood";
import { Recording, record } from "tickwood/observe";
import { replayOn } from "tickwood/replay";
import { VirtualClock } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { treeFile } from "../support/view.ts";

// A robot whose battery is low from `lowAt` on, and whose drives take the times and give the results in `drives`.
const nodes = [
  condition("BatteryOk", {
    ports: { above: input(t.number, { default: 20 }) },
    tick: ({ now }, robot) => now < robot.lowAt,
  }),
  asyncAction("Drive", {
    ports: { to: input(t.string, { optional: true }), metres: output(t.number) },
    async run({ signal, outputs, fail }, robot) {
      const [ms, result] = robot.drives.shift() ?? [100, true];
      try {
        await robot.clock.sleep(ms, signal);
      } finally {
        if (signal.aborted) await robot.clock.sleep(robot.brakingMs);
      }
      outputs.metres = ms / 100;
      if (result instanceof Error) throw result;
      return result || fail("blocked");
    },
  }),
  syncAction("Say", { ports: { text: input(t.any, { optional: true }) }, tick() {} }),
  decorator("Twice", {
    state: () => ({ count: 0 }),
    tick({ children, state }) {
      const status = children.tick();
      return status === "SUCCESS" && ++state.count < 2 ? "RUNNING" : status;
    },
  }),
];

/** Runs a tree as a program would, and records it from `fromMs` on. */
async function recorded(body, { drives = [], lowAt = Infinity, brakingMs = 0, fromMs, meanwhile, ...options } = {}) {
  const clock = new VirtualClock();
  const tree = createTree(loadXml(treeFile(body), { nodes }), { clock, env: { clock, drives, lowAt, brakingMs } });
  let recorder = fromMs === undefined ? record(tree) : undefined;
  const run = tree.run(options).catch(() => {});
  await clock.advance(fromMs ?? 0);
  recorder ??= record(tree);
  await meanwhile?.(tree, clock);
  await clock.advance(20_000);
  await run;
  recorder.stop();
  return recorder.recording;
}

const on = (recording, body, options) => replayOn(recording, treeFile(body), options);
const limited = (msec, rest = "") => `<Sequence><Timeout msec="${msec}"><Drive/></Timeout>${rest}</Sequence>`;
const retried = (count) => `<RetryUntilSuccessful num_attempts="${count}"><Drive/></RetryUntilSuccessful>`;

describe("a changed tree", () => {
  test("with a shorter timeout parts when that fires, names the edit, and plays on to its end", async () => {
    const { verdict, parting, ending } = on(await recorded(limited(5000), { drives: [[3000, true]] }), limited(2000));
    expect([verdict, parting.time]).toEqual(["different", 2000]);
    expect(parting).toMatchObject({
      recorded: "Drive runs on",
      replayed: "Drive is halted (Timeout ran out of time), the tree ends in FAILURE",
      edit: expect.stringContaining('Timeout has msec="2000" in place of "5000"'),
      recordedUid: 3,
    });
    expect(ending.message).toBe("The tree ends in FAILURE, at Timeout: timed out after 2000 ms.");
  });

  test("has its timers fire on time, though the program ticked only when it was woken", async () => {
    const recording = await recorded(limited(5000), { drives: [[3000, true]], periodMs: Infinity });
    expect(on(recording, limited(2000)).parting.time).toBe(2000);
    expect(on(recording, limited(4000)).verdict).toBe("same");
  });

  test("with a longer timeout stops where the action was halted, until a mock says more", async () => {
    const recording = await recorded(limited(2000, "<Say/>"), { drives: [[9000, true]] });
    const { verdict, question, ending } = on(recording, limited(5000, "<Say/>"));
    expect([verdict, ending]).toEqual(["different", undefined]);
    expect(question).toMatchObject({
      mock: "Drive",
      message: "Drive runs on, but in the recording it was halted after 2 s.",
    });
    const ended = (mocks) => on(recording, limited(5000, "<Say/>"), { mocks }).ending;
    expect(ended({ Drive: "1s:S", Say: "S" })).toMatchObject({ status: "SUCCESS", time: 3010 });
    expect(ended({ Drive: "R" })).toMatchObject({ status: "FAILURE", time: 5000 });
  });

  test("gets no more attempts than were recorded", async () => {
    const recording = await recorded(retried(2), {
      drives: [
        [300, false],
        [500, false],
      ],
    });
    expect(on(recording, retried(1)).ending).toMatchObject({
      time: 300,
      message: expect.stringContaining("Drive: blocked"),
    });
    expect(on(recording, retried(3)).question.message).toBe("Drive starts more often than it did in the recording.");
  });

  test("gives an action that starts later its recorded duration, result and outputs", async () => {
    const rest = '<Drive metres="{far}"/><ScriptCondition code="far == 7"/>';
    const recording = await recorded(`<Sequence>${rest}</Sequence>`, { drives: [[700, true]] });
    const { ending, inferred } = on(
      recording,
      `<Sequence><Sleep msec="1000"/>${rest.replaceAll("far", "way")}</Sequence>`,
    );
    expect(ending).toMatchObject({ status: "SUCCESS", time: 1700 });
    expect(inferred).toContain(
      "Drive started at other times, and took the durations, results and outputs of recorded runs.",
    );
  });

  test("parts where an action gets other inputs, and does not take the recorded result for those", async () => {
    const body = (goal) => `<Sequence><Script code="goal := '${goal}'"/><Drive to="{goal}"/></Sequence>`;
    const { parting, question } = on(await recorded(body("dock")), body("gate"));
    expect(parting.replayed).toBe('Drive gets to="gate" in place of "dock"');
    expect(parting.edit).toContain("Script has code=");
    expect(question.mock).toBe("Drive");
  });

  test("is the same with a wrapper, a new name, or a literal moved into an entry", async () => {
    const recording = await recorded('<Sequence><Drive to="dock"/><Say/></Sequence>');
    const changed = `<Sequence><Script code="goal := 'dock'"/>
      <Timeout msec="900"><Drive name="Home" to="{goal}"/></Timeout><Say/></Sequence>`;
    expect(on(recording, changed)).toMatchObject({ verdict: "same", parting: undefined });
  });

  test("parts where two actions change places", async () => {
    const [first, second] = ['<Say text="a"/>', '<Say text="b"/>'];
    const { verdict, parting } = on(
      await recorded(`<Sequence>${first}${second}</Sequence>`),
      `<Sequence>${second}${first}</Sequence>`,
    );
    expect([verdict, parting.tick]).toEqual(["different", 1]);
  });

  test("has the program's writes and halts at their recorded times", async () => {
    const body = (guard) => `<Sequence ${guard}><Drive/></Sequence>`;
    async function meanwhile(tree, clock) {
      tree.blackboard.set("go", true);
      await clock.advance(405);
      tree.blackboard.set("go", false);
      await clock.advance(400);
      tree.halt();
    }
    const recording = await recorded(body(""), { drives: [[5000, true]], meanwhile, fromMs: 5 });
    expect(on(recording, body("")).verdict).toBe("same");
    const { parting } = on(recording, body('_while="go"'));
    expect(parting.replayed).toContain("Drive is halted (the _while of Sequence is false)");
    expect(parting.time).toBe(415);
  });

  test("stops with the recorded error", async () => {
    const recording = await recorded("<Drive/>", { drives: [[200, new Error("the motor is hot")]] });
    expect(on(recording, retried(3)).verdict).toBe("same");
  });

  test("starts a cleanup when the recorded one did, after the halted action had wound down", async () => {
    const body = '<Timeout msec="100"><Finally><Drive/><Say/></Finally></Timeout>';
    expect(on(await recorded(body, { drives: [[900, true]], brakingMs: 250 }), body).verdict).toBe("same");
  });

  test("goes on from the counts and timers of a recording that begins in mid-run", async () => {
    const body = (count, msec) => retried(count).replace("<Drive/>", `<Timeout msec="${msec}"><Drive/></Timeout>`);
    const drives = [
      [100, false],
      [900, false],
      [100, true],
    ];
    const recording = await recorded(body(3, 2000), { drives, fromMs: 500 });
    expect(on(recording, body(3, 2000)).verdict).toBe("same");
    expect(on(recording, body(2, 2000)).ending).toMatchObject({ status: "FAILURE", time: 500 });
    expect(on(recording, body(3, 700)).parting.time).toBe(300);
  });
});

describe("a condition", () => {
  const guarded = (tag, guard = "<BatteryOk/>") => `<${tag}>${guard}<Drive/></${tag}>`;
  const options = () => ({ drives: [[2000, true]], lowAt: 800 });

  test("has no answer at a time when it was not being asked", async () => {
    const recording = await recorded(guarded("Sequence"), options());
    const { verdict, question } = on(recording, guarded("ReactiveSequence"));
    expect([verdict, question.tick, question.mock]).toEqual(["unanswered", 2, "BatteryOk"]);
    expect(on(recording, guarded("ReactiveSequence"), { mocks: { BatteryOk: "SSF" } }).parting.tick).toBe(4);
  });

  test("has no answer for other inputs", async () => {
    const recording = await recorded(guarded("ReactiveSequence"), options());
    expect(on(recording, guarded("ReactiveSequence", '<BatteryOk above="20.0"/>')).verdict).toBe("same");
    expect(on(recording, guarded("ReactiveSequence", '<BatteryOk above="30"/>')).question.message).toBe(
      'BatteryOk is asked with above="30" in place of "20".',
    );
  });

  test("takes the answers of its like elsewhere in the tree, and says so", async () => {
    const body = (drive) => `<Parallel success_count="1" failure_count="2">
      <KeepRunningUntilFailure><BatteryOk/></KeepRunningUntilFailure>${drive}</Parallel>`;
    const recording = await recorded(body("<Drive/>"), options());
    const { parting, inferred } = on(recording, body(guarded("ReactiveSequence", '<BatteryOk name="Guard"/>')));
    expect(parting.time).toBe(800);
    expect(inferred.join()).toContain("Guard got the answers that a condition of the same type and inputs gave");
  });

  test("that was always true can go, which is told", async () => {
    const { verdict, inferred } = on(await recorded(guarded("ReactiveSequence")), guarded("ReactiveSequence", ""));
    expect([verdict, inferred.join()]).toEqual(["same", expect.stringContaining("no longer asks BatteryOk")]);
  });
});

test("a parent with no definition follows the recording, and cannot decide anything new", async () => {
  const body = (msec) => `<Twice>${limited(msec)}</Twice>`;
  const recording = await recorded(body(500));
  expect(on(recording, body(400))).toMatchObject({
    verdict: "same",
    inferred: [expect.stringContaining("choices of Twice")],
  });
  expect(on(recording, body(50)).question.definition).toBe("Twice");
  expect(on(recording, body(50), { nodes }).ending.status).toBe("FAILURE");
});

test("a recording that has lost events replays up to there, and says so", async () => {
  const whole = await recorded(limited(5000), { drives: [[3000, true]] });
  const recording = new Recording(whole.outline);
  for (const event of whole) recording.append(event.tick === 101 ? { ...event, type: "loss", count: 1 } : event);
  expect(replayOn(recording)).toMatchObject({
    verdict: "same",
    ticks: 100,
    inferred: ["The recording lost events after 1 s, so the replay ends there."],
  });
});

test("a mock that no leaf can follow is refused", async () => {
  const recording = await recorded("<Sequence><BatteryOk/><Drive/></Sequence>");
  const mocking = (mocks) => () => replayOn(recording, undefined, { mocks });
  expect(mocking({ Drve: "S" })).toThrow('Did you mean "Drive"?');
  expect(mocking({ Drive: "soon" })).toThrow('The plan of Drive is "soon"');
  expect(mocking({ BatteryOk: "RS" })).toThrow("never RUNNING");
  expect(mocking({ Sequence: "S" })).toThrow("is not a leaf");
});

test("a parting that the recorded tree has too is not put down to the change", async () => {
  const body = "<Twice><Drive/></Twice>";
  const drives = [100, 1000].map((ms) => [ms, true]);
  const recording = await recorded(body, { drives, fromMs: 500 });
  const { verdict, parting } = replayOn(recording, treeFile(`<Sequence>${body}</Sequence>`), { nodes });
  expect(verdict).toBe("unanswered");
  expect(parting.message).toMatch("does not replay on its own tree");
});
