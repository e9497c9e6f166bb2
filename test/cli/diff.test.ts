import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith, inProject, launch, tickwood } from "../support/cli.ts";

const file = (body) => `<root BTCPP_format="4">\n<BehaviorTree ID="Main">\n${body}\n</BehaviorTree>\n</root>\n`;
const [OLD, NEW] = [file('<Drive goal="a"/>'), file('<Drive goal="b"/>')];
const CHANGE = '   3   3  ~ changed   Drive  goal: "a" → "b"';
const COMMAND = `"${process.execPath}" "${inProject("dist/cli.js")}" diff`;

test("it exits with 0 for the same, 1 for different and 2 for trouble", async () => {
  const folder = folderWith({ old: OLD, new: NEW, noted: `<!-- x -->${OLD}`, broken: OLD.slice(0, -9) });
  const [same, different, broken, missing] = await Promise.all(
    ["noted", "new", "broken", "missing"].map((name) => tickwood(["diff", "old", name], folder)),
  );
  expect(same).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("differ in their comments") });
  expect(different).toMatchObject({ code: 1, lines: ["--- old", "+++ new", " old new  Tree Main", CHANGE] });
  expect(broken).toMatchObject({ code: 2, stderr: expect.stringContaining("broken:1:1") });
  expect(missing).toMatchObject({ code: 2, stderr: expect.stringContaining("Cannot read missing") });
});

test("it reads pipes, and prints JSON lines", async () => {
  const cwd = folderWith({ old: OLD, new: NEW });
  const { code, lines } = await launch("bash", ["-c", `cat new | ${COMMAND} <(cat old) - --json`], { cwd });
  expect(code).toBe(1);
  expect(lines.map((line) => JSON.parse(line))).toMatchObject([
    { kind: "changed", tree: "Main", old: { line: 3 }, fields: [{ name: "goal", old: "a", new: "b" }] },
  ]);
});

describe("under git", () => {
  async function repository(files) {
    const cwd = folderWith({ ...files, ".gitattributes": "*.xml diff=tickwood\n" });
    const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" };
    const settings = ["user.name=A", "user.email=a@example.org", `diff.tickwood.command=${COMMAND} --`];
    const git = (...words) =>
      launch("git", [...settings.flatMap((setting) => ["-c", setting]), ...words], { cwd, env });
    for (const words of [["init"], ["add", "."], ["commit", "-m", "First"]]) await git(...words);
    const write = (name, text) => (text === undefined ? rmSync(join(cwd, name)) : writeFileSync(join(cwd, name), text));
    return { git, write };
  }

  test("a driver shows every file, be it changed, new, deleted, renamed, broken or no tree", async () => {
    const moved = file(`<Sequence>\n${"<Wait/>\n".repeat(20)}</Sequence>`);
    const before = {
      "-a.xml": OLD,
      "broken.xml": OLD,
      "gone.xml": file("<Gone/>").replace("Main", "Old"),
      "from.xml": moved,
    };
    const { git, write } = await repository({ ...before, "package.xml": "<package>1</package>\n", "tidy.xml": OLD });
    write("-a.xml", NEW);
    write("broken.xml", OLD.replace("/>", ">"));
    write("gone.xml", undefined);
    write("from.xml", undefined);
    write("to.xml", moved);
    write("new one.xml", '<root><include path="a/long/way/to/the/library.xml"/></root>');
    write("package.xml", "<package>2</package>\n");
    write("tidy.xml", `<!-- why -->\n${OLD}`);
    await git("add", ".");
    const { code, stdout } = await git("diff", "--cached");
    expect(code).toBe(0);
    for (const part of [
      `--- a/-a.xml\n+++ b/-a.xml\n old new  Tree Main\n${CHANGE}`,
      "Compared by lines, because of b/broken.xml:4:1",
      '+<Drive goal="a">',
      "- removed   tree Old",
      "new file mode 100644\n--- /dev/null\n+++ b/new one.xml",
      "rename from from.xml\nrename to to.xml",
      "+++ b/package.xml\n@@ -1 +1 @@\n-<package>1</package>\n+<package>2</package>",
      "<!-- why -->\nNo change to the trees.",
    ]) {
      expect(stdout).toContain(part);
    }
  });

  test("a driver names an unmerged path", async () => {
    const { git, write } = await repository({ "a.xml": OLD });
    write("a.xml", NEW);
    await git("stash");
    write("a.xml", file("<Other/>"));
    await git("commit", "-am", "Second");
    await git("stash", "pop");
    expect(await git("diff", "--cached")).toMatchObject({ code: 0, lines: ["* Unmerged path a.xml"] });
  });

  test("a difftool calls the file by its path", async () => {
    const { git, write } = await repository({ "a.xml": OLD, "b.txt": "1\n" });
    write("a.xml", NEW);
    write("b.txt", "2\n");
    const { stdout } = await git("-c", "diff.tickwood.command=false", "difftool", "-y", "-x", COMMAND, "b.txt");
    expect(stdout).toMatch(/^--- a\/b.txt\n\+\+\+ b\/b.txt\n.*-1\n\+2\n$/s);
  });
});
