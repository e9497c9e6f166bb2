import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { guessProject } from "../../../src/node/project/init/guess-project.ts";
import { folderWith, tickwood } from "../../support/cli.ts";
import { ROBOT_CPP, treeOf } from "./support.ts";

const manifest = (name, ...needs) =>
  `<package><name>${name}</name>${needs.map((need) => `<depend>${need}</depend>`).join("")}</package>`;
const tree = treeOf('<Sequence><BatteryOk/><Drive to="{goal}"/></Sequence>');
const oldTree = '<root><BehaviorTree ID="Main"><SequenceStar><Drive/></SequenceStar></BehaviorTree></root>';
const workspace = {
  "src/bot/package.xml": manifest("bot", "behaviortree_cpp"),
  "src/bot/CMakeLists.txt": "find_package(behaviortree_cpp 4.6 REQUIRED)",
  "src/bot/src/main.cpp": ROBOT_CPP,
  "src/bot/trees/main.xml": tree,
  "src/bot/trees/test/broken.xml": "<root><BehaviorTree>",
  "src/bot/palette.xml": '<root BTCPP_format="4"><TreeNodesModel/></root>',
  "src/BehaviorTree.ROS2/btcpp_ros2_samples/door.xml": treeOf("<OpenDoor/>"),
  "src/driver/package.xml": manifest("driver"),
  "src/driver/motor.cpp": "int main() {}",
  "install/COLCON_IGNORE": "",
  "install/bot/share/main.xml": tree,
};
const projectIn = (folder) => readFileSync(join(folder, "tickwood.json"), "utf8");

test("init writes what it finds and says why, and then check and verify pass", async () => {
  const folder = folderWith(workspace);
  const { code, stdout } = await tickwood(["init"], folder);
  expect([code, JSON.parse(projectIn(folder))]).toEqual([
    0,
    {
      version: 1,
      target: "btcpp-4.6",
      trees: ["src/bot/trees"],
      exclude: ["**/test"],
      cpp: ["src/bot"],
      models: ["src/bot/palette.xml"],
      knowsAllNodes: true,
    },
  ]);
  expect(stdout).toMatch(/src\/bot\/CMakeLists.txt asks for BehaviorTree.CPP 4.6.*registers 2 nodes and sets 1 key/s);
  for (const command of ["check", "verify"]) expect((await tickwood([command, "--strict"], folder)).code).toBe(0);
});

test("it does not claim to know all nodes if a tree uses another", async () => {
  const folder = folderWith({ ...workspace, "src/bot/trees/more.xml": treeOf("<Plugin/>") });
  const { stdout, stderr } = await tickwood(["init", "--print"], folder);
  expect([JSON.parse(stdout).knowsAllNodes, stderr]).toEqual([
    undefined,
    expect.stringMatching(/does not register the node at .*more.xml:3/),
  ]);
  expect(existsSync(join(folder, "tickwood.json"))).toBe(false);
});

test("a built-in node in the wrong case is an error, and no sign of a missing library", async () => {
  const folder = folderWith({ ...workspace, "src/bot/trees/more.xml": treeOf("<inverter><BatteryOk/></inverter>") });
  const { code, stdout } = await tickwood(
    ["check", "src/bot/trees/more.xml", "--cpp", "src", "--target", "btcpp-4.6"],
    folder,
  );
  expect([code, stdout]).toEqual([1, expect.stringMatching(/error unknown-node: .*Did you mean "Inverter"/)]);
  expect(JSON.parse((await tickwood(["init", "--print"], folder)).stdout).knowsAllNodes).toBe(true);
});

test("it never writes over a file, nor writes one where there are no trees", async () => {
  const folder = folderWith({ ...workspace, "tickwood.json": "mine" });
  expect([(await tickwood(["init"], folder)).code, projectIn(folder)]).toEqual([2, "mine"]);
  expect((await tickwood(["init", "src/driver"], folder)).code).toBe(2);
  expect(existsSync(join(folder, "src/driver/tickwood.json"))).toBe(false);
});

test.each([
  ["btcpp-3.8", { "a.xml": oldTree, "package.xml": manifest("bot", "behaviortree_cpp_v3") }],
  ["btcpp-3.8", { "a.xml": oldTree }],
  ["btcpp-4.10", { "a.xml": tree, "package.xml": manifest("bot", "behaviortree_ros2") }],
  ["btcpp-4.10", { "a.xml": oldTree, "a.cpp": '#include "behaviortree_cpp/loggers/groot2_publisher.h"' }],
  ["btcpp-4.7", { "a.xml": tree, "deps.repos": "url: BehaviorTree/BehaviorTree.CPP.git\n    version: 4.7.2" }],
  ["btcpp-4.5", { "a.xml": tree, "CMakeLists.txt": "GIT_REPOSITORY BehaviorTree.CPP.git\n GIT_TAG 4.3.1" }],
  [
    "btcpp-4.8",
    { "a.xml": tree, "bt/include/behaviortree_cpp/bt_factory.h": "", "bt/package.xml": "<version>4.8.2</version>" },
  ],
  ["tickwood", { "a.xml": tree, "package.json": "{}" }],
])("the target is %s: case %#", (target, files) => {
  expect(guessProject(folderWith(files)).fields.target).toBe(target);
});

test.each([
  ["jazzy", { Dockerfile: "FROM ros:jazzy" }],
  ["kilted", { "nav2/package.xml": "<name>nav2_behavior_tree</name><version>1.4.2</version>" }],
  [undefined, { ".github/workflows/ci.yml": "distro: [jazzy, kilted]" }],
])("Nav2's release is %s", (release, files) => {
  vi.stubEnv("ROS_DISTRO", "");
  expect(guessProject(folderWith({ "a.xml": treeOf("<ComputePathToPose/>"), ...files })).fields.nav2).toBe(release);
});

test("the packages that trees include from become package paths", () => {
  const text = tree.replace("</root>", '<include ros_pkg="skills" path="b.xml"/></root>');
  const files = { "a.xml": text, "src/skills/package.xml": manifest("skills") };
  expect(guessProject(folderWith(files)).fields.packagePaths).toEqual(["src/skills"]);
});
