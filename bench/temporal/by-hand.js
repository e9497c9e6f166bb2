// The missions as a careful user of Temporal's SDK would write them without a tree.
import {
  ApplicationFailure,
  CancellationScope,
  condition,
  defineSignal,
  proxyActivities,
  setHandler,
} from "@temporalio/workflow";

const steps = proxyActivities({
  startToCloseTimeout: "1m",
  heartbeatTimeout: "10s",
  // As a tree does: nothing is undone before the step in flight has stopped.
  cancellationType: "WAIT_CANCELLATION_COMPLETED",
});

export async function stepsByHand({ item }, count) {
  for (let done = 0; done < count; done++) await steps.reserve({ item });
}

export async function orderByHand({ item, price, approved, patience }) {
  setHandler(defineSignal("approve"), () => {
    approved = true;
  });
  const undoings = [];
  try {
    await steps.reserve({ item });
    undoings.unshift(steps.release);
    await steps.charge({ price });
    undoings.unshift(steps.refund);
    const { tote } = await steps.pick({ item });
    undoings.unshift(steps.putBack);
    const { parcel } = await steps.pack({ tote });
    undoings.unshift(steps.unpack);
    if (price >= 500 && !(await condition(() => approved, patience))) throw new ApplicationFailure("Not approved.");
    await steps.ship({ parcel });
    return { tote, parcel };
  } catch (error) {
    for (const undo of undoings) await CancellationScope.nonCancellable(() => undo());
    throw error;
  }
}
