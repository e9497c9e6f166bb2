import { systemClock } from "tickwood";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Bridge } from "../../examples/robot/bridge.js";
import { Graph } from "../../examples/robot/graph.js";
import { startNav2 } from "../../examples/robot/nav2.js";
import { World } from "../../examples/robot/world.js";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";
import { hasShared, shared } from "../support/shared.ts";

const fileWith = (body) =>
  folderWith({ "tree.xml": `<root BTCPP_format="4"><BehaviorTree ID="T">${body}</BehaviorTree></root>` });
const NAVIGATE = '<NavigateToPose goal="{goal}"/>';

/** The simulated robot behind a real WebSocket. */
async function serve(options) {
  const graph = new Graph(systemClock);
  const world = new World();
  const switchOff = startNav2(graph, world);
  const { url, close } = await new Bridge(graph, options).listen();
  onTestFinished(() => close(switchOff()));
  return { url, close, world, navigator: graph.actions.get("/navigate_to_pose") };
}

const run = (url, x) =>
  tickwood(["run", "tree.xml", "--ros", url, "--set", `goal=0;map;${x};1;0;0;0;0;1`], fileWith(NAVIGATE));

describe("tickwood run --ros", () => {
  test("drives the robot with Nav2's nodes", async () => {
    const { url, world } = await serve();
    expect((await run(url, 1.5)).code).toBe(0);
    expect(world.robot.x).toBeCloseTo(1.5);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("has the goal cancelled before it exits on %s", async (signal, code) => {
    const { url, navigator } = await serve();
    const running = run(url, 9);
    await vi.waitUntil(() => navigator.activeGoals.length > 0, 20_000);
    running.child.kill(signal);
    expect((await running).code).toBe(code);
    expect(navigator.goals.map(({ status }) => status)).toEqual([5]);
  });

  test("stops the robot on Ctrl-C although the bridge has lost the goal's handle", async () => {
    const { url, navigator } = await serve({ handleDelayMs: () => Infinity });
    const running = run(url, 9);
    await vi.waitUntil(() => navigator.activeGoals.length > 0, 20_000);
    running.child.kill("SIGINT");
    expect([(await running).code, navigator.goals.map(({ status }) => status)]).toEqual([130, [5]]);
  });

  test("says last, with a code of its own, that a stop was not confirmed", async () => {
    const { url, navigator } = await serve();
    navigator.refusesCancel = true;
    navigator.execute = () => {};
    const running = run(url, 9);
    await vi.waitUntil(() => navigator.activeGoals.length > 0, 20_000);
    running.child.kill("SIGINT");
    const { code, stderr } = await running;
    expect([code, stderr]).toEqual([
      3,
      expect.stringMatching(/navigate_to_pose.*\nTHE ROBOT MAY STILL BE MOVING.*\n$/),
    ]);
  });

  test("warns at the start of servers that are absent, and names the namespace as a likely cause", async () => {
    const { url } = await serve();
    const { stderr } = await tickwood(["run", "tree.xml", "--ros", url], fileWith('<Spin server_name="twirl"/>'));
    expect(stderr).toMatch(/the action server \/twirl is absent\n.*--ros-namespace/);
  });

  test("warns of a service call that would halt the drive again and again", async () => {
    const { url } = await serve();
    const body = `<ReactiveSequence><ClearEntireCostmap service_name="clear"/>${NAVIGATE}</ReactiveSequence>`;
    const { stderr } = await tickwood(["run", "tree.xml", "--ros", url], fileWith(body));
    expect(stderr).toMatch(/reactive-restart.*<ClearEntireCostmap>/);
  });

  test("fails on the first tick if the bridge is not there", async () => {
    const { url, close } = await serve();
    await close();
    const { code, lines } = await run(url, 2);
    expect([code, lines.at(-1)]).toEqual([1, expect.stringMatching(/after 1 tick.*is down \(.*ECONNREFUSED/)]);
  });

  test("sends no goal over a bridge that cannot cancel, and names the settings", async () => {
    const { url, navigator } = await serve({ settings: {} });
    const { code, stderr } = await run(url, 2);
    expect([code, navigator.goals]).toEqual([1, []]);
    expect(stderr).toContain("send_action_goals_in_new_thread:=true call_services_in_new_thread:=true");
  });

  test("refuses an address that is no WebSocket's", async () => {
    expect(await run("localhost:9090", 2)).toMatchObject({ code: 2, stderr: expect.stringContaining("like ws://") });
  });

  test("is suggested for a Nav2 node without it", async () => {
    expect(await tickwood(["run", "tree.xml"], fileWith(NAVIGATE))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--ros"),
    });
  });
});

test.skipIf(!hasShared).each(["", "@humble"])(
  "--mock still runs Nav2's default tree%s without a robot",
  async (version) => {
    const file = "nav2_bt_navigator/behavior_trees/navigate_to_pose_w_replanning_and_recovery.xml";
    const { code } = await tickwood(["run", shared(`corpus/ros-navigation+navigation2${version}/${file}`), "--mock"]);
    expect(code).toBe(0);
  },
);

describe("tickwood check", () => {
  test.each([
    ['<Spin spin_dst="1"/>', /Did you mean "spin_dist"/],
    ['<NavigateToPose goal="1;2;0"/>', /9 fields/],
    ['<Wait seconds="1"/>', /no definition or model/],
    ["<Wait><AlwaysSuccess/></Wait>", /no definition or model/],
    ['<Spin spin_dist="1"/>', /0 warnings/],
  ])("knows Nav2's ports, and at most warns: %s", async (body, message) => {
    expect(await tickwood(["check", "tree.xml"], fileWith(body))).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(message),
    });
  });
});

test("importing tickwood/nav2 or tickwood/ros does not load ws", async () => {
  const program = `await import("tickwood/nav2"); await import("tickwood/ros");
    const { createRequire } = await import("node:module");
    console.log(Object.keys(createRequire(import.meta.url).cache).length);`;
  const { stdout } = await launch(process.execPath, ["--input-type=module", "-e", program], { cwd: inProject("") });
  expect(stdout.trim()).toBe("0");
});
