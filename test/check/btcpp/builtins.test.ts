import { expect, test } from "vitest";
import { builtinModels } from "../../../src/model/release-nodes.ts";
import { builtinNodes, extraNodes } from "../../../src/nodes/index.ts";

test("Tickwood has the built-in nodes of BehaviorTree.CPP 4.10 with their ports, and calls all others its own", () => {
  const theirs = [...builtinModels("btcpp-4.10").values()].map(({ id, ports }) => [
    id,
    ports.map(({ name }) => name).sort(),
  ]);
  const ours = builtinNodes
    .filter((node) => !extraNodes.includes(node))
    .map(({ id, ports }) => [id, Object.keys(ports).sort()]);
  expect(Object.fromEntries(ours)).toEqual(Object.fromEntries(theirs));
});
