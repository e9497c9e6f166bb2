import { output, syncAction, t } from "tickwood";
import { verify } from "tickwood/analysis";
import { expect, test } from "vitest";
import { treeOf } from "./support.ts";

function reaches(type, body) {
  const nodes =
    type === "untyped" ? [] : [syncAction("Measure", { ports: { x: output(t[type]), y: output(t[type]) }, tick() {} })];
  const blueprint = treeOf(`<Sequence><Measure x="{x}" y="{y}"/>${body}</Sequence>`, nodes);
  return verify(blueprint, { reachable: ["Goal"] }).verdict;
}

test.each([
  ["integer", "x", "holds"],
  ["integer", "!x", "holds"],
  ["integer", "x == true", "holds"],
  ["integer", "x == '3'", "holds"],
  ["integer", "x > 1 && x < 2", "violated"],
  ["number", "x > 1 && x < 2", "holds"],
  ["number", "x && x != true", "holds"],
  ["unsigned", "x < 0", "violated"],
  ["unsigned", "x > -5 && x < 3", "holds"],
  ["boolean", "x && y && x != y", "violated"],
  ["untyped", "x && y && x != y", "holds"],
  ["untyped", "x > true", "holds"],
  ["untyped", "x != true && x != false", "violated"],
])("a key ranges over all that its type allows, and no more: %s, %s", (type, code, verdict) => {
  expect(reaches(type, `<ScriptCondition code="${code}"/><Goal/>`)).toBe(verdict);
});

test.each(["<Goal/><Other/><Other/>", "<Other/><Other/><Goal/>"])(
  "a whole number can match a Switch's numeric case, or none: %s",
  (children) => {
    const body = `<Switch2 variable="{x}" case_1="1" case_2="idle">${children}</Switch2>`;
    expect(reaches("integer", body)).toBe("holds");
  },
);

test.each([
  ["boolean", "integer", '<ScriptCondition code="x != 5 && x == y && y != 1"/><Goal/>'],
  ["integer", "string", '<Switch2 variable="{y}" case_1="idle" case_2="{x}"><Other/><Goal/><Other/></Switch2>'],
])("keys of two types can be equal: %s and %s", (x, y, body) => {
  const Measure = syncAction("Measure", { ports: { x: output(t[x]), y: output(t[y]) }, tick() {} });
  const blueprint = treeOf(`<Sequence><Measure x="{x}" y="{y}"/>${body}</Sequence>`, [Measure]);
  expect(verify(blueprint, { reachable: ["Goal"] }).verdict).toBe("holds");
});
