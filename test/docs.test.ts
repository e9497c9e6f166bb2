import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import { inProject } from "./support/cli.ts";
import { PAGES, programsIn } from "./support/markdown.ts";

// Within the package, where "tickwood" names the built package, as it does for its users.
mkdirSync(inProject(".scratch"), { recursive: true });
const scratch = mkdtempSync(inProject(".scratch/docs-"));

const programs = PAGES.flatMap(programsIn).map((program, index) => ({
  ...program,
  file: join(scratch, `${index}`, "example.ts"),
}));

let compiler: ts.Program;

beforeAll(() => {
  for (const { file, code } of programs) {
    mkdirSync(dirname(file));
    writeFileSync(file, code);
  }
  compiler = ts.createProgram(
    programs.map(({ file }) => file),
    {
      strict: true,
      module: ts.ModuleKind.NodeNext,
      target: ts.ScriptTarget.ES2023,
      lib: ["lib.esnext.d.ts", "lib.dom.d.ts"],
      types: ["node"],
      skipLibCheck: true,
    },
  );
  compiler.emit();
});

afterAll(() => rmSync(scratch, { recursive: true }));

test("every program in the manual type-checks", () => {
  const problems = ts.getPreEmitDiagnostics(compiler).map(({ file, start, messageText }) => {
    const program = programs.find((each) => each.file === resolve(file?.fileName ?? ""));
    const where = program
      ? `${program.page}:${program.line + file.getLineAndCharacterOfPosition(start).line + 1}`
      : file?.fileName;
    return `${where}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`;
  });
  expect(programs).not.toEqual([]);
  expect(problems).toEqual([]);
});

test.concurrent.each(programs.filter(({ runs }) => runs).map(({ page, line, file }) => [`${page}:${line}`, file]))(
  "the program at %s runs to its end",
  async (_, file) => {
    const running = promisify(execFile)(process.execPath, ["example.js"], { cwd: dirname(file), timeout: 30_000 });
    await running;
    expect(running.child.exitCode).toBe(0);
  },
);
