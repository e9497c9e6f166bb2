import { executeChild, sleep } from "@temporalio/workflow";
import { asyncAction, generatorAction, input, output, statefulAction, syncAction, t } from "tickwood";
import { activity, workflowAction } from "tickwood/temporal";

const limits = { startToCloseTimeout: "1m", retry: { initialInterval: 10, maximumAttempts: 3 } };
export const ports = { step: input(t.string), value: input(t.any, { optional: true }), out: output(t.any) };

export const Do = activity("Do", { ports, ...limits });
export const Patient = activity("Patient", { ports, ...limits, activityType: "Do", retry: { initialInterval: "1h" } });
export const Count = activity("Count", { ports: { ...ports, value: input(t.integer) }, ...limits, activityType: "Do" });

export const Once = activity("Once", { ports, ...limits, activityType: "Do", retry: { maximumAttempts: 1 } });

export const Need = activity("Need", { ports: { ...ports, value: input(t.any) }, ...limits, activityType: "Do" });
export const Brief = activity("Brief", {
  ports,
  activityType: "Do",
  startToCloseTimeout: "2s",
  retry: { maximumAttempts: 1 },
});

export const Odd = syncAction("Odd", {
  ports: { into: output(t.any) },
  tick({ outputs }) {
    outputs.into = { id: 2n ** 64n, seen: new Map([["a", new Set([Infinity])]]), none: null };
  },
});

export const Hoard = syncAction("Hoard", {
  ports: { into: output(t.any) },
  tick({ outputs }) {
    outputs.into = () => {};
  },
});

export const Boom = syncAction("Boom", {
  tick() {
    throw new Error("a bug");
  },
});

export const Poll = statefulAction("Poll", { onStart: () => "RUNNING", onRunning: () => "RUNNING" });

export const Spin = generatorAction("Spin", {
  *run() {
    for (;;) yield;
  },
});

export const Restless = statefulAction("Restless", {
  onStart: ({ wake }) => wake() ?? "RUNNING",
  onRunning: ({ wake }) => wake() ?? "RUNNING",
});

export const Instant = asyncAction("Instant", { run: async () => {} });
export const Nap = asyncAction("Nap", { run: () => sleep(300) });

export const Child = workflowAction("Child", {
  ports: { file: input(t.string) },
  run: async ({ inputs }) => (await executeChild(inputs.file)).status,
});

/** It asks for its tick only once. */
export const Ring = statefulAction("Ring", {
  state: () => ({ at: 0 }),
  onStart({ state, now, wakeAt }) {
    state.at = now + 1500;
    wakeAt(state.at);
    return "RUNNING";
  },
  onRunning: ({ state, now }) => (now >= state.at ? "SUCCESS" : "RUNNING"),
});
