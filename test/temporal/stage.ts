import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { ApplicationFailure, activityInfo } from "@temporalio/activity";
import { bundleWorkflowCode, DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { afterAll, beforeAll, vi } from "vitest";
import { treeWorker } from "../../src/node/temporal-worker/index.ts";
import { inProject } from "../support/cli.ts";

export const Do = (step) => `<Do step="${step}"/>`;
export const document = (body) => `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree></root>`;

const aborted = (signal) => (signal.aborted ? Promise.resolve() : once(signal, "abort"));

/** What the activity of a mission does. The words in the name of the step say how it behaves. */
async function play({ calls, log, opened }, { step, value }, { key, signal }) {
  const { attempt, workflowExecution } = activityInfo();
  const isFirst = !log.includes(step);
  calls.push({ step, value, key, run: workflowExecution.runId, at: Date.now() });
  log.push(step);
  if (step === "refuse") throw ApplicationFailure.nonRetryable("no");
  if (step === "broken" || (step.startsWith("flaky") && attempt === 1)) throw new Error("out of order");
  if (step === "stubborn" || (step === "stubborn once" && isFirst)) await aborted(signal);
  if (step === "lost" && isFirst) throw ApplicationFailure.create({ message: "lost", nextRetryDelay: "1h" });
  if (step.startsWith("after")) {
    // It outlasts the other loop's step, so that one of the two always runs, unless the tree starts no more.
    const { length } = calls;
    for (let waits = 0; calls.length === length && waits < 10; waits++) await setTimeout(30);
  }
  if (step.endsWith("gate") || step === "slow to stop") {
    await Promise.race([opened, aborted(signal)]);
    // Longer than a tree's usual windDownMs.
    if (step === "slow to stop") await setTimeout(5500);
    if (signal.aborted) log.push(`${step} stopped`);
    signal.throwIfAborted();
  }
  return { out: `${step}:${value}` };
}

/** Gives a suite two deploys of the workflows in `programs`, a worker for the first, and missions to watch. */
export function stage(server) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-trees-"));
  const missions = new Map();
  const bundles = {};
  const logs = [];
  let connection: NativeConnection;
  let shared: Worker;
  let running: Promise<void>;

  async function runWorker({ taskQueue = randomUUID(), ...options } = {}) {
    const activities = { Do: (...given) => play(missions.get(activityInfo().workflowExecution.workflowId), ...given) };
    const worker = await Worker.create({
      connection,
      taskQueue,
      workflowBundle: bundles.first,
      ...treeWorker({ folder, activities }),
      stickyQueueScheduleToStartTimeout: "2s",
      shutdownGraceTime: "10s",
      ...options,
    });
    return { worker, taskQueue, run: (work) => worker.runUntil(work) };
  }

  beforeAll(async () => {
    const logger = new DefaultLogger("WARN", ({ message, meta }) =>
      logs.push(`${message} ${meta?.error ?? meta?.failure ?? ""}`),
    );
    Runtime.install({
      logger,
      telemetryOptions: { logging: { filter: { core: "WARN", other: "ERROR" }, forward: {} } },
    });
    for (const name of ["first", "second"]) {
      const workflowsPath = inProject(`test/temporal/programs/${name}.js`);
      const preloadModules = name === "second" ? [] : treeWorker({ workflowsPath }).bundlerOptions.preloadModules;
      bundles[name] = await bundleWorkflowCode({ workflowsPath, logger, preloadModules });
    }
    connection = await NativeConnection.connect({ address: server.address });
    shared = (await runWorker({ taskQueue: "shared" })).worker;
    running = shared.run();
  });

  afterAll(async () => {
    shared?.shutdown();
    await running;
    await connection?.close();
    rmSync(folder, { recursive: true });
  });

  function write(file, text) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text);
  }

  async function startType(type, options = {}) {
    const workflowId = randomUUID();
    const mission = { calls: [], log: [] };
    mission.opened = new Promise((resolve) => Object.assign(mission, { open: resolve }));
    missions.set(workflowId, mission);
    const handle = await server.client.workflow.start(type, { workflowId, taskQueue: "shared", ...options });
    const events = async () =>
      (await handle.fetchHistory()).events.map((event) => event.attributes.replace("EventAttributes", ""));
    const failure = () => handle.result().catch(({ cause }) => cause);
    const find = (step) => mission.calls.find((call) => call.step === step);
    return {
      ...handle,
      ...mission,
      file: type,
      events,
      failure,
      count: async (type) => (await events()).filter((each) => each === type).length,
      steps: () => mission.calls.map(({ step }) => step),
      runs: () => new Set(mission.calls.map(({ run }) => run)).size,
      began: (step) => vi.waitUntil(() => find(step), { timeout: 45_000, interval: 20 }),
      ending: () => failure().then(async () => (await handle.describe()).status.name),
    };
  }

  function start(body, blackboard = {}, options = {}) {
    const file = `${randomUUID()}.xml`;
    write(file, document(body));
    return startType(file, { args: [{ blackboard }], ...options });
  }

  return { start, startType, write, bundles, runWorker, logs };
}
