import type { Blueprint } from "../../compile/blueprint.ts";
import { type Diagnostic, diagnostic, LoadError } from "../../model/diagnostic.ts";
import { printable } from "../../model/text.ts";
import { loadBlueprint } from "../../node/loading/load.ts";
import { distinctFindings } from "../../node/project/distinct-findings.ts";
import { type Finding, placeOf } from "../../node/project/finding.ts";
import { treePathsOf } from "../../node/project/settings.ts";
import { byName, concerns, isProperty, layered, type Statement, statementsOf } from "../../node/project/statements.ts";
import { type Subject, Subjects } from "../../node/project/subjects.ts";
import { coverageOf, errorFindings, isCertain, type Searched, verdictFindings } from "../../node/project/verdicts.ts";
import { printDiagnostics } from "../../node/terminal/diagnostics.ts";
import { verifyTree } from "../../node/verifying/verify-tree.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { UsageError } from "../exit.ts";
import { counted, note } from "../reports/report.ts";
import type { Context } from "./context.ts";
import { inJson } from "./result-forms.ts";

/** A tree that has no entry gets a short look, so that a project of hundreds is still quick. */
const SHORT_LOOK: readonly Statement[] = [{ field: "maxSeconds", value: 1 }];

/** What became of a tree. It has no search if it cannot be loaded. */
interface Outcome extends Subject {
  readonly searched?: Searched;
  readonly diagnostics: readonly Diagnostic[];
}

function verdictOf({ searched, entry }: Outcome): string {
  if (searched === undefined) return "not loaded";
  const { verdict, violations } = searched.result;
  return verdict === "violated" && !entry && !violations.some(isCertain) ? "may throw" : verdict;
}

/** Declarations for all trees. Each counts for those that have its node or key. */
class Declarations {
  private readonly statements: readonly Statement[];
  private readonly unused = new Map<string, Statement>();
  private readonly used = new Set<string>();

  constructor(statements: readonly Statement[]) {
    this.statements = statements;
  }

  for(blueprint: Blueprint): Statement[] {
    return byName(this.statements, blueprint).filter((statement) => {
      const id = `${statement.field} ${statement.value}`;
      const isUsed = concerns(statement, blueprint);
      if (isUsed) this.used.add(id);
      else this.unused.set(id, statement);
      return isUsed;
    });
  }

  /** Those that no tree has had a use for. */
  get idle(): Statement[] {
    return [...this.unused].filter(([id]) => !this.used.has(id)).map(([, statement]) => statement);
  }
}

async function verifySubject(subject: Subject, layers: readonly Declarations[], context: Context): Promise<Outcome> {
  const { file, tree, entry } = subject;
  let blueprint: Blueprint;
  try {
    ({ blueprint } = await loadBlueprint(file, { ...context.loading, tree }, new StandIns(), {
      shared: context.workspace,
    }));
  } catch (error) {
    if (!(error instanceof LoadError)) throw error;
    return { ...subject, diagnostics: error.diagnostics.filter(({ severity }) => severity === "error") };
  }
  const [declared, flags] = layers.map((layer) => layer.for(blueprint));
  const statements = layered(entry ? [] : SHORT_LOOK, declared, byName(entry ?? [], blueprint), flags);
  const { result, problems } = verifyTree(blueprint, statements, context);
  return { ...subject, searched: { file, blueprint, result }, diagnostics: problems };
}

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
  return [`Verified ${counted(outcomes.length, "tree")}: ${verdicts}.`, ...(bare > 0 ? [only] : [])].join(" ");
}

function findingsOf({ entry, searched }: Outcome): Finding[] {
  return searched === undefined ? [] : (entry ? verdictFindings : errorFindings)(searched);
}

/** Verifies the trees of a folder, or else of the project, with a line for each. */
export async function verifyMany(folder: string | undefined, context: Context): Promise<void> {
  const { project, options, workspace, report } = context;
  const paths = folder === undefined ? project && treePathsOf(project) : [folder];
  if (paths === undefined) throw new UsageError("Name a tree file or a folder, or run tickwood init first.");
  const flags = statementsOf(options);
  if (flags.some(isProperty) || (options.tree ?? options.record ?? options.test) !== undefined) {
    throw new UsageError("Properties, --tree, --record and --test are for one tree. Name its file.");
  }
  const subjects = new Subjects(project, workspace);
  const all = subjects.all(paths, folder);
  if (all.length === 0) throw new UsageError(`There is no tree to verify in ${paths.join(", ")}.`);

  const layers = [statementsOf(project?.fields.declare, ["declare"]), flags].map((each) => new Declarations(each));
  const outcomes: Outcome[] = [];
  const write = (line: string) => process.stdout.write(`${printable(line)}\n`);
  for (const subject of all) {
    const outcome = await verifySubject(subject, layers, context);
    outcomes.push(outcome);
    if (report.format === "json") write(jsonOf(outcome));
    else (report.format === "text" ? write : note)(rowOf(outcome));
  }

  const isWhole = folder === undefined;
  const idle = [...(isWhole ? layers[0].idle : []), ...layers[1].idle].map(({ field, value, at }) => {
    const message = `No tree that was loaded has a use for ${field} "${value}". Correct it, or remove it.`;
    return at && project ? project.problem(at, message, "warning") : diagnostic("warning", "bad-project", {}, message);
  });
  const general = { file: project?.path ?? paths[0], diagnostics: [...subjects.problems, ...idle] };
  const findings = [...distinctFindings([general, ...outcomes]), ...outcomes.flatMap(findingsOf)];
  const searches = outcomes.flatMap(({ searched }) => searched ?? []);
  const fresh = report.sift(findings, coverageOf(searches, isWhole));
  if (report.format === "json") printDiagnostics(general.diagnostics);
  else report.print(fresh, summaryOf(outcomes));
}
