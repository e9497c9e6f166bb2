import fc from "fast-check";
import { asyncAction, generatorAction, NodeError, output, statefulAction, t } from "tickwood";
import { expect, test } from "vitest";
import { randomTree } from "../support/random-trees.ts";
import { rig } from "../support/rig.ts";

const ports = { out: output(t.any, { default: "{out}" }) };

function areInOneParallel(a, b) {
  const above = (node) => (node ? [node, ...above(node.parent)] : []);
  return (
    a !== b &&
    above(a)
      .find((node) => above(b).includes(node))
      .id.startsWith("Parallel")
  );
}

/** Notes a start: nothing that this action must wait for may be winding down, unless it is a cleanup in a halt. */
function begin(context, env, mayBeTriedFirst = false) {
  const node = env.tree.blueprint.nodes.find(({ name }) => name === context.name);
  const run = { node, context, cleanups: 0, ended: false };
  env.runs.push(run);
  const isCleanup = (each) => each && (["Finally", "TryCatch"].includes(each.parent?.id) || isCleanup(each.parent));
  const slow = env.work.find((work) => work.run.ended && !areInOneParallel(work.run.node, node));
  if (slow && !mayBeTriedFirst && !isCleanup(node)) env.faults.push(`${node.path} overlaps ${slow.run.node.path}`);
  context.defer(() => {
    run.cleanups++;
    run.ended = true;
  });
  return run;
}

const later = (env, run) => new Promise((resolve, reject) => env.work.push({ run, resolve, reject }));

const nodes = [
  asyncAction("Async", {
    ports,
    failOn: (error) => error.message === "expected",
    async run(context, env) {
      const run = begin(context, env);
      const result = await later(env, run);
      context.outputs.out = { isLate: run.ended };
      run.result = result ? "SUCCESS" : "FAILURE";
      return result;
    },
  }),
  generatorAction("Steps", {
    *run(context, env) {
      const run = begin(context, env);
      context.defer(() => later(env, run));
      yield;
      yield;
      return env.step % 2 === 0;
    },
  }),
  statefulAction("Polled", {
    onStart(context, env) {
      env.polled.set(context, begin(context, env, true));
      return "RUNNING";
    },
    onRunning: (_, env) => ["RUNNING", "RUNNING", "SUCCESS", "FAILURE"][env.step % 4],
    onHalted: (context, env) => later(env, env.polled.get(context)),
  }),
];

const leaves = fc.constantFrom(
  "Async",
  "Async",
  "Steps",
  "Polled",
  'Sleep msec="20"',
  'Cond plan="SSF"',
  'Cond plan="FFS"',
);
const kinds = [...Array(6).fill("tick"), "halt", "pause", "wait", "succeed", "succeed", "fail", "decline", "reject"];
const steps = fc.array(fc.tuple(fc.constantFrom(...kinds), fc.nat(5)), { minLength: 25, maxLength: 40 });

const SETTLE = {
  succeed: (work) => work.resolve(true),
  fail: (work) => work.resolve(false),
  decline: (work) => work.reject(new Error("expected")),
  reject: (work) => work.reject(new Error("broke")),
};

function setUp(xml) {
  const stage = rig(xml, { nodes, seed: 1, windDownMs: 100, blackboard: { g: true } });
  const { tree, env } = stage;
  Object.assign(env, { tree, runs: [], work: [], faults: [], polled: new Map() });
  tree.intercept((node) => node.id === "Async", {
    after(node, status) {
      const run = env.runs.findLast((each) => each.node === node);
      if (status === "SUCCESS" && run.result !== status) env.faults.push("late result");
    },
  });
  return stage;
}

async function perform({ tree, env, clock }, [kind, number]) {
  env.step++;
  try {
    if (kind in SETTLE) env.work.splice(number % (env.work.length || 1), 1).forEach(SETTLE[kind]);
    else if (kind !== "wait") tree[kind]();
  } catch (error) {
    expect(error).toBeInstanceOf(NodeError);
  }
  tree.resume();
  await clock.advance(kind === "wait" ? number * 30 : 0);
  expect(env.faults).toEqual([]);
  expect(tree.blackboard.get("out")?.isLate).not.toBe(true);
}

// An unhandled rejection fails the whole run of the tests, so there is no assertion for it here.
test("cleanups run once, nothing late lands, and no action overlaps a wind-down that it must wait for", async () => {
  await fc.assert(
    fc.asyncProperty(randomTree(leaves), steps, async (xml, actions) => {
      const stage = setUp(xml);
      for (const action of [...actions, ["halt"]]) await perform(stage, action);
      for (const work of stage.env.work) work.resolve(true);
      await stage.tree.settled();
      await stage.flush();
      expect(stage.env.runs.filter(({ cleanups }) => cleanups !== 1)).toEqual([]);
      expect(stage.clock.pending).toBe(0);
    }),
    { seed: 2, numRuns: Number(process.env.RUNS ?? 300) },
  );
});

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
