// The activities. Each gets its node's inputs, and returns its outputs.
import { setTimeout } from "node:timers/promises";
import { ApplicationFailure, activityInfo } from "@temporalio/activity";

const WORK_MS = 400;

// Temporal may run an activity more than once, always with the same key. So a step takes effect once only if the
// service behind it remembers the keys. A real one keeps these two in its database.
const results = new Map();
const standing = new Set();
let serial = 0;

const orderId = () => activityInfo().workflowExecution.workflowId;
const say = (text) => console.log(`${orderId().padEnd(9)} ${text}`);

async function perform({ key, signal }, deed, outputs) {
  // A halt aborts the signal. Up to here nothing has happened, so there is nothing to undo.
  await setTimeout(WORK_MS, undefined, { signal });
  if (!results.has(key)) {
    results.set(key, outputs);
    standing.add(`${orderId()} ${activityInfo().activityType}`);
    say(deed);
  }
  return results.get(key);
}

/** An undoing does nothing if its step never took effect, or is undone already. */
async function undo(step, deed) {
  await setTimeout(WORK_MS);
  if (standing.delete(`${orderId()} ${step}`)) say(`undo: ${deed}`);
}

export const activities = {
  Reserve: ({ item }, call) => perform(call, `reserved a ${item}`),
  Charge: ({ price }, call) => perform(call, `charged $${price}`),
  Pick({ item }, call) {
    // Temporal tries again after any other error. This one makes the node FAILURE at once.
    if (item === "vase") throw ApplicationFailure.nonRetryable("the vase is broken");
    return perform(call, `picked the ${item}`, { tote: `tote-${++serial}` });
  },
  Pack: ({ tote }, call) => perform(call, `packed ${tote}`, { parcel: `parcel-${++serial}` }),
  Ship: ({ parcel }, call) => perform(call, `shipped ${parcel}`),
  Thank: (_, call) => perform(call, "thanked the customer"),

  Release: () => undo("Reserve", "released"),
  Refund: () => undo("Charge", "refunded"),
  PutBack: () => undo("Pick", "put back"),
  Unpack: () => undo("Pack", "unpacked"),
  Recall: () => undo("Ship", "recalled"),
};
