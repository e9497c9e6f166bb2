import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { inProject } from "./cli.ts";

/** Runs module text in a process of its own, against the built package. `line()` gives its next line of output. */
export function startProgram(source) {
  const child = spawn(process.execPath, ["--input-type=module", "-e", source], { cwd: inProject("") });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let stderr = "";
  child.stderr.on("data", (data) => {
    stderr += data;
  });
  const ended = once(child, "close").then(([code, signal]) => ({ code, signal, stderr }));
  return { child, ended, line: async () => (await lines.next()).value };
}
