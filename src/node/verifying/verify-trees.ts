import type { Blueprint } from "../../compile/blueprint.ts";
import { type Diagnostic, diagnostic, LoadError } from "../../model/diagnostic.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { loadBlueprint } from "../loading/load.ts";
import type { Coverage } from "../project/baseline.ts";
import { distinctFindings } from "../project/distinct-findings.ts";
import type { Finding } from "../project/finding.ts";
import { byName, concerns, layered, type Statement, statementsOf } from "../project/statements.ts";
import { type Subject, Subjects } from "../project/subjects.ts";
import { coverageOf, errorFindings, isCertain, type Searched, verdictFindings } from "../project/verdicts.ts";
import { UsageError } from "../setup/usage-error.ts";
import { type Grounds, verifyTree } from "./verify-tree.ts";

/** A tree that has no entry gets a short look, so that a project of hundreds is still quick. */
const SHORT_LOOK: readonly Statement[] = [{ field: "maxSeconds", value: 1 }];

/** What became of a tree. It has no search if it cannot be loaded. */
export interface Outcome extends Subject {
  readonly searched?: Searched;
  readonly diagnostics: readonly Diagnostic[];
}

export function verdictOf({ searched, entry }: Outcome): string {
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

async function verifySubject(subject: Subject, layers: readonly Declarations[], context: Grounds): Promise<Outcome> {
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

function findingsOf({ entry, searched }: Outcome): Finding[] {
  return searched === undefined ? [] : (entry ? verdictFindings : errorFindings)(searched);
}

/** What the searches of many trees have shown. */
export interface Survey {
  readonly outcomes: readonly Outcome[];
  /** The mistakes in the project and in the flags. They are among the `findings` too. */
  readonly problems: readonly Diagnostic[];
  /** Errors come before warnings. */
  readonly findings: readonly Finding[];
  readonly covers: Coverage;
}

/** Verifies the trees at `paths`, which are those of the project unless a `folder` was named. */
export async function verifyTrees(
  paths: readonly string[],
  folder: string | undefined,
  context: Grounds,
  onOutcome: (outcome: Outcome) => void,
): Promise<Survey> {
  const { project, options, workspace } = context;
  const subjects = new Subjects(project, workspace);
  const all = subjects.all(paths, folder);
  if (all.length === 0) throw new UsageError(`There is no tree to verify in ${paths.join(", ")}.`);

  const declared = new Declarations(statementsOf(project?.fields.declare, ["declare"]));
  const flags = new Declarations(statementsOf(options));
  const outcomes: Outcome[] = [];
  for (const subject of all) {
    const outcome = await verifySubject(subject, [declared, flags], context);
    outcomes.push(outcome);
    onOutcome(outcome);
  }

  const isWhole = folder === undefined;
  const idle = [...(isWhole ? declared.idle : []), ...flags.idle].map(({ field, value, at }) => {
    const message = `No tree that was loaded has a use for ${field} "${value}". Correct it, or remove it.`;
    return at && project ? project.problem(at, message, "warning") : diagnostic("warning", "bad-project", {}, message);
  });
  const problems = [...subjects.problems, ...idle];
  const general = { file: project?.path ?? paths[0], diagnostics: problems };
  const isWarning = ({ diagnostic }: Finding): number => Number(diagnostic.severity === "warning");
  const findings = [...distinctFindings([general, ...outcomes]), ...outcomes.flatMap(findingsOf)];
  const searches = outcomes.flatMap(({ searched }) => searched ?? []);
  return {
    outcomes,
    problems,
    findings: findings.sort((a, b) => isWarning(a) - isWarning(b)),
    covers: coverageOf(searches, isWhole),
  };
}
