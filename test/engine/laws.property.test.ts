import fc from "fast-check";
import { condition, control, input, NodeError, statefulAction, syncAction, t } from "tickwood";
import { expect, test } from "vitest";
import { isCleanup, plan, randomTree } from "../support/random-trees.ts";
import { rig } from "../support/rig.ts";

const ports = { plan: input(t.string) };
const STATUSES = { S: "SUCCESS", F: "FAILURE", R: "RUNNING" };

/** X throws, and H is an emergency stop from within the tick. */
function follow({ name, inputs }, env, afterStop) {
  env.calls.push(name);
  env.onCall?.();
  const letter = inputs.plan[env.step % inputs.plan.length];
  if (letter === "X") throw new Error("broke");
  if (letter === "H") env.tree.halt();
  return STATUSES[letter] ?? afterStop;
}

function hold({ defer }, env) {
  env.held++;
  defer(() => env.held--);
}

function end(name, env) {
  if (!env.active.delete(name)) env.faults.push(`${name} ended twice`);
}

function poll(context, env) {
  if (!env.active.has(context.name)) env.faults.push(`${context.name} ran without a start`);
  const status = follow(context, env, "RUNNING");
  if (status !== "RUNNING") end(context.name, env);
  return status;
}

const nodes = [
  condition("Wait", { waitsFor: (_, env) => (env.step % 3 === 1 ? "it is early" : undefined), tick: () => true }),
  condition("Ask", { tick: (_, env) => env.step % 3 !== 0 }),
  syncAction("Do", {
    ports,
    tick(context, env) {
      hold(context, env);
      return follow(context, env, "SUCCESS");
    },
  }),
  statefulAction("Go", {
    ports,
    onStart(context, env) {
      if (env.active.has(context.name)) env.faults.push(`${context.name} started twice`);
      env.active.add(context.name);
      hold(context, env);
      return poll(context, env);
    },
    onRunning: poll,
    onHalted({ name, inputs }, env) {
      end(name, env);
      if (inputs.plan.endsWith("X")) throw new Error("broke while halting");
    },
  }),
  // These never halt or reset a child.
  control("Fickle", { tick: ({ children }, env) => children.tick(env.step % children.length) }),
  control("Forgetful", {
    tick({ children }, env) {
      if (env.step % 2 === 0) children.tick(1, { displaces: [0] });
      else if (env.step % 3 === 0) children.tick(0, { displaces: "later" });
      return "RUNNING";
    },
  }),
  control("Hasty", {
    tick(context, env) {
      hold(context, env);
      for (const index of [0, 1, 0]) context.children.tick(index);
      return ["RUNNING", "SUCCESS", "SKIPPED"][env.step % 3];
    },
  }),
  control("Deaf", {
    tick({ children }) {
      for (let index = 0; index < children.length; index++) {
        try {
          children.tick(index);
        } catch {}
      }
      return "RUNNING";
    },
  }),
];

const leaves = fc.oneof(
  fc.constantFrom("Ask", "Wait"),
  plan("SSSSSSSSFFFFXH").map((letters) => `Do plan="${letters}"`),
  { weight: 3, arbitrary: plan("RRRRRRRRRRRRSSSSFFFFXH").map((letters) => `Go plan="${letters}"`) },
);
const steps = fc.array(fc.constantFrom(...Array(8).fill("tick"), "halt", "reset", "flip", "pause"), {
  minLength: 20,
  maxLength: 30,
});

const isInCleanup = (node) => node !== undefined && (isCleanup(node) || isInCleanup(node.parent));

/** `watching` is "probed", with an interceptor too; or a number: an observer joins or leaves within every such call. */
function play(xml, actions, preemption, watching) {
  const { tree, env, clock, blueprint } = rig(xml, { nodes, preemption, seed: 1, blackboard: { g: true } });
  Object.assign(env, { tree, active: new Set(), faults: [], held: 0 });
  const reached = new Set();
  let shown;
  let stop;
  function observe() {
    shown = new Map(blueprint.nodes.map((node) => [node, tree.status(node)]));
    return tree.observe(({ node, from, to, halt }) => {
      if (shown.get(node) !== from) env.faults.push(`${node.path} left ${from}, where it never was`);
      if ((from === "RUNNING" && to === "IDLE") !== (halt !== undefined)) env.faults.push(`${node.path} has no cause`);
      shown.set(node, to);
    });
  }
  if (watching === "probed") {
    stop = observe();
    tree.intercept(() => true, { before: (node) => void reached.add(node) });
  } else if (watching !== undefined) {
    let calls = 0;
    env.onCall = () => {
      if (calls++ % watching === 0) stop = stop ? stop() : observe();
    };
  }
  return actions.map((action) => {
    env.step++;
    env.calls = [];
    reached.clear();
    clock.jump(10);
    let status;
    try {
      if (action === "flip") tree.blackboard.set("g", !tree.blackboard.get("g"));
      else status = tree[action]();
    } catch (error) {
      expect(error).toBeInstanceOf(NodeError);
      status = "ERROR";
    }
    tree.resume();
    expect(env.faults).toEqual([]);
    const running = blueprint.nodes.filter((node) => tree.status(node) === "RUNNING");
    const going = running.filter(({ id }) => id === "Go").map(({ name }) => name);
    // Only a cleanup can make an action wait to start.
    expect(going.filter((name) => env.active.has(name) || !/Finally|Saga/.test(xml)).sort()).toEqual(
      [...env.active].sort(),
    );
    const orphans = running.filter(({ parent }) => parent && tree.status(parent) !== "RUNNING");
    expect(orphans.filter((node) => !isCleanup(node))).toEqual([]);
    if (stop) expect(blueprint.nodes.filter((node) => tree.status(node) !== shown.get(node))).toEqual([]);
    const others = running.filter((node) => !isInCleanup(node));
    if (watching === "probed" && action === "tick") expect(others.filter((node) => !reached.has(node))).toEqual([]);
    const isOver = action === "halt" || action === "reset" || (status !== undefined && status !== "RUNNING");
    if (isOver) expect(action === "reset" ? running : others).toEqual([]);
    if (running.length === 0) expect(env.held).toBe(0);
    return [status, env.calls, tree.lastFailure?.path];
  });
}

test("each start meets one finish or halt, nothing unreached runs on, and watching changes nothing", () => {
  const trees = randomTree(leaves, ["Fickle", "Forgetful", "Hasty", "Deaf", "Fickle", "Forgetful"]);
  const orders = fc.constantFrom("halt-first", "start-first");
  fc.assert(
    fc.property(trees, steps, orders, fc.integer({ min: 1, max: 30 }), (xml, actions, order, every) => {
      const unwatched = play(xml, actions, order);
      for (const watching of ["probed", every]) expect(play(xml, actions, order, watching)).toEqual(unwatched);
    }),
    { seed: 1, numRuns: Number(process.env.RUNS ?? 400) },
  );
});
