import fc from "fast-check";
import { preview, previewText } from "tickwood/observe";
import { expect, test } from "vitest";

test("plain data is copied as it is", () => {
  const pose = JSON.parse('{"x":1.5,"tags":["a",null,true],"__proto__":{"y":2}}');
  expect(previewText(pose)).toBe(JSON.stringify(pose));
  expect(preview(pose)).not.toBe(pose);
});

test("what JSON cannot hold is spelled out", () => {
  const loop = { name: "loop" };
  loop.self = loop;
  const values = [loop, 12n, Number.NaN, () => {}, new Map([["a", 1]]), new Error("no"), Uint8Array.of(1), new Date(0)];
  expect(preview(values)).toEqual([
    { name: "loop", self: "[circular]" },
    "12n",
    "NaN",
    "[function]",
    [["a", 1]],
    "Error: no",
    [1],
    "1970-01-01T00:00:00.000Z",
  ]);
});

test("a getter is not called, and a value that throws is unreadable", () => {
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  const value = {
    get danger() {
      throw new Error("called");
    },
    proxy,
  };
  expect(preview(value)).toEqual({ danger: "[getter]", proxy: "[unreadable]" });
});

test("a huge value is cut short, however it is nested", () => {
  let wide = "x".repeat(1e6);
  for (let level = 0; level < 50; level++) wide = new Array(1000).fill(wide);
  expect(previewText(wide).length).toBeLessThan(20_000);
  expect(preview(new Float32Array(1e6)).at(-1)).toBe("… 999900 more");
  expect(preview("x".repeat(1e6))).toMatch(/^x{2000}… \(1000000 characters\)$/);
});

test("any value gives JSON", () => {
  const anything = fc.anything({
    withBigInt: true,
    withMap: true,
    withSet: true,
    withDate: true,
    withNullPrototype: true,
  });
  fc.assert(
    fc.property(anything, (value) => JSON.stringify(JSON.parse(previewText(value))) === previewText(value)),
    { seed: 1 },
  );
});
