import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, tickwood } from "../../support/cli.ts";
import { projectWith, ROBOT_CPP, treeOf, treesOf } from "./support.ts";

const robot = {
  "src/main.cpp": ROBOT_CPP,
  "trees/main.xml": treeOf('<Sequence><BatteryOk/><Drive to="{goal}"/><SubTree ID="Rest"/></Sequence>'),
  "trees/rest.xml": treesOf({ Rest: '<Sleep msec="1"/>' }),
};
const fields = { target: "btcpp-4.6", trees: ["trees"], cpp: ["src"] };

test("bare check goes by the project's trees, C++ and target, from any folder below it", async () => {
  const folder = projectWith(fields, robot);
  const summary = "Checked 2 files with 6 nodes: 0 errors, 0 warnings. Target: btcpp-4.6.\n";
  expect(await tickwood(["check"], folder)).toMatchObject({ code: 0, stdout: summary, stderr: "" });
  const below = await tickwood(["check"], join(folder, "src"));
  expect([below.stdout, below.stderr]).toEqual([summary, `Using ${join("..", "tickwood.json")}\n`]);
  expect((await tickwood(["check", "--project", folder], folderWith({}))).stdout).toBe(summary);
});

test("flags say the same without a project", async () => {
  const words = ["check", "trees/main.xml", "--with", "trees", "--cpp", "src", "--target", "btcpp-4.6", "--json"];
  const { stdout } = await tickwood(words, folderWith(robot));
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, diagnostics: [], target: "btcpp-4.6" });
});

test("a flag overrides the project, and --no-project ignores it", async () => {
  const folder = projectWith(fields, robot);
  expect((await tickwood(["check", "--target", "btcpp-4.10"], folder)).stdout).toMatch("Target: btcpp-4.10.");
  expect((await tickwood(["check", "trees/main.xml", "--no-project"], folder)).stdout).toMatch("missing-subtree");
});

test.each(["check", "verify"])("bare %s without a project says what to do", async (command) => {
  expect(await tickwood([command], folderWith({}))).toMatchObject({ code: 2, stderr: expect.stringMatching("init") });
});

test("a mistake in the project stops the command, and is shown in its line", async () => {
  const { code, stderr } = await tickwood(["check"], projectWith({ tress: [] }, robot));
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^tickwood.json:3:3: error bad-project: .*\n.*"tress"/)]);
});

test("an excluded file is neither checked nor a source of subtrees", async () => {
  const files = { ...robot, "trees/broken.xml": "<root><BehaviorTree>" };
  const { stdout } = await tickwood(["check"], projectWith({ ...fields, exclude: ["trees/b*", "**/rest.xml"] }, files));
  expect(stdout).toMatch(/^trees.main.xml:\d+:\d+: error missing-subtree.*Checked 1 file.* 1 error, 0 warnings/s);
});

test("a broken file is one error, although the others meet it too", async () => {
  const folder = projectWith(fields, { ...robot, "trees/z.xml": "<root><BehaviorTree>" });
  expect((await tickwood(["check"], folder)).stdout).toMatch(/^trees.z.xml:.* error bad-xml.* 1 error, 0 warnings/s);
});

test("check knows the keys that a tree's entry gives", async () => {
  const files = { "a.xml": treeOf('<Sleep msec="{pause}"/>'), "b.xml": treeOf('<Sleep msec="{pause}"/>') };
  const folder = projectWith({ strict: true, verify: [{ file: "a.xml", given: ["pause"] }] }, files);
  const { code, stdout } = await tickwood(["check"], folder);
  expect([code, stdout.match(/^\S+: warning \S+/gm)]).toEqual([1, ["b.xml:3:8: warning unwritten-key:"]]);
});

test("run takes its subtrees, and the kinds of its stand-ins, from the project", async () => {
  const { code, stderr } = await tickwood(["run", "trees/main.xml", "--mock"], projectWith(fields, robot));
  expect([code, stderr]).toEqual([0, expect.stringMatching("Stand-in conditions: BatteryOk")]);
});

test("render finds subtrees through the project too", async () => {
  const { stdout } = await tickwood(["render", "trees/main.xml", "--format", "text"], projectWith(fields, robot));
  expect(stdout).toMatch("Sleep");
});

test("a control that the team's C++ registers is not taken for Nav2's", async () => {
  const cpp = `class Rate : public BT::DecoratorNode {
    static BT::PortsList providedPorts() { return {BT::InputPort<double>("hz")}; } };
    void add(BT::BehaviorTreeFactory& factory) { factory.registerNodeType<Rate>("RateController"); }`;
  const files = { "a.xml": treeOf('<RateController hz="1"><AlwaysSuccess/></RateController>'), "src/rate.cpp": cpp };
  const { stderr } = await tickwood(["run", "a.xml", "--mock"], projectWith({ cpp: ["src"] }, files));
  expect(stderr).toBe("Stand-in decorators: RateController\n");
});
