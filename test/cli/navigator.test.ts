import { existsSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { systemClock } from "tickwood";
import { poseAt } from "tickwood/nav2";
import { openRecording } from "tickwood/node";
import { expect, onTestFinished, test, vi } from "vitest";
import { Bridge } from "../../examples/robot/bridge.js";
import { Graph } from "../../examples/robot/graph.js";
import { startNav2 } from "../../examples/robot/nav2.js";
import { World } from "../../examples/robot/world.js";
import { driving, TO_POSE, xml } from "../nav2/navigator/support.ts";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";

const FILES = {
  "params.yaml": `bt_navigator:
  ros__parameters:
    navigators: [navigate_to_pose]
    default_nav_to_pose_bt_xml: $(find-pkg-share mine)/drive.xml`,
  "mine/drive.xml": driving(TO_POSE),
  "beep.xml": xml("<Beep/>"),
  "nodes.mjs": `import { syncAction } from "${new URL("../../dist/index.js", import.meta.url)}";
    export const env = { sound: "beep" };
    export const Beep = syncAction("Beep", { tick: (_, env) => console.error(env.sound, env.parameters.extra) });`,
  "trip-1.twlog": "",
};

/** The command, on the simulated robot behind a real WebSocket. */
async function start(words, prepare = (_graph) => {}) {
  const graph = new Graph(systemClock);
  const switchOff = startNav2(graph, new World(), "humble");
  graph.actions.delete("/navigate_to_pose");
  prepare(graph);
  const { url, close } = await new Bridge(graph).listen();
  onTestFinished(() => close(switchOff()));
  const folder = folderWith(FILES);
  const all = [inProject("dist/cli.js"), "navigator", "--ros", url, "--package-path", ".", ...words];
  const running = launch(process.execPath, all, { cwd: folder, env: { PATH: process.env.PATH } });
  const goTo = (x, behavior_tree = "") =>
    new Promise((finished) => {
      const server = graph.actions.get("/navigate_to_pose");
      server.receive({ pose: poseAt(x, 1), behavior_tree }, { feedback() {}, finished });
    });
  return { graph, folder, running, goTo };
}

test("tickwood navigator serves goals, records each tree, takes --nodes and shows the viewer", async () => {
  const words = "--autostart --params params.yaml --nodes nodes.mjs --record trip.twlog --view --port 0 --json";
  const { running, goTo, folder } = await start([...words.split(" "), "--ros-args", "-p", "extra:=7"]);
  await running.printed('"active"');
  expect([await goTo(1.5), await goTo(2, "beep.xml"), await goTo(2, "\u001b[31m.xml")]).toEqual([4, 4, 6]);
  running.child.kill("SIGINT");
  const { code, lines, stdout, stderr } = await running;
  const events = lines.map((line) => JSON.parse(line));
  expect([code, stderr, events[0].viewer]).toEqual([
    130,
    expect.stringContaining("beep 7\n"),
    expect.stringContaining("http://127.0.0.1:"),
  ]);
  expect(events.flatMap(({ ending }) => ending ?? [])).toEqual(["succeeded", "succeeded", "failed"]);
  expect(stdout + stderr).not.toContain("\u001b");
  const recordings = readdirSync(folder).filter((name) => name.endsWith(".twlog"));
  expect(recordings).toEqual(["trip-1.twlog", "trip-2.twlog", "trip-3.twlog"]);
  expect(openRecording(join(folder, "trip-3.twlog")).outline.nodes).toMatchObject([{ id: "Beep" }]);
});

test("it waits for its manager, and on Ctrl-C stops the robot before it ends", async () => {
  const { graph, running, goTo, folder } = await start(
    "--flight last.twlog --ros-args -r __node:=bt_navigator --params-file params.yaml".split(" "),
  );
  const { answer } = await vi.waitUntil(() => graph.services.get("/bt_navigator/change_state"), 20_000);
  for (const id of [1, 3]) expect(await answer({ transition: { id, label: "" } })).toEqual({ success: true });
  const ending = goTo(9);
  const controller = graph.actions.get("/follow_path");
  await vi.waitUntil(() => controller.activeGoals.length > 0, 20_000);
  running.child.kill("SIGINT");
  const { code, lines } = await running;
  expect([code, await ending, controller.activeGoals]).toEqual([130, 6, []]);
  expect([...openRecording(join(folder, "last-1.twlog"))].some((event) => "halt" in event)).toBe(true);
  expect(lines).toEqual([
    "bt_navigator is inactive",
    "bt_navigator is active",
    "navigate_to_pose: a goal of 9.00, 1.00 in map",
    "navigate_to_pose: halted: bt_navigator is shutting down",
    "bt_navigator is finalized",
  ]);
});

test.each([
  ["--autostart", /the ROS package "nav2_bt_navigator" is not on AMENT_PREFIX_PATH/],
  ["--record trip.txt", /names no format/],
  ["--record lost/trip.twlog", /Cannot record to lost/],
  ["--flight lost/last.twlog", /Cannot record to lost/],
  ["--port 0", /need --view/],
  ["--params beep.xml", /beep.xml holds no parameters/],
  ["--ros-args -p bt_loop_duration:=fast", /bt_loop_duration is a number, not "fast"/],
])("it refuses %s", async (words, message) => {
  const { running } = await start(words.split(" "));
  const { code, stderr } = await running;
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(stderr).not.toContain("was closed");
});

test("it asks for --nav2 if the robot does not tell its release", async () => {
  const { running } = await start([], (graph) => graph.services.delete("/rosapi/get_ros_version"));
  expect(await running).toMatchObject({ code: 2, stderr: expect.stringContaining("--nav2 humble") });
});

const hasRclnodejs = createRequire(import.meta.url)
  .resolve.paths("rclnodejs")
  .some((path) => existsSync(join(path, "rclnodejs")));

test.skipIf(hasRclnodejs).each(["navigator", "run tree.xml --ros rclnodejs"])(
  "%s gives the install command for rclnodejs",
  async (words) => {
    const { code, stderr } = await tickwood(words.split(" "), folderWith({ "tree.xml": xml("<AlwaysSuccess/>") }));
    expect([code, stderr]).toEqual([2, expect.stringContaining("npm install rclnodejs@2")]);
  },
);
