import type { Command } from "commander";
import { checkFiles, type FileCheck } from "../node/files/check-files.ts";
import { printDiagnostics } from "./diagnostics.ts";
import { EXIT_FAULT } from "./exit.ts";
import { readingOptions } from "./loading.ts";
import { addLoadingOptions, type LoadingOptions } from "./loading-options.ts";
import { HOW_TO_CHOOSE, isAlikeInAllReleases, nav2Of } from "./nav2-nodes.ts";
import { noteNav2 } from "./nav2-note.ts";

interface CheckCommandOptions extends LoadingOptions {
  readonly strict?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  addLoadingOptions(command.argument("<files...>", "tree files, projects, or folders of them"), [
    "nodes",
    "tree",
    "with",
    "packagePath",
    "nav2",
    "target",
    "given",
  ])
    .option("--strict", "fail on warnings too")
    .option("--json", "print one JSON line a file")
    .action(check);
}

const counted = (count: number, thing: string) => `${count} ${thing}${count === 1 ? "" : "s"}`;

function jsonLine({ file, nodes, diagnostics, assumed }: FileCheck, ok: boolean): string {
  // A problem with a whole file stands at its start.
  const placed = diagnostics.map((found) => ({ file, line: 1, column: 1, ...found }));
  return `${JSON.stringify({ file, ok, nodes, diagnostics: placed, assumed })}\n`;
}

async function check(paths: readonly string[], options: CheckCommandOptions): Promise<void> {
  const { given, target } = options;
  const total = { files: 0, nodes: 0, error: 0, warning: 0 };
  /** Files that share an include share its problems, which are printed once. */
  const printed = new Set<string>();
  const assumed = new Set<string>();
  const { ownNodes, ...reading } = await readingOptions(options);
  const nav2 = nav2Of(options);
  for (const result of checkFiles(paths, {
    ...{ ...reading, target },
    nodes: ownNodes,
    likelyNodes: nav2.controls,
    tree: options.tree,
    given,
    likelyLeaves: nav2.others,
  })) {
    const ok = !result.diagnostics.some(({ severity }) => options.strict || severity === "error");
    if (!ok) process.exitCode = EXIT_FAULT;
    if (options.json) {
      process.stdout.write(jsonLine(result, ok));
      continue;
    }
    const places = result.diagnostics.map(
      ({ file = result.file, line, column, code }) => `${file}:${line}:${column}:${code}`,
    );
    const fresh = result.diagnostics.filter((_, index) => !printed.has(places[index]));
    for (const place of places) printed.add(place);
    for (const { severity } of fresh) total[severity]++;
    for (const id of result.assumed ?? []) assumed.add(id);
    total.files++;
    total.nodes += result.nodes;
    printDiagnostics(fresh, process.stdout);
  }
  if (options.json) return;
  noteNav2([...assumed], "give its model with --with, or define it with --nodes");
  if (![...assumed].every(isAlikeInAllReleases)) {
    const ports =
      nav2.release === undefined
        ? "Their release is not known, so the ports of any are allowed"
        : `They are those of ${nav2.release}`;
    process.stderr.write(`${ports}. Choose with ${HOW_TO_CHOOSE}.\n`);
  }
  const found = `${counted(total.error, "error")}, ${counted(total.warning, "warning")}`;
  process.stdout.write(`Checked ${counted(total.files, "file")} with ${counted(total.nodes, "node")}: ${found}.\n`);
}
