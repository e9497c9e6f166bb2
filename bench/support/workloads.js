import { readFileSync } from "node:fs";
import { createTree, loadXml } from "tickwood";
import { leaves } from "./leaves.js";

/** `calls` and `halts` are the totals after the first frames: they prove that two engines did the same work. */
export const workloads = [
  { name: "guarded", calls: 1024, halts: 0 },
  { name: "preempt", calls: 768, halts: 255 },
  { name: "wide", calls: 256_000, halts: 0 },
  { name: "nested", calls: 186_624, halts: 0 },
  { name: "ports", calls: 25_600, halts: 0, blackboard: { v0: 1 } },
  { name: "scripts", calls: 0, halts: 0, blackboard: { v0: 1 } },
  { name: "crowd", calls: 898_108, halts: 8437, trees: 10_000 },
].map((workload) => ({
  ...workload,
  xml: readFileSync(new URL(`../workloads/${workload.name}.xml`, import.meta.url), "utf8"),
}));

export const newAgents = (count) =>
  Array.from({ length: count }, (_, index) => ({ time: 37 * index, calls: 0, halts: 0 }));

/** The trees of a workload, and the function that ticks each of them `count` times. */
export function cast({ xml, blackboard, trees: size = 1, nodes = [] }) {
  const blueprint = loadXml(xml, { nodes: [...leaves, ...nodes] });
  const agents = newAgents(size);
  const trees = agents.map((env) => createTree(blueprint, { env, blackboard }));
  return { blueprint, agents, trees, play: (count) => playFrames(trees, agents, count) };
}

function playFrames(trees, agents, count) {
  for (let frame = 0; frame < count; frame++) {
    for (let index = 0; index < trees.length; index++) {
      trees[index].tick();
      agents[index].time++;
    }
  }
}

/** Plays the first frames, and gives the totals. */
export function firstTotals({ agents, play }) {
  play(agents.length > 1 ? 16 : 256);
  const total = (field) => agents.reduce((sum, agent) => sum + agent[field], 0);
  return { calls: total("calls"), halts: total("halts") };
}

export function assertSameWork(name, actual, expected) {
  const show = ({ calls, halts, sum }) =>
    `${calls} calls, ${halts} halts${"sum" in expected ? ` and a sum of ${sum}` : ""}`;
  if (show(actual) !== show(expected)) throw new Error(`${name} made ${show(actual)}, not ${show(expected)}.`);
}
