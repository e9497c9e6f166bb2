import { testTree } from "tickwood/testing";
import { expect, test } from "vitest";
import { inRoot } from "../support/rig.ts";

test("an unknown control needs a definition or a mock", () => {
  const text = inRoot("<ReactiveFalback><Low/><Drive/></ReactiveFalback>");
  expect(() => testTree(text)).toThrow('Did you mean "ReactiveFallback"?');
  expect(testTree(text, { mocks: { ReactiveFalback: "F" } }).tick()).toBe("FAILURE");
});

test("subtrees may stand in further texts", () => {
  const dock = '<root BTCPP_format="4"><BehaviorTree ID="Dock"><Plug/></BehaviorTree></root>';
  expect(testTree(inRoot('<SubTree ID="Dock"/>'), { with: [dock], mocks: { Plug: "F" } }).tick()).toBe("FAILURE");
});
