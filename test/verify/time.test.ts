import fc from "fast-check";
import { createTree } from "tickwood";
import { verify } from "tickwood/analysis";
import { expect, test } from "vitest";
import { treeOf } from "./support.ts";

const sleep = (ms) => `<Sleep msec="${ms}"/>`;
const timeout = (ms, child) => `<Timeout msec="${ms}">${child}</Timeout>`;
const raced = (body, options = {}) => verify(treeOf(`<IfThenElse>${body}<Dock/><Alarm/></IfThenElse>`), options);
const neverRun = (...given) => raced(...given).neverRun.map(({ name }) => name);
const twice = `<Sequence>${sleep(100)}${sleep(100)}</Sequence>`;
const afterManyTimers = (last) => `<Sequence>${timeout(10, "<AlwaysSuccess/>").repeat(20)}${last}</Sequence>`;

test.each([
  [timeout(100, sleep(5000)), ["Dock"]],
  [timeout(5000, sleep(100)), ["Alarm"]],
  [timeout(150, twice), ["Dock"]],
  [timeout(250, `<Repeat num_cycles="3">${sleep(100)}</Repeat>`), ["Dock"]],
  [timeout(100, '<Delay delay_msec="200"><AlwaysSuccess/></Delay>'), ["AlwaysSuccess", "Dock"]],
  [`<Sequence><Script code="ms := 500"/>${timeout(100, sleep("{ms}"))}</Sequence>`, ["Dock"]],
  [`<Sequence><Read to="{ms}"/>${timeout(100, sleep("{ms}"))}</Sequence>`, []],
  [timeout(5000, twice), []],
  [timeout(100, afterManyTimers(sleep(5000))), ["Dock"]],
  [timeout(5000, afterManyTimers(sleep(100))), ["Alarm"]],
])("durations are compared: %s", (body, expected) => expect(neverRun(body)).toEqual(expected));

test("a counterexample has its times, and says if it needs a late tick", () => {
  const { counterexample, advice } = raced(timeout(500, twice), { never: ["started(Alarm)"] }).violations[0];
  expect(counterexample.ticks.at(-1).time).toBe(500);
  expect(advice.at(-1)).toMatch("periodMs: 10");
  expect(neverRun(timeout(500, twice), { periodMs: 10 })).toEqual(["Alarm"]);
  expect(neverRun(timeout(205, twice), { periodMs: 10 })).toEqual([]);
});

const lengths = fc.constantFrom(10, 20, 35, 100);
const { node: timed } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    lengths.map((ms) => `<Sleep name="#" msec="${ms}"/>`),
    fc
      .tuple(fc.constantFrom("Timeout msec", "Timeout msec", "Delay delay_msec", "Cooldown msec"), lengths, tie("node"))
      .map(([opening, ms, child]) => `<${opening}="${ms}" name="#">${child}</${opening.split(" ")[0]}>`),
    fc
      .tuple(fc.constantFrom("Sequence", "Fallback", "Parallel", "ParallelAll"), tie("node"), tie("node"))
      .map(([tag, a, b]) => `<${tag} name="#">${a}${b}</${tag}>`),
  ),
}));

test("whatever a tree of timers does on the engine, at random times, verify finds possible", () => {
  const property = fc.property(
    timed,
    fc.array(fc.nat(60), { minLength: 40, maxLength: 40 }),
    fc.boolean(),
    (xml, gaps, isPaced) => {
      const blueprint = treeOf(xml.replaceAll('"#"', (_, offset) => `"n${offset}"`));
      const names = blueprint.nodes.map(({ name }) => name);
      const explored = new Set();
      const note = (tick) => explored.add(`${tick.status} ${names.filter(tick.running)}`).size > 0;
      const { reasons } = verify(blueprint, { always: { note }, periodMs: isPaced ? 15 : undefined, maxMegabytes: 2 });
      fc.pre(reasons.length === 0);
      let now = 0;
      const tree = createTree(blueprint, { clock: { now: () => now, schedule: () => () => {} } });
      for (const gap of gaps) {
        now += isPaced ? gap / 4 : gap;
        const status = tree.tick();
        const running = blueprint.nodes.filter((node) => tree.status(node) === "RUNNING").map(({ name }) => name);
        expect(explored).toContain(`${status} ${running}`);
      }
    },
  );
  fc.assert(property, { seed: 11, numRuns: 150 });
});
