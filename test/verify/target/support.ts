import { readFileSync } from "node:fs";
import { loadXml } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { StandIns } from "tickwood/testing";

/**
 * Random trees, with what BehaviorTree.CPP 4.10.0, 4.6.2, 4.5.2 and 3.8.7 did in each tick. `events` has the starts,
 * halts and results of Act, a StatefulActionNode. IDLE is an exception. Ctl is a control that did as the answers say.
 */
export const recordedRuns = readFileSync(new URL("recorded.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((text, index) => {
    const run = JSON.parse(text);
    const blueprint = loadXml(run.xml, { nodes: nav2Controls, standIn: new StandIns().standIn });
    return { ...run, line: index + 1, blueprint };
  });

/** Declares the leaves `Act`, `Sync` and `Cond` of a tree. */
export function kindsIn({ nodes }) {
  const named = (id) => (nodes.some((node) => node.id === id) ? [id] : []);
  return { stateful: named("Act"), sync: named("Sync"), conditions: named("Cond") };
}
