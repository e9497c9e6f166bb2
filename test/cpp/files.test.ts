import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { readCppModels } from "tickwood/node";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/cli.ts";
import { action, HEAD, read, registering } from "./reading.ts";

const file = (name, ...ports) => HEAD + action(name, ports) + registering(name);
const GOOD = { "good.cpp": file("Good", "a") };

test.each([
  ["a folder of tests", { "test/fake.cpp": file("Good", "b") + file("Fake") }],
  ["a file of tests", { "src/check.cpp": `#include <gtest/gtest.h>\n${file("Fake")}` }],
  ["installed headers", { "install/include/old.hpp": file("Old") }],
  ["a build of any name", { "out/CMakeCache.txt": "", "out/old.cpp": file("Old") }],
  ["a copy of BehaviorTree.CPP", { "bt/src/bt_factory.cpp": file("Sequence"), "bt/sample_nodes/a.cpp": file("Say") }],
  ["an example with the same ID", { "examples/a.cpp": file("Good", "b") }],
  ["a mock with the same ID", { "a_mock.cpp": file("Good", "b") }],
  ["an ignored package with the same ID", { "a/COLCON_IGNORE": "", "a/a.cpp": file("Good", "b") }],
])("%s changes nothing", async (_, files) => {
  const { ports, warnings } = await read({ ...GOOD, ...files });
  expect({ ports, warnings }).toEqual({ ports: { Good: ["a: int"] }, warnings: [] });
});

test("a folder of tests that is named adds its nodes, and replaces none", async () => {
  const folder = folderWith({ ...GOOD, "test/a.cpp": `#include <gtest/gtest.h>\n${file("Good", "b")}${file("Fake")}` });
  const { models } = await readCppModels([join(folder, "test"), folder]);
  expect(models.map(({ id, ports }) => [id, ...ports.map(({ name }) => name)])).toEqual([["Fake"], ["Good", "a"]]);
});

test("links are followed once, and a broken one is a warning", async () => {
  const folder = folderWith({ "src/good.cpp": file("Good") });
  symlinkSync(folder, join(folder, "src/loop"));
  symlinkSync("nowhere.cpp", join(folder, "broken.cpp"));
  const { files, diagnostics } = await readCppModels([folder, join(folder, "src/good.cpp")]);
  expect(files).toBe(1);
  expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("broken.cpp") }]);
});

test("a folder that is not there is an error", async () => {
  await expect(readCppModels(["no/such"])).rejects.toThrow("Cannot read no/such: no such file or directory.");
});

describe("the same nodes come from a file", () => {
  const text = `${HEAD}// Größe, isn't it?\n#define ADD(C) \\\n  f.registerNodeType<C>(#C)\n${action("N", ["a"])}BT_REGISTER_NODES(f) { int n = 1'000;\nADD(N); }`;
  test.each([
    ["with a byte-order mark", `\uFEFF${text}`],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with comments in Latin-1", Buffer.from(text, "latin1")],
    ["with emoji", text.replace("Größe", "🤖🤖")],
  ])("%s", async (_, content) => {
    const { ports, models, warnings } = await read({ "n.cpp": content });
    expect({ ports, warnings }).toEqual({ ports: { N: ["a: int"] }, warnings: [] });
    expect(models[0].file.position(models[0].offset)).toMatchObject({ line: 7, column: 1 });
  });
});

describe("a file costs one warning, and not the run,", () => {
  const inPlugin = (body) => `${HEAD}BT_REGISTER_NODES(f) { ${body} f.registerNodeType<X>("X"); }`;
  test.each([
    [
      "if it is cut off",
      `${HEAD}class Bad : public BT::SyncActionNode { static BT::PortsList providedPorts() { return {`,
      "cpp-syntax",
    ],
    ["if it is no C++", `${HEAD}}}} class <<< ((( BT::InputPort @@ template`, "cpp-syntax"],
    ["if it is in UTF-16", Buffer.from(`\uFEFF${file("Bad")}`, "utf16le"), "bad-encoding"],
    ["if it is too large to parse", file("Bad") + "int a;\n".repeat(600_000), "cpp-syntax"],
    [
      "if it is nested too deeply",
      `${HEAD}void f() { ${"{".repeat(20_000)} f.registerNodeType<X>("X"); ${"}".repeat(20_000)} }`,
      "cpp-unknown-node",
    ],
    ["if it loops for too long", inPlugin(`${"for (int i = 0; i < 200; i++) ".repeat(4)} g();`), "cpp-unknown-node"],
  ])("%s", async (_, content, code) => {
    const { ids, diagnostics } = await read({ ...GOOD, "bad.cpp": content });
    expect(ids).toEqual(["Good"]);
    expect(diagnostics).toMatchObject([{ severity: "warning", code }]);
  });
});

test("a list of ports with a fault of syntax is not taken for whole", async () => {
  const { ports, warnings } = await read(file("N", "a", "b").replace('"a"),', '"a")) @'));
  expect(ports.N).toContain("…");
  expect(warnings).toContain("nodes.cpp:3 cpp-syntax");
});

test.each([
  ["bases", "struct A : B {}; struct B : A {}; struct N : A, N {};"],
  ["aliases", "using A = B; using B = A; using N = A;"],
  ["templates", "template <class T> struct A : A<std::pair<T, T>> {}; struct N : A<int> {};"],
  [
    "constants",
    "const auto a = b + b; const auto b = a + a; struct N { static auto providedPorts() { return BT::InputPort(a); } };",
  ],
  ["functions", "struct N { static BT::PortsList providedPorts() { return providedPorts() + providedPorts(); } };"],
  [
    "macros",
    `#define A B B\n#define B A A\n${Array.from({ length: 40 }, (_, n) => `#define M${n} M${n + 1} M${n + 1}\n`).join("")}void f() { A; M0; }`,
  ],
])("%s that go in circles come to an end", async (_, code) => {
  expect((await read({ ...GOOD, "n.cpp": `${HEAD}${code}\n${registering("N")}` })).ports.Good).toEqual(["a: int"]);
});
