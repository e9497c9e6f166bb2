import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describeFile } from "tickwood/node";
import { expect, test } from "vitest";
import { folderWith, tickwood } from "../support/cli.ts";
import { action, HEAD, registering } from "./reading.ts";

const DRIVE = HEAD + action("Drive", ["speed"], "BT::StatefulActionNode") + registering("Drive");

test("the model goes to stdout, and check and types read it", async () => {
  const folder = folderWith({
    "src/drive.cpp": DRIVE,
    "main.xml": '<root BTCPP_format="4"><BehaviorTree ID="Main"><Drive sped="3"/></BehaviorTree></root>',
  });
  const { code, stdout, stderr } = await tickwood(["models", "src"], folder);
  expect([code, stderr]).toEqual([0, "1 node in 1 file, 0 warnings.\n"]);
  writeFileSync(join(folder, "models.xml"), stdout);
  const checked = await tickwood(["check", "main.xml", "--with", "models.xml"], folder);
  expect(checked.stdout + checked.stderr).toContain('Did you mean "speed"?');
  expect((await tickwood(["types", "models.xml"], folder)).stdout).toContain("speed: input(t.integer)");
});

test("with no folder it reads the current one, and types makes a sync action of a sync node", async () => {
  const folder = folderWith({ "src/say.cpp": HEAD + action("Say", [], "BT::SyncActionNode") + registering("Say") });
  writeFileSync(join(folder, "models.xml"), (await tickwood(["models"], folder)).stdout);
  const { stdout } = await tickwood(["types", "models.xml"], folder);
  expect(stdout).toContain('syncAction("Say", {\n  tick: () => unwritten("Say.tick"),\n});');
});

test("a kind and unknown ports last through the XML", async () => {
  const folder = folderWith({ "a.cpp": DRIVE + registering("other::Lift") });
  writeFileSync(join(folder, "models.xml"), (await tickwood(["models", "."], folder)).stdout);
  expect(describeFile(join(folder, "models.xml")).models).toMatchObject([
    { id: "Drive", kind: "stateful", hasUnknownPorts: undefined },
    { id: "Lift", kind: undefined, hasUnknownPorts: true },
  ]);
});

test("--json gives each node with its place", async () => {
  const { lines } = await tickwood(["models", "a.cpp", "--json"], folderWith({ "a.cpp": DRIVE }));
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { id: "Drive", kind: "stateful", file: "a.cpp", line: 3, ports: [{ name: "speed", type: "int", line: 2 }] },
  ]);
});

test("a warning fails the command only with --strict", async () => {
  const folder = folderWith({ "a.cpp": HEAD + registering("other::Lift") });
  const { code, stderr } = await tickwood(["models", "."], folder);
  expect(code).toBe(0);
  expect(stderr).toMatch(/^a\.cpp:2:\d+: warning cpp-unknown-kind: .*other::Lift is not in the files/);
  expect((await tickwood(["models", ".", "--strict"], folder)).code).toBe(1);
});

test.each([
  ["C++ without nodes", "src", 1, "Add the folder with the code that calls registerNodeType"],
  ["a folder without C++", "docs", 2, "There is no C++ in docs."],
  ["a folder that is not there", "nodes", 2, "Cannot read nodes"],
])("%s is refused with advice", async (_, path, code, message) => {
  const folder = folderWith({ "src/a.cpp": "int main() {}", "docs/a.md": "" });
  expect(await tickwood(["models", path], folder)).toMatchObject({ code, stderr: expect.stringContaining(message) });
});
