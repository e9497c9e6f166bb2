import { expect, test } from "vitest";
import { packTransition } from "../../src/observe/btcpp-transitions.ts";
import { btlogHeader, parseBtlog } from "../../src/observe/btlog.ts";
import { outlineOf } from "../../src/observe/outline.ts";
import { rig } from "../support/rig.ts";

const START = Date.UTC(2026, 0, 2);
const HEADER = btlogHeader(outlineOf(rig('<Cond plan="S"/>').tree.blueprint), START);

/** A log of records `[microseconds, uid, status]`. */
function logOf(...records) {
  const view = new DataView(new ArrayBuffer(9 * records.length));
  for (const [index, record] of records.entries()) packTransition(view, 9 * index, ...record);
  return Buffer.concat([HEADER, new Uint8Array(view.buffer)]);
}

const LAST = "Its last event is 1.500 s after its start, at 2026-01-02T00:00:01.500Z.";

test.each([
  ["cut off", logOf([1.5e6, 1, 2], [2e6, 1, 0]).subarray(0, -3)],
  ["cut off", logOf([1.5e6, 1, 2], [0, 0, 0], [0, 0, 0])],
  ["damaged", logOf([1.5e6, 1, 2], [2e6, 77, 0], [3e6, 1, 0])],
])("a .btlog that is %s gives what it has, and says where it ends", (problem, bytes) => {
  const { length, cutOff, ending } = parseBtlog(bytes);
  expect([length, cutOff, ending]).toEqual([1, true, `The log is ${problem} at byte ${HEADER.length + 9}. ${LAST}`]);
});

test.each([2 ** 46, 2 ** 47 + 5, 2 ** 48 - 2 ** 42])(
  "a .btlog keeps its pace if its clocks are %i µs apart",
  (apart) => {
    const recording = parseBtlog(logOf([apart, 1, 2], [apart + 2000, 1, 0]));
    expect([recording.startedAt, ...Array.from(recording, ({ time }) => time)]).toEqual([START, 0, 2]);
  },
);
