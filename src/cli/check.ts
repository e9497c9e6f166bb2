import { resolve } from "node:path";
import type { Command } from "commander";
import type { Diagnostic } from "../model/diagnostic.ts";
import { counted } from "../model/suggest.ts";
import { printable } from "../model/text.ts";
import { checkIn, type FileCheck } from "../node/files/check-files.ts";
import { HOW_TO_CHOOSE, isAlikeInAllReleases } from "../node/loading/nav2-fit.ts";
import { noteNav2 } from "../node/loading/nav2-note.ts";
import type { LoadingOptions } from "../node/loading/options.ts";
import { distinctFindings, spotOf } from "../node/project/distinct-findings.ts";
import { optionsFor } from "../node/project/file-options.ts";
import { placeOf } from "../node/project/finding.ts";
import { treePathsOf } from "../node/project/settings.ts";
import { prepareCheck } from "../node/setup/check-options.ts";
import { nav2Of } from "../node/setup/nav2-nodes.ts";
import { UsageError } from "./exit.ts";
import { addLoadingOptions, FOR_CHECKING } from "./options/loading.ts";
import { inProject } from "./options/project.ts";
import { addReportOptions, Report, type ReportOptions } from "./reports/report.ts";

type CheckCommandOptions = LoadingOptions & ReportOptions;

export function define(command: Command): void {
  command.argument("[files...]", "tree files, Groot2 projects, or folders of them (default: those of tickwood.json)");
  addLoadingOptions(command, [...FOR_CHECKING, "tree"]);
  addReportOptions(command, "print one JSON line a file").action(check);
}

function noteAssumed(results: readonly FileCheck[], options: LoadingOptions): void {
  const assumed = [...new Set(results.flatMap((result) => result.assumed ?? []))];
  noteNav2(assumed, "give its model with --with or --cpp, or define it with --nodes");
  if (assumed.every(isAlikeInAllReleases)) return;
  const { release } = nav2Of(options);
  const ports =
    release === undefined
      ? "Their release is not known, so the ports of any are allowed"
      : `They are those of ${release}`;
  process.stderr.write(`${ports}. Choose with ${HOW_TO_CHOOSE}.\n`);
}

async function check(named: readonly string[], flags: CheckCommandOptions): Promise<void> {
  const { options, project } = await inProject(flags);
  const paths = named.length > 0 ? named : project && treePathsOf(project);
  if (paths === undefined) throw new UsageError("Name the tree files or their folders, or run tickwood init first.");
  const report = await Report.open("check", options, project);
  const { workspace, checking } = await prepareCheck(options);
  const results = checkIn(workspace, paths, (file) => optionsFor(file, checking, project));
  const files = new Set(results.map(({ file }) => resolve(file)));
  const findings = distinctFindings(results);
  const covers = (file: string) => options.tree === undefined && (named.length === 0 || files.has(resolve(file)));
  const fresh = report.sift(findings, covers);
  const { target = "tickwood" } = options;

  if (report.format === "json") {
    const spots = new Set(fresh.map(({ diagnostic, owner }) => spotOf(diagnostic, owner)));
    for (const { file, nodes, diagnostics: all, assumed } of results) {
      const isFresh = (found: Diagnostic) => spots.has(spotOf(found, file));
      const diagnostics = all.filter(isFresh).map((found) => ({ ...placeOf(found, file), ...found }));
      const ok = !diagnostics.some((found) => report.fails(found));
      const known = all.length - diagnostics.length || undefined;
      process.stdout.write(`${printable(JSON.stringify({ file, ok, nodes, diagnostics, assumed, known, target }))}\n`);
    }
    return;
  }
  noteAssumed(results, options);
  const nodes = results.reduce((sum, result) => sum + result.nodes, 0);
  const errors = fresh.filter(({ diagnostic }) => diagnostic.severity === "error").length;
  const found = `${counted(errors, "error")}, ${counted(fresh.length - errors, "warning")}`;
  report.print(fresh, `Checked ${counted(results.length, "file")} with ${counted(nodes, "node")}: ${found}.`);
}
