import { asyncAction, createTree, loadXml } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";
import { plannedLeaves } from "./planned-leaves.ts";

export const inRoot = (main, others = "") =>
  `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree>${others}</root>`;

/** An async action that the test settles by hand, through `env.jobs[name]`. It ignores its signal, as slow work does. */
export const Job = asyncAction("Job", {
  run: (context, env) =>
    new Promise((resolve, reject) => {
      env.calls.push(`${context.name}:start`);
      env.jobs[context.name] = { context, resolve, reject };
      context.signal.addEventListener("abort", () => env.calls.push(`${context.name}:abort`));
    }),
});

/** A tree of planned leaves and jobs on a virtual clock. `tick()` gives the status and that tick's calls as one line. */
export function rig(main, { nodes = [], subtrees, enums, ...options } = {}) {
  const blueprint = loadXml(inRoot(main, subtrees), {
    nodes: [...plannedLeaves, Job, ...nav2Controls, ...nodes],
    enums,
  });
  const env = { step: 0, calls: [], jobs: {} };
  const clock = new VirtualClock();
  const reports = [];
  const tree = createTree(blueprint, { env, clock, onReport: (report) => reports.push(report), ...options });
  const calls = () => env.calls.splice(0).join(" ");
  function tick() {
    try {
      return `${tree.tick()} ${calls()}`.trim();
    } finally {
      env.step++;
    }
  }
  const ticks = (count) => Array.from({ length: count }, tick);
  return { blueprint, tree, env, clock, reports, calls, tick, ticks, jobs: env.jobs, flush: () => clock.advance(0) };
}

/** Every transition from now on, as `name:STATUS`, with `halted` for a halt. */
export function watch(tree) {
  const seen = [];
  tree.observe(({ node, to, halt }) => seen.push(`${node.name}:${halt ? "halted" : to}`));
  return seen;
}

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown.");
}
