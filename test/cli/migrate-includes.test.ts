import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";

const includer = (format, path) =>
  `<root BTCPP_format="${format}"><include path="${path}"/><BehaviorTree ID="Main"><SubTree ID="Lib"/></BehaviorTree></root>`;
const library = (more = "") =>
  `<root><BehaviorTree ID="Lib"><SubTree ID="G" mode="slow"/></BehaviorTree><BehaviorTree ID="G"><Go mode="{mode}"${more}/></BehaviorTree></root>`;
const read = (folder, name) => readFileSync(join(folder, name), "utf8");

test.each([
  ["lib.xml", ["main.xml", "lib.xml"]],
  ["lib.xml", ["lib.xml"]],
  ["sub/lib.xml", ["sub/lib.xml"]],
  ["a/b/lib.xml", ["a/b/lib.xml", "--with", "."]],
])("%s stays as it is if format 4 includes it, with migrate %j", async (path, words) => {
  const folder = folderWith({ "main.xml": includer(4, path), [path]: library() });
  const { code } = await tickwood(["migrate", ...words, "--write"], folder);
  expect([code, read(folder, path)]).toEqual([0, library()]);
});

test("a file that format 3 includes is migrated, through any number of includes", async () => {
  const middle = '<root><include path="lib.xml"/></root>';
  const folder = folderWith({ "main.xml": includer(3, "middle.xml"), "middle.xml": middle, "lib.xml": library() });
  const { code } = await tickwood(["migrate", "main.xml", "middle.xml", "lib.xml", "--write"], folder);
  expect([code, read(folder, "lib.xml")]).toEqual([0, expect.stringContaining('mode="{slow}"')]);
  expect(read(folder, "main.xml")).toBe(includer(4, "middle.xml"));
});

test("a file that both formats include is refused", async () => {
  const folder = folderWith({ "a.xml": includer(3, "lib.xml"), "b.xml": includer(4, "lib.xml"), "lib.xml": library() });
  const { code, stderr } = await tickwood(["migrate", "lib.xml", "--write"], folder);
  expect([code, read(folder, "lib.xml")]).toEqual([1, library()]);
  expect(stderr).toContain("a.xml reads it as format 3, while b.xml reads it as format 4");
});

test("a word that is also a key does not make format 3 of a file that format 4 includes", async () => {
  const text = library(' speed="{slow}"');
  const folder = folderWith({ "main.xml": includer(4, "lib.xml"), "lib.xml": text });
  await tickwood(["migrate", "lib.xml", "--write"], folder);
  expect(read(folder, "lib.xml")).toBe(text);
  expect((await tickwood(["check", "main.xml"], folder)).stdout).toContain("error ambiguous-format");
});

test.skipIf(process.platform === "win32")("a file that cannot be written is named, and stays as it was", async () => {
  const folder = folderWith({ "lib.xml": library() });
  const words = ["-c", 'ulimit -f 0; exec "$@"', "sh", process.execPath, inProject("dist/cli.js")];
  const { code, stderr } = await launch("sh", [...words, "migrate", "lib.xml", "--write"], { cwd: folder });
  expect(stderr).toContain("Cannot write lib.xml: file too large.");
  expect([code, readdirSync(folder), read(folder, "lib.xml")]).toEqual([1, ["lib.xml"], library()]);
});

test("a folder stands for its tree files, and the project gives the subtrees", async () => {
  const old = (id, body) => `<root><BehaviorTree ID="${id}"><SequenceStar>${body}</SequenceStar></BehaviorTree></root>`;
  const others = {
    "trees/package.xml": "<package/>",
    "shared/dock.xml": old("Dock", "<Go/>"),
    "tickwood.json": JSON.stringify({ version: 1, target: "btcpp-3.8", trees: ["trees"], models: ["shared"] }),
  };
  const folder = folderWith({ ...others, "trees/a/main.xml": old("Main", '<SubTree ID="Dock"/>') });
  const { code, stderr } = await tickwood(["migrate", "trees", "--write"], folder);
  expect([code, stderr]).toEqual([0, expect.stringMatching('Set "target"')]);
  expect(read(folder, "trees/a/main.xml")).toMatch("SequenceWithMemory");
  for (const [name, text] of Object.entries(others)) expect(read(folder, name)).toBe(text);
});
