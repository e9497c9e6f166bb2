import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";
import { treeFile } from "../support/view.ts";

const NAME = "it's $HOME `x`";
const retried = (count, guard = "") =>
  treeFile(
    `<ReactiveSequence>${guard}<RetryUntilSuccessful num_attempts="${count}"><Drive name="${NAME}"/></RetryUntilSuccessful></ReactiveSequence>`,
  );

/** A folder with a run in which two attempts failed, and three changed trees. */
async function incident(log = "night.twlog") {
  const folder = folderWith({
    "tree.xml": retried(2),
    "more.xml": retried(3),
    "guarded.xml": retried(2, '<Condition ID="DoorOpen"/>'),
  });
  await tickwood(["run", "tree.xml", "--mock", "Drive=RRFRF", "--record", log], folder);
  return { folder, replay: (...words) => tickwood(["replay", log, ...words], folder) };
}

test("the exit code is the verdict, and the report says when, what and why", async () => {
  const { replay } = await incident();
  const [same, different, unanswered] = await Promise.all([
    replay(),
    replay("--on", "more.xml"),
    replay("--on", "guarded.xml"),
  ]);
  expect([same.code, different.code, unanswered.code]).toEqual([0, 1, 4]);
  expect(same.lines[0]).toMatch(/^night.twlog: Main, from 20\d\d-\d\d-\d\d \d\d:/);
  expect(same.lines[1]).toContain(`It ended in FAILURE, at ${NAME}: its plan is RRFRF.`);
  expect(different.stdout).toMatch(
    /DIFFERENT at \d\d:\d\d:\d\d\.\d{3} \(.* tick 4\)\n {2}recorded {2}the tree ends in FAILURE/,
  );
  expect(different.stdout).toContain('RetryUntilSuccessful has num_attempts="3" in place of "2" (more.xml:3)');
  expect(different.stdout).toContain("--mock 'it'\\''s $HOME `x`=S'");
  expect(unanswered.stdout).toContain("--mock DoorOpen=S (or =F)");
});

test.each(["night.btlog", "night.jsonl"])("%s replays too, and --json has the result", async (log) => {
  const { replay } = await incident(log);
  const ran = log.endsWith("jsonl") ? ["--tree-file", "tree.xml"] : [];
  const [same, changed] = await Promise.all([
    replay(...ran),
    replay(...ran, "--on", "more.xml", "--mock", "Drive=RS", "--json"),
  ]);
  expect(same.code).toBe(0);
  expect(JSON.parse(changed.stdout)).toMatchObject({
    verdict: "different",
    recorded: { status: "FAILURE" },
    ending: { status: "SUCCESS" },
  });
});

test("--test writes a test that passes, and fails once the tree is as it was", async () => {
  const { folder, replay } = await incident();
  mkdirSync(join(folder, "node_modules"));
  mkdirSync(join(folder, "a #1"));
  symlinkSync(inProject(""), join(folder, "node_modules/tickwood"));
  const words = ["--on", "more.xml", "--mock", `${NAME}=S`, "--test", "a #1/night.test.mjs"];
  expect((await replay(...words)).code).toBe(1);
  const runTest = () => launch(process.execPath, [join(folder, "a #1/night.test.mjs")]);
  expect((await runTest()).code).toBe(0);
  writeFileSync(join(folder, "more.xml"), readFileSync(join(folder, "tree.xml")));
  const [failed, again] = await Promise.all([runTest(), replay(...words)]);
  expect(failed.code).toBe(1);
  expect([again.code, again.stderr]).toEqual([2, expect.stringContaining("exists already")]);
});

test("--view serves both runs until Ctrl-C, and keeps the verdict's code", async () => {
  const { replay } = await incident();
  const command = replay("--on", "more.xml", "--view", "--port", "0");
  let text = "";
  const url = await new Promise((resolve) =>
    command.child.stderr.on("data", (part) => {
      text += part;
      if (text.includes("Ctrl-C")) resolve(/http\S+/.exec(text)[0]);
    }),
  );
  expect((await fetch(url)).status).toBe(200);
  command.child.kill("SIGINT");
  expect((await command).code).toBe(1);
});

test.each([
  [["absent.twlog"], "Cannot open absent.twlog"],
  [["tree.xml"], "Cannot open tree.xml"],
  [["run.btlog", "--on", "absent.xml"], "absent.xml"],
  [["run.btlog", "--test", "t.js"], "--test needs the tree file"],
  [["run.jsonl"], "Give the file that ran with --tree-file"],
])("replay %j is wrong usage", async (words, message) => {
  const stored = (name) => readFileSync(inProject(`test/stored/0.1.0/${name}`));
  const folder = folderWith({
    "tree.xml": retried(1),
    "run.btlog": stored("run.btlog"),
    "run.jsonl": stored("run.jsonl"),
  });
  expect(await tickwood(["replay", ...words], folder)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
});

test("the recorded run lasts until its cleanups have ended", async () => {
  const body = '<Parallel success_count="1"><Finally><Drive/><Park/></Finally><Stop/></Parallel>';
  const folder = folderWith({ "tree.xml": treeFile(body) });
  const plans = ["Drive=R", "Stop=RS", "Park=RRRS"].flatMap((plan) => ["--mock", plan]);
  await tickwood(["run", "tree.xml", ...plans, "--record", "run.twlog"], folder);
  const { lines } = await tickwood(["replay", "run.twlog"], folder);
  expect(lines[1]).toMatch(/tick 6\)\. It ended in SUCCESS\. That was in tick 2, and then its cleanups ran\.$/);
  expect(lines[3]).toContain("in all 6 ticks");
});

test("--set names its key if the JSON is wrong", async () => {
  const { replay } = await incident();
  const { code, stderr } = await replay("--on", "more.xml", "--set", "goal=json:{");
  expect([code, stderr]).toEqual([2, expect.stringContaining("--set goal is not JSON")]);
});
