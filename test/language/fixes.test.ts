import { join } from "node:path";
import { expect, test } from "vitest";
import { OpenProject } from "../../src/node/language/open-project.ts";
import { applyEdits } from "../../src/xml/edits/index.ts";
import { folderWith } from "../support/cli.ts";

const MODELS = `<root BTCPP_format="4"><TreeNodesModel>
  <Action ID="Drive"><input_port name="goal"/><input_port name="speed" type="double"/></Action>
  <Action ID="Plan"><output_port name="path"/></Action>
</TreeNodesModel></root>`;
const OK = "<AlwaysSuccess/>";
const tree = (id, body) => `<BehaviorTree ID="${id}">${body}</BehaviorTree>`;
const root = (inside, attributes = ' BTCPP_format="4"') => `<root${attributes}>${inside}</root>`;
const file = (body, more = "", attributes = undefined) => root(tree("Main", body) + more, attributes);
const steps = (body, more = "") => file(`<Sequence>${body}</Sequence>`, more);
const DOCK = tree("Dock", '<Drive goal="{place}"/>');
const old = (body) => file(body, DOCK, ' BTCPP_format="3" main_tree_to_execute="Main"');
const models = (entries) => `<TreeNodesModel>${entries}</TreeNodesModel>`;
const PLAN = '<Plan path="{route}"/>';
const CPP = "btcpp-4.10";

/** Each has the code, the text, and by title a piece of the text after each fix. A target may follow. */
// biome-ignore format: one case a line
const CASES = [
  ["unknown-node", steps("<Driev/><Driev/>"), { "Change Driev to Drive in 2 places": "<Drive/><Drive/>", "Declare the Action Driev": '<Action ID="Driev"/>' }],
  ["unknown-node", file(`<Sequnce>${OK}</Sequnce>`), { "Change Sequnce to Sequence": `<Sequence>${OK}</Sequence>`, "Declare the Decorator Sequnce": "<Decorator" }],
  ["unknown-node", file('<Action ID="Driev"/>'), { "Change Driev to Drive": '<Action ID="Drive"/>', "Declare the Action Driev": "<TreeNodesModel>" }],
  ["unknown-node", file('<Subtree ID="Rest"/>', tree("Rest", OK)), { "Change Subtree to SubTree": '<SubTree ID="Rest"/>', "Declare the Action Subtree": "<TreeNodesModel>" }],
  ["unknown-node", file("<Rest/>", tree("Rest", OK)), { 'Change Rest to <SubTree ID="Rest">': '<SubTree ID="Rest"/>' }],
  ["unknown-node", steps('<Honk times="2" log="{log}"/><Blinker/>'), { "Declare the Action Honk": '<input_port name="times"/><inout_port name="log"/>', "Declare all 2 unknown nodes of the file": '<Action ID="Blinker"/>' }],
  ["unknown-node", file(`<SequenceStar>${OK}</SequenceStar>`), { "Change SequenceStar to SequenceWithMemory": "</SequenceWithMemory>" }, CPP],
  ["unknown-node", root("<BehaviorTree><Honk/></BehaviorTree>"), { "Declare the Action Honk": '<BehaviorTree ID="BehaviorTree_0">' }, CPP],
  ["unknown-port", file('<Sleep msce="5"/>'), { "Change msce to msec": 'msec="5"' }],
  ["unknown-port", file(`<Parallel success_threshold="1">${OK}</Parallel>`), { "Change success_threshold to success_count": 'success_count="1"', "Remove success_threshold": "<Parallel>" }, CPP],
  ["unknown-port", file('<Drive tempo="1"/>'), { "Remove tempo": "<Drive/>", "Add the port tempo to the model of Drive": 'name="tempo"' }, CPP],
  ["model-port", steps('<Drive gaol="a"/>'.repeat(3)), { "Change gaol to goal in 3 places": '<Drive goal="a"/>'.repeat(3), "Remove gaol in 3 places": "<Drive/>".repeat(3), "Add the port gaol to the model of Drive": '<input_port name="gaol"/>' }],
  ["unknown-attribute", file('<Drive _skipif="true"/>'), { "Change _skipif to _skipIf": "_skipIf", "Remove _skipif": "<Drive/>" }],
  ["missing-input", file("<Sleep/>"), { 'Add msec="{msec}"': '<Sleep msec="{msec}"/>' }],
  ["missing-input", file("<Script/>"), { 'Add code="true"': 'code="true"' }, CPP],
  ["missing-input", file('<SubTree ID="Dock"/>', DOCK + models('<SubTree ID="Dock"><input_port name="place"/><input_port name="pace"/></SubTree>')), { 'Add place="{place}" pace="{pace}"': 'pace="{pace}"/>' }, CPP],
  ["always-throws", file(`<Timeout>${OK}</Timeout>`), { 'Add msec="{msec}"': "msec" }, CPP],
  ["always-throws", file(`<Parallel success_count="3">${OK}${OK}</Parallel>`), { 'Set success_count="-1"': '"-1"', 'Set success_count="2"': '"2"' }, CPP],
  ["always-throws", file(`<IfThenElse>${OK}</IfThenElse>`), { "Add an AlwaysSuccess, to be replaced": OK + OK }, CPP],
  ["output-literal", file('<Plan path="route"/>'), { 'Write path="{route}"': PLAN }],
  ["similar-key", steps(`${PLAN}<Drive goal="{ruote}"/><Script code="x := ruote + 'ruote'"/>`), { "Change ruote to route in 2 places": "x := route + 'ruote'" }],
  ["unwritten-key", file('<Drive goal="{home}"/>'), { "Declare that the program gives home to Main": '<SubTree ID="Main"><input_port name="home"/>' }],
  ["unwritten-key", steps(["aa", "bb", "cc", "dd"].map((key) => `<Drive goal="{${key}}"/>`).join("")), { "Declare that the program gives aa, bb, cc and dd to Main": 'name="dd"' }],
  ["unwritten-key", file('<SetBlackboard output_key="{mode}" value="1"/>'), { 'Write output_key="mode"': 'output_key="mode"' }],
  ["unwritten-key", file('<Script code="on := True"/>'), { "Write true and false in small letters": "on := true" }, CPP],
  ["missing-remap", file('<SubTree ID="Dock"/>', DOCK), { 'Set place="{place}"': '<SubTree ID="Dock" place="{place}"/>' }],
  ["missing-remap", old('<SubTree ID="Dock"/>'), { 'Set place="place"': 'place="place"' }],
  ["missing-remap", file('<SubTree ID="Dock" plaec="a"/>', DOCK), { "Change plaec to place": 'place="a"' }],
  ["missing-subtree", file('<SubTree ID="Rets"/>', tree("Rest", OK)), { "Change Rets to Rest": '<SubTree ID="Rest"/>', "Create the tree Rets": tree("Rets", OK) }],
  ["no-main-tree", file(OK, "", ' BTCPP_format="4" main_tree_to_execute="Mian"'), { "Make Main the main tree": '="Main">', "Create the tree Mian": 'ID="Mian"' }],
  ["no-main-tree", file(OK, "", ' BTCPP_format="4" main_tree_to_execute="Other"'), { "Make Main the main tree": '="Main">', "Create the tree Other": 'ID="Other"' }],
  ["duplicate-tree", file(OK, tree("Main", OK)), { "Call this tree Main2": 'ID="Main2"', "Remove the tree Main": file(OK) }],
  ["unused-tree", file(OK, tree("Spare", OK)), { "Remove the tree Spare": file(OK) }],
  ["missing-id", file('<Action id="Drive"/>'), { "Change id to ID": 'ID="Drive"' }],
  ["missing-id", root(`<BehaviorTree>${OK}</BehaviorTree>${models("")}`), { "Call this tree Main": 'ID="Main"' }, CPP],
  ["child-count", file(OK + OK), { "Wrap the 2 nodes in a Sequence": `<Sequence>${OK}${OK}</Sequence>`, "Wrap the 2 nodes in a Fallback": "<Fallback>" }],
  ["child-count", file(`<Inverter>${OK}${OK}</Inverter>`), { "Wrap the 2 nodes in a Sequence": "<Inverter><Sequence>", "Wrap the 2 nodes in a Fallback": "<Fallback>" }, CPP],
  ["child-count", file(`<IfThenElse><Drive/>${OK.repeat(3)}</IfThenElse>`), { "Wrap the last 2 nodes in a Sequence": `${OK}<Sequence>${OK}`, "Wrap the last 2 nodes in a Fallback": "<Fallback>" }],
  ["child-count", file("<IfThenElse/>"), { "Add 2 AlwaysSuccess nodes, to be replaced": OK + OK }],
  ["child-count", file(""), { "Add an AlwaysSuccess, to be replaced": OK }],
  ["child-count", steps(`<Drive>${OK}</Drive>`), { "Move the children out, after Drive": `${OK}</Sequence>` }],
  ["bad-literal", file(`<Precondition if="true" else="FAILUR">${OK}</Precondition>`), { 'Write else="FAILURE"': '"FAILURE"' }],
  ["bad-literal", file('<SubTree ID="Dock" _autoremap="yes"/>', DOCK), { 'Write _autoremap="true"': '"true"', 'Write _autoremap="false"': '"false"' }],
  ["bad-literal", file('<Sleep msec="{pause"/>'), { 'Write msec="{pause}"': "{pause}" }],
  ["bad-literal", file('<Sleep msec="pause"/>'), { 'Write msec="{pause}"': "{pause}" }, CPP],
  ["bad-literal", file('<Drive speed=""/>'), { "Remove speed": "<Drive/>" }, CPP],
  ["model-value", file('<Drive speed="0,5"/>'), { 'Write speed="0.5"': "0.5" }],
  ["type-conflict", file('<SubTree ID="Go" pace="1"/>', tree("Go", '<Drive speed="{pace}"/>')), { 'Write pace="1.0"': '"1.0"' }, CPP],
  ["bad-script", file(`<Script code="a := {b} + '{c}'"/>`), { "Remove the braces": "a := b + '{c}'" }],
  ["bad-script", file('<Drive _skipIf="band and not order"/>'), { "Write &&, || and ! for and, or and not": "band &amp;&amp; !order" }],
  ["bad-script", file('<Script code="a := ‘b’"/>'), { "Use straight quotes": "a := 'b'" }],
  ["bad-script", file('<Script code="a := &quot;b&quot;"/>'), { "Use single quotes": "a := 'b'" }, CPP],
  ["bad-script", file('<Script code="a := 1;"/>'), { "Remove the last ;": 'a := 1"' }, "btcpp-4.6"],
  ["bad-script", file(`<Script code="a := 'b' .. 'c'"/>`), { "Join the texts with +": "'b' + 'c'" }, "btcpp-4.5"],
  ["bad-script", file('<Drive _skipIf=""/>'), { "Remove _skipIf": "<Drive/>" }, CPP],
  ["unreachable", file(`<Fallback>${OK}<Drive/><Drive/></Fallback>`), { "Remove the 2 nodes that are never ticked": `${OK}</Fallback>` }],
  ["unreachable", file(`<IfThenElse>${OK}${OK}<Drive/></IfThenElse>`), { "Remove Drive": `${OK}</IfThenElse>` }],
  ["reactive-restart", file(`<ReactiveSequence>${'<Sleep msec="5"/>'.repeat(2)}</ReactiveSequence>`), { "Change ReactiveSequence to Sequence": "</Sequence>" }],
  ["reactive-child", file('<ReactiveSequence><Action ID="Drive" goal="a"/></ReactiveSequence>'), { "Write it as <Drive>": '<Drive goal="a"/>' }, CPP],
  ["bad-name", file("<arm.Move/>"), { 'Write it as <Action ID="arm.Move">': '<Action ID="arm.Move"/>' }, CPP],
  ["duplicate-name", steps('<SubTree ID="Rest" name="a"/>'.repeat(2), tree("Rest", OK)), { "Remove name": '<SubTree ID="Rest"/></Sequence>' }, CPP],
  ["bad-model", file(OK, models('<Action ID="A"/>') + models('<Action ID="B"/>')), { "Join the two sections": '<Action ID="A"/><Action ID="B"/>' }, CPP],
  ["stale-model", file("<Drive/>", models('<Action ID="Drive"><input_port name="to"/></Action>')), { "Update the model of Drive": 'name="speed"', "Remove the stale model": "<Drive/></BehaviorTree><TreeNodesModel" }],
  ["old-name", file(`<SequenceStar>${OK}</SequenceStar>`), { "Change SequenceStar to SequenceWithMemory": "</SequenceWithMemory>", "Replace every old name in the file": "<SequenceWithMemory>" }],
  ["old-name", file('<SubTree ID="Dock" __autoremap="true"/>', DOCK), { "Change __autoremap to _autoremap": " _autoremap", "Replace every old name in the file": " _autoremap" }],
  ["old-name", file('<SubTree ID="Dock"><remap internal="place" external="@home"/></SubTree>', DOCK), { "Replace every old name in the file": 'place="{@home}"' }],
  ["format3-value", old('<SubTree ID="Dock" place="{home}"/>'), { 'Write place="home"': 'place="home"' }],
  ["format3-value", old('<SubTree ID="Dock" place="250" to="home"/>'), { "Change SubTree to SubTreePlus, which passes values": '<SubTreePlus ID="Dock" place="250" to="{home}"/>' }],
  ["format3-value", old('<SubTree ID="Dock" _autoremap="true"/>'), { 'Write __shared_blackboard="true"': '<SubTree ID="Dock" __shared_blackboard="true"/>' }],
  ["format3-value", old('<SubTree ID="Dock" __shared_blackboard="true" place="a"/>'), { "Remove place": '"true"/>' }],
  ["ambiguous-format", file('<SequenceStar><Script code="a := 1"/></SequenceStar>', "", ""), { 'Set BTCPP_format="4"': '<root BTCPP_format="4">', 'Set BTCPP_format="3"': '"3"' }],
  ["unknown-format", file(OK, "", ' BTCPP_format="5"'), { 'Set BTCPP_format="4"': '"4"', 'Set BTCPP_format="3"': '"3"' }],
  ["other-format", file('<SubTree ID="Dock" place="home"/>', DOCK, ""), { 'Set BTCPP_format="4"': 'place="home"', "Migrate the file to format 4": 'place="{home}"' }, CPP],
  ["other-format", file(OK), { "Remove BTCPP_format": "<root>" }, "btcpp-3.8"],
  ["unknown-element", file(OK, "<TreeNodeModel></TreeNodeModel>"), { "Change TreeNodeModel to TreeNodesModel": models("") }],
  ["bad-root", `<Root BTCPP_format="4">${tree("Main", OK)}</Root>`, { "Change Root to root": file(OK) }],
  ["stray-text", steps(`${OK} Drive goal="a"/>`), { 'Add the missing "<"': '<Drive goal="a"/>', "Make the text a comment": "<!-- Drive", "Remove the text": `${OK}</Sequence>` }],
  ["stray-text", steps(`a note --> ${OK}`), { 'Add the missing "<!--"': "<!-- a note -->", "Remove the text": `<Sequence>${OK}` }],
  ["missing-include", file(OK, '<include path="modles.xml"/>'), { "Include parts/models.xml": '"parts/models.xml"', "Remove the include": file(OK) }],
  ["recursive-include", file(OK, '<include path="main.xml"/>'), { "Remove the include": file(OK) }],
  ["bad-xml", steps("<Drive goal=dock />"), { "Put the value of goal in straight quotes": 'goal="dock"' }],
  ["bad-xml", steps("<Drive goal=“dock”/>"), { "Put the value of goal in straight quotes": 'goal="dock"' }],
  ["bad-xml", steps('\n<Drive goal="dock/>\n<Drive goal="b"/>\n'), { "Close the value of goal": 'goal="dock"/>' }],
  ["bad-xml", steps('<Drive goal="a" goal="b"/>'), { "Remove the second goal": '<Drive goal="a"/>' }],
  ["bad-xml", steps(`\n<Drive goal="a"\n${OK}`), { "End the tag with />": '<Drive goal="a"/>' }],
  ["bad-xml", steps('\n  <Drive goal="a">\n'), { "End <Drive> with />": '<Drive goal="a"/>' }],
  ["bad-xml", file(`\n  <Sequence>\n    ${OK}\n`), { "Add </Sequence>": `${OK}\n  </Sequence>\n` }],
  ["bad-xml", file(`<Sequence>${OK}</Fallback>`), { "Change </Fallback> to </Sequence>": steps(OK) }],
  ["bad-xml", steps(`${OK}</Drive>`), { "Remove </Drive>": steps(OK) }],
  ["bad-xml", steps(`<!-- a note\n${OK}`), { "End the comment with -->": "a note -->\n" }],
];

test.each(CASES.map((row, index) => [row[0], Object.keys(row[2])[0], index]))("%s: %s (%d)", async (_, __, index) => {
  const [code, text, results, target] = CASES[index];
  const folder = folderWith({ "main.xml": text, "parts/models.xml": MODELS });
  const path = join(folder, "main.xml");
  const project = await OpenProject.open(folder, { target, project: false });
  const finding = project.findings(path).find((each) => each.code === code);
  expect(finding, JSON.stringify(project.findings(path))).toBeDefined();
  const fixes = project.fixes(path, finding);
  expect(
    fixes.map(({ title }) => title),
    finding.message,
  ).toEqual(Object.keys(results));

  for (const { title, changes } of fixes) {
    const [change] = changes;
    const fixed = applyEdits(change.path === path ? text : MODELS, change.edits);
    expect(fixed).toContain(results[title]);
    project.setText(change.path, fixed);
    const left = project.findings(path).filter((each) => each.severity === "error" || each.message === finding.message);
    expect(left, title).toEqual([]);
    project.setText(change.path, undefined);
  }
});

test("a misspelt enum of the project's module is mended", async () => {
  const text = file('<Sleep msec="SHROT"/>');
  const folder = folderWith({ "main.xml": text, "enums.mjs": "export const enums = { SHORT: 5, LONG: 50 };" });
  const path = join(folder, "main.xml");
  const project = await OpenProject.open(folder, { nodes: [join(folder, "enums.mjs")], project: false });
  const [fix] = project.fixes(path, project.findings(path)[0]);
  expect(applyEdits(text, fix.changes[0].edits)).toBe(text.replace("SHROT", "SHORT"));
});
