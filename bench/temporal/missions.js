// Each mission twice, as a tree and by hand, with one worker and one way to drive both.
import { randomUUID } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { activityInfo, cancellationSignal } from "@temporalio/activity";
import { CancelledFailure, WorkflowFailedError } from "@temporalio/client";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { treeWorker } from "tickwood/temporal/worker";

const taskQueue = "bench";
const cheap = { item: "kettle", price: 30, approved: false, patience: 600_000 };
const dear = { ...cheap, price: 4000 };
/** Picking it goes on until it is cancelled. */
const STUCK = "anvil";
const picking = new EventEmitter().setMaxListeners(0);

/** Signals and cancels come when the workflow is at rest, so that a history is the same each time. */
async function untilWaiting(handle) {
  while (!(await handle.fetchHistory()).events.some((event) => event.timerStartedEventAttributes))
    await setTimeout(250);
}

const cancel = (handle) => handle.cancel();
const approve = (handle, side) =>
  side === "tree" ? handle.signal("tickwood.set", { approved: true }) : handle.signal("approve");
const order = { tree: "order", hand: "orderByHand" };

export const MISSIONS = [
  { name: "One step", tree: "oneStep", hand: "stepsByHand", more: [1], entries: { item: "kettle" }, ends: "done" },
  { name: "Ten steps", tree: "tenSteps", hand: "stepsByHand", more: [10], entries: { item: "kettle" }, ends: "done" },
  { name: "An order, shipped", ...order, entries: cheap, ends: "done" },
  { name: "Approved by a signal", ...order, entries: dear, act: approve, ends: "done" },
  { name: "Timed out, and undone", ...order, entries: { ...dear, patience: 2000 }, ends: "failed" },
  { name: "Cancelled in its wait, and undone", ...order, entries: dear, act: cancel, ends: "cancelled" },
  {
    name: "Cancelled in a step, and undone",
    ...order,
    entries: { ...cheap, item: STUCK },
    act: cancel,
    ends: "cancelled",
  },
];

async function pick({ item }) {
  if (item === STUCK) {
    picking.emit(activityInfo().workflowExecution.workflowId);
    await setTimeout(600_000, undefined, { signal: cancellationSignal() });
  }
  return { tote: "tote-1" };
}

export async function createWorker(address) {
  Runtime.install({ logger: new DefaultLogger("ERROR") });
  const nothing = async () => {};
  const work = { Pick: pick, Pack: async () => ({ parcel: "parcel-1" }) };
  for (const name of ["Reserve", "Charge", "Ship", "Release", "Refund", "PutBack", "Unpack"]) work[name] = nothing;
  const forTrees = treeWorker({
    workflowsPath: new URL("workflows.js", import.meta.url),
    folder: new URL("../../examples/fleet", import.meta.url),
    activities: work,
  });
  // Only the step that gets cancelled needs heartbeats.
  const plain = Object.entries(work).map(([name, each]) => [name[0].toLowerCase() + name.slice(1), each]);
  const activities = {
    ...forTrees.activities,
    ...Object.fromEntries(plain),
    pick: (inputs) => forTrees.activities.Pick(inputs, {}),
  };
  const connection = await NativeConnection.connect({ address });
  return Worker.create({ connection, taskQueue, ...forTrees, activities });
}

/** Runs a mission to its end, and gives its handle. `side` is "tree" or "hand". */
export async function runMission(client, mission, side) {
  const { entries, more = [], act, ends } = mission;
  const workflowId = randomUUID();
  const isPicking = entries.item === STUCK && once(picking, workflowId);
  const args = side === "tree" ? [{ blackboard: entries }] : [entries, ...more];
  const handle = await client.workflow.start(mission[side], { taskQueue, workflowId, args });
  if (act !== undefined) {
    await (isPicking || untilWaiting(handle));
    await act(handle, side);
  }
  const ending = await handle.result().then(
    () => "done",
    (error) => {
      if (!(error instanceof WorkflowFailedError)) throw error;
      return error.cause instanceof CancelledFailure ? "cancelled" : "failed";
    },
  );
  if (ending !== ends) throw new Error(`"${mission.name}" was ${ending} on the side "${side}".`);
  return handle;
}

/** The length of a mission's history as the server counts it, and the activities in it. */
export async function historyOf(client, mission, side) {
  const handle = await runMission(client, mission, side);
  const [{ historyLength, historySize }, { events }] = await Promise.all([handle.describe(), handle.fetchHistory()]);
  const steps = events.flatMap(
    (event) => event.activityTaskScheduledEventAttributes?.activityType.name.toLowerCase() ?? [],
  );
  return { events: historyLength, bytes: historySize, steps };
}
