import { condition, input, output, t } from "tickwood";
import { rosAction, rosService } from "tickwood/ros";
import { FIBONACCI } from "./support.ts";

export const fibonacciSpec = {
  type: FIBONACCI,
  ports: {
    server: input(t.string, { default: "plain" }),
    order: input(t.any),
    partial: output(t.any, { default: "{partial}" }),
    sequence: output(t.any, { default: "{sequence}" }),
  },
  server: (inputs) => inputs.server,
  goal: ({ inputs }) => ({ order: inputs.order }),
  replaceOn: ["order"],
  onFeedback({ outputs }, { sequence }) {
    outputs.partial = sequence;
  },
  onResult({ outputs }, { sequence }) {
    outputs.sequence = sequence;
  },
};

export const Fibonacci = rosAction("Fibonacci", fibonacciSpec);

export const Add = rosService("Add", {
  type: "example_interfaces/srv/AddTwoInts",
  ports: {
    server: input(t.string, { default: "add" }),
    a: input(t.any, { default: 2n }),
    timeout: input(t.number, { default: 4000 }),
    sum: output(t.number, { default: "{sum}" }),
  },
  server: (inputs) => inputs.server,
  timeoutMs: (inputs) => inputs.timeout,
  request: ({ inputs }) => ({ a: inputs.a, b: 3n }),
  onResponse({ outputs }, { sum }) {
    outputs.sum = sum;
  },
});

export const Trigger = rosService("Trigger", {
  type: "example_interfaces/srv/Trigger",
  ports: { server: input(t.string) },
  server: (inputs) => inputs.server,
});

/** Reads the entry `alarm`. */
export const Alarm = condition("Alarm", {
  ports: { alarm: input(t.any, { default: "{alarm}", optional: true }) },
  tick: ({ inputs }) => inputs.alarm === true,
});
