import { nav2Nodes } from "tickwood/nav2";
import { loadFile } from "tickwood/node";
import { expect, onTestFinished, test } from "vitest";
import { inProject, launch, tickwood } from "../support/cli.ts";
import { simulated } from "./support.ts";

test("the robot example patrols over a real WebSocket, serves the viewer, and stops on Ctrl-C", async () => {
  const running = launch(process.execPath, [inProject("examples/robot/main.js")]);
  let output = "";
  running.child.stdout.on("data", (text) => {
    output += text;
  });
  await running.printed("NavigateToPose");
  expect((await fetch(/http:\S+/.exec(output)[0])).status).toBe(200);
  running.child.kill("SIGINT");
  const { code, stdout } = await running;
  expect([code, stdout]).toEqual([0, expect.stringMatching(/HALTED .*NavigateToPose.*stands still/s)]);
});

test("the simulator runs alone, and tickwood run drives it", async () => {
  const running = launch(process.execPath, [
    inProject("examples/robot/simulator.js"),
    "--port",
    "0",
    "--nav2",
    "humble",
  ]);
  onTestFinished(() => void running.child.kill());
  let output = "";
  running.child.stdout.on("data", (text) => {
    output += text;
  });
  await running.printed("Ctrl-C ends it");
  const words = ["--ros", /ws:\S+\d/.exec(output)[0], "--set", "goal=0;map;1.5;1;0;0;0;0;1"];
  expect((await tickwood(["run", inProject("examples/robot/navigate.xml"), ...words])).code).toBe(0);
  await running.printed("/follow_path succeeded, with the robot at 1.5, 1.0");
});

test("its patrol breaks off to charge, and then goes on", async () => {
  const { prepared, until, finish, world, goalsOf, reports } = simulated();
  const tree = await prepared(loadFile(inProject("examples/robot/patrol.xml"), { nodes: nav2Nodes }));
  const ending = tree.run({ periodMs: 50 });
  await until(() => world.isDocked, 120_000);
  expect(world.battery).toBeLessThan(0.5);
  await until(() => goalsOf("/undock_robot").length > 0);
  expect(world.battery).toBeGreaterThan(0.95);
  await until(() => world.robot.x > 5);
  tree.halt();
  expect([await finish(ending), reports]).toEqual(["IDLE", []]);
});
