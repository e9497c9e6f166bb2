import { expect, test } from "vitest";
import { folderWith, inProject, launch } from "./support/cli.ts";

const example = (name, words = [], options = {}) =>
  launch(process.execPath, [inProject(`examples/${name}`), ...words], options);

test.each(["../scripts/start.js", "patrol/async.js"])(
  "in %s the patrol stops before the docking starts",
  async (name) => {
    const { code, stdout, lines } = await example(name);
    expect(stdout).toMatch(/HALTED +\S+Patrol.*standing still.*driving to the charger/s);
    expect(lines.at(-1)).toMatch(/^SUCCESS/);
    expect(code).toBe(0);
  },
);

test("npm start runs a file with mocks, from the caller's folder", async () => {
  const INIT_CWD = folderWith({ "a.xml": '<root BTCPP_format="4"><BehaviorTree ID="A"><Wave/></BehaviorTree></root>' });
  const { lines, stderr } = await example("../scripts/start.js", ["a.xml"], { env: { ...process.env, INIT_CWD } });
  expect(stderr).toContain("Wave");
  expect(lines.at(-1)).toBe("SUCCESS after 1 tick");
});

test("in the crowd, every sheep lifts its head before it flees", async () => {
  const { code, stdout } = await example("crowd.js");
  expect(stdout).toMatch(/frame 300: [1-9]\d* wandering, [1-9]\d* grazing, [1-9]\d* fleeing/);
  expect(stdout).toMatch(/^0 sheep flee with their heads down/m);
  expect(code).toBe(0);
});

test("the agent cancels a call that hangs, retries one that is refused, and answers", async () => {
  const { code, stdout, lines } = await example("agent/agent.js");
  expect(stdout).toMatch(/HALTED .*CallTool: Timeout ran out of time/);
  expect(stdout).toContain("server: the first call was cancelled");
  expect(stdout).toContain("503 busy");
  expect(lines.at(-1)).toBe("SUCCESS: Take a coat: it is 4 °C in Oslo.");
  expect(code).toBe(0);
});
