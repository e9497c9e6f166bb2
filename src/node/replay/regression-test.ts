import { basename, dirname, resolve } from "node:path";
import type { ReplayResult } from "../../replay/result.ts";
import { toSource } from "../../verify/evidence/test-source.ts";
import { portablePath } from "../project/paths.ts";
import { chosenRelease } from "../setup/nav2-release.ts";
import { packagePathsOf } from "../setup/reading-options.ts";
import type { ReplayLogOptions } from "./replay-log.ts";

/** What a test holds the tree to: the tick at which the runs part, what the tree does there, and how it ends. */
function expectations({ verdict, parting, ending }: ReplayResult): string[] {
  const lines = [`assert.equal(verdict, ${toSource(verdict)}, parting?.message);`];
  if (parting === undefined) return lines;
  lines.push(`assert.equal(parting.tick, ${parting.tick}, parting.message);`);
  lines.push(`assert.equal(parting.replayed, ${toSource(parting.replayed)});`);
  if (ending !== undefined) lines.push(`assert.equal(ending?.status, ${toSource(ending.status)}, question?.message);`);
  return lines;
}

/** The text of a test for `node --test`, to be saved at `path`. It replays the log on the tree file as that is then. */
export function regressionTest(path: string, log: string, options: ReplayLogOptions, result: ReplayResult): string {
  const folder = dirname(resolve(path));
  const near = (file: string): string => `near(${toSource(portablePath(folder, file))})`;
  const { on = "", treeFile, tree, session, topic, mock, set, preemption, nodes, cpp } = options;
  const files = Object.entries({ on, treeFile, nodes, cpp, with: options.with, packagePath: packagePathsOf(options) });
  const values = Object.entries({ tree, session, topic, mock, set, preemption, nav2: chosenRelease(options) });
  const does = result.verdict === "same" ? "does what the robot did in" : "does not repeat";
  return [
    'import assert from "node:assert/strict";',
    'import { resolve } from "node:path";',
    'import { test } from "node:test";',
    'import { fileURLToPath } from "node:url";',
    'import { replayLog } from "tickwood/node";',
    "",
    'const near = (path) => resolve(fileURLToPath(new URL(".", import.meta.url)), path);',
    "",
    `test(${toSource(`${basename(on)} ${does} ${basename(log)}`)}, async () => {`,
    `  const { verdict, parting${result.ending ? ", ending, question" : ""} } = await replayLog(${near(log)}, {`,
    ...files.flatMap(([name, paths]) => {
      if (paths === undefined) return [];
      return `    ${name}: ${typeof paths === "string" ? near(paths) : `[${paths.map(near).join(", ")}]`},`;
    }),
    ...values.flatMap(([name, value]) => (value === undefined ? [] : `    ${name}: ${toSource(value)},`)),
    "  });",
    ...expectations(result).map((line) => `  ${line}`),
    "});",
    "",
  ].join("\n");
}
