import { readFileSync } from "node:fs";
import { createTree, LoadError, loadXml, NodeError } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";
import { describe, expect, test } from "vitest";
import { plannedLeaves } from "../support/planned-leaves.ts";

const load = (xml) =>
  loadXml(xml, {
    nodes: [...plannedLeaves, ...nav2Controls],
    enums: { RED: 1, GREEN: 2 },
    tree: "Main",
  });

function perform(tree, action) {
  try {
    return tree[action]();
  } catch (error) {
    if (error instanceof NodeError) return "ERROR";
    throw error;
  }
}

function agrees(actual, expected) {
  if (typeof expected !== "number") return (actual ?? null) === expected;
  return typeof actual !== "string" && Math.abs(Number(actual) - expected) <= 1e-9;
}

/** Plays the steps, and gives them back with what really happened in place of what was expected. */
function play(blueprint, steps, preemption, watch) {
  const env = { step: 0, calls: [] };
  const clock = new VirtualClock();
  const tree = createTree(blueprint, { env, clock, preemption });
  watch(tree);
  return steps.map((step, index) => {
    Object.assign(env, { step: index, calls: [] });
    clock.jump(step.wait ?? 0);
    for (const [key, value] of Object.entries(step.set ?? {})) tree.blackboard.set(key, value);
    const status = perform(tree, step.do);
    const entries = Object.entries(step.get ?? {}).map(([key, expected]) => {
      const actual = tree.blackboard.get(key);
      return [key, agrees(actual, expected) ? expected : actual];
    });
    return { ...step, status, calls: env.calls, get: step.get && Object.fromEntries(entries) };
  });
}

// An interceptor makes each tick walk down from the root, which must lead to the same place as resuming does.
const watchers = [() => {}, (tree) => tree.observe(() => {}), (tree) => tree.intercept(() => true, {})];

describe.each(["laws", "control", "blackboard", "scripts", "nav2", "preemption"])("%s", (file) => {
  const lines = readFileSync(new URL(`cases/${file}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  for (const { id = file, why, xml, order, loadError, steps } of lines.map((line) => JSON.parse(line))) {
    test(why ?? id, () => {
      if (loadError) return expect(() => load(xml)).toThrow(LoadError);
      const blueprint = load(xml);
      for (const preemption of order ? [order] : ["halt-first", "start-first"]) {
        for (const watch of watchers) expect(play(blueprint, steps, preemption, watch), xml).toEqual(steps);
      }
    });
  }
});
