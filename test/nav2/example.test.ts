import { nav2Nodes } from "tickwood/nav2";
import { loadFile } from "tickwood/node";
import { expect, test } from "vitest";
import { inProject, launch } from "../support/cli.ts";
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
