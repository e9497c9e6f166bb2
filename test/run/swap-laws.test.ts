import fc from "fast-check";
import { asyncAction, condition, createTree, input, loadXml, output, statefulAction, t } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { record } from "tickwood/observe";
import { replay } from "tickwood/replay";
import { VirtualClock } from "tickwood/testing";
import { expect, test } from "vitest";
import { DUE } from "../../src/engine/tree-state.ts";
import { editXml } from "../support/edit-xml.ts";
import { loadRun, randomRun, startRun } from "../support/random-runs.ts";
import { randomTree } from "../support/random-trees.ts";
import { inRoot } from "../support/rig.ts";

// SWAP_RUNS=3000 SEED=5 tries more trees, and other ones.
const RUNS = Number(process.env.SWAP_RUNS ?? 100);
const SEED = Number(process.env.SEED ?? 17);
const moments = fc.array(fc.boolean(), { minLength: 40, maxLength: 40 });

async function traceOf(run, swaps, swap) {
  const { tree, step, end } = startRun(run);
  const trace = [];
  const note = (...parts) => trace.push(parts.join(" "));
  tree.observe(({ node, from, to, tick, halt, reason }) => note(tick, node.path, from, to, halt?.message, reason), {
    onTick: (tick, status) => note(tick, status, tree.now, tree.lastFailure?.path, tree.overdue),
    onError: ({ message }) => note(message),
  });
  for (const isSwapped of swaps) {
    if (isSwapped) swap(tree);
    await step();
    // Each call of the program's code throws the dice.
    note(
      tree.env.seed,
      tree
        .entries()
        .map(({ scope, key, value }) => `${scope}/${key}=${value}`.slice(0, 40))
        .sort(),
    );
  }
  await end();
  return trace;
}

test(
  "swapping to an equal blueprint changes nothing that a tree does",
  async () => {
    await fc.assert(
      fc.asyncProperty(randomRun, moments, async (run, swaps) => {
        const swapped = await traceOf(run, swaps, (tree) => tree.swap(loadRun(run.main)));
        // The tick after a swap passes no waiting parent by, which any tick is free to do.
        const usual = await traceOf(run, swaps, ({ engine }) => (engine.mode |= DUE));
        expect(swapped).toEqual(usual);
      }),
      { seed: SEED, numRuns: RUNS },
    );
  },
  RUNS * 1200,
);

function picker(seed) {
  return (choices) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) | 0;
    return choices[Math.floor(((seed >>> 8) / 2 ** 24) * choices.length)];
  };
}

/** Gives the function that edits the tree's text and swaps. It says whether the swap was made. */
function editor(tree, main, pick, load, leaves) {
  let count = 0;
  return () => {
    const text = editXml(main, pick, () => `${pick(leaves)} name="new${count++}"`);
    try {
      tree.swap(load(text), { onMisfit: () => pick([undefined, "restart", "restart", "SUCCESS", "FAILURE"]) });
    } catch (error) {
      if (/LoadError|SnapshotError|of Choice/.test(String(error))) return false;
      if (!/NodeError|LogicError/.test(error.name)) throw error;
    }
    main = text;
    return true;
  };
}

/** Checks that each transition begins where the node's last one ended. Gives the nodes that are seen to run. */
function followStatuses(tree, faults) {
  const shown = new Map();
  const hear = ({ node, from, to }) => {
    if ((shown.get(node) === "RUNNING") !== (from === "RUNNING")) faults.push(`${node.path}: ${from} to ${to}`);
    shown.set(node, to);
  };
  tree.observe(hear, {
    onSwap({ oldNodes, partnerOf }) {
      for (const old of oldNodes) {
        const node = partnerOf(old);
        if (shown.get(old) !== "RUNNING" || node === undefined || tree.status(node) !== "RUNNING") continue;
        shown.delete(old);
        shown.set(node, "RUNNING");
      }
    },
  });
  return () => [...shown].filter(([, status]) => status === "RUNNING").map(([node]) => node);
}

test(
  "whatever the program does, each part of a recording of an edited tree replays exactly",
  async () => {
    await fc.assert(
      fc.asyncProperty(randomRun, moments, async (run, swaps) => {
        const { tree, step, end } = startRun(run);
        const edit = editor(tree, run.main, picker(run.seed), loadRun, ["Ask", 'Go need="1"', 'Work need="1"']);
        const { parts, stop } = record(tree);
        for (const isSwapped of swaps) {
          if (isSwapped) edit();
          await step();
        }
        await end();
        stop();
        for (const part of parts) expect(replay(part).parting).toBeUndefined();
      }),
      { seed: SEED, numRuns: Math.ceil(RUNS / 3) },
    );
  },
  RUNS * 1200,
);

// Leaves that note each call, by the activation that gets it.
const ports = { need: input(t.number), out: output(t.number) };
function begin(context, world) {
  const work = { name: context.name, need: context.inputs.need, results: 0, halts: 0, releases: 0 };
  world.works.push(work);
  context.defer(() => void work.releases++);
  return work;
}
function goOn({ state, inputs, outputs }, world) {
  if (state.work.releases > 0 || inputs.need !== state.work.need) world.faults.push(`${state.work.name} is not itself`);
  outputs.out = inputs.need;
  const status = world.pick(["RUNNING", "RUNNING", "RUNNING", "RUNNING", "SUCCESS", "FAILURE"]);
  if (status !== "RUNNING") state.work.results++;
  return status;
}
const nodes = [
  ...nav2Controls,
  condition("Ask", { tick: (_, { pick }) => pick([true, true, false]) }),
  statefulAction("Go", {
    ports,
    state: () => ({ work: undefined }),
    onStart(context, world) {
      context.state.work = begin(context, world);
      return goOn(context, world);
    },
    onRunning: goOn,
    onHalted: ({ state }) => void state.work.halts++,
  }),
  asyncAction("Work", {
    ports,
    async run(context, world) {
      const work = begin(context, world);
      context.signal.addEventListener("abort", () => work.halts++);
      await world.clock.sleep(world.pick([1, 12, 30]));
      if (context.inputs.need !== work.need) world.faults.push(`${work.name} reads another's input`);
      context.outputs.out = work.need;
      if (!context.signal.aborted) work.results++;
    },
  }),
];
const LEAVES = ["Ask", 'Go need="1" out="{a}"', 'Work need="2" out="{b}"'];

test(
  "over random edits each start ends once, a refusal changes nothing, and the entries keep their meaning",
  async () => {
    await fc.assert(
      fc.asyncProperty(randomTree(fc.constantFrom(...LEAVES)), fc.integer(), moments, async (main, seed, swaps) => {
        const world = { pick: picker(seed), clock: new VirtualClock(), works: [], faults: [] };
        const load = (text) => loadXml(inRoot(text), { nodes });
        const options = { env: world, clock: world.clock, blackboard: { g: true }, seed, onReport() {} };
        const tree = createTree(load(main), options);
        const edit = editor(tree, main, world.pick, load, LEAVES);
        const seenRunning = followStatuses(tree, world.faults);
        const standing = () => JSON.stringify([world.works, tree.entries(), seenRunning().map(({ path }) => path)]);
        for (const isSwapped of swaps) {
          const [before, { blueprint }] = [standing(), tree];
          if (isSwapped && !edit()) expect([standing(), tree.blueprint === blueprint]).toEqual([before, true]);
          const atWork = world.works.filter(({ results, halts }) => results + halts === 0);
          expect(atWork.length).toBeLessThanOrEqual(seenRunning().filter((node) => node.children.length === 0).length);
          world.pick([
            () => tree.halt(),
            () => tree.pause(),
            ...Array(12).fill(() => {}),
            ...Array(6).fill(() => tree.resume()),
          ])();
          if (world.pick([true, true, true, false])) tree.tick();
          await world.clock.advance(5);
          for (const [key, last] of ["a", "b"].entries())
            expect((tree.blackboard.get(last) ?? key + 1) % 10).toBe(key + 1);
        }
        tree.reset();
        await world.clock.advance(100);
        expect(world.faults).toEqual([]);
        expect(world.works.filter(({ results, halts, releases }) => results + halts !== 1 || releases !== 1)).toEqual(
          [],
        );
        expect(seenRunning()).toEqual([]);
      }),
      { seed: SEED, numRuns: RUNS },
    );
  },
  RUNS * 1200,
);

test(
  "an edit that only adds a node, or a parent above one, halts no action that runs",
  async () => {
    await fc.assert(
      fc.asyncProperty(randomTree(fc.constantFrom(...LEAVES)), fc.integer(), async (main, seed) => {
        const world = { pick: picker(seed), clock: new VirtualClock(), works: [], faults: [] };
        const load = (text) => loadXml(inRoot(text), { nodes });
        const tree = createTree(load(main), { env: world, clock: world.clock, blackboard: { g: true }, onReport() {} });
        for (let round = 0; round < 8; round++) {
          tree.tick();
          await world.clock.advance(5);
          const before = structuredClone(world.works);
          main = world.pick([`<Sequence>${main}<Ask/></Sequence>`, `<Timeout msec="900">${main}</Timeout>`]);
          tree.swap(load(main));
          expect(world.works).toEqual(before);
        }
        expect(world.faults).toEqual([]);
      }),
      { seed: SEED, numRuns: RUNS },
    );
  },
  RUNS * 1200,
);
