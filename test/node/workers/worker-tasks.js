import { setTimeout as sleep } from "node:timers/promises";
import { threadId } from "node:worker_threads";

// `marks` is shared with the test: [0] counts starts, [1] counts the turns of a loop, [2] counts clean ends.
export default function sum({ inputs, outputs }) {
  outputs.result = inputs.value.reduce((a, b) => a + b, 0);
}

export function thread({ outputs }) {
  outputs.result = threadId;
}

export function polite({ inputs: { value: marks }, outputs, signal }) {
  Atomics.add(marks, 0, 1);
  while (!signal.aborted) Atomics.add(marks, 1, 1);
  Atomics.add(marks, 2, 1);
  outputs.result = "late";
}

export async function waiting({ inputs: { value: marks }, signal }) {
  Atomics.add(marks, 0, 1);
  await sleep(60_000, undefined, { signal }).finally(() => Atomics.add(marks, 2, 1));
}

export function deaf({ inputs: { value: marks } }) {
  if (Atomics.add(marks, 0, 1) > 0) return;
  for (;;) Atomics.add(marks, 1, 1);
}

export const declines = ({ fail }) => fail("no path");
export const exits = () => process.exit(3);

export function throws() {
  throw Object.assign(new RangeError("too far"), { code: "E_FAR" });
}

export function misspells({ outputs }) {
  outputs.reslut = 1;
}

export function givesFunction({ outputs }) {
  outputs.result = () => 1;
}

export function crashes() {
  setImmediate(() => {
    throw new Error("stray");
  });
  return new Promise(() => {});
}

/** Its cleanup lasts until the test sets marks[1]. */
export async function thorough({ inputs: { value: marks }, signal }) {
  try {
    const work = sleep(60_000, undefined, { signal });
    Atomics.add(marks, 0, 1);
    await work;
  } finally {
    Atomics.add(marks, 0, 1);
    Atomics.wait(marks, 1, 0);
    Atomics.add(marks, 2, 1);
  }
}
