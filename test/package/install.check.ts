import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { launch } from "../support/cli.ts";
import { newPage } from "./browser.ts";
import { Consumer, END_MARK, ENTRY_POINTS, userEnv } from "./consumer.ts";

describe.each([
  ["a tarball", (user) => user.pack()],
  ["git", (user) => user.commit()],
])("installed from %s", (_, source) => {
  let user: Consumer;
  beforeAll(() => {
    user = new Consumer();
    user.install(source(user));
  });
  afterAll(() => user.remove());

  test("it brings none of the optional native modules", () => {
    const installed = Object.keys(manifest.peerDependencies).filter((name) =>
      existsSync(user.path(`node_modules/${name}`)),
    );
    expect(installed).toEqual([]);
  });

  test("the README's example runs", () => {
    expect(user.run("node", "example.js")).toContain(END_MARK);
  });

  test("npx tickwood runs a tree", () => {
    expect(user.run("npx", "--no", "tickwood", "run", "mission.xml", "--mock")).toMatch(/^SUCCESS after 1 tick$/m);
  });

  test("it records a run, and gives the install command where that needs a native module", () => {
    const record = (name) => user.run("npx", "--no", "tickwood", "run", "mission.xml", "--mock", "--record", name);
    record("run.jsonl");
    expect(readFileSync(user.path("run.jsonl"), "utf8")).toContain("SUCCESS");
    expect(() => record("run.db3")).toThrow(/npm install better-sqlite3/);
  });

  test("it takes less than 15 MB with its dependencies", () => {
    const files = readdirSync(user.path("node_modules"), { recursive: true }).map((name) =>
      lstatSync(user.path(`node_modules/${name}`)),
    );
    expect(files.reduce((sum, { size }) => sum + size, 0)).toBeLessThan(15_000_000);
  });

  test("it loads nodes from TypeScript", () => {
    user.write(
      "nodes.ts",
      'import { syncAction } from "tickwood"; export const Wave = syncAction("Wave", { tick(): void {} });',
    );
    expect(user.run("npx", "--no", "tickwood", "types", "--nodes", "nodes.ts")).toContain('<Action ID="Wave"');
  });

  test("it brings examples that run", () => {
    expect(user.run("node", "node_modules/tickwood/examples/patrol/stateful.js")).toMatch(/^SUCCESS/m);
  });

  test("it reads C++ with the parser that it brings", () => {
    user.write(
      "drive.cpp",
      `struct Drive : BT::SyncActionNode {}; BT_REGISTER_NODES(f) { f.registerNodeType<Drive>("Drive"); }`,
    );
    expect(user.run("npx", "--no", "tickwood", "models", "drive.cpp")).toContain('<Action ID="Drive">');
    expect(existsSync(user.path("node_modules/web-tree-sitter"))).toBe(false);
  });

  test("the viewer shows a tree in the browser", async () => {
    const words = ["view", "mission.xml", "--port", "0"];
    const viewer = launch(user.path("node_modules/.bin/tickwood"), words, { cwd: user.folder, env: userEnv });
    const [url] = await Promise.race([
      once(viewer.child.stdout, "data"),
      viewer.then(({ stderr }) => Promise.reject(new Error(stderr))),
    ]);
    const page = await newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error));
    await page.goto(url.trim());
    await page.getByText("ToGate").first().waitFor();
    viewer.child.kill("SIGINT");
    expect((await viewer).code).toBe(130);
    expect(errors).toEqual([]);
  });

  test.each(ENTRY_POINTS)("require() and import give the same %s", (name) => {
    expect(user.loadsOnce(name)).toBe(true);
  });

  test("a worker action finds its thread's code", () => {
    user.write("task.js", "export default () => true;");
    user.write(
      "worker.js",
      `import { build, createTree } from "tickwood";
      import { workerAction } from "tickwood/node";
      console.log(await createTree(build(workerAction("Work", { module: "task.js" })())).run());`,
    );
    expect(user.run("node", "worker.js")).toBe("SUCCESS\n");
  });
});
