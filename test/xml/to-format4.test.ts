import { build, Finally, loadXml, Sleep, toXml } from "tickwood";
import { migrateXml } from "tickwood/analysis";
import { StandIns } from "tickwood/testing";
import { describe, expect, test } from "vitest";

// What these tests ask for is what BehaviorTree.CPP 4.10.0 needs in order to load a file, or does differently.

const OK = "<AlwaysSuccess/>";
const old = (main, others = "") =>
  `<root BTCPP_format="3" main_tree_to_execute="Main"><BehaviorTree ID="Main">${main}</BehaviorTree><BehaviorTree ID="Inner"><Use a="{a}" b="{_b}"/></BehaviorTree>${others}</root>`;
const load = (text) => loadXml(text, { standIn: new StandIns().standIn });

const WRITERS = {
  migrateXml(text) {
    const notes = [];
    const written = migrateXml(text, {
      onWarning: ({ code, message }) => code === "differs-in-cpp" && notes.push(message),
    });
    return { written, notes };
  },
  toXml(text) {
    const written = toXml(load(text));
    return { written, notes: written.match(/(?<=<!-- ).*(?= -->)/g) ?? [] };
  },
};

describe.each(Object.entries(WRITERS))("%s", (_, write) => {
  test("names the SubTrees of a tree apart, and keeps the paths of their blackboards", () => {
    const text = old('<Sequence><SubTree ID="Inner" name="go"/><SubTree ID="Inner" name="go"/></Sequence>');
    const { written, notes } = write(text);
    const paths = ({ nodes }) => nodes.map(({ path }) => path);
    expect([written.match(/name="[^"]*"/g), notes]).toEqual([['name="go"', 'name="go[2]"'], []]);
    expect(paths(load(written))).toEqual(paths(load(text)));
  });

  test("leaves no port of a subtree's model without a value", () => {
    const model = '<TreeNodesModel><SubTree ID="Inner"><input_port name="a" default="k"/></SubTree></TreeNodesModel>';
    const { description, nodes } = load(write(old('<SubTree ID="Inner"/>', model)).written);
    const given = nodes[0].description.attributes;
    expect(description.models[0].ports.map(({ name }) => name)).toEqual(given.map(({ name }) => name));
    expect(given.map(({ value }) => value)).not.toContain("{k}");
  });

  test("writes the children of a ReactiveSequence in the short form", () => {
    const { written } = write(old('<ReactiveSequence><Condition ID="Ok"/><Action ID="Go" x="1"/></ReactiveSequence>'));
    expect(written).toMatch(/<ReactiveSequence>\s*<Ok\/>\s*<Go x="1"\/>/);
  });

  test("writes a type with a dot in the long form", () => {
    expect(write(old("<arm.Move/>")).written).toContain('<Action ID="arm.Move"/>');
  });

  test("drops an empty value from a port that takes a number", () => {
    const model = '<TreeNodesModel><Action ID="Go"><input_port name="x" type="double"/></Action></TreeNodesModel>';
    expect(write(old('<Go x="" label=""/>', model)).written).toContain('<Go label=""/>');
  });

  test.each([
    [`<BlackboardCheckInt value_A="{n}" value_B="2">${OK}</BlackboardCheckInt>`, "throws if its entry is unset"],
    [`<BlackboardCheckInt value_A="{a.b}" value_B="2">${OK}</BlackboardCheckInt>`, "has no BlackboardCheckInt"],
    [
      `<BlackboardCheckString value_A="{a}" value_B="it's">${OK}</BlackboardCheckString>`,
      "has no BlackboardCheckString",
    ],
    [`<SequenceStar>${OK}</SequenceStar>`, "keeps its place"],
    [`<Repeat num_cycles="2">${OK}</Repeat>`, "between two rounds"],
    [`<Parallel success_threshold="2">${OK.repeat(3)}</Parallel>`, "another result"],
    [`<Switch2 variable="{a}" case_1="1.1" case_2="1.10">${OK.repeat(3)}</Switch2>`, "one case"],
    ['<SubTree ID="Inner" __shared_blackboard="true"/>', "starts with _"],
    ['<SubTree ID="Inner" a="{a}"/>', "no longer one that is called"],
    ['<SubTreePlus ID="Inner" a="2"/>', "as an int"],
    ['<SubTreePlus ID="Inner" __autoremap="true" a="go"/>', "no longer sets the parent's entry"],
    ['<Go max.speed="1"/>', 'ignores the port "max.speed"'],
    ["<ReactiveSequence><arm.Move/></ReactiveSequence>", "Put it in a Sequence"],
    ['<Sleep seconds="1"/>', "has a Sleep of its own"],
    [
      '<Sequence><SetBlackboard output_key="a" value="1"/><SetBlackboard output_key="b" value="{a}"/></Sequence>',
      "may lose",
    ],
  ])("says what BehaviorTree.CPP 4 makes of %s", (main, words) => {
    expect(write(old(main)).notes.join()).toContain(words);
  });

  test("says that a tree's ID will be refused", () => {
    expect(write(old(OK, `<BehaviorTree ID="Go home">${OK}</BehaviorTree>`)).notes.join()).toContain('"Go home"');
  });

  test.each([
    `<Parallel success_threshold="2">${OK.repeat(2)}</Parallel>`,
    `<Parallel threshold="1">${OK.repeat(3)}</Parallel>`,
    `<Switch2 variable="{a}" case_1="go" case_2="stop">${OK.repeat(3)}</Switch2>`,
    `<Repeat num_cycles="1">${OK}</Repeat>`,
  ])("neither marks nor mentions %s, which runs alike", (main) => {
    const { written, notes } = write(old(main));
    expect([written.includes(" _format="), notes]).toEqual([false, []]);
  });
});

test("toXml keeps the kind of a node whose tag it shortens", () => {
  const { nodes } = load(toXml(load(old('<ReactiveSequence><Condition ID="Ok"/></ReactiveSequence>'))));
  expect(nodes[1].kind).toBe("condition");
});

test("toXml says which nodes are Tickwood's alone", () => {
  const blueprint = build(Finally(Sleep({ msec: 1 }), Sleep({ msec: 2 })));
  expect(toXml(blueprint)).toMatch(/<!-- BehaviorTree.CPP has no Finally. -->\s*<Finally>/);
});

test("migrateXml refuses to add millions of ports", () => {
  const ports = Array.from({ length: 2000 }, (_, index) => `<input_port name="p${index}"/>`).join("");
  const model = `<TreeNodesModel><SubTree ID="Inner">${ports}</SubTree></TreeNodesModel>`;
  const text = old(`<Sequence>${'<SubTree ID="Inner"/>'.repeat(2000)}</Sequence>`, model);
  expect(() => migrateXml(text)).toThrow("over a million ports");
});
