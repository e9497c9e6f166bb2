import { expect, test } from "vitest";
import { BUNDLES, measure } from "../../bench/support/bundles.js";

test.each([
  ["systemClock alone", 500],
  ["a tree in code", 73_000],
  ["the engine, the built-in nodes and loadXml", 87_000],
  ["createTree and showViewer", 128_000],
])("%s bundles to at most %i bytes, gzipped", async (name, most) => {
  expect((await measure(BUNDLES[name])).gzipped).toBeLessThanOrEqual(most);
});

test("the viewer comes only with its own entry, and without the editor", async () => {
  const marks = ["Paused between ticks", "cm-editor"];
  const found = async (name) => {
    const { code } = await measure(BUNDLES[name]);
    return marks.filter((mark) => code.includes(mark));
  };
  expect(await found("every export")).toEqual([]);
  expect(await found("createTree and showViewer")).toEqual([marks[0]]);
});

test("a tree in code brings neither the XML reader nor the nodes that it does not use", async () => {
  const { code } = await measure(BUNDLES["a tree in code"]);
  // The warnings name some nodes, so nodes are known here by their descriptions.
  const marks = ["tries its earlier children", "BTCPP_format", "Waits, then runs", "only if an earlier one fails"];
  expect(marks.filter((mark) => code.includes(mark))).toEqual([marks[0]]);
});
