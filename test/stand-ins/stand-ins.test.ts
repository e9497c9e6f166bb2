import { createTree, loadXml } from "tickwood";
import { StandIns } from "tickwood/testing";
import { expect, test } from "vitest";

function load(body, options = {}, models = "") {
  const standIns = new StandIns(options);
  const text = `<root BTCPP_format="4"><BehaviorTree ID="Main">${body}</BehaviorTree><TreeNodesModel>${models}</TreeNodesModel></root>`;
  const blueprint = loadXml(text, { standIn: standIns.standIn });
  const tree = createTree(blueprint);
  const play = (ticks) => Array.from({ length: ticks }, () => tree.tick()[0]).join("");
  return { standIns, blueprint, tree, play };
}

test("a stand-in takes its kind from the model, else from its tag, else from its shape", () => {
  const body = '<Many><One><Modelled/></One><Condition ID="Tagged"/><Leaf/></Many>';
  const { standIns, play } = load(body, {}, '<Condition ID="Modelled"/>');
  expect(standIns.list.map((each) => Object.values(each).join(" "))).toEqual([
    "Many Control shape",
    "One Decorator shape",
    "Modelled Condition model",
    "Tagged Condition tag",
    "Leaf Action shape",
  ]);
  expect(play(1)).toBe("S");
});

test("one ID may appear with any attributes and any number of children", () => {
  expect(load('<A x="{unset}"><A y="json:{"><A/></A><A x="" z="1"/></A>').play(1)).toBe("S");
});

test("a plan has a letter for each tick of a node, and its last letter repeats", () => {
  expect(load("<A/>", { plans: { A: "RSrf" } }).play(6)).toBe("RSRFFF");
});

test("each node, in each tree, keeps its own place in a plan", () => {
  const { blueprint, play } = load("<Sequence><A/><A/></Sequence>", { plans: { A: "RS" } });
  expect(play(3)).toBe("RRS");
  expect(createTree(blueprint).tick()).toBe("RUNNING");
});

test.each([false, true])("a plan for a path beats one for a name, and that one for a type (fixed: %s)", (fixed) => {
  const plans = { A: "F", b: "S", "Main/Sequence/b[2]": "RS" };
  expect(load('<Sequence><A name="b"/><A name="b"/><A/></Sequence>', { plans, fixed }).play(2)).toBe("RF");
});

test("a plan can be changed or taken away while the tree runs", () => {
  const { standIns, play } = load("<A/>");
  standIns.setPlan("A", "RRF");
  expect(play(1)).toBe("R");
  standIns.setPlan("A", "RRF");
  expect(play(3)).toBe("RRF");
  standIns.setPlan("A", undefined);
  expect(play(1)).toBe("S");
});

test("with fixed plans, a leaf that never runs does not displace one that does", () => {
  const body = "<ReactiveSequence><Fallback><A/><B/></Fallback><Drive/></ReactiveSequence>";
  const { tree, play } = load(body, { plans: { A: "SF", Drive: "R" }, fixed: true });
  const halted = [];
  tree.observe(({ node, halt }) => halt && halted.push(node.name));
  expect(play(3)).toBe("RRR");
  expect(halted).toEqual([]);
});

test.each([
  [{ Driev: "F" }, /Did you mean "Drive"/],
  [{ Guard: "F" }, /not a stand-in leaf/],
  [{ Ok: "RS" }, /never RUNNING/],
])("checkPlans refuses %j", (plans, message) => {
  const { standIns, blueprint } = load('<Guard><Condition ID="Ok"/><Drive/></Guard>', { plans });
  expect(() => standIns.checkPlans(blueprint)).toThrow(message);
});
