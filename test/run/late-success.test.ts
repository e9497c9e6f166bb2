import { createTree, finishAfterHalt, input, loadXml, output, statefulAction, t, unsavedWork } from "tickwood";
import { VirtualClock } from "tickwood/testing";
import { expect, test, vi } from "vitest";

/** Each `Work` takes 10 ms. `Late` runs until it is halted, and 50 ms after that gives `late`. */
function stage(body, late = { outputs: { out: "receipt" } }) {
  const clock = new VirtualClock();
  const log = [];
  const outcomes = [];
  const Work = statefulAction("Work", {
    ports: { given: input(t.string, { optional: true }) },
    state: () => ({ until: 0 }),
    onStart({ name, state, now, inputs }) {
      log.push([name, inputs.given].join(" ").trim());
      state.until = now + 10;
      return "RUNNING";
    },
    onRunning: ({ state, reached }) => (reached(state.until) ? "SUCCESS" : "RUNNING"),
    onHalted: ({ name }) => log.push(`${name} halted`),
  });
  const Need = statefulAction("Need", {
    ports: { given: input(t.string) },
    onStart: ({ inputs }) => log.push(`need ${inputs.given}`) && "SUCCESS",
    onRunning: () => "SUCCESS",
  });
  const Late = statefulAction("Late", {
    ports: { out: output(t.string) },
    onStart: () => log.push("late") && "RUNNING",
    onRunning: () => "RUNNING",
    async onHalted(context) {
      outcomes.push(await finishAfterHalt(context, new Promise((resolve) => clock.schedule(() => resolve(late), 50))));
    },
  });
  const nodes = body.replace(/\[(.+?)\]/g, '<Work name="$1"/>');
  const blueprint = loadXml(`<root BTCPP_format="4"><BehaviorTree ID="M">${nodes}</BehaviorTree></root>`, {
    nodes: [Work, Need, Late],
  });
  const tree = createTree(blueprint, { clock, onReport: ({ message }) => log.push(message) });

  async function runUntil(haltAt) {
    const running = tree.run({ periodMs: 5 });
    await clock.advance(haltAt);
    tree.halt();
    await clock.advance(1000);
    await running;
    return log.join(", ");
  }
  return { tree, clock, runUntil, outcomes };
}

const timed = '<Timeout msec="20"><Late/></Timeout>';

test.each([
  [
    "before the earlier steps",
    '<Saga>[a][-a]<Late out="{r}"/><Work name="-late" given="{r}"/></Saga>',
    "a, late, -late receipt, -a",
  ],
  [
    "if only instant nodes follow it",
    "<Saga><Sequence><Late/><AlwaysSuccess/></Sequence>[-late]</Saga>",
    "late, -late",
  ],
  ["once for a Parallel", "<Saga><Parallel><Late/><Late/></Parallel>[-late]</Saga>", "late, late, -late"],
  [
    "after the cleanups in its step, and before those around",
    "<Finally><Saga><Finally><Late/>[in]</Finally>[-late]</Saga>[out]</Finally>",
    "late, in, -late, out",
  ],
  ["after a Timeout", `<Saga>[a][-a]${timed}[-late]</Saga>`, "a, late, -late, -a"],
  ["after its Saga has ended", `<Fallback><Saga>${timed}[-late]</Saga>[next]</Fallback>`, "late, -late, next"],
  [
    "before its step tries something else",
    `<Saga><Fallback>${timed}[other]</Fallback>[-late]</Saga>`,
    "late, -late, other",
  ],
  ["by an outer Saga, if it ended an inner one", "<Saga><Saga>[a][-a]<Late/></Saga>[-all]</Saga>", "a, late, -all"],
])("work that succeeds after its halt is undone %s", async (_, body, expected) => {
  const { runUntil, outcomes } = stage(body);
  expect([await runUntil(200), outcomes[0]]).toEqual([expected, "undone"]);
});

test.each([
  ["its step had more to do", "<Saga>[a][-a]<Sequence><Late/>[b]</Sequence>[-late]</Saga>", "a, late, -a", "kept"],
  ["its step succeeded without it", `<Saga><ForceSuccess>${timed}</ForceSuccess>[-late]</Saga>`, "late", "kept"],
  ["there is no Saga", "<Late/>", "late", "kept"],
  [
    "it ended a Saga that had no undoing for it",
    "<Sequence><Saga>[a][-a]<Late/></Saga>[b]</Sequence>",
    "a, late",
    "kept",
  ],
  ["it ended the tree so", "<Sequence><Saga>[a][-a]<Late/></Saga></Sequence>", "a, late", "finished"],
])("it is not undone if %s", async (_, body, expected, outcome) => {
  const { runUntil, outcomes } = stage(body);
  expect([await runUntil(200), ...outcomes]).toEqual([expected, outcome]);
});

test("a last step that only may have succeeded leaves the earlier ones to be undone, and is reported", async () => {
  const { runUntil } = stage("<Saga>[a][-a]<Late/></Saga>", { isUncertain: true });
  expect(await runUntil(200)).toMatch(/^a, late, M.Saga.Late may have taken effect.*, -a$/);
});

test.each([
  "<KeepRunningUntilFailure><Late/></KeepRunningUntilFailure>",
  '<Repeat num_cycles="3"><Late/></Repeat>',
  '<Parallel><Late/><Sleep msec="5000"/></Parallel>',
])("so does one that has more to do: %s", async (step) => {
  expect(await stage(`<Saga>[a][-a]${step}</Saga>`).runUntil(200)).toMatch(/^a, late, .*took effect.*, -a$/);
});

test.each([
  "<Sequence><Late/><AlwaysSuccess/></Sequence>",
  "<IfThenElse><AlwaysSuccess/><Late/>[other]</IfThenElse>",
  "<ForceSuccess><Late/></ForceSuccess>",
])("but not one that has done all its work: %s", async (step) => {
  expect(await stage(`<Saga>[a][-a]${step}</Saga>`).runUntil(200)).toBe("a, late");
});

test.each([
  ["if its undoing needs an output", '<Late out="{r}"/><Sequence><Need given="{r}"/></Sequence>', "late, need found"],
  ["and not if that can do without", '<Late out="{r}"/><Work name="-late" given="{r}"/>', "late, -late"],
  ["or will not run", '<Sequence><Late out="{r}"/>[b]</Sequence><Need given="{r}"/>', "late"],
])("work in doubt is asked what it did %s", async (_, steps, expected) => {
  const findOut = vi.fn(async () => ({ outputs: { out: "found" } }));
  expect(await stage(`<Saga>${steps}</Saga>`, { isUncertain: true, findOut }).runUntil(200)).toBe(expected);
  expect(findOut).toHaveBeenCalledTimes(expected.includes("found") ? 1 : 0);
});

test("neither a halt nor the end of its Saga cuts such an undoing off", async () => {
  const retry = (attempts) =>
    `<Saga><RetryUntilSuccessful num_attempts="${attempts}"><Timeout msec="26"><Late/></Timeout></RetryUntilSuccessful>[-late]</Saga>`;
  expect(await stage(retry(3)).runUntil(200)).toBe("late, -late");
  expect(await stage(retry(9)).runUntil(80)).toBe("late, -late");
});

test("work is unsaved while it runs and while it winds down", async () => {
  const { tree, clock } = stage('<Parallel><Sleep msec="100"/><Late/></Parallel>');
  const unsaved = () => unsavedWork(tree).map(({ id }) => id);
  tree.tick();
  expect(unsaved()).toEqual(["Late"]);
  tree.halt();
  expect(unsaved()).toEqual(["Late"]);
  await clock.advance(50);
  expect(unsaved()).toEqual([]);
});

test("a Finally may be the cleanup of another", async () => {
  expect(await stage("<Finally><Late/><Finally>[a][b]</Finally></Finally>").runUntil(10)).toBe("late, a, b");
});
