import { counted } from "../../model/suggest.ts";
import { printable } from "../../model/text.ts";
import { placeOf } from "../../node/project/finding.ts";
import { treePathsOf } from "../../node/project/settings.ts";
import { isProperty, statementsOf } from "../../node/project/statements.ts";
import { printDiagnostics } from "../../node/terminal/diagnostics.ts";
import { type Outcome, verdictOf, verifyTrees } from "../../node/verifying/verify-trees.ts";
import { UsageError } from "../exit.ts";
import { note } from "../reports/report.ts";
import type { Context } from "./context.ts";
import { inJson } from "./result-forms.ts";

function rowOf(outcome: Outcome): string {
  const { file, tree, entry, searched, diagnostics } = outcome;
  const row = `${verdictOf(outcome).padEnd(10)}  ${file}${tree === undefined ? "" : ` ${tree}`}`;
  if (searched === undefined) return row;
  const { verdict, properties, reasons } = searched.result;
  if (entry === undefined) return verdict === "incomplete" ? `${row}: ${reasons[0]}` : row;
  const held = properties.filter((property) => property.verdict === "holds").length;
  const leftOut = diagnostics.length > 0 ? `, and ${counted(diagnostics.length, "mistake")} left out` : "";
  return `${row}: ${held} of ${counted(properties.length, "property", "properties")} proved${leftOut}`;
}

function jsonOf({ file, tree, searched, diagnostics }: Outcome): string {
  const result = searched ? JSON.parse(inJson(searched.result)) : { verdict: "not loaded" };
  const placed = diagnostics.map((found) => ({ ...placeOf(found, file), ...found }));
  return JSON.stringify({ file, tree, ...result, diagnostics: placed });
}

function summaryOf(outcomes: readonly Outcome[]): string {
  const count = (verdict: string) => outcomes.filter((outcome) => verdictOf(outcome) === verdict).length;
  const others = ["violated", "may throw", "incomplete", "not loaded"]
    .filter(count)
    .map((verdict) => `${count(verdict)} ${verdict}`);
  const verdicts = [counted(count("holds"), "holds", "hold"), ...others].join(", ");
  const bare = outcomes.filter(({ entry, searched }) => searched && !entry?.some(isProperty)).length;
  const only = `${counted(bare, "has no properties, and was", "have no properties, and were")} only searched for errors.`;
  const isHurried = outcomes.some((outcome) => !outcome.entry && verdictOf(outcome) === "incomplete");
  const more = isHurried ? ["For a longer search and a full report, name one file."] : [];
  return [`Verified ${counted(outcomes.length, "tree")}: ${verdicts}.`, ...(bare > 0 ? [only] : []), ...more].join(" ");
}

/** Verifies the trees of a folder, or else of the project, with a line for each. */
export async function verifyMany(folder: string | undefined, context: Context): Promise<void> {
  const { project, options, report } = context;
  const paths = folder === undefined ? project && treePathsOf(project) : [folder];
  if (paths === undefined) throw new UsageError("Name a tree file or a folder, or run tickwood init first.");
  if (statementsOf(options).some(isProperty) || (options.tree ?? options.record ?? options.test) !== undefined) {
    throw new UsageError("Properties, --tree, --record and --test are for one tree. Name its file.");
  }
  const write = (line: string) => process.stdout.write(`${printable(line)}\n`);
  const { outcomes, problems, findings, covers } = await verifyTrees(paths, folder, context, (outcome) => {
    if (report.format === "json") write(jsonOf(outcome));
    else (report.format === "text" ? write : note)(rowOf(outcome));
  });
  const fresh = report.sift(findings, covers);
  if (report.format === "json") printDiagnostics(problems);
  else report.print(fresh, summaryOf(outcomes));
}
