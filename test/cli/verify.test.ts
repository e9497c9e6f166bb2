import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { parseRecording } from "tickwood/observe";
import { expect, test } from "vitest";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";
import { fileOf } from "../verify/support.ts";

const GUARD = ["--guard", "BatteryOk:Drive"];
const plain = fileOf("<Sequence><BatteryOk/><Drive/></Sequence>");
const reactive = plain.replaceAll("Sequence", "ReactiveSequence");

test("a property that holds exits with 0 and lists its assumptions; one that is violated exits with 1 and shows how", async () => {
  const folder = folderWith({ "plain.xml": plain, "reactive.xml": reactive });
  const holds = await tickwood(["verify", "reactive.xml", ...GUARD], folder);
  expect([holds.code, holds.lines[0], holds.lines.at(-1)]).toEqual([
    0,
    "Assumptions:",
    expect.stringMatching(/^holds: /),
  ]);
  const violated = await tickwood(["verify", "plain.xml", ...GUARD], folder);
  expect(violated.code).toBe(1);
  expect(violated.stdout).toMatch("2  RUNNING  Drive runs on, BatteryOk is false but is not ticked");
  expect(violated.stdout).toMatch("add --sync Drive or --condition Drive.");
});

test("the property that was asked for comes first, before the errors, and the verdict is last", async () => {
  const body = '<Sequence><BatteryOk/><Fallback><Drive/><Script code="n += 1"/></Fallback></Sequence>';
  const { lines } = await tickwood(["verify", "a.xml", ...GUARD], folderWith({ "a.xml": fileOf(body) }));
  const titles = lines.flatMap((line) => /^(\S.*?):( |$)/.exec(line)?.[1] ?? []);
  expect([titles[0], titles[1], titles.at(-1)]).toEqual(["guard BatteryOk:Drive", "no errors", "violated"]);
  expect(titles).not.toContain("Assumptions");
});

test("with --json the last line has the verdict, and a cap gives incomplete with the reason", async () => {
  const folder = folderWith({
    "a.xml": fileOf('<Sequence><Script code="n += 1"/><ScriptCondition code="n > 0"/></Sequence>'),
  });
  const { code, lines } = await tickwood(
    ["verify", "a.xml", "--set", "n=0,1", "--max-seconds", "0.05", "--json"],
    folder,
  );
  expect([code, lines.length]).toEqual([1, 1]);
  expect(JSON.parse(lines[0])).toMatchObject({
    verdict: "incomplete",
    states: expect.any(Number),
    reasons: [expect.stringMatching("reached its limit")],
  });
});

test("a counterexample is written as a recording, and as a test that passes once the tree is mended", async () => {
  const nodes = 'import { condition } from "tickwood"; export const Ok = condition("BatteryOk", { tick: () => true });';
  const folder = folderWith({ "trees/a.xml": plain, "nodes.mjs": nodes });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(inProject(""), join(folder, "node_modules/tickwood"));
  const words = [
    "verify",
    "trees/a.xml",
    ...GUARD,
    "--nodes",
    "nodes.mjs",
    "--record",
    "a.twlog",
    "--test",
    "a.test.mjs",
  ];
  await tickwood(words, folder);
  expect(parseRecording(readFileSync(join(folder, "a.twlog"), "utf8").split("\n")).length).toBeGreaterThan(4);
  const runTest = async () => (await launch(process.execPath, [join(folder, "a.test.mjs")])).stdout;
  expect(await runTest()).toMatch("Drive runs in a tick in which BatteryOk is false");
  expect(await tickwood(words, folder)).toMatchObject({ code: 2, stderr: expect.stringMatching("exists already") });
  writeFileSync(join(folder, "trees/a.xml"), reactive);
  expect(await runTest()).toMatch(/pass 1/);
});

test("names may hold colons, and kinds come from models and flags", async () => {
  const model = '<TreeNodesModel><Condition ID="Low"/></TreeNodesModel>';
  const body = '<ReactiveFallback><Sequence><Low/><Action ID="nav::Dock"/></Sequence><Patrol/></ReactiveFallback>';
  const folder = folderWith({ "a.xml": fileOf(body, model) });
  const codeOf = async (...words) => (await tickwood(["verify", "a.xml", ...words], folder)).code;
  const exclusive = ["--exclusive", "nav::Dock,Patrol"];
  expect(
    await codeOf(
      ...exclusive,
      "--async",
      "nav::Dock",
      "--before",
      "Low:nav::Dock",
      "--reachable",
      "Patrol",
      "--finishes",
    ),
  ).toBe(0);
  expect(await codeOf(...exclusive, "--stateful", "nav::Dock")).toBe(1);
  expect(await codeOf(...exclusive, "--async", "nav::Dock", "--preemption", "start-first")).toBe(1);
});

test("Nav2's conditions need no model, though a flag may give them another kind", async () => {
  const body = "<ReactiveFallback><Sequence><IsBatteryLow/><Dock/></Sequence><Patrol/></ReactiveFallback>";
  const folder = folderWith({ "a.xml": fileOf(body) });
  const words = ["verify", "a.xml", "--exclusive", "Dock,Patrol", "--preemption", "start-first"];
  expect((await tickwood(words, folder)).lines.at(-1)).toMatch(/^violated/);
  const { stdout } = await tickwood([...words, "--sync", "IsBatteryLow", "--json"], folder);
  expect(JSON.parse(stdout).assumptions.join()).toMatch("at once: IsBatteryLow");
});

test.each([
  [["--guard", "BatteryOk"], "takes two nodes"],
  [["--reachable", "Drve"], 'Did you mean "Drive"?'],
  [["--responds", "BatteryOk:Drive:5min"], "as in A:B:500ms"],
  [["--never", "runing(Drive)"], 'Did you mean "running"?'],
  [["--set", "mode"], "as in mode=a,b"],
  [["--max-seconds", "0"], "above 0"],
  [["--record", "a.btlog"], "ends in .twlog"],
])("wrong usage exits with 2: %j", async (words, message) => {
  const { code, stderr } = await tickwood(["verify", "a.xml", ...words], folderWith({ "a.xml": plain }));
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test("--set takes a subtree's own key without a warning, and refuses a key that nothing uses once", async () => {
  const inner = '<BehaviorTree ID="Go"><ScriptCondition code="mode == 1"/></BehaviorTree>';
  const folder = folderWith({ "a.xml": fileOf('<SubTree ID="Go" name="go"/>', inner) });
  const verifyWith = (set) => tickwood(["verify", "a.xml", "--set", set], folder);
  const { code, stdout, stderr } = await verifyWith("go/mode=1,2");
  expect([code, stdout, stderr]).toEqual([0, expect.stringContaining("{go/mode} is one of 1, 2"), ""]);
  expect((await verifyWith("go/mod=1,2")).stderr).toBe(
    'error: No node uses the key "go/mod". Did you mean "go/mode"?\n',
  );
});

test("a counterexample's test loads the nodes and packages that the command did", async () => {
  const nodes = `import { condition } from "tickwood";
    export default { Ok: condition("BatteryOk", { tick: () => true }), enums: { FAST: 2 } };`;
  const body = '<Sequence><ScriptCondition code="FAST == 2"/><BatteryOk/><SubTree ID="Go"/></Sequence>';
  const folder = folderWith({
    "a.xml": fileOf(body, '<include ros_pkg="nav" path="go.xml"/>'),
    "two/nav/go.xml": '<root BTCPP_format="4"><BehaviorTree ID="Go"><Drive/></BehaviorTree></root>',
    "nodes.mjs": nodes,
  });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(inProject(""), join(folder, "node_modules/tickwood"));
  const loading = ["--nodes", "nodes.mjs", "--package-path", `one${delimiter}two`];
  expect((await tickwood(["verify", "a.xml", ...GUARD, ...loading, "--test", "a.test.mjs"], folder)).code).toBe(1);
  const { stdout } = await launch(process.execPath, [join(folder, "a.test.mjs")]);
  expect(stdout).toMatch("Drive runs in a tick in which BatteryOk is false");
});

test("properties are written as expressions, negations and limits, and the verdict names its target", async () => {
  const folder = folderWith({
    "a.xml": fileOf(
      '<ReactiveFallback><Sequence><EStop/><Action ID="arm::Brake"/></Sequence><Drive _while="ready"/></ReactiveFallback>',
    ),
  });
  const properties = [
    ["--guard", "{ready}:Drive"],
    ["--guard", "!EStop:Drive"],
    ["--never", "started(Drive) && holds(EStop) && !failed(arm::Brake)"],
    ["--responds", "EStop:arm::Brake:0"],
    ["--responds", "holds(EStop):ran(arm::Brake):0.5s"],
    ["--always-ends"],
  ];
  const { lines } = await tickwood(
    ["verify", "a.xml", "--given", "ready,unused", "--json", ...properties.flat()],
    folder,
  );
  const result = JSON.parse(lines[0]);
  expect(result.target).toBe("tickwood");
  expect(result.properties.map(({ verdict, name }) => `${verdict} ${name}`)).toEqual([
    "holds guard {ready}:Drive",
    "violated guard !EStop:Drive",
    "holds never started(Drive) && holds(EStop) && !failed(arm::Brake)",
    "holds responds EStop:arm::Brake:0",
    "holds responds holds(EStop):ran(arm::Brake):500ms",
    "violated always ends",
    "holds no errors",
  ]);
});

test("a counterexample's test has the kinds that were read from C++", async () => {
  const code = `class Say : public BT::SyncActionNode {};
    void add(BT::BehaviorTreeFactory& factory) { factory.registerNodeType<Say>("Say"); factory.registerScriptingEnum("FAST", 2); }`;
  const body = '<Sequence><ScriptCondition code="FAST == 2"/><Say/><BatteryOk/><Drive/></Sequence>';
  const folder = folderWith({ "a.xml": fileOf(body), "src/say.cpp": code });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(inProject(""), join(folder, "node_modules/tickwood"));
  await tickwood(
    ["verify", "a.xml", ...GUARD, "--cpp", "src", "--target", "btcpp-4.6", "--test", "a.test.mjs"],
    folder,
  );
  const { stdout } = await launch(process.execPath, [join(folder, "a.test.mjs")]);
  expect(stdout).toMatch("Drive runs in a tick in which BatteryOk is false");
});
