import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { AlwaysSuccess, build, createTree, statefulAction } from "tickwood";
import { expect, test } from "vitest";
import { stored } from "../support/snapshots.ts";

const idle = build(AlwaysSuccess());

function roundTrip(value, key = "x") {
  const snapshot = stored(createTree(idle, { blackboard: [[key, value]] }).snapshot());
  return createTree(idle, { snapshot }).blackboard.get(key);
}

test.each([
  [new Date(1_700_000_000_123)],
  [new Date(Number.NaN)],
  [new Map([[{ at: new Date(0) }, new Set([1n, -0, [undefined]])]])],
  [[Infinity, -Infinity, Number.NaN, -0, 5e-324, 2n ** 200n, { gone: undefined }]],
  [[new Float32Array([1.5, Number.NaN]), new BigInt64Array([-1n]), new Uint16Array([1, 2, 3]).subarray(1)]],
  [[new Uint8Array(20_000).fill(200), new Uint8Array([7]).buffer, new DataView(new ArrayBuffer(2)), Buffer.from("hi")]],
  [
    [
      /a.b/gu,
      new URL("https://example.com/a?b"),
      Object.assign(new TypeError("no", { cause: "why" }), { code: 4, details: { at: new Date(1) } }),
    ],
  ],
  [{ "a\0": "b\0", "\ud800": "\udc00😀", "😀": 1 }],
  [[{ $: "Date", value: "2020" }, { $: "undefined" }, { $: { $: "object", value: {} } }, { $: undefined }]],
  [JSON.parse('{"__proto__": {"$": "plan", "value": 0}, "toJSON": 1}')],
])("a value comes back the same: %#", (value) => {
  expect(roundTrip(value)).toStrictEqual(value);
});

test("any data comes back the same, under any key", () => {
  const text = fc.string({ unit: fc.constantFrom("$", "a", "\0", "\ud83d", "\ude00", '"', "\\") });
  const key = fc.oneof(text, fc.constantFrom("$", "value", "__proto__"));
  const kinds = { withBigInt: true, withDate: true, withMap: true, withSet: true, withTypedArray: true };
  const values = [text, fc.double(), fc.constantFrom(undefined, null, "Map", "text")];
  fc.assert(
    fc.property(fc.anything({ key, values, maxDepth: 3, ...kinds }), key, (value, name) => {
      expect(roundTrip(value, name)).toEqual(value);
    }),
    { seed: 2, numRuns: 400 },
  );
});

test("an object with no prototype stays so", () => {
  const value = roundTrip(Object.assign(Object.create(null), { a: 1 }));
  expect([Object.getPrototypeOf(value), value.a]).toEqual([null, 1]);
});

test("values from a sandbox are kept", () => {
  const value = runInNewContext("({ at: new Date(5), seen: new Set([[1]]) })");
  expect(roundTrip(value)).toStrictEqual({ at: new Date(5), seen: new Set([[1]]) });
});

test("plain data is stored as it is, so a database can look into it", () => {
  const order = { id: 7, lines: [{ sku: "ü", paid: true, note: null }] };
  expect(createTree(idle, { blackboard: { order } }).snapshot().entries[0].value).toEqual(order);
});

test("state and memory keep such values too", () => {
  const seen = [];
  const Visit = statefulAction("Visit", {
    restorable: true,
    state: () => ({ since: new Date(0) }),
    memory: () => ({ rooms: new Set() }),
    onStart({ state, memory }) {
      state.since = new Date(9);
      memory.rooms.add("hall");
      return "RUNNING";
    },
    onRunning: ({ state, memory }) => seen.push(state, memory) && "SUCCESS",
  });
  const blueprint = build(Visit());
  const tree = createTree(blueprint);
  tree.tick();
  createTree(blueprint, { snapshot: stored(tree.snapshot()) }).tick();
  expect(seen).toStrictEqual([{ since: new Date(9) }, { rooms: new Set(["hall"]) }]);
});

test.each([
  (inner) => [inner],
  (inner) => ({ $: inner }),
  (inner) => ({ "\0": inner }),
  (inner) => Object.assign(Object.create(null), { "\0": inner }),
  (inner) => new Map([[1, inner]]),
])("whatever depth can be saved can be restored: %#", (wrap) => {
  const nest = (depth) => Array.from({ length: depth }).reduce(wrap, 1);
  const save = (depth) => createTree(idle, { blackboard: { x: nest(depth) } }).snapshot();
  expect(() => save(1001)).toThrow(/more than 1000 levels/);
  const snapshot = JSON.parse(
    JSON.stringify(save(wrap(1) instanceof Map ? 333 : wrap(1) instanceof Object ? 1000 : 500)),
  );
  expect(createTree(idle, { snapshot }).blackboard.get("x")).toBeDefined();
});
