import { LoadError } from "../../model/diagnostic.ts";
import { findingOf } from "../../node/project/finding.ts";
import { byName, concerns, isProperty, layered, statementsOf } from "../../node/project/statements.ts";
import { Subjects } from "../../node/project/subjects.ts";
import { coverageOf, verdictFindings } from "../../node/project/verdicts.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { printDiagnostics } from "../diagnostics.ts";
import { loadBlueprint } from "../loading.ts";
import { note } from "../reports/report.ts";
import { testPreamble, writeEvidence } from "../verify-evidence.ts";
import { inJson, inWords } from "../verify-report.ts";
import { type Context, verifyTree } from "./verify-tree.ts";

/** Verifies one tree, with the full report. Properties that are given as flags replace those of its entry. */
export async function verifyOne(file: string, context: Context): Promise<void> {
  const { project, options, workspace, report } = context;
  const hasOwnForm = report.format === "text" || report.format === "json";
  const { blueprint } = await loadBlueprint(file, context.loading, new StandIns()).catch((error: unknown) => {
    const findings = error instanceof LoadError ? error.diagnostics.map((found) => findingOf(found, file)) : [];
    if (!hasOwnForm && findings.length > 0) report.print(findings, "The tree cannot be loaded.");
    throw error;
  });
  printDiagnostics(blueprint.warnings);

  const flags = statementsOf(options);
  const subjects = new Subjects(project, workspace);
  const { entry = [] } = subjects.of(file, blueprint.id);
  const statements = layered(
    byName(statementsOf(project?.fields.declare, ["declare"]), blueprint).filter((each) => concerns(each, blueprint)),
    byName(flags.some(isProperty) ? entry.filter((each) => !isProperty(each)) : entry, blueprint),
    byName(flags, blueprint),
  );
  const { result, problems: leftOut } = verifyTree(blueprint, statements, context);
  // A faulty entry may have been meant for this tree.
  const problems = [...subjects.problems, ...leftOut];
  const searched = { file, blueprint, result };
  const findings = [...problems.map((found) => findingOf(found, file)), ...verdictFindings(searched)];
  const fresh = report.sift(findings, coverageOf([searched], false));

  const preamble = testPreamble(file, options);
  if (hasOwnForm) {
    const text = report.format === "json" ? inJson(result) : inWords(result, options.test ? undefined : preamble);
    process.stdout.write(`${text}\n`);
    printDiagnostics(problems);
    report.knownInWords().forEach(note);
  } else {
    report.print(fresh, `Verified 1 tree: ${result.verdict}.`);
  }
  writeEvidence(result, preamble, options);
}
