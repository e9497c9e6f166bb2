import { expect, test } from "vitest";
import { canCode, codecOf } from "../../src/ros/cdr.ts";
import { fingerprint } from "../../src/ros/fingerprint.ts";
import { readStatusList } from "../../src/ros/goals/status-cdr.ts";

const point = [
  { name: "x", type: "float64" },
  { name: "w", type: "float64", fallback: 1 },
];
const codec = codecOf([
  { name: "on", type: "bool" },
  { name: "frame", type: "string" },
  { name: "points", type: point, length: "any" },
  { name: "nothing", type: [] },
  { name: "id", type: "uint8", length: 2 },
  { name: "count", type: "int64" },
]);
const hex = (bytes) => Buffer.from(bytes).toString("hex");

test("each value is aligned to its size, counted from the end of the header", () => {
  const bytes = codec.write({ on: true, frame: "é", points: [{ x: 2 }], id: [7, 8], count: -2 });
  const words = ["00010000", "01000000", "03000000c3a90000", "01000000", "0000000000000040", "000000000000f03f"];
  expect(hex(bytes)).toBe([...words, "0007080000000000", "feffffffffffffff"].join(""));
});

test("what is written reads back, with blanks and defaults for what was left out", () => {
  const points = Array.from({ length: 300 }, (_, x) => ({ x }));
  expect(codec.read(codec.write({ points, count: 2n ** 60n }))).toEqual({
    on: false,
    frame: "",
    points: points.map(({ x }) => ({ x, w: 1 })),
    nothing: {},
    id: Uint8Array.of(0, 0),
    count: 2n ** 60n,
  });
});

test("big-endian messages are read too", () => {
  expect(codecOf([{ name: "n", type: "int32" }]).read(Uint8Array.of(0, 0, 0, 0, 0, 0, 1, 2))).toEqual({ n: 258 });
});

test.each([
  [{ count: 1.5 }, "count takes int64, not 1.5"],
  [{ id: [1, 256] }, "id takes uint8, not 256"],
  [{ id: [1] }, "id takes 2 items, not 1"],
  [{ frame: 5 }, "frame takes text, not 5"],
  [{ points: [{ x: "far" }] }, "x takes a number, not far"],
  [{ points: {} }, "points takes an array"],
])("%j is refused", (message, words) => {
  expect(() => codec.write(message)).toThrow(words);
});

test("a type with wide text is left to rclnodejs", () => {
  expect([canCode(point), canCode([{ name: "inner", type: [{ name: "text", type: "wstring" }] }])]).toEqual([
    true,
    false,
  ]);
});

test("fingerprints tell apart what differs in one value or in its nesting", () => {
  const values = [[1, 2], [2, 1], [[1], 2], [1, 2.000000001], ["1", "2"], ["12"], [], undefined];
  expect(new Set(values.map(fingerprint)).size).toBe(values.length);
  expect(fingerprint({ poses: [{ x: 1 }] })).toBe(fingerprint({ poses: [{ x: 1 }] }));
});

test("a list of goals is read as rclpy has serialized it, where a UUID follows a status with no padding", () => {
  const entries = [`${"11".repeat(16)}010000000000000002`, `${"22".repeat(16)}000000020000000000000003`];
  const { status_list } = readStatusList(Buffer.from(`0001000002000000${entries.join("")}`, "hex"));
  expect(status_list.map(({ goal_info, status }) => [hex(goal_info.goal_id.uuid), status])).toEqual([
    ["11".repeat(16), 2],
    ["22".repeat(16), 3],
  ]);
});
