import { decorator, input, t } from "tickwood";
import { verify } from "tickwood/analysis";
import { expect, test } from "vitest";
import { treeOf } from "./support.ts";

test("a loop's `rounds` is asked only with all its inputs", () => {
  const seen = new Set();
  const Again = decorator("Again", {
    ports: { times: input(t.integer) },
    repeatOn: "FAILURE",
    rounds({ times }) {
      seen.add(times);
      return times;
    },
  });
  verify(treeOf('<Sequence><Script code="n := 2"/><Again times="{n}"><Work/></Again></Sequence>', [Again]));
  expect([...seen]).toEqual([2]);
});
