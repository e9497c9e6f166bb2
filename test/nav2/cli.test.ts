import { systemClock } from "tickwood";
import { describe, expect, onTestFinished, test } from "vitest";
import { Bridge } from "../../examples/robot/bridge.js";
import { Graph } from "../../examples/robot/graph.js";
import { startNav2 } from "../../examples/robot/nav2.js";
import { World } from "../../examples/robot/world.js";
import { folderWith, inProject, launch } from "../support/cli.ts";

function tickwood(command, body, words = [], ROS_DISTRO = "") {
  const cwd = folderWith({ "tree.xml": `<root BTCPP_format="4"><BehaviorTree ID="T">${body}</BehaviorTree></root>` });
  const options = { cwd, env: { ...process.env, ROS_DISTRO } };
  return launch(process.execPath, [inProject("dist/cli.js"), command, "tree.xml", ...words], options);
}

async function serve(release) {
  const graph = new Graph(systemClock);
  const switchOff = release && startNav2(graph, new World(), release);
  const { url, close } = await new Bridge(graph).listen();
  onTestFinished(() => close(switchOff?.()));
  return { graph, words: ["--ros", url] };
}

/** It succeeds only where RoundRobin wraps. */
const ROUND = "<RoundRobin><AlwaysFailure/><AlwaysSuccess/></RoundRobin>";
const UNKNOWN = /release is not known, and this file depends on it: before Lyrical, RoundRobin/;

test("a run with --ros does not say that it takes nodes for Nav2's", async () => {
  const { stderr, code } = await tickwood("run", ROUND, (await serve("jazzy")).words);
  expect([code, stderr]).toEqual([0, expect.not.stringContaining("Taken for")]);
});

describe("the release of Nav2", () => {
  test.each([
    [["--nav2", "jazzy"], "lyrical", 0],
    [[], "kilted", 0],
    [[], "lyrical", 1],
  ])("is that of %j, or else of ROS_DISTRO=%s", async (words, distro, code) => {
    expect(await tickwood("run", ROUND, words, distro)).toMatchObject({
      code,
      stderr: expect.not.stringMatching(UNKNOWN),
    });
  });

  test("is the robot's before that of ROS_DISTRO", async () => {
    const { words } = await serve("jazzy");
    expect((await tickwood("run", ROUND, words, "lyrical")).code).toBe(0);
    expect((await tickwood("run", ROUND, [...words, "--nav2", "lyrical"])).code).toBe(1);
  });

  test("is that of ROS_DISTRO if the robot has no rosapi", async () => {
    expect((await tickwood("run", ROUND, (await serve()).words, "jazzy")).code).toBe(0);
  });

  test.each(["run", "verify"])("is asked for by %s, if a file depends on it", async (command) => {
    expect((await tickwood(command, ROUND, [], "rolling")).stderr).toMatch(UNKNOWN);
  });

  test.each([
    '<RoundRobin wrap_around="true"><AlwaysSuccess/></RoundRobin>',
    `<Sequence><IsGoalNearby/>${ROUND}</Sequence>`,
  ])("is not asked for if the file leaves no doubt: %s", async (body) => {
    expect((await tickwood("run", body, ["--mock"])).stderr).not.toContain("--nav2");
  });

  test("is named when a node is of another", async () => {
    const { code, stderr } = await tickwood("run", "<IsGoalNearby/>", (await serve("humble")).words);
    expect([code, stderr]).toEqual([
      2,
      expect.stringContaining("set to humble, but this IsGoalNearby is from another"),
    ]);
  });

  test("decides which ports check allows, those of decorators too", async () => {
    const body =
      '<GoalUpdater input_goal="0;map;1;1;0;0;0;0;1" output_goals="{all}"><Spin error_msg="{why}"/></GoalUpdater>';
    const [any, jazzy] = await Promise.all([tickwood("check", body), tickwood("check", body, ["--nav2", "jazzy"])]);
    expect([any.stdout, any.stderr]).toEqual([
      expect.stringMatching(/0 warnings/),
      expect.stringMatching(/ports of any are allowed/),
    ]);
    expect(jazzy.stdout).toMatch(/"output_goals", a port that its assumed model lacks/);
    expect(jazzy.stderr).toMatch(/those of jazzy/);
  });

  test.each(["run", "view", "check", "verify", "render"])("must be a known one, for %s", async (command) => {
    expect(await tickwood(command, ROUND, ["--nav2", "iron"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("humble, jazzy"),
    });
  });
});

test("verify knows that a selector ends within its tick, and so is never halted", async () => {
  const body = (id) => `<Timeout msec="10"><${id} _onHalted="a := 'text' * 2"/></Timeout>`;
  const runs = await Promise.all(["PlannerSelector", "OtherAction"].map((id) => tickwood("verify", body(id))));
  expect(runs.map(({ code }) => code)).toEqual([0, 1]);
});

describe("run --sim-time", () => {
  test("lets an hour of the simulation pass in a moment", async () => {
    const { graph, words } = await serve();
    let sec = 0;
    const timer = setInterval(() => graph.publish("/clock", { clock: { sec: 600 * sec++, nanosec: 0 } }), 10);
    onTestFinished(() => clearInterval(timer));
    expect((await tickwood("run", '<Sleep msec="3600000"/>', [...words, "--sim-time"])).code).toBe(0);
  });

  test("says so if the clock has not started", async () => {
    const { stderr } = await tickwood("run", "<AlwaysSuccess/>", [...(await serve()).words, "--sim-time"]);
    expect(stderr).toContain("no message has come on /clock");
  });

  test("needs a robot", async () => {
    expect(await tickwood("run", ROUND, ["--sim-time"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("--ros"),
    });
  });
});
