import fc from "fast-check";
import { condition, createTree, output, statefulAction, syncAction, t } from "tickwood";
import { replay, verify } from "tickwood/analysis";
import { expect, test } from "vitest";
import { Probe } from "../../src/engine/probe.ts";
import { treeOf } from "./support.ts";

// The reference: ordinary leaves on an ordinary tree, and every run played from its start, with nothing merged.

const DEPTH = 3;
const MOST_RUNS = 4000;
const RESULTS = ["SUCCESS", "FAILURE"];
const ANY = ["RUNNING", ...RESULTS];

const asker = (id) => condition(id, { tick: (_, world) => world.ask(id) });
const action = (id, first, outlastsStart) =>
  statefulAction(id, {
    outlastsStart,
    onStart: ({ name }, world) => world.act(name, first, true),
    onRunning: ({ name }, world) => world.act(name, ANY, false),
  });
const leaves = [
  asker("P"),
  asker("Q"),
  action("Stateful", ANY, false),
  action("Async", ["RUNNING"], true),
  syncAction("Sync", { tick: ({ name }, world) => world.act(name, RESULTS, true) }),
  syncAction("Write", {
    ports: { to: output(t.boolean) },
    tick({ name, outputs }, world) {
      const value = world.choose("{g}", [true, false, undefined]);
      if (value !== undefined) outputs.to = value;
      return world.act(name, RESULTS, true);
    },
  }),
];

const LEAVES = ["P", "P", "Q", "Stateful", "Stateful", "Async", "Async", "Sync", 'Write to="{g}"', 'Sleep msec="5"'];
const SCRIPTS = ['Script code="g := !g"', 'ScriptCondition code="g"', 'WasEntryUpdated entry="g"'];
const GUARDS = [...Array(12).fill(""), ' _skipIf="g"', ' _while="!g"', ' _successIf="g"', ' _onHalted="g := !g"'];
const DECORATORS = [
  ...["Inverter", "ForceSuccess", "KeepRunningUntilFailure", "WaitUntil", "RunOnce", "SingleTrigger"],
  ...['Repeat num_cycles="2"', 'RetryUntilSuccessful num_attempts="2"', 'Repeat num_cycles="2" _format="3"'],
  ...['Timeout msec="5"', 'Delay delay_msec="5"', 'Cooldown msec="5"', "RateController", 'Precondition if="g"'],
  'SkipUnlessUpdated entry="g"',
];
const CONTROLS = [
  ...["Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"].flatMap((tag) => [tag, tag, tag]),
  ...["AsyncSequence", "SequenceWithMemory", "Parallel", 'Parallel success_count="1"', "ParallelAll", "IfThenElse"],
  ...["WhileDoElse", 'TryCatch catch_on_halt="true"', "Finally", "PipelineSequence", "NonblockingSequence"],
  ...["RoundRobin", "RecoveryNode", "Saga", "Finally"],
];

function element(openings, children) {
  return fc.tuple(fc.constantFrom(...openings), fc.constantFrom(...GUARDS), children).map(([opening, guard, parts]) => {
    const [tag] = opening.split(" ");
    return `<${opening} name="#"${guard}>${parts.slice(0, tag === "RecoveryNode" ? 2 : 3).join("")}</${tag}>`;
  });
}

function level(depth) {
  const leaf = element([...LEAVES, ...LEAVES, ...SCRIPTS], fc.constant([]));
  if (depth === 0) return leaf;
  const child = level(depth - 1);
  return fc.oneof(
    { weight: depth === 3 ? 0 : 6, arbitrary: leaf },
    { weight: 2, arbitrary: element(DECORATORS, fc.tuple(child)) },
    { weight: 4, arbitrary: element(CONTROLS, fc.array(child, { minLength: 2, maxLength: 3 })) },
  );
}

/** Each node gets a name of its own, but for conditions, which would then not agree. */
const named = (xml) => xml.replace(/<([PQ]) name="#"/g, "<$1").replaceAll('"#"', (_, offset) => `"n${offset}"`);

/** Plays one run, and gives what happened in each tick. `choose` decides all that is open. */
function playRun(blueprint, preemption, length, choose) {
  let tick;
  const succeeded = new Set();
  const world = {
    choose: (label, options) => (options.length === 1 ? options[0] : choose(tree.ticks - 1, label, options)),
    ask(id) {
      tick.values[id] ??= world.choose(blueprint.nodes.find((node) => node.id === id).name, RESULTS);
      return tick.values[id];
    },
    act(name, options, starts) {
      tick.ran.push(name);
      if (starts) tick.starts.push({ name, running: running(), succeeded: [...succeeded] });
      return world.choose(name, options);
    },
  };
  const tree = createTree(blueprint, { env: world, preemption, onReport() {} });
  const running = () => blueprint.nodes.filter((node) => tree.status(node) === "RUNNING").map(({ name }) => name);
  new Probe(tree).stopTime(0, (_, { name }) => world.choose(`${name} timer`, ["not due", "due"]) === "due");
  tree.intercept(() => true, { after: (node, status) => void (status === "SUCCESS" && succeeded.add(node.name)) });
  return Array.from({ length }, () => {
    tick = { values: {}, ran: [], starts: [] };
    const status = tree.tick();
    return { ...tick, summary: `${status} ${running()} ${tree.blackboard.get("g")}` };
  });
}

function everyRun(blueprint, preemption) {
  const runs = [];
  const forks = [];
  while (runs.length < MOST_RUNS) {
    let passed = 0;
    runs.push(
      playRun(blueprint, preemption, DEPTH, (_tick, _label, options) => {
        forks[passed] ??= { choice: 0, count: options.length };
        return options[forks[passed++].choice];
      }),
    );
    while (forks.length > 0 && ++forks.at(-1).choice === forks.at(-1).count) forks.pop();
    if (forks.length === 0) return runs;
  }
}

/** Properties as options of verify, each with a test of one tick of the reference. */
function claimsAbout({ nodes }, runs) {
  const actions = nodes.filter(({ id }) => /^(Stateful|Async|Sync|Write)$/.test(id)).map(({ name }) => name);
  const pairs = actions.flatMap((a) => actions.flatMap((b) => (a === b ? [] : [[a, b]]))).slice(0, 6);
  const meets = ({ name, running }, a, b) => name === a && running.includes(b);
  const summaryOf = (tick) => `${tick.status} ${nodes.map(({ name }) => name).filter(tick.running)} ${tick.get("g")}`;
  const summaries = new Set(runs.flatMap((run) => run.map(({ summary }) => summary)));
  return [
    ...(nodes.some(({ id }) => id === "P") ? actions : []).map((a) => [
      { guard: [["P", a]] },
      ({ ran, values }) => ran.includes(a) && values.P !== "SUCCESS",
    ]),
    ...pairs.map(([a, b]) => [
      { exclusive: [[a, b]] },
      ({ starts }) => starts.some((start) => meets(start, a, b) || meets(start, b, a)),
    ]),
    ...pairs.map(([a, b]) => [
      { before: [[a, b]] },
      ({ starts }) => starts.some(({ name, succeeded }) => name === b && !succeeded.includes(a)),
    ]),
    ...[...summaries]
      .slice(-8)
      .map((wanted) => [
        { always: { avoids: (tick) => summaryOf(tick) !== wanted } },
        ({ summary }) => summary === wanted,
      ]),
  ];
}

test("on small random trees, verdicts are those of a plain enumeration, and counterexamples replay on the engine", () => {
  const seen = { holds: 0, violated: 0 };
  const property = fc.property(
    level(3),
    fc.constantFrom("halt-first", "halt-first", "start-first"),
    (xml, preemption) => {
      const body = `<Sequence name="all"><RunOnce name="once"><Script name="set" code="g := false"/></RunOnce>${named(xml)}</Sequence>`;
      // Several timers are compared, which the reference does not do.
      fc.pre((body.match(/<(Sleep|Timeout|Delay|Cooldown|RateController) /g) ?? []).length < 2);
      const blueprint = treeOf(body, leaves);
      const runs = everyRun(blueprint, preemption);
      fc.pre(runs !== undefined);
      for (const [claim, isViolatedIn] of claimsAbout(blueprint, runs)) {
        const options = { ...claim, preemption };
        const firsts = runs.map((run) => run.findIndex(isViolatedIn) + 1).filter((tick) => tick > 0);
        const shortest = Math.min(...firsts, DEPTH + 1);
        const { verdict, violations } = verify(blueprint, options);
        const ticks = violations[0]?.counterexample.ticks;
        if (verdict !== "incomplete") seen[verdict]++;
        expect(Math.min(ticks?.length ?? Infinity, DEPTH + 1), JSON.stringify(claim)).toBe(shortest);
        if (ticks === undefined) continue;

        const script = ticks.map(({ answers }) => answers);
        expect(replay(blueprint, options, script).violations).toHaveLength(1);
        // A write is decided when it is read, which ordinary leaves cannot do.
        if (body.includes("<Write")) continue;
        const left = structuredClone(script);
        const run = playRun(
          blueprint,
          preemption,
          ticks.length,
          (tick, label, all) => left[tick][label]?.shift() ?? all[0],
        );
        expect(isViolatedIn(run.at(-1))).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 7, numRuns: 120 });
  expect(Object.keys(seen)).toEqual(["holds", "violated"]);
  expect(Math.min(seen.holds, seen.violated)).toBeGreaterThan(100);
}, 240_000);
