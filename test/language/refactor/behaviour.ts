// Runs a project on the real engine, before and after a refactoring.

import { createTree, inout, input, output } from "tickwood";
import { nav2Controls } from "tickwood/nav2";
import { VirtualClock } from "tickwood/testing";
import { define } from "../../../src/define/definition.ts";
import { applyEdits } from "../../../src/model/text-edit.ts";
import { givenPorts } from "../../../src/stand-ins/undefined-nodes.ts";
import { inBraces } from "../../../src/xml/format3/subtrees.ts";
import { loadDescription } from "../../../src/xml/load.ts";

export function randomness(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const below = (count) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((((state ^ (state >>> 15)) >>> 0) / 2 ** 32) * count);
  };
  return { below, pick: (items) => items[below(items.length)] };
}

const TEXT = { name: "std::string", textual: true, parse: String, accept: String, format: String };
const PORTS = { input, inout, output };

/**
 * A leaf notes what its ports read, writes new numbers to all that are not inputs, and answers by chance. A port that
 * no model describes does both. `original` gives the name that a type or a port had before a rename.
 */
function mock(node, model, original) {
  // Nav2's recoveries only count themselves in that entry.
  const declared = (model?.ports ?? []).flatMap(({ name }) => (name === "number_recoveries" ? [] : name));
  const names = [...new Set([...givenPorts(node), ...declared])];
  names.sort((a, b) => (original(a) < original(b) ? -1 : 1));
  const ports = Object.fromEntries(
    names.map((name) => {
      const port = model?.ports.find((each) => each.name === name);
      const type = { ...TEXT, textual: port === undefined || /string$/i.test(port.type ?? "") };
      return [name, PORTS[port?.direction ?? "inout"](type, { optional: true, default: port?.default })];
    }),
  );
  // The loader does this to the bare outputs of format 3, if it has the definition before it reads the file.
  for (const port of node.format === 3 ? node.attributes : [])
    if (ports[port.name]?.direction === "output" && port.value !== "") port.value = inBraces(port.value);
  if (node.children.length > 0) return define(node.id, "control", { ports, proceedOn: "SUCCESS" });
  const isCondition = (model?.category ?? node.category) === "Condition";
  function tick({ inputs, outputs }, { trace, random }) {
    const read = names.filter((name) => ports[name].direction !== "output").map((name) => inputs[name]);
    trace.push(`${original(node.id)}(${read.join()})`);
    for (const name of names) if (ports[name].direction !== "input") outputs[name] = random.below(100);
    return random.pick(["SUCCESS", "SUCCESS", "SUCCESS", "SUCCESS", "FAILURE", isCondition ? "SUCCESS" : "RUNNING"]);
  }
  const onHalted = (_, { trace }) => void trace.push(`${original(node.id)} halted`);
  return define(node.id, isCondition ? "condition" : "action", {
    ports,
    tick,
    ...(!isCondition && { onStart: tick, onHalted }),
  });
}

/** What a file's main tree, or the one called `main`, does when the program sets `keys`. Nothing if it does not load. */
export function behaviour(project, { path, main, keys = [], original = (name) => name }) {
  let blueprint;
  try {
    const { sources } = project;
    const standIn = (node) => mock(node, sources.findType(node.id, sources.at(path)), original);
    blueprint = loadDescription(project.workspace.describe(path), { nodes: nav2Controls, standIn, tree: main });
  } catch (error) {
    if (error.name !== "LoadError") throw error;
    return { problem: error.message };
  }
  const trace = [];
  for (const seed of [1, 2]) {
    const clock = new VirtualClock();
    const blackboard = keys.map((key, index) => [key, 100 + index]);
    const tree = createTree(blueprint, { env: { trace, random: randomness(seed) }, clock, blackboard, onReport() {} });
    for (let tick = 0; tick < 12; tick++) {
      try {
        if (tick === 7) tree.halt();
        trace.push(tree.tick());
      } catch (error) {
        trace.push(error.name);
      }
      clock.jump(400);
    }
    trace.push(keys.map((key) => tree.blackboard.get(key)).join());
  }
  return { trace };
}

export const textOf = (project, path) => project.sources.at(path).root.file.text;

/** Applies the changes as unsaved text. The result takes them back. */
export function apply(project, changes) {
  const before = changes.map(({ path }) => textOf(project, path));
  for (const [index, { path, edits }] of changes.entries()) project.setText(path, applyEdits(before[index], edits));
  return () => {
    for (const [index, { path }] of changes.entries()) project.setText(path, before[index]);
  };
}
