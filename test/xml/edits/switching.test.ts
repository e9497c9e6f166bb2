import { createTree, loadXml, syncAction } from "tickwood";
import { migrateXml } from "tickwood/analysis";
import { describe, expect, test } from "vitest";
import { changeType, moveNodes, switchedOffBranch, switchNodes } from "../../../src/xml/edits/index.ts";
import { edit, file, finder, flat, kind, parse, sequence } from "./editing.ts";

const turn = (text, isOn, ...names) => edit(text, (root, the) => switchNodes(root, names.map(the), isOn));

/** The result of the first tick, and the leaves that ran in it. */
function run(text) {
  const ran = [];
  const leaf = (id, status) =>
    syncAction(id, {
      tick() {
        ran.push(id);
        return status;
      },
    });
  const nodes = [leaf("X", "FAILURE"), leaf("Y", "SUCCESS"), leaf("Good", "SUCCESS"), leaf("Bad", "FAILURE")];
  return [createTree(loadXml(text, { nodes })).tick(), ...ran].join(" ");
}

describe.each([3, 4])("in format %i", (format) => {
  const parallel = (successes, failures, children) => {
    const word = format === 3 ? "threshold" : "count";
    return `<Parallel success_${word}="${successes}" failure_${word}="${failures}">${children}</Parallel>`;
  };

  test.each([
    ["<Sequence><X/><Good/></Sequence>", "SUCCESS Good"],
    ["<Fallback><X/><Bad/></Fallback>", "FAILURE Bad"],
    ["<ReactiveFallback><X/><Good/></ReactiveFallback>", "SUCCESS Good"],
    ["<Sequence><Inverter><X/></Inverter><Good/></Sequence>", "SUCCESS Good"],
    ['<Fallback><Timeout msec="9"><X/></Timeout><Good/></Fallback>', "SUCCESS Good"],
    ["<Sequence><IfThenElse><Good/><X/><Bad/></IfThenElse><Good/></Sequence>", "SUCCESS Good Good"],
    [parallel(-1, 1, "<X/><Good/>"), "SUCCESS Good"],
    [parallel(2, 1, "<X/><Good/>"), "SUCCESS Good"],
    [parallel(1, 1, "<X/><Good/>"), "SUCCESS Good"],
    [parallel(1, 1, "<X/><Bad/>"), "FAILURE Bad"],
    [parallel(1, 2, "<X/><Bad/>"), "FAILURE Bad"],
    ["<X/>", format === 3 ? "SUCCESS" : "SKIPPED"],
  ])("%s goes on without X, and comes back as it was", (body, result) => {
    const text = flat(body, format);
    const off = turn(text, false, "X");
    expect(run(off)).toBe(result);
    expect(turn(off, false, "X")).toBe(off);
    expect(turn(off, true, "X")).toBe(text);
  });

  test("a Parallel's counts hold as its children go off and on", () => {
    const off = turn(flat(parallel(2, 1, "<X/><Y/><Good/>"), format), false, "X", "Y");
    expect(run(off)).toBe("SUCCESS Good");
    expect(run(turn(turn(off, true, "Y"), false, "Good"))).toBe("SUCCESS Y");
  });

  test("a condition that chooses a branch stays on", () => {
    const text = flat("<IfThenElse><Inverter><X/></Inverter><Good/></IfThenElse>", format);
    expect(() => turn(text, false, "X")).toThrow(/without its condition/);
  });
});

test("format 4 needs only an attribute, unless the node has a condition of its own", () => {
  const text = file(sequence("<X/>", "<!-- why -->", "<Y _failureIf='true' _skipIf='a && b'/>"));
  const off = turn(text, false, "X", "Y");
  const wrapped = [
    '<Precondition name="switched off" if="false" else="SKIPPED">',
    "  <Y _failureIf='true' _skipIf='a && b'/>",
    "</Precondition>",
  ];
  expect(off).toBe(file(sequence('<X _skipIf="true"/>', "<!-- why -->", ...wrapped)));
  expect(run(off)).toBe("SKIPPED");
  const the = finder(parse(off));
  expect(["X", "Precondition", "Y"].map((name) => switchedOffBranch(the(name))?.tag)).toEqual(["X", "Y", undefined]);
  expect(turn(off, true, "X", "Precondition")).toBe(text);
});

describe("the wrapper of format 3", () => {
  const off = turn(flat("<Sequence><X/><Fallback><Good/></Fallback></Sequence>", 3), false, "X");

  test("stays neutral when it moves, or its parent changes", () => {
    expect(
      run(edit(off, (root, the) => moveNodes(root, [the("switched off")], { parent: the("Fallback"), index: 0 }))),
    ).toBe("SUCCESS Good");
    expect(run(edit(off, (root, the) => changeType(root, the("Sequence"), kind("Fallback", "Control"))))).toBe(
      "SUCCESS Good",
    );
  });

  test("can be switched on after a migration", () => {
    expect(run(turn(migrateXml(off), true, "X"))).toBe("FAILURE X");
  });

  test("is refused where it would make a loop spin", () => {
    expect(() => turn(flat('<Repeat num_cycles="-1"><X/></Repeat>', 3), false, "X")).toThrow(/Switch off the <Repeat>/);
  });
});
