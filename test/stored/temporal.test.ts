// Running workflows replay through each new release, so it must give the same commands. This needs no server.
import { readFileSync } from "node:fs";
import { bundleWorkflowCode, DefaultLogger, Runtime, Worker } from "@temporalio/worker";
import { beforeAll, expect, test } from "vitest";
import { inProject } from "../support/cli.ts";

const folder = inProject("test/stored/temporal-1");
const stored = readFileSync(`${folder}/histories.jsonl`, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
let workflowBundle;

beforeAll(async () => {
  const logger = new DefaultLogger("ERROR");
  Runtime.install({ logger, telemetryOptions: { logging: { filter: "ERROR" } } });
  workflowBundle = await bundleWorkflowCode({ workflowsPath: `${folder}/workflows.js`, logger });
});

test("the stored histories of workflows replay", async () => {
  const histories = stored.map(({ name, history }) => ({ workflowId: name, history }));
  const results = [];
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, histories)) {
    results.push([workflowId, error?.message]);
  }
  expect(results).toEqual(stored.map(({ name }) => [name, undefined]));
}, 120_000);

test("a history with another step does not", async () => {
  const history = JSON.parse(JSON.stringify(stored[0].history).replace('{"name":"Do"}', '{"name":"Other"}'));
  await expect(Worker.runReplayHistory({ workflowBundle }, history)).rejects.toThrow(/Other/);
});
