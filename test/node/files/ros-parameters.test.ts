import { join } from "node:path";
import { readParameters, treeLoader } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { readRosArguments, splitRosWords } from "../../../src/node/files/ros-arguments.ts";
import { folderWith } from "../../support/cli.ts";

const fileWith = (text) => join(folderWith({ "params.yaml": text }), "params.yaml");
const section = (name, body) => `${name}:\n  ros__parameters: {${body}}\n`;

describe("readParameters", () => {
  test("reads one node's section, with nested names, lists and YAML 1.1's values", async () => {
    const text = `\uFEFFamcl:\r\n  ros__parameters: {use_sim_time: false}\r\nbt_navigator:\r\n  ros__parameters:
    use_sim_time: True  # a comment
    always_reload_bt_xml: yes
    global_frame: "on"
    transform_tolerance: 1e-1
    odom_topic:
    navigators: !!python/tuple [a, b]
    navigate_to_pose: {search_window: 2.0, y: 1}`;
    expect(await readParameters(fileWith(text), "/bt_navigator")).toEqual({
      use_sim_time: true,
      always_reload_bt_xml: true,
      global_frame: "on",
      transform_tolerance: 0.1,
      navigators: ["a", "b"],
      "navigate_to_pose.search_window": 2,
      "navigate_to_pose.y": 1,
    });
  });

  test.each([
    ["/**", "/bt_navigator", true],
    ["/**", "/a/b/bt_navigator", true],
    ["/*", "/a/bt_navigator", false],
    ["/*/bt_navigator", "/a/bt_navigator", true],
    ["/*/bt_navigator", "/bt_navigator", false],
    ["/**/bt_navigator", "/bt_navigator", true],
    ["/a/bt_navigator", "/a/bt_navigator", true],
    ["/b/bt_navigator", "/a/bt_navigator", false],
    ["bt_navigator", "/a/bt_navigator", true],
    ["bt_navigator_rclcpp_node", "/bt_navigator", false],
  ])("the section %s is for %s: %s", async (name, node, isForIt) => {
    expect(await readParameters(fileWith(section(name, "a: 1")), node)).toEqual(isForIt ? { a: 1 } : undefined);
  });

  test("lets later sections win, and the namespace's own replace the bare one", async () => {
    const nested = "robot1:\n  bt_navigator:\n    ros__parameters: {b: 2}\n";
    const file = fileWith(section("/**", "a: 1, b: 1") + nested + section("bt_navigator", "c: 3"));
    expect(await readParameters(file, "/robot1/bt_navigator")).toEqual({ a: 1, b: 2 });
  });

  test.each([
    ["bt_navigator:\n  ros__parameters:\n\ta: 1", /params.yaml:3:1: This is not valid YAML. Tabs/],
    ["bt_navigator:\n  ros_parameters: {a: 1}", /holds no parameters.*ros__parameters/],
    ["bt_navigator:\n  ros__parameters: [a]", /of \/bt_navigator are not a map/],
    ["bt_navigator:\n  ros__parameters: *lost", /not valid YAML.*lost/],
    [Buffer.from("\uFEFFa: 1", "utf16le"), /Save it as UTF-8/],
  ])("says what is wrong with %j", async (text, message) => {
    await expect(readParameters(fileWith(text), "/bt_navigator")).rejects.toThrow(message);
  });
});

describe("--ros-args", () => {
  const read = (line) => readRosArguments(line.split(" "), "bt_navigator");

  test("run to a -- or the end, and may come several times", () => {
    expect(splitRosWords("--view --ros-args -r a:=b -- --json --ros-args -p c:=1".split(" "))).toEqual([
      ["--view", "--json"],
      ["-r", "a:=b", "-p", "c:=1"],
    ]);
  });

  test("are read as a launch file passes them", async () => {
    const [own, idle] = [fileWith(section("/robot1/pilot", "a: 1, b: 1")), fileWith(section("amcl", "a: 3"))];
    const words = `--log-level info -r __node:=pilot -r __ns:=/robot1 -p b:=0 --params-file ${own} --params-file ${idle}`;
    expect(await read(`${words} -p pilot:a:=[x,z] -p amcl:c:=1 -p d:=/a:=b -r /tf:=tf -r amcl:scan:=s`)).toEqual({
      name: "pilot",
      namespace: "/robot1",
      parameters: { a: ["x", "z"], b: 1, d: "/a:=b" },
      idleFiles: [idle],
      remappings: ["/tf:=tf"],
      others: ["--log-level", "info"],
    });
  });

  test.each([
    ["-p a=1", 'write "a=1" as name:=value'],
    ["-r", "-r needs a value"],
    ["--params-file missing.yaml", "Cannot read missing.yaml"],
  ])("%s is refused", async (line, message) => {
    await expect(read(line)).rejects.toThrow(message);
  });
});

describe("treeLoader", () => {
  const file = (id, body) => `<root BTCPP_format="4"><BehaviorTree ID="${id}">${body}</BehaviorTree></root>`;
  const TREES = "$(find-pkg-share mine)/trees";
  function loader() {
    const prefix = folderWith({
      "share/mine/trees/a.xml": file("Patrol", '<SubTree ID="Rest"/>'),
      "share/mine/trees/b.xml": file("Rest", "<AlwaysSuccess/>"),
    });
    return treeLoader({ packagePaths: [prefix], with: [TREES] });
  }

  test("finds a tree by its path in a package, or by its ID", () => {
    expect([`${TREES}/a.xml`, "Patrol", "Rest"].map(loader()).map(({ id }) => id)).toEqual([
      "Patrol",
      "Patrol",
      "Rest",
    ]);
  });

  test.each([
    ["Dance", 'no file "Dance", and no tree with that ID'],
    ["$(find-pkg-share lost)/a.xml", 'the ROS package "lost" is not on AMENT_PREFIX_PATH'],
  ])("says why it cannot find %s", (name, message) => {
    expect(() => loader()(name)).toThrow(message);
  });
});
