import { rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { isTreeText } from "../../../src/language/assist/tree-files.ts";
import { file, models, opened, tree } from "./support.ts";

const DRIVE = file(models('<Action ID="Drive"><input_port name="goal" type="int"/></Action>'));

test("a finding spans the name of a tag, an attribute, or a word in a script", async () => {
  const body =
    '<Sequence><Drvie/><Drive gaol="1"/><Script code="a := 1 + * 2"/><Drive _skipIf="1 &lt; level"/></Sequence>';
  const { marks } = await opened({ "main.xml": file(tree("Main", body)), "models.xml": DRIVE });
  expect(marks("main.xml")).toEqual([
    "unknown-node Drvie",
    'model-port gaol="1"',
    "bad-script *",
    "unwritten-key level",
  ]);
});

test("unsaved text stands in for the disk's, also for the files that use it", async () => {
  const { project, at, marks } = await opened({
    "main.xml": file(tree("Main", '<SubTree ID="Part"/>')),
    "part.xml": file(tree("Part", "<AlwaysSuccess/>")),
    "other.xml": file(tree("Other", "<AlwaysSuccess/>")),
  });
  expect(marks("main.xml")).toEqual([]);

  project.setText(at("part.xml"), file(tree("Renamed", "<AlwaysSuccess/>")));

  expect(marks("main.xml")).toEqual(["missing-subtree SubTree"]);
  expect(project.workspace.describe(at("main.xml")).trees.has("Renamed")).toBe(true);
  project.setText(at("part.xml"), undefined);
  expect(marks("main.xml")).toEqual([]);
});

test("a file that was never saved can include and be included", async () => {
  const { project, at, marks } = await opened({
    "main.xml": file('<include path="new/part.xml"/>', tree("Main", '<SubTree ID="Part"/>')),
    "models.xml": DRIVE,
  });
  expect(marks("main.xml")).toContain("missing-include include");
  project.setText(at("new/part.xml"), file('<include path="../models.xml"/>', tree("Part", '<Drive goal="x"/>')));
  expect(marks("main.xml")).toEqual([]);
  expect(marks("new/part.xml")).toEqual(['model-value goal="x"']);
  expect(project.treeFiles()).toContain(at("new/part.xml"));
});

test("unsaved text counts by whichever link its file is reached", async () => {
  const { project, at, marks } = await opened({ "trees/main.xml": file(tree("Main", "<AlwaysSuccess/>")) });
  symlinkSync(at("trees"), at("link"));
  await project.refresh([at("link")]);
  project.setText(at("trees/main.xml"), file(tree("Main", "<Sleep/>")));
  expect(project.treeFiles()).toHaveLength(1);
  expect([marks("trees/main.xml"), marks("link/main.xml")]).toEqual(Array(2).fill(["missing-input Sleep"]));
});

test("files that come, change and go on disk are taken in", async () => {
  const { project, at, write, marks } = await opened({ "main.xml": file(tree("Main", '<Drive goal="1"/>')) });
  expect(marks("main.xml")).toEqual(["unknown-node Drive"]);
  await project.refresh([write("lib/models.xml", DRIVE)]);
  expect(marks("main.xml")).toEqual([]);
  await project.refresh([write("lib/models.xml", DRIVE.replace("goal", "target"))]);
  expect(marks("main.xml")).toEqual(['model-port goal="1"']);
  rmSync(at("lib"), { recursive: true });
  await project.refresh([at("lib")]);
  expect(marks("main.xml")).toEqual(["unknown-node Drive"]);
  expect(project.treeFiles()).toEqual([at("main.xml")]);
});

test("a broken tickwood.json is told, and the last good one stays in force until it is mended", async () => {
  const { project, at, write, marks } = await opened({
    "tickwood.json": { target: "btcpp-4.6" },
    "main.xml": file(tree("Main", "<AlwaysSuccess/>")),
  });
  await project.refresh([write("tickwood.json", '{ "version": 1, "targte": "x" }')]);
  expect(project.target).toBe("btcpp-4.6");
  expect(project.findings(at("main.xml"))[0].message).toMatch(/^tickwood.json:1:17: .*target/);
  expect(project.findings(at("tickwood.json"))).toMatchObject([{ code: "bad-project", start: 16, end: 24 }]);
  await project.refresh([write("tickwood.json", { target: "btcpp-4.8" })]);
  expect([project.target, marks("main.xml")]).toEqual(["btcpp-4.8", []]);
});

test("options override the project", async () => {
  const { project } = await opened({ "tickwood.json": { target: "btcpp-4.6" } }, { target: "btcpp-3.8" });
  expect(project.target).toBe("btcpp-3.8");
});

test.each([
  ['<package format="3"><name>a</name></package>', false],
  ['<launch><!-- BTCPP_format --><include file="a"/></launch>', false],
  ['<robot name="r"><link name="base"/></robot>', false],
  ["<root><item/></root>", false],
  ["", false],
  ["<root", true],
  ["<root>\n<Behav\n</root>", true],
  ['\uFEFF<?xml version="1.0"?>\n<root BTCPP_format="4', true],
  ['<root><BehaviorTree ID="A"><Dri', true],
  ['<root><include path="a.xml"/></root>', true],
])("whether %j is a tree file: %s", (text, expected) => {
  expect(isTreeText(text) ?? false).toBe(expected);
});
