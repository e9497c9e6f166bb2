import { describe, expect, test } from "vitest";
import { file, models, opened, tree } from "../node/language/support.ts";

const LIBRARY = file(
  tree("Dock", '<Sequence><Drive goal="{station}"/><Plan path="{route}" goal="{station}"/></Sequence>'),
  tree("Wave", "<Beep/>"),
  models(
    '<Action ID="Drive"><input_port name="goal" type="Pose">Where to</input_port><input_port name="speed" type="double" default="1"/><input_port name="fast" type="bool"/></Action>',
    '<Action ID="Plan"><input_port name="goal" type="Pose"/><output_port name="path" type="Path"/></Action>',
    '<Action ID="Find"><output_port name="pose" type="Pose"/></Action>',
    '<Condition ID="Is &quot;near&quot;"/>',
    '<SubTree ID="Wave"><input_port name="times"/></SubTree>',
  ),
);

const inMain = (typed) =>
  file(
    tree(
      "Main",
      `<Sequence>\n      <Plan goal="{home}" path="{path}"/>\n      <Find pose="{target}"/>\n      ${typed}\n    </Sequence>`,
    ),
  );

/** Completes at the `|` of a text. `take` gives its line with an item put in, and the cursor as a `|`. */
async function complete(marked, settings = {}) {
  const { project, at } = await opened({ "library.xml": LIBRARY, "tickwood.json": settings });
  const text = marked.replace("|", "");
  project.setText(at("main.xml"), text);
  const found = project.completions(at("main.xml"), marked.indexOf("|"));
  function take(label) {
    const item = found.items.find((each) => each.label === label);
    const cursor = item.cursor ?? item.text.length;
    const whole = `${text.slice(0, found.start)}${item.text.slice(0, cursor)}|${item.text.slice(cursor)}${text.slice(found.end)}`;
    return /.*\|.*/.exec(whole)[0].trim();
  }
  return { labels: found?.items.map(({ label }) => label) ?? [], take };
}

describe.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
])("with %s", (_, ending) => {
  test.each([
    ["<Dri|", "Drive", '<Drive goal="|"/>'],
    ["<|", "Sleep", '<Sleep msec="|"/>'],
    ["<|>", "Inverter", "<Inverter>|</Inverter>"],
    ["<Tim|>", "Timeout", '<Timeout msec="|"></Timeout>'],
    ["Dri|", "Drive", '<Drive goal="|"/>'],
    ["<Dri|/>", "Drive", '<Drive goal="|"/>'],
    ['<Dr|ve goal="1"/>', "Drive", '<Drive| goal="1"/>'],
    ["<Seq|><Beep/></Seq>", "Fallback", "<Fallback|><Beep/></Seq>"],
    ["<Fall|></Parallel>", "Fallback", "<Fallback|></Parallel>"],
    ["<Inverter><Beep/></In|>", "Inverter", "<Inverter><Beep/></Inverter|>"],
    ["<Be|", "Beep", "<Beep/>|"],
    ["<Do|", "Dock", '<SubTree ID="Dock"/>|'],
    ["<Wa|", "Wave", '<SubTree ID="Wave" times="|"/>'],
    ["<Is|", 'Is "near"', '<Condition ID="Is &quot;near&quot;"/>|'],
    ["<Inverter><Beep/></|", "Inverter", "<Inverter><Beep/></Inverter>|"],
    ["<Inverter><Beep/><|", "/Inverter", "<Inverter><Beep/></Inverter>|"],
    ["<Drive go|", "goal", '<Drive goal="|"'],
    ["<Plan |/>", "path", '<Plan path="{|}"/>'],
    ['<Drive ga|ol="1"/>', "goal", '<Drive goal|="1"/>'],
    ['<Action ID="Drive" |/>', "_skipIf", '<Action ID="Drive" _skipIf="|"/>'],
    ['<SubTree ID="Dock" |/>', "station", '<SubTree ID="Dock" station="|"/>'],
    ['<SubTree ID="Dock" |/>', "route", '<SubTree ID="Dock" route="{|}"/>'],
    ['<SubTree ID="|"/>', "Dock", '<SubTree ID="Dock|"/>'],
    ['<Action ID="Dr|', "Drive", '<Action ID="Drive"|'],
    ['<Drive goal="{ta|', "target", '<Drive goal="{target}"|'],
    ["<Drive goal='{t|a}'/>", "target", "<Drive goal='{target|}'/>"],
    ['<Drive goal="|"/>', "target", '<Drive goal="{target}|"/>'],
    ['<Drive goal="{@|}"/>', "@target", '<Drive goal="{@target|}"/>'],
    ["<Drive fast=|/>", "true", '<Drive fast="true"|/>'],
    ['<Precondition if="1" else="|"/>', "SKIPPED", '<Precondition if="1" else="SKIPPED|"/>'],
    ['<Script code="a := 1 &lt; ta|"/>', "target", '<Script code="a := 1 &lt; target|"/>'],
    ['<Beep _while="!pa| == 2"/>', "path", '<Beep _while="!path| == 2"/>'],
    ['<SetBlackboard value="1" output_key="|"/>', "home", '<SetBlackboard value="1" output_key="home|"/>'],
  ])("%s offers %s", async (typed, label, expected) => {
    expect((await complete(inMain(typed).replaceAll("\n", ending))).take(label)).toBe(expected);
  });
});

test.each([
  ["|", "root", '<root BTCPP_format="4">|</root>'],
  [file("<Beh|\n"), "BehaviorTree", '<BehaviorTree ID="|"></BehaviorTree>'],
  [file(models("<|")), "Condition", '<Condition ID="|"></Condition>'],
  [file(models('<Action ID="|"/>')), "Beep", '<Action ID="Beep|"/>'],
  [file(models('<Action ID="A"><in|</Action>')), "input_port", '<Action ID="A"><input_port name="|"/></Action>'],
  [file(models('<Action ID="A">\n<input_port type="|"/>\n</Action>')), "Pose", '<input_port type="Pose|"/>'],
  [`<root main_tree_to_execute="|">\n${tree("A", "<B/>")}</root>`, "A", '<root main_tree_to_execute="A|">'],
])("%j offers %s", async (text, label, expected) => {
  expect((await complete(text)).take(label)).toBe(expected);
});

test("keys of the port's type come first, and the one that is being typed is not offered", async () => {
  const { labels } = await complete(inMain('<Drive goal="{t|}"/>'), { given: ["map"] });
  expect(labels).toEqual(["target", "home", "map", "path"]);
});

test("a subtree is offered the keys that it is passed, and those that are shared with it", async () => {
  const callers = '<Sequence><Find pose="{spot}"/><SubTree ID="Part" size="2" _autoremap="true"/></Sequence>';
  const { labels } = await complete(file(tree("Main", callers), tree("Part", '<Beep a="{|}"/>')));
  expect(labels.sort()).toEqual(["size", "spot"]);
});

test("ports that are there already are left out", async () => {
  const { labels } = await complete(inMain('<Drive goal="1" | _post="a := 1"/>'));
  expect(labels.slice(0, 3)).toEqual(["speed", "fast", "name"]);
  expect(labels).not.toContain("_post");
});

test("neither the tree around the cursor nor the half-typed name is offered", async () => {
  const { labels } = await complete(inMain("<Ma|/>"));
  expect(labels.filter((label) => label.startsWith("Ma"))).toEqual([]);
});

test.each(["<!-- <Dri| -->", "<Script code=\"a := 'ta|'\"/>", '<Drive name="|"/>', '<Drive goal="1"|/>'])(
  "%s offers nothing",
  async (typed) => {
    expect((await complete(inMain(typed))).labels).toEqual([]);
  },
);

test("a file of format 3 is offered its own spelling", async () => {
  const old = (typed) => complete(inMain(typed).replace('"4"', '"3"'));
  expect((await old("<|")).labels).toEqual(expect.arrayContaining(["SequenceStar", "SubTreePlus"]));
  expect((await old("<|")).labels).not.toContain("Script");
  expect((await old('<SubTree ID="Dock" |/>')).labels).toEqual(["station", "route", "__shared_blackboard", "name"]);
  expect((await old('<SubTree ID="Dock" station="|"/>')).take("home")).toBe('<SubTree ID="Dock" station="home|"/>');
});
