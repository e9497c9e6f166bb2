import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { inProject } from "../support/cli.ts";

test("steady ticks allocate nothing", () => {
  // With one thread, the compiler has finished by the time that the bytes are counted.
  const words = ["--expose-gc", "--single-threaded", inProject("test/budgets/steady-ticks.js")];
  const bytes = JSON.parse(execFileSync(process.execPath, words, { encoding: "utf8" }));
  expect(bytes).toEqual({ guards: 0, loops: 0, parallel: 0, policies: 0, scripts: 0 });
});
