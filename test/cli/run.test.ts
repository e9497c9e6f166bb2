import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { openRecording } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { folderWith, inProject, tickwood } from "../support/cli.ts";
import { hasShared, shared } from "../support/shared.ts";

const treeFile = (body) => `<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n${body}\n</BehaviorTree>\n</root>`;
const IMPORT = `import * as bt from "${pathToFileURL(inProject("dist/index.js"))}";\n`;
const run = (body, words = [], files = {}) =>
  tickwood(["run", "tree.xml", ...words], folderWith({ "tree.xml": treeFile(body), ...files }));
const runWith = (module, body, words = []) =>
  run(body, ["--nodes", "nodes.mjs", ...words], { "nodes.mjs": IMPORT + module });

const DRIVE = `
  setInterval(() => {}, 1000);
  export const Drive = bt.statefulAction("Drive", {
    onStart: () => "RUNNING",
    onRunning: () => "RUNNING",
    onHalted: () => new Promise((resolve) => setTimeout(resolve, 50)).then(() => console.error("stood still")),
  });`;

describe("tickwood run", () => {
  test("prints the transitions, halts included, and then the result", async () => {
    const body = "<ReactiveSequence><Clear/><Drive/></ReactiveSequence>";
    const { code, stdout, lines } = await run(body, ["--mock", "Clear=SSF", "--mock", "Drive=R"]);
    expect(stdout).toMatch(/RUNNING +Main\/ReactiveSequence\/Drive\n.*HALTED +\S+Drive: Clear failed/s);
    expect(lines.at(-1)).toBe("FAILURE after 3 ticks: Main/ReactiveSequence/Clear failed: its plan is SSF");
    expect(code).toBe(1);
  });

  test("prints only JSON lines with --json, even if a node logs", async () => {
    const module = 'export default bt.syncAction("Say", { tick: () => console.log("hello") });';
    const { code, lines, stderr } = await runWith(module, "<Say/>", ["--json"]);
    expect(lines.map((line) => JSON.parse(line)).at(-1)).toEqual({ status: "SUCCESS", ticks: 1 });
    expect(stderr).toContain("hello");
    expect(code).toBe(0);
  });

  test.each([
    ['<Timeout msec="1"><Sleep msec="9000"/></Timeout>', "timed out after 1 ms"],
    ['<Sleep msec="{wait}"/>', 'its input "msec" is missing: the entry {wait} is not set'],
  ])("gives the reason for the failure of %s in the last line", async (body, reason) => {
    const { lines } = await run(body, ["--json"]);
    expect(JSON.parse(lines.at(-1))).toMatchObject({ status: "FAILURE", failure: { reason } });
  });

  test("halts the tree after --ticks, awaits the wind-down, and ends though a module keeps a timer", async () => {
    const { code, lines, stderr } = await runWith(DRIVE, "<Drive/>", ["--ticks", "3", "--period", "0", "--json"]);
    expect(JSON.parse(lines.at(-1))).toEqual({ status: "RUNNING", ticks: 3 });
    expect(stderr).toContain("stood still");
    expect(code).toBe(0);
  });

  test("keeps a result that comes in the last tick allowed", async () => {
    const { lines } = await run("<Drive/>", ["--mock", "Drive=RS", "--ticks", "2"]);
    expect(lines.at(-1)).toBe("SUCCESS after 2 ticks");
  });

  test("runs the tree that --tree names, and knows Nav2's controls", async () => {
    const body =
      '<AlwaysFailure/></BehaviorTree><BehaviorTree ID="B"><PipelineSequence><AlwaysSuccess/></PipelineSequence>';
    expect((await run(body, ["--tree", "B"])).code).toBe(0);
  });

  test.each([
    ["halt-first", /HALTED +\S+Old.*RUNNING +\S+New/s],
    ["start-first", /RUNNING +\S+New.*HALTED +\S+Old/s],
  ])("follows --preemption %s", async (order, trace) => {
    const body = "<ReactiveFallback><Sequence><Due/><New/></Sequence><Old/></ReactiveFallback>";
    const plans = ["--mock=Due=FS", "--mock=New=RS", "--mock=Old=R"];
    expect((await run(body, [...plans, "--preemption", order])).stdout).toMatch(trace);
  });

  test("keeps a name from steering the terminal", async () => {
    const { stdout, stderr } = await run('<Action ID="A&#27;[2J" name="b&#27;[2J"/>', ["--mock", "b\u001b[2J=F"]);
    expect(stdout).toContain("FAILURE");
    expect(stdout + stderr).not.toContain("\u001b");
  });
});

describe("a run that is interrupted", () => {
  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
    ["SIGHUP", 129],
  ])("by %s halts the tree and awaits the wind-down", async (signal, exitCode) => {
    const running = runWith(DRIVE, "<Drive/>");
    await running.printed("RUNNING");
    running.child.kill(signal);
    await running.printed("HALTED");
    // As npm passes on the Ctrl-C that the terminal has sent already.
    running.child.kill(signal);
    const { code, lines, stderr } = await running;
    expect(stderr).toContain("stood still");
    expect(lines.at(-1)).toContain(`Halted by ${signal}`);
    expect(code).toBe(exitCode);
  });

  test("by its reader's leaving halts the tree, and says nothing", async () => {
    const body = "<ReactiveSequence><AlwaysSuccess/><Drive/></ReactiveSequence>";
    const running = runWith(DRIVE, body, ["--all", "--period", "1000"]);
    await running.printed("Drive");
    running.child.stdout.destroy();
    expect(await running).toMatchObject({ code: 141, stderr: "stood still\n" });
  });

  test("by an error that nothing catches halts the tree", async () => {
    const module = `${DRIVE} export const Stray = bt.syncAction("Stray", { tick() { Promise.reject(new Error("stray")); } });`;
    const { code, stderr } = await runWith(module, "<Sequence><Stray/><Drive/></Sequence>");
    expect(stderr).toMatch(/stood still\nerror: stray/);
    expect(code).toBe(2);
  });

  test("by a node's throw names the node, and the place in the user's code", async () => {
    const module = 'export const Bad = bt.syncAction("Bad", { tick() { throw new Error("no arm"); } });';
    const { code, stderr, lines } = await runWith(module, "<Bad/>", ["--json"]);
    expect(stderr).toMatch(/error: tree.xml:3:1: <Bad> at Main\/Bad threw: no arm\n.*nodes.mjs:2:\d+\n$/);
    expect(JSON.parse(lines.at(-1))).toMatchObject({
      status: "IDLE",
      ticks: 1,
      error: expect.stringMatching("no arm"),
    });
    expect(code).toBe(2);
  });
});

describe("--mock", () => {
  test.each([
    [["--mock", "a=b.xml"]],
    [["a=b.xml", "--mock"]],
    [["--mock", "--period=1", "a=b.xml"]],
    [["--mock", "Drive=S", "a=b.xml"]],
    [["--mock", "--", "a=b.xml"]],
  ])("works as %j, and lists the stand-ins", async (words) => {
    const folder = folderWith({ "a=b.xml": treeFile('<Guarded><Drive to="{x}"/></Guarded>') });
    const { code, stderr } = await tickwood(["run", ...words], folder);
    expect(stderr).toContain("Stand-in decorators: Guarded\nStand-in actions: Drive\n");
    expect(code).toBe(0);
  });

  test.each(["Drive", "Dock", "Main/Sequence/Dock", "Sequence"])(
    "with a plan for %s replaces what is defined",
    async (name) => {
      const { lines } = await runWith(DRIVE, '<Sequence><Drive name="Dock"/></Sequence>', ["--mock", `${name}=RF`]);
      expect(lines.at(-1)).toMatch(/^FAILURE after 2 ticks/);
    },
  );
});

describe("--record", () => {
  const files = { "tree.xml": treeFile("<Drive/>") };
  const recording = (name) => ["run", "tree.xml", "--mock", "Drive=R", "--record", name];

  test.each(["run.twlog", "run.btlog"])("has in %s the halt that Ctrl-C caused", async (name) => {
    const folder = folderWith(files);
    const running = tickwood(recording(name), folder);
    await running.printed("RUNNING");
    running.child.kill("SIGINT");
    await running;
    const transitions = [...openRecording(join(folder, name))].filter(({ type }) => type === "transition");
    expect(transitions.map(({ to }) => to)).toEqual(["RUNNING", "IDLE"]);
  });

  test("replaces a file only with --overwrite", async () => {
    const folder = folderWith({ ...files, "run.jsonl": "precious" });
    expect(await tickwood(recording("run.jsonl"), folder)).toMatchObject({ code: 2, stdout: "" });
    expect(readFileSync(join(folder, "run.jsonl"), "utf8")).toBe("precious");
    await tickwood([...recording("run.jsonl"), "--overwrite", "--ticks", "1"], folder);
    expect(readFileSync(join(folder, "run.jsonl"), "utf8")).toContain("RUNNING");
  });
});

describe("--flight and --part-size", () => {
  const files = { "tree.xml": treeFile("<Drive/>") };
  const logsIn = (folder) => readdirSync(folder).filter((name) => name.endsWith(".twlog"));

  test("--flight has the halt that SIGTERM caused, and says where", async () => {
    const folder = folderWith(files);
    const running = tickwood(["run", "tree.xml", "--mock", "Drive=R", "--flight", "last.twlog"], folder);
    await running.printed("RUNNING");
    running.child.kill("SIGTERM");
    expect(await running).toMatchObject({ code: 143, stderr: expect.stringContaining("last-1.twlog") });
    expect([...openRecording(join(folder, "last-1.twlog"))].at(-1)).toMatchObject({ from: "RUNNING", to: "IDLE" });
  });

  test("a good run leaves only its latest parts", async () => {
    const folder = folderWith(files);
    const words = "--ticks 1500 --period 0 --record run.twlog --part-size 0.002 --keep-files 2 --flight last.twlog";
    await tickwood(["run", "tree.xml", "--mock", "Drive=R", ...words.split(" ")], folder);
    expect(logsIn(folder)).toEqual(Array(2).fill(expect.stringMatching(/^run-\d+\.twlog$/)));
    expect(logsIn(folder)).not.toContain("run-1.twlog");
  });
});

describe("--nodes", () => {
  const LEAVES = '["A", "B"].map((id) => bt.syncAction(id, { tick() {} }))';

  test.each([
    ["a default array", `export default ${LEAVES};`],
    ["a named array", `export const nodes = ${LEAVES}, other = 3;`],
    ["named definitions", `export const [A, B] = ${LEAVES};`],
    ["a default object", `const [A, B] = ${LEAVES}; export default { A, B };`],
  ])("takes %s", async (_, module) => {
    expect((await runWith(module, "<Sequence><A/><B/></Sequence>")).code).toBe(0);
  });

  test("takes several modules, with their env and enums", async () => {
    const files = {
      "a.mjs": `${IMPORT} export const env = new (class { #on = true; get on() { return this.#on; } })();
        export const Ready = bt.condition("Ready", { tick: (_, env) => env.on && env.speed === 2 });`,
      "b.cjs": "module.exports = { env: { speed: 2 }, enums: { FAST: 2 } };",
    };
    const { code } = await run('<Ready _failureIf="FAST != 2"/>', ["--nodes", "a.mjs", "--nodes", "b.cjs"], files);
    expect(code).toBe(0);
  });

  test("takes nodes that were defined with another copy of the package", async () => {
    const folder = folderWith({
      "tree.xml": treeFile('<Sequence><Twice of="2" is="{x}"/><Steps _failureIf="x != 4"/></Sequence>'),
      "node_modules/tickwood/package.json": readFileSync(inProject("package.json")),
      "nodes.mjs": `import { asyncAction, generatorAction, input, output, t } from "tickwood";
        export const Steps = generatorAction("Steps", { *run() { yield; } });
        export const Twice = asyncAction("Twice", {
          ports: { of: input(t.number), is: output(t.number) },
          async run({ inputs, outputs }) { outputs.is = 2 * inputs.of; },
        });`,
    });
    cpSync(inProject("dist"), join(folder, "node_modules/tickwood/dist"), { recursive: true });
    symlinkSync(inProject("node_modules"), join(folder, "node_modules/tickwood/node_modules"), "junction");
    expect((await tickwood(["run", "tree.xml", "--nodes", "nodes.mjs"], folder)).code).toBe(0);
  });
});

test("--set gives scripts numbers and booleans, and each port what it would make of the text", async () => {
  const module = `export const Show = bt.syncAction("Show", {
    ports: { code: bt.input(bt.t.string), list: bt.input(bt.t.array(bt.t.number)), pose: bt.input(bt.t.any) },
    tick: ({ inputs }) => console.error(JSON.stringify(inputs)),
  });`;
  const body = `<Show code="{code}" list="{list}" pose="{pose}" _failureIf="n + 1 != 2.5 || off || text != 'a=b'"/>`;
  const pairs = ["code=007", "list=5", 'pose=json:{"x":1}', "n=1.5", "off=false", "text=a=b"];
  const { stderr } = await runWith(
    module,
    body,
    pairs.flatMap((pair) => ["--set", pair]),
  );
  expect(stderr).toContain('{"code":"007","list":[5],"pose":{"x":1}}');
});

test("--set warns of a key that nothing uses", async () => {
  const { stderr } = await run('<Sleep msec="{pause}"/>', ["--set", "puase=1"]);
  expect(stderr).toContain('No node names the entry "puase". Did you mean "pause"?');
});

test.each([
  ["<Sequense><AlwaysSuccess/></Sequense>", [], /tree.xml:3:1: .*Did you mean "Sequence"/],
  ["<Drive/>", [], /--nodes.*--mock/],
  ["<Sequence>", [], /tree.xml:\d+:\d+/],
  ["<Drive/>", ["--mock", "Drive=RXS"], /Write R, S or F/],
  ["<Drive/>", ["--mock", "Driev=F"], /Did you mean "Drive"/],
  ['<Condition ID="Ok"/>', ["--mock", "Ok=RS"], /never RUNNING/],
  ["<Drive/>", ["--mock", "Drive"], /too many arguments/],
  ["<Drive/>", ["--ticks", "0"], /a whole number, 1 or more/],
  ["<Drive/>", ["--mock", "--ros-namespace", "r1"], /Add --ros ws:/],
  ["<Drive/>", ["--period", "1,5"], /milliseconds/],
  ["<Drive/>", ["--set", "goal"], /key=value/],
  ["<Drive/>", ["--mock", "--set", "goal=json:{"], /goal is not JSON/],
  ["<Drive/>", ["--nodes", "absent.js"], /no such file/],
  ["<Drive/>", ["--nodes", "broken.mjs"], /Cannot load broken.mjs: Unexpected/],
  ["<Drive/>", ["--nodes", "empty.mjs"], /exports no nodes/],
  ["<Drive/>", ["--nodes", "lonely.mjs"], /Install tickwood/],
  ["<Drive/>", ["--mock", "--record", "run.txt"], /names no format/],
  ["<Drive/>", ["--mock", "--flight", "run.jsonl"], /writes .twlog files/],
  ["<Drive/>", ["--mock", "--part-size", "5"], /needs --record/],
  ["<Drive/>", ["--mock", "--record", "run.twlog", "--keep-files", "5"], /with --part-size/],
  ["<Drive/>", ["--nodes", "stuck.mjs"], /nothing is left to settle/],
])("%s with %j is refused with a message and no stack trace", async (body, words, message) => {
  const files = {
    "broken.mjs": "let = (;",
    "empty.mjs": "",
    "stuck.mjs": "await new Promise(() => {});",
    "lonely.mjs": 'import "tickwood";',
  };
  const { code, stdout, stderr } = await run(body, words, files);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/^\s+at /m);
  expect({ code, stdout }).toEqual({ code: 2, stdout: "" });
});

test
  .skipIf(!hasShared)
  .each([
    "sea-bass+turtlebot3_behavior_demos/tree_naive.xml",
    "ros-navigation+navigation2/nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml",
    "ros-navigation+navigation2@humble/nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml",
  ])("%s runs to SUCCESS with mocks", async (file) => {
  const { code, lines } = await tickwood(["run", "--mock", shared(`corpus/${file}`)]);
  expect(lines.at(-1)).toMatch(/^SUCCESS/);
  expect(code).toBe(0);
});

test.skipIf(!hasShared)(
  "a real file loads with its includes, and names the entry that its program would have set",
  async () => {
    const file = shared("corpus/BoosterRobotics+robocup_demo/game.xml");
    const { stdout, stderr } = await tickwood(["run", file, "--mock", "--ticks", "1"]);
    expect(stdout).toContain("MainTree/root");
    expect(stderr).toMatch(/game.xml:13:\d+: .*"control_state" is not set/);
  },
);
