import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { inProject } from "../../support/cli.ts";
import { file, opened, tree } from "./support.ts";

const MAIN = file(tree("Main", '<Drive goal="1" gait="walk"/>'));
const TICKWOOD = pathToFileURL(inProject("dist/index.js")).href;
const MODULE = `import { input, syncAction, t } from "${TICKWOOD}";
const other = { goal: "Drive" };
export const Drive = syncAction("Drive", {
  description: "Drives.",
  ports: { goal: input(t.number), gait: input(t.oneOf(["walk", "run"]), { default: "walk" }) },
  tick() {},
});`;
const CPP = `#include "behaviortree_cpp/bt_factory.h"
class Driver : public BT::SyncActionNode {
 public:
  static BT::PortsList providedPorts() { return {BT::InputPort<int>("goal"), BT::InputPort<std::string>("gait")}; }
};
void add(BT::BehaviorTreeFactory& factory) { factory.registerNodeType<Driver>("Drive"); }`;

/** Where a word of main.xml leads, as the file and the line. */
function definitionOf({ project, at, folder }, word) {
  const places = project.definitions(at("main.xml"), MAIN.indexOf(word) + 1);
  return places.map(({ path, line }) => `${relative(folder, path)}:${line}`).join();
}

test("the nodes of C++ are known, lead to it, and follow its changes", async () => {
  const open = await opened({
    "tickwood.json": { cpp: ["src"], target: "btcpp-4.6" },
    "src/a.cpp": CPP,
    "main.xml": MAIN,
  });
  const { project, at, marks, write } = open;
  expect(project.nodeTypes(at("main.xml"))).toContainEqual(expect.objectContaining({ id: "Drive", origin: "code" }));
  expect([definitionOf(open, "Drive"), definitionOf(open, "gait")]).toEqual(["src/a.cpp:6", "src/a.cpp:4"]);
  expect(marks("main.xml")).toEqual([]);
  await project.refresh([write("src/a.cpp", CPP.replace('"gait"', '"pace"'))]);
  expect(marks("main.xml")).toEqual(['unknown-port gait="walk"']);
});

test("a project's modules run only if it is trusted, and the user is told so", async () => {
  const code = 'import { writeFileSync } from "node:fs"; writeFileSync(new URL("ran", import.meta.url), "");';
  const { marks, at } = await opened({
    "tickwood.json": { nodes: ["nodes.mjs"] },
    "nodes.mjs": code,
    "main.xml": MAIN,
  });
  expect(marks("main.xml")).toEqual(["untrusted-nodes root", "unknown-node Drive"]);
  expect(existsSync(at("ran"))).toBe(false);
});

test("a broken module is told, and is loaded once it is mended", async () => {
  const files = {
    "tickwood.json": { nodes: ["nodes.mjs"] },
    "nodes.mjs": 'throw new Error("no robot");',
    "main.xml": MAIN,
  };
  const { project, at, write, marks } = await opened(files, { isTrusted: true });
  expect(project.findings(at("main.xml"))[0].message).toBe("Cannot load nodes.mjs: no robot");
  await project.refresh([write("nodes.mjs", MODULE)]);
  expect(marks("main.xml")).toEqual([]);
  expect(project.nodeTypes(at("main.xml")).find(({ id }) => id === "Drive")).toMatchObject({
    origin: "defined",
    description: "Drives.",
    ports: [{ isRequired: true }, { isRequired: false, choices: ["walk", "run"] }],
  });
});

const TYPED = `// Typed.\n${MODULE}`;

test.each([
  ["that is written by hand", { "mocks/other.ts": TYPED }, "nodes/drive.mjs", "nodes/drive.mjs", 3],
  ["of the same name", { "src/drive.mts": TYPED, "a/mock.ts": TYPED }, "js/drive.mjs", "src/drive.mts", 4],
  ["that is bundled", { "src/nodes/motion.ts": TYPED }, "dist/all.mjs", "src/nodes/motion.ts", 4],
  [
    "that has a source map",
    { "js/a.mjs.map": { version: 3, sources: ["../src/b.ts"] }, "src/b.ts": TYPED, "src/a.ts": TYPED },
    "js/a.mjs",
    "src/b.ts",
    4,
  ],
])("a defined node leads to its source, for a module %s", async (_, sources, loaded, expected, line) => {
  const files = {
    "package.json": {},
    "tickwood.json": { nodes: ["index.mjs"] },
    "index.mjs": `export * from "./${loaded}";`,
    [loaded]: "js/a.mjs.map" in sources ? `${MODULE}\n//# source${"M"}appingURL=a.mjs.map` : MODULE,
    "main.xml": MAIN,
  };
  const open = await opened({ ...files, ...sources }, { isTrusted: true });
  expect([definitionOf(open, "Drive"), definitionOf(open, "goal")]).toEqual([
    `${expected}:${line}`,
    `${expected}:${line + 2}`,
  ]);
  const [{ path, start, end }] = open.project.definitions(open.at("main.xml"), MAIN.indexOf("Drive"));
  expect(readFileSync(path, "utf8").slice(start, end)).toBe("Drive");
});
