import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, tickwood } from "../../support/cli.ts";
import { projectWith, treeOf } from "./support.ts";

const FAULT = '<Sleep msec="1" msce="2"/>';
const withNodes = (...nodes) => treeOf(`<Sequence>${nodes.join("")}</Sequence>`);
const baselineIn = (folder) => readFileSync(join(folder, "tickwood-baseline.json"), "utf8");

async function accepted(files, fields = {}, command = "check") {
  const folder = projectWith(fields, files);
  expect((await tickwood([command], folder)).code).toBe(1);
  expect((await tickwood([command, "--update-baseline"], folder)).code).toBe(0);
  return folder;
}

test("a baseline has a sorted line for each kind of finding, with its count", async () => {
  const folder = await accepted({ "b.xml": withNodes(FAULT, FAULT), "a/a.xml": withNodes('<SubTree ID="Gone"/>') });
  expect(baselineIn(folder)).toBe(`{
  "version": 1,
  "check": {
    "a/a.xml": {
      "error missing-subtree | Main | Gone": 1
    },
    "b.xml": {
      "error unknown-port | Main | Sleep | msce": 2
    }
  }
}
`);
});

test("it survives new lines, new parents, another layout, another checkout and another working folder", async () => {
  const folder = await accepted({ "trees/a.xml": withNodes(FAULT) });
  const moved = withNodes(
    "<AlwaysSuccess/>\n<Inverter>\n\t<Sleep\n\t\tmsce='2' name='nap'\n\t\tmsec='1'/>\n</Inverter>",
  );
  const copy = folderWith({});
  cpSync(folder, copy, { recursive: true });
  writeFileSync(join(copy, "trees/a.xml"), moved.replaceAll("\n", "\r\n"));
  const { code, lines } = await tickwood(["check"], join(copy, "trees"));
  expect([code, lines]).toEqual([0, [expect.stringMatching("0 errors, 0 warnings. 1 finding is in the baseline.")]]);
  expect((await tickwood(["check", "--no-baseline"], copy)).code).toBe(1);
});

test("a new finding fails, be it one more of a known kind or one in the place of another", async () => {
  const folder = await accepted({ "a.xml": withNodes(FAULT) });
  writeFileSync(join(folder, "a.xml"), withNodes(FAULT, FAULT));
  expect(await tickwood(["check"], folder)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching("only 1 of the 2"),
  });
  writeFileSync(join(folder, "a.xml"), withNodes(FAULT.replace("msce", "mesc")));
  expect((await tickwood(["check"], folder)).code).toBe(1);
});

test("with --json, a known finding is only counted", async () => {
  const { stdout } = await tickwood(["check", "--json"], await accepted({ "a.xml": withNodes(FAULT) }));
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, diagnostics: [], known: 1 });
});

test("entries that are no longer needed are named, and an update drops them", async () => {
  const folder = await accepted({ "a.xml": withNodes(FAULT, FAULT), "b.xml": withNodes(FAULT) });
  writeFileSync(join(folder, "a.xml"), withNodes(FAULT));
  rmSync(join(folder, "b.xml"));
  const { code, stderr } = await tickwood(["check"], folder);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/^2 findings of the baseline are gone.*a.xml.*b.xml/s)]);
  await tickwood(["check", "--update-baseline"], folder);
  expect(JSON.parse(baselineIn(folder)).check).toEqual({ "a.xml": { "error unknown-port | Main | Sleep | msce": 1 } });
});

test("a run on some files leaves the entries of the others alone", async () => {
  const folder = await accepted({ "a.xml": withNodes(FAULT), "b.xml": withNodes(FAULT) });
  const before = baselineIn(folder);
  expect((await tickwood(["check", "a.xml"], folder)).stderr).toBe("");
  await tickwood(["check", "a.xml", "--update-baseline"], folder);
  expect(baselineIn(folder)).toBe(before);
});

test("verify has its own part of the file, in which a property that names no node has no place", async () => {
  const files = { "a.xml": withNodes("<BatteryOk/><Drive/>"), "b.xml": withNodes(FAULT) };
  const entry = { file: "a.xml", guard: ["BatteryOk:Drive"] };
  const folder = await accepted(files, { verify: [entry] }, "verify");
  await tickwood(["check", "--update-baseline"], folder);
  expect(JSON.parse(baselineIn(folder)).verify["a.xml"]).toEqual({ "violated | Main | guard BatteryOk:Drive": 1 });
  expect((await tickwood(["verify"], folder)).code).toBe(0);

  writeFileSync(join(folder, "a.xml"), withNodes("<BatteryOk/><Move/>"));
  expect((await tickwood(["verify", "--update-baseline"], folder)).code).toBe(1);
});

test("without a project, --baseline names the file, which must be there", async () => {
  const folder = folderWith({ "a.xml": withNodes(FAULT) });
  const check = async (...words) => (await tickwood(["check", "a.xml", ...words], folder)).code;
  expect([await check("--update-baseline"), await check("--baseline", "b.json")]).toEqual([2, 2]);
  expect([await check("--baseline", "b.json", "--update-baseline"), await check("--baseline", "b.json")]).toEqual([
    0, 0,
  ]);
});

test.each([['{ "version": 2 }'], ['{ "name": "another file" }'], ["<<<<<<< HEAD"]])(
  "a baseline that holds %s is refused, and not written over",
  async (text) => {
    const folder = projectWith({}, { "a.xml": withNodes(FAULT), "tickwood-baseline.json": text });
    const { code, stderr } = await tickwood(["check", "--update-baseline"], folder);
    expect([code, stderr, baselineIn(folder)]).toEqual([2, expect.stringMatching("error bad-baseline"), text]);
  },
);
