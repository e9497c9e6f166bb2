import { fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { CancelledFailure, WorkflowFailedError, WorkflowNotFoundError } from "@temporalio/client";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { expect, onTestFinished, test } from "vitest";
import { inBatches } from "../../bench/temporal/in-batches.js";
import { treeWorker } from "../../src/node/temporal-worker/index.ts";
import { setEntries } from "../../src/temporal/messages.ts";
import { folderWith, inProject } from "../support/cli.ts";
import { onTemporal } from "../support/temporal.ts";
import { startLedger } from "./survival/ledger.ts";

/** From 50 up. */
const COUNT = Number(process.env.MISSIONS ?? 1000);
const STEPS = { old: ["Reserve", "Charge", "Ship"], new: ["Reserve", "Charge", "Insure", "Ship"] };
/** So many steps are between their effect and its answer when a blow falls. */
const HELD = Math.min(COUNT / 10, 40);

const ids = Array.from({ length: COUNT }, (_, number) => `mission-${number}`);
const [early, during, late] = [
  ids.slice(0, 0.9 * COUNT),
  ids.slice(0.9 * COUNT, 0.95 * COUNT),
  ids.slice(0.95 * COUNT),
];

/** Missions wait for a signal after their first step, so that however fast the machine is, each blow hits many. */
const waves = [0, 1, 2, 3].map((wave) => early.filter((_, number) => number % 4 === wave));

/** Some missions meet a fate at one step: a cancel that comes too late to stop it, one that stops it, or a refusal. */
const fates = new Map(
  ids.flatMap((id, number) => {
    const kind = ["overtaken", "stuck", "refused"][number % 16];
    return kind === undefined ? [] : [[id, { kind, step: STEPS.old[Math.floor(number / 16) % 3] }]];
  }),
);
const fateAt = ({ mission, step }) => (fates.get(mission)?.step === step ? fates.get(mission).kind : undefined);

/** All the effects that a mission must have, in order, and its ending. */
function storyOf(steps, fate) {
  if (fate === undefined) return [...steps, "SUCCESS"];
  const done = steps.slice(0, steps.indexOf(fate.step) + (fate.kind === "overtaken" ? 1 : 0));
  const undone = done.toReversed().map((step) => `Undo${step}`);
  return [...done, ...undone, fate.kind === "refused" ? "TreeFailure" : "CANCELLED"];
}

async function release(name) {
  const folder = inProject(`test/temporal/survival/${name}`);
  const logger = new DefaultLogger("ERROR");
  const { workflowsPath, bundlerOptions } = treeWorker({ workflowsPath: join(folder, "workflows.js") });
  const { code } = await bundleWorkflowCode({ workflowsPath, ...bundlerOptions, logger });
  return { folder, codePath: join(folderWith({ "bundle.js": code }), "bundle.js") };
}

async function startWorker(settings) {
  const child = fork(inProject("test/temporal/survival/worker.js"), [JSON.stringify(settings)], { execArgv: [] });
  const exited = once(child, "exit");
  async function stop(signal) {
    child.kill(signal);
    await exited;
  }
  onTestFinished(() => stop("SIGKILL"));
  await Promise.race([once(child, "message"), exited.then(() => Promise.reject(new Error("A worker did not start.")))]);
  return { pid: child.pid, stop };
}

async function endingOf(handle) {
  try {
    return (await handle.result()).status;
  } catch (error) {
    if (!(error instanceof WorkflowFailedError)) throw error;
    return error.cause instanceof CancelledFailure ? "CANCELLED" : (error.cause.type ?? error.cause.message);
  }
}

/** Whether the first attempt at a step has told the server that it stopped. A blow may prevent that. */
async function hasConfirmedStop(handle) {
  const { events } = await handle.fetchHistory();
  const stop = events.find((event) => event.activityTaskCanceledEventAttributes)?.activityTaskCanceledEventAttributes;
  return events[Number(stop?.startedEventId) - 1]?.activityTaskStartedEventAttributes.attempt === 1;
}

onTemporal(
  "a fleet",
  (server) => {
    test(`of ${COUNT} missions outlives a killed worker, a restart of the server and a deploy`, async ({
      signal,
      annotate,
    }) => {
      async function tell(id, send) {
        while (!signal.aborted) {
          try {
            return await send(server.client.workflow.getHandle(id));
          } catch (error) {
            if (error instanceof WorkflowNotFoundError) return;
            // The server is being restarted.
            await setTimeout(200);
          }
        }
      }
      const cancels = new Map();
      function cancel(id) {
        const send = (handle) => handle.cancel();
        if (!cancels.has(id)) cancels.set(id, tell(id, send));
        return cancels.get(id);
      }
      const start = (some, isFree = (_) => true) =>
        inBatches(some, 10, (workflowId) => {
          const args = [{ blackboard: { go: isFree(workflowId) } }];
          return server.client.workflow.start("mission", { taskQueue: "missions", workflowId, args });
        });
      // Some have ended by then.
      const letGo = (some) =>
        inBatches(some, 10, (id) => tell(id, (handle) => handle.signal(setEntries, { go: true })));

      const ledger = await startLedger({
        judge(call) {
          const kind = fateAt(call);
          if (kind === "overtaken" || kind === "stuck") cancel(call.mission);
          return kind === "overtaken" ? undefined : kind;
        },
        // No mission gets past a step before the server has taken its cancel.
        beforeAnswer: ({ mission }) => cancels.get(mission),
      });
      const isPlain = (id) => !fates.has(id) && !cancels.has(id);
      const underWay = () => early.filter((id) => isPlain(id) && ledger.effects.get(id)?.includes("Ship") === false);
      const plainHeld = () => ledger.held.filter(({ mission }) => isPlain(mission));
      async function runOn(effects) {
        ledger.allow(effects);
        await ledger.until(() => plainHeld().length >= HELD);
        expect(underWay().length).toBeGreaterThanOrEqual(COUNT / 10);
      }
      const worker = (version) => startWorker({ address: server.address, ledger: ledger.url, ...version });

      const [old, edited] = await Promise.all([
        release("old"),
        release("new"),
        start(early, (id) => waves[0].includes(id)),
      ]);
      const workers = await Promise.all([worker(old), worker(old)]);

      // kill -9. Half of the missions whose steps die with the worker are cancelled before anyone knows of the effect.
      await runOn(0.9 * COUNT);
      const heldBy = ({ pid }) => plainHeld().filter((call) => call.pid === pid);
      workers.sort((a, b) => heldBy(b).length - heldBy(a).length);
      await workers[0].stop("SIGKILL");
      const lost = heldBy(workers[0]);
      const [orphaned, retried] = [0, 1].map((half) => lost.filter((_, index) => index % 2 === half));
      const orphans = new Map(orphaned.map(({ mission, step }) => [mission, { kind: "overtaken", step }]));
      await Promise.all(Array.from(orphans.keys(), cancel));
      workers[0] = await worker(old);

      // The server is killed, and steps end while it is away.
      await letGo(waves[1]);
      await runOn(COUNT / 25);
      await server.restart(() => ledger.allow(0));

      // A deploy, one worker at a time. Meanwhile the old one gets tasks of missions that began with the new tree.
      await letGo(waves[2]);
      await runOn(COUNT / 25);
      const begun = new Set(ledger.effects.keys());
      ledger.allow(Infinity);
      for (const [index, next] of [during, late].entries()) {
        await workers[index].stop("SIGTERM");
        workers[index] = await worker(edited);
        await start(next);
      }
      await letGo(waves[3]);

      const wrong = await inBatches(ids, 10, async (id) => {
        const handle = server.client.workflow.getHandle(id);
        const ending = await endingOf(handle);
        const effects = ledger.effects.get(id) ?? [];
        const fate = fates.get(id) ?? orphans.get(id);
        const isNew = !begun.has(id) && (late.includes(id) || effects.includes("Insure"));
        const expected = storyOf(STEPS[isNew ? "new" : "old"], fate);
        // Where nobody can know that the stuck step did nothing, it may be undone too.
        const spare = fate?.kind === "stuck" && !(await hasConfirmedStop(handle)) && `Undo${fate.step}`;
        const actual = [...effects.filter((effect) => effect !== spare), ending];
        return String(actual) === String(expected) ? [] : `${id} (${fate?.kind}): ${actual}, and not ${expected}`;
      });
      expect(wrong.flat()).toEqual([]);

      // The blows did hit.
      expect(orphaned.length).toBeGreaterThan(0);
      expect(retried.length).toBeGreaterThan(0);
      expect(retried.filter(({ key }) => ledger.attempts.get(key) < 2)).toEqual([]);
      const twice = [...ledger.attempts.values()].filter((attempts) => attempts > 1).length;
      await annotate(`${ledger.count} effects, ${twice} of them attempted twice or more; ${cancels.size} cancels`);
    }, 900_000);
  },
  // The operating system outlives the server here, so its database need not wait for the disk.
  { durable: true, flags: ["--sqlite-pragma", "journal_mode=WAL", "--sqlite-pragma", "synchronous=OFF"] },
);
