import fc from "fast-check";
import {
  asyncAction,
  decorator,
  generatorAction,
  input,
  loadXml,
  NodeError,
  output,
  statefulAction,
  syncAction,
  t,
  treeAction,
} from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { expect, test } from "vitest";
import { plannedLeaves } from "../support/planned-leaves.ts";
import { randomTree } from "../support/random-trees.ts";
import { inRoot, rig } from "../support/rig.ts";

const ports = { out: output(t.any, { default: "{out}" }) };

function commonParent(a, b) {
  const above = (node) => (node ? [node, ...above(node.parent)] : []);
  return a === b ? "" : above(a).find((node) => above(b).includes(node)).id;
}

/** Notes a start. Outside other branches of a Parallel, nothing else may be at work or winding down. */
function begin(context, env) {
  const node = env.plain.nodes.find(({ name }) => name === context.name);
  const run = { node, cleanups: 0, ended: false };
  const mayRunBeside = (other) =>
    (other.ended ? /^Parallel/ : /^(Parallel|Pipeline|Nonblocking)/).test(commonParent(other.node, node));
  const busy = [...env.runs.filter(({ ended }) => !ended), ...env.work.map((work) => work.run), ...env.unstopped];
  run.overlaps = busy.find((other) => !mayRunBeside(other));
  env.runs.push(run);
  env.calls.push(`${node.name}:start`);
  context.defer(() => {
    run.cleanups++;
    run.ended = true;
  });
  return run;
}

const later = (env, run, isStop) => new Promise((resolve, reject) => env.work.push({ run, isStop, resolve, reject }));

/** A book is opened by a step, and must be closed once, before it is opened again. */
function book({ inputs }, env, change) {
  const open = (env.books.get(inputs.book) ?? 0) + change;
  if (open < 0 || open > 1) env.faults.push(`${inputs.book} is open ${open} times`);
  env.books.set(inputs.book, open);
}

const bookPorts = { book: input(t.string) };
const nodes = [
  asyncAction("Async", {
    ports,
    failOn: (error) => error.message === "expected",
    async run(context, env) {
      const run = begin(context, env);
      env.started.set(context, run);
      const result = await later(env, run);
      context.outputs.out = { isLate: run.ended };
      run.hasSettled = true;
      return result;
    },
    onHalted(context, env) {
      if (env.started.get(context).hasSettled) env.faults.push(`${context.name} was halted after its work`);
    },
  }),
  generatorAction("Steps", {
    *run(context, env) {
      const run = begin(context, env);
      context.defer(() => later(env, run, context.haltCause !== undefined));
      yield;
      yield;
      return env.step % 2 === 0;
    },
  }),
  statefulAction("Polled", {
    onStart(context, env) {
      env.started.set(context, begin(context, env));
      return "RUNNING";
    },
    onRunning: (_, env) => ["RUNNING", "RUNNING", "SUCCESS", "FAILURE"][env.step % 4],
    onHalted(context, env) {
      const run = env.started.get(context);
      // It was tried first.
      if (context.haltCause.message.includes("starts again")) run.overlaps = undefined;
      return later(env, run, true);
    },
  }),
  asyncAction("Pay", {
    ports: bookPorts,
    async run(context, env) {
      const run = begin(context, env);
      const isPaid = (await later(env, run).catch(() => false)) && !run.ended;
      if (isPaid) book(context, env, 1);
      return isPaid;
    },
  }),
  syncAction("Open", { ports: bookPorts, tick: (context, env) => book(context, env, 1) }),
  syncAction("Close", { ports: bookPorts, tick: (context, env) => book(context, env, -1) }),
  syncAction("Stop", { tick: (_, env) => void (env.step % 3 === 0 && env.tree.halt()) }),
  decorator("Nest", { results: {} }),
  treeAction("Hosted", {
    ports: { index: input(t.unsigned) },
    tree: ({ inputs }, env) => ({ blueprint: env.inner[inputs.index], blackboard: { g: true } }),
  }),
];

const leaves = fc.constantFrom(
  ...["Async", "Async", "Steps", "Polled", "Stop", "Locked", "Booked"],
  ...['Sleep msec="20"', 'Cond plan="SSF"', 'Cond plan="FFS"'],
);

/** Each keeps a book. `#` stands for its name. */
const BOOKED = {
  Locked: `<Finally><Open book="#"/><Async name="#a"/>
    <Sequence><Stop/><ForceSuccess><Polled name="#b"/></ForceSuccess><Stop/><Close book="#"/></Sequence></Finally>`,
  Booked: `<Saga><Nest><Timeout msec="9000"><Pay name="#a" book="#"/></Timeout></Nest><Close book="#"/>
    <ForceFailure><Async name="#b"/></ForceFailure></Saga>`,
};

// The one tick of `catch_on_halt` waits for nothing, as law 4 says.
const trees = randomTree(leaves, ["Finally", "Saga"], ["Nest", "Nest", "Nest", 'Timeout msec="25"']).map((xml) =>
  xml
    .replaceAll(' catch_on_halt="true"', "")
    .replace(/<(Locked|Booked) name="(\w+)"[^>]*>/g, (_, id, name) => BOOKED[id].replaceAll("#", name)),
);

const kinds = [...Array(7).fill("tick"), "halt", "pause", "wait", "succeed", "succeed", "succeed", "fail", "decline"];
const stepsOf = (choices) =>
  fc.array(fc.tuple(fc.constantFrom(...choices), fc.nat(5)), { minLength: 30, maxLength: 50 });

const SETTLE = {
  succeed: (work) => work.resolve(true),
  fail: (work) => work.resolve(false),
  decline: (work) => (work.isStop ? work.resolve() : work.reject(new Error("expected"))),
  reject(work, env) {
    if (work.isStop) env.unstopped.push(work.run);
    work.reject(new Error("broke"));
  },
};

/** The child of each Nest becomes a tree of its own, which an action runs. */
function setUp(xml) {
  const load = (main) => loadXml(inRoot(main), { nodes: [...nodes, ...plannedLeaves, ...nav2Controls] });
  const inner = [];
  let outer = xml;
  while (outer.includes("<Nest")) {
    outer = outer.replace(/<Nest([^>]*)>((?:(?!<Nest).)*?)<\/Nest>/s, (_, guard, child) => {
      return `<Hosted index="${inner.push(load(child)) - 1}"${guard}/>`;
    });
  }
  const stage = rig(outer, { nodes, seed: 1, windDownMs: 100, blackboard: { g: true } });
  const lists = { runs: [], work: [], unstopped: [], faults: [], started: new Map(), books: new Map() };
  Object.assign(stage.env, { tree: stage.tree, plain: load(xml), inner, ...lists });
  return stage;
}

async function perform({ tree, env, clock, calls }, [kind, number]) {
  env.step++;
  let status;
  try {
    if (kind in SETTLE) for (const work of env.work.splice(number % (env.work.length || 1), 1)) SETTLE[kind](work, env);
    else if (kind !== "wait") status = tree[kind]();
  } catch (error) {
    expect(error).toBeInstanceOf(NodeError);
    status = "ERROR";
  }
  tree.resume();
  await clock.advance(kind === "wait" ? number * 30 : 0);
  expect(env.faults).toEqual([]);
  expect(env.runs.flatMap(({ node, overlaps }) => (overlaps ? [[node.path, overlaps.node.path]] : []))).toEqual([]);
  expect(tree.blackboard.get("out")?.isLate).not.toBe(true);
  const isOrphan = (node) => tree.status(node) === "RUNNING" && node.parent && tree.status(node.parent) !== "RUNNING";
  const orphans = tree.blueprint.nodes.filter((node) => isOrphan(node) && !/^(Finally|Saga)$/.test(node.parent.id));
  expect(orphans.map(({ path }) => path)).toEqual([]);
  return [status, calls()];
}

/** Halts the tree and lets all its work end well. */
async function finish(stage) {
  await perform(stage, ["halt"]);
  let isSettled = false;
  const done = () => {
    isSettled = true;
  };
  stage.tree.settled().then(done, done);
  for (let turn = 0; turn < 300 && (!isSettled || stage.env.work.length > 0); turn++) {
    await perform(stage, [stage.env.work.length > 0 ? "succeed" : "wait", 1]);
  }
  return isSettled;
}

async function play(xml, actions, isWatched) {
  const stage = setUp(xml);
  if (isWatched) {
    stage.tree.observe(() => {});
    stage.tree.intercept(() => true, {});
  }
  const seen = [];
  for (const action of actions) seen.push(await perform(stage, action));
  return { ...stage, seen, isSettled: await finish(stage) };
}

const options = { seed: Number(process.env.SEED ?? 2), numRuns: Number(process.env.RUNS ?? 150) };
/** A cleanup that never ends keeps `settled()` waiting. */
const mayBeEndless = (xml) =>
  /KeepRunning|WaitUntil|SingleTrigger|RateController|Pipeline|Nonblocking|Reactive|WhileDo/.test(xml);

// An unhandled rejection fails the whole run of the tests, so there is no assertion for it here.
test("no two actions overlap, even when stops fail; nothing late lands; watching changes nothing", async () => {
  await fc.assert(
    fc.asyncProperty(trees, stepsOf([...kinds, "reject"]), async (xml, actions) => {
      const [plain, watched] = [await play(xml, actions, false), await play(xml, actions, true)];
      expect(watched.seen).toEqual(plain.seen);
      plain.tree.reset();
      expect(plain.env.runs.filter(({ cleanups }) => cleanups !== 1)).toEqual([]);
    }),
    options,
  );
}, 600_000);

test("every cleanup finishes and every payment is undone, exactly once, and then nothing is left", async () => {
  await fc.assert(
    fc.asyncProperty(trees, stepsOf(kinds), fc.boolean(), async (xml, actions, isWatched) => {
      const { env, clock, isSettled } = await play(xml, actions, isWatched);
      if (!isSettled) return void expect(mayBeEndless(xml)).toBe(true);
      expect([...env.books].filter(([, open]) => open !== 0)).toEqual([]);
      expect(env.runs.filter(({ cleanups }) => cleanups !== 1)).toEqual([]);
      expect(clock.pending).toBe(0);
    }),
    options,
  );
}, 600_000);

test("a bounded Retry ends, even if the work of its timed-out attempts never does", async () => {
  const actions = fc.constantFrom("Async", "Steps", "Polled");
  await fc.assert(
    fc.asyncProperty(
      actions,
      fc.integer({ min: 1, max: 60 }),
      fc.integer({ min: 1, max: 5 }),
      async (id, ms, attempts) => {
        const child = `<ForceFailure><Timeout msec="${ms}"><${id} name="a"/></Timeout></ForceFailure>`;
        const { tree, clock, env } = setUp(
          `<RetryUntilSuccessful num_attempts="${attempts}">${child}</RetryUntilSuccessful>`,
        );
        const result = tree.run();
        await clock.advance(600);
        expect(await result).toBe("FAILURE");
        expect(env.faults).toEqual([]);
      },
    ),
    { seed: 3, numRuns: 40 },
  );
});
