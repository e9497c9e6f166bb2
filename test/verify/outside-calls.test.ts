import { decorator } from "tickwood";
import { verify } from "tickwood/analysis";
import { expect, test } from "vitest";
import { treeOf } from "./support.ts";

test.each([
  ["Math.random", ({ children }) => (Math.random() < 0 ? children.tick(0) : "FAILURE")],
  ["Date.now", ({ children }) => (Date.now() < 0 ? children.tick(0) : "FAILURE")],
])("nothing is proved of a control that calls %s, until it is free", (call, tick) => {
  const blueprint = treeOf("<Seldom><Parallel><A/><B/></Parallel></Seldom>", [decorator("Seldom", { tick })]);
  const exclusive = [["A", "B"]];
  expect(verify(blueprint, { exclusive })).toMatchObject({
    verdict: "incomplete",
    reasons: [expect.stringContaining(`Seldom calls ${call}`)],
  });
  expect(verify(blueprint, { exclusive, free: ["Seldom"] }).verdict).toBe("violated");
});
