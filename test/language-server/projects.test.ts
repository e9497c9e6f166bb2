import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, inProject } from "../support/cli.ts";
import { Client, clientOf, treeFile, uriOf } from "./client.ts";

const MAIN = treeFile('<SubTree ID="Dock"/>');
const DOCK = treeFile("<AlwaysSuccess/>", "Dock");
const FILES = { "main.xml": MAIN, "parts/dock.xml": DOCK };
const MISSING = ["missing-subtree SubTree"];

test("findings follow each keystroke, in the files that depend on it too, and go when a file is closed", async () => {
  const { client, open } = await clientOf(FILES);
  const [main, dock] = [open("main.xml"), open("parts/dock.xml")];
  expect(await client.findings(main)).toEqual([]);
  client.replace(dock, '"Dock"', '"Park"');
  client.replace(dock, "AlwaysSuccess", 'Sleep msec="soon"');
  expect(await client.findings(dock)).toEqual(['bad-literal msec="soon"']);
  await client.codesBecome(main, "missing-subtree");
  client.close(dock);
  await client.codesBecome(dock);
  await client.codesBecome(main);
});

test("other XML is left alone, and opens no project", async () => {
  const { client, folder, open } = await clientOf(
    {
      "tickwood.json": '{ "version": 1, "nodes": ["nodes.mjs"] }',
      "nodes.mjs": 'import { writeFileSync } from "node:fs"; writeFileSync(new URL("ran", import.meta.url), "");',
      "package.xml": "<package><name>BehaviorTree</name><broken></package>",
      "mesh.xml": "<root><mesh/></root>",
    },
    { initializationOptions: { trusted: true } },
  );
  for (const uri of [open("package.xml"), open("mesh.xml")]) {
    for (const what of ["completion", "hover", "definition", "references", "prepareRename", "rename", "documentSymbol"])
      expect(await client.ask(what, uri, "><|")).toBeNull();
    expect(await client.actions(uri, "><|")).toBeNull();
  }
  expect(client.diagnostics.size).toBe(0);
  expect(existsSync(join(folder, "ran"))).toBe(false);
});

test("a file that stops being a tree file loses its findings", async () => {
  const { client, open } = await clientOf({});
  const uri = open("new.xml", MAIN);
  expect(await client.findings(uri)).toEqual(MISSING);
  client.replace(uri, MAIN, "<launch/>");
  await client.codesBecome(uri);
});

test("changes on disk are taken in, though the client watches nothing", async () => {
  const { client, folder, open } = await clientOf(FILES);
  const uri = open("main.xml");
  await client.findings(uri);
  rmSync(join(folder, "parts"), { recursive: true });
  await client.codesBecome(uri, "missing-subtree");
  mkdirSync(join(folder, "parts/deep"), { recursive: true });
  writeFileSync(join(folder, "parts/deep/dock.xml"), DOCK);
  await client.codesBecome(uri);
  writeFileSync(join(folder, "parts/deep/next"), DOCK.replace("Dock", "Park"));
  renameSync(join(folder, "parts/deep/next"), join(folder, "parts/deep/dock.xml"));
  await client.codesBecome(uri, "missing-subtree");
  writeFileSync(join(folder, "tickwood.json"), '{ "version": 1, "target": "none" }');
  await client.codesBecome(uri, "bad-project", "missing-subtree");
  rmSync(join(folder, "tickwood.json"));
  await client.codesBecome(uri, "missing-subtree");
});

test("a client that can watch is asked to, and is heard", async () => {
  const capabilities = { workspace: { didChangeWatchedFiles: { dynamicRegistration: true } } };
  const { client, folder, open } = await clientOf(FILES, { capabilities });
  const uri = open("main.xml");
  await client.findings(uri);
  expect(client.heard[0].params.registrations[0].method).toBe("workspace/didChangeWatchedFiles");
  rmSync(join(folder, "parts"), { recursive: true });
  client.notify("workspace/didChangeWatchedFiles", { changes: [{ uri: uriOf(folder, "parts"), type: 3 }] });
  await client.codesBecome(uri, "missing-subtree");
});

test("each workspace folder, and each tickwood.json within one, is a project of its own", async () => {
  const one = folderWith({ ...FILES, "inner/tickwood.json": '{ "version": 1 }', "inner/main.xml": MAIN });
  const two = folderWith({ "main.xml": MAIN, "park.xml": treeFile('<Beep times="1"/>', "Park") });
  const client = await new Client().initialize([one]);
  const [outer, inner, other] = [uriOf(one, "main.xml"), uriOf(one, "inner/main.xml"), uriOf(two, "main.xml")];
  for (const uri of [outer, inner, other]) client.open(uri);
  expect(await Promise.all([outer, inner, other].map((uri) => client.findings(uri)))).toEqual([[], MISSING, MISSING]);

  client.replace(other, "Dock", "Park");
  await client.findings(other);
  const event = { added: [{ uri: uriOf(two), name: "two" }], removed: [] };
  client.notify("workspace/didChangeWorkspaceFolders", { event });
  await client.until(() => client.diagnostics.get(other).diagnostics[0]?.code !== "missing-subtree");

  // The outer project lists the inner one's files, and so must edit their unsaved text.
  client.replace(inner, "<root", "\n<root");
  client.replace(other, "Park", "Dock");
  const texts = client.edited(await client.ask("rename", outer, "Do|ck", { newName: "Home" }));
  expect(texts[inner]).toBe(`\n${MAIN.replace("Dock", "Home")}`);
  expect(texts[other]).toBeUndefined();
});

test.each([
  ["no folder", () => null],
  ["the home folder", (home) => [home]],
  ["the top folder", () => ["/"]],
])("with %s, a file stands alone with its includes", async (_, foldersOf) => {
  const home = folderWith({ ...FILES, "whole.xml": MAIN.replace(">", '><include path="parts/dock.xml"/>') });
  const client = await new Client(["--stdio"], { HOME: home, USERPROFILE: home }).initialize(foldersOf(home));
  const [main, whole] = [client.open(uriOf(home, "main.xml")), client.open(uriOf(home, "whole.xml"))];
  expect([await client.findings(main), await client.findings(whole)]).toEqual([MISSING, []]);
  client.replace(client.open(uriOf(home, "parts/dock.xml")), "Dock", "Park");
  await client.codesBecome(whole, "missing-subtree");
});

test("an untitled text sees the project, which does not see it", async () => {
  const { client, open } = await clientOf({ ...FILES, "other.xml": treeFile('<SubTree ID="Draft"/>', "Other") });
  const uri = client.open("untitled:Untitled-1", treeFile('<SubTree ID="Dock"/>', "Draft"));
  expect(await client.findings(uri)).toEqual([]);
  expect(await client.findings(open("other.xml"))).toEqual(MISSING);
  expect(client.edited(await client.ask("rename", uri, "Do|ck", { newName: "Park" }))[uri]).toContain("Park");

  const alone = await new Client().initialize(null);
  expect(await alone.findings(alone.open("untitled:Untitled-1", MAIN))).toEqual(MISSING);
});

test("an open file keeps the URI that the client gave, through links and odd encodings", async () => {
  const top = folderWith({ "é #1+%/main.xml": MAIN, "é #1+%/dock.xml": DOCK });
  symlinkSync(join(top, "é #1+%"), join(top, "link"));
  const client = await new Client().initialize([join(top, "link")]);
  const main = client.open(uriOf(top, "link/main.xml"));
  const dock = client.open(uriOf(top, "é #1+%/dock.xml").replace("+", "%2b"), `\n\n${DOCK}`);
  expect(await client.findings(dock)).toEqual([]);
  expect(client.edited(await client.ask("rename", main, "Do|ck", { newName: "Park" }))).toEqual({
    [main]: MAIN.replace("Dock", "Park"),
    [dock]: `\n\n${DOCK.replace("Dock", "Park")}`,
  });
});

test("a file that is open under two names is checked by each of its texts", async () => {
  const { client, folder, open } = await clientOf(FILES);
  symlinkSync(join(folder, "parts/dock.xml"), join(folder, ".twin.xml"));
  const [main, dock] = [open("main.xml"), open("parts/dock.xml", treeFile("<Sleep/>", "Park"))];
  const twin = open(".twin.xml");
  expect([await client.findings(dock), await client.findings(twin)]).toEqual([["missing-input Sleep"], []]);
  client.close(twin);
  await client.codesBecome(main, "missing-subtree");
});

const WITH_CODE = {
  "tickwood.json": '{ "version": 1, "nodes": ["nodes.mjs"] }',
  "nodes.mjs": `import { writeFileSync, writeSync } from "node:fs";
    import { condition } from ${JSON.stringify(uriOf(inProject("dist/index.js")))};
    console.log("logged"); process.stdout.write("written"); writeSync(1, "raw");
    writeFileSync(new URL("ran", import.meta.url), "");
    Promise.reject(new Error("no robot"));
    export const Ready = condition("Ready", { tick: () => true });`,
  "main.xml": treeFile('<Ready speed="1"/>'),
};

test("a trusted project's module runs, and neither its output nor its failure harms the protocol", async () => {
  const { client, open } = await clientOf(WITH_CODE, { initializationOptions: { trusted: true } });
  const uri = open("main.xml");
  expect(await client.findings(uri)).toEqual(['unknown-port speed="1"']);
  await client.request("shutdown");
  client.notify("exit");
  expect(await client.ended).toBe(0);
  expect(client.stderr).toMatch(/logged\nwrittenraw.*no robot/s);
});

test.each([
  ["a client that does not say it trusts", undefined, true],
  ["a project outside the trusted folders", { trusted: true }, false],
])("no module runs for %s", async (_, initializationOptions, isInside) => {
  const folder = folderWith(WITH_CODE);
  const client = await new Client().initialize([isInside ? folder : folderWith({})], { initializationOptions });
  expect((await client.findings(client.open(uriOf(folder, "main.xml"))))[0]).toMatch(/^untrusted-nodes/);
  expect(existsSync(join(folder, "ran"))).toBe(false);
});

test("the server ends with its input, and with the process that it was told of", async () => {
  const gone = spawn(process.execPath, ["-e", ""]);
  await once(gone, "close");
  const [orphan, cut] = [new Client(["--stdio", `--clientProcessId=${gone.pid}`]), new Client([])];
  await cut.initialize(null);
  cut.child.stdin.end();
  expect([await cut.ended, await orphan.ended]).toEqual([1, 1]);
});
