import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { inProject, launch } from "./support/cli.ts";

const STEP =
  /Save this as\s`(?<name>.+?)`:\n\n```\w+\n(?<text>[\s\S]*?)^```|^\$ (?<command>.+)\n(?<shown>[\s\S]*?)^```/gm;

/** Times, and the numbers of ticks in real time, differ from run to run. */
const linesOf = (text) => text.split("\n").map((line) => line.replace(/[\d.]*\d\s*/g, "#").trim());

test("each command of the course prints what the page shows", async () => {
  // Within the package, where "tickwood" names the built package, as it does for its users.
  mkdirSync(inProject(".scratch"), { recursive: true });
  const cwd = mkdtempSync(inProject(".scratch/course-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const steps = [...readFileSync(inProject("docs/learn/course.md"), "utf8").matchAll(STEP)].map(({ groups }) => groups);
  expect(steps.filter(({ command }) => command).length).toBeGreaterThan(5);

  for (const { name, text, command, shown } of steps) {
    if (name !== undefined) writeFileSync(join(cwd, name), text);
    else {
      const words = command.split(" ");
      const program = words[0] === "npx" ? [inProject("dist/cli.js"), ...words.slice(2)] : words.slice(1);
      const { code, stdout, stderr } = await launch(process.execPath, program, { cwd });
      const expected = linesOf(shown).filter((line) => line !== "" && line !== "…");
      expect(linesOf(stdout + stderr), command).toEqual(expect.arrayContaining(expected));
      expect(code, command).toBe(shown.includes("violated") ? 1 : 0);
    }
  }
});
