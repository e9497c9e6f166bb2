// A worker process, whose activities do nothing but call the ledger.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { ApplicationFailure, activityInfo } from "@temporalio/activity";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { treeWorker } from "tickwood/temporal/worker";

const { address, ledger, folder, codePath } = JSON.parse(process.argv[2]);
process.on("disconnect", () => process.kill(process.pid, "SIGKILL"));

async function call(_, { key, signal }) {
  const { activityType: step, workflowExecution } = activityInfo();
  const body = JSON.stringify({ pid: process.pid, mission: workflowExecution.workflowId, step, key });
  const answer = await (await fetch(ledger, { method: "POST", body })).text();
  if (answer === "refused") throw ApplicationFailure.nonRetryable("refused");
  if (answer === "stuck") await setTimeout(3_600_000, undefined, { signal });
}

const names = readFileSync(`${folder}/mission.xml`, "utf8").match(/(?<=<)\w+(?=\/>)/g);
Runtime.install({ logger: new DefaultLogger("ERROR") });
const worker = await Worker.create({
  connection: await NativeConnection.connect({ address }),
  taskQueue: "missions",
  workflowBundle: { codePath },
  maxCachedWorkflows: 1000,
  // More tasks at once would only wait for the processor, and on a busy machine run out of time.
  maxConcurrentWorkflowTaskExecutions: 10,
  maxConcurrentActivityTaskExecutions: 50,
  ...treeWorker({ folder, activities: Object.fromEntries(names.map((name) => [name, call])) }),
});
process.send("ready");
await worker.run();
process.exit();
