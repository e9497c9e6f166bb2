import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

/** A path in the checkout. */
export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** Where a program is, if it is on the PATH. */
export const onPath = (name) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);

/** A folder with these files, which lasts as long as the test. */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "tickwood-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** Starts a program. The promise is of its end, and also has the `child` and a way to wait for its output. */
export function launch(command, words, options = {}) {
  const child = spawn(command, words, options);
  onTestFinished(() => void child.kill("SIGKILL"));
  const seen = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      seen[name] += text;
    });
  }
  const end = once(child, "close").then(([code]) => ({ code, ...seen, lines: seen.stdout.trimEnd().split("\n") }));
  async function printed(text) {
    while (!seen.stdout.includes(text)) await once(child.stdout, "data");
  }
  return Object.assign(end, { child, printed });
}

/** Starts the built command line in `cwd`. */
export const tickwood = (words, cwd = undefined) =>
  launch(process.execPath, [inProject("dist/cli.js"), ...words], { cwd });
