import { LoadError } from "../../model/diagnostic.ts";
import { loadBlueprint } from "../../node/loading/load.ts";
import { findingOf } from "../../node/project/finding.ts";
import { coverageOf, verdictFindings } from "../../node/project/verdicts.ts";
import { printDiagnostics } from "../../node/terminal/diagnostics.ts";
import { verifyAsStated } from "../../node/verifying/verify-tree.ts";
import { StandIns } from "../../stand-ins/stand-ins.ts";
import { note } from "../reports/report.ts";
import type { Context } from "./context.ts";
import { writeEvidence } from "./evidence.ts";
import { inJson, inWords } from "./result-forms.ts";

/** Verifies one tree, with the full report. */
export async function verifyOne(file: string, context: Context): Promise<void> {
  const { options, report } = context;
  const hasOwnForm = report.format === "text" || report.format === "json";
  const { blueprint } = await loadBlueprint(file, context.loading, new StandIns()).catch((error: unknown) => {
    const findings = error instanceof LoadError ? error.diagnostics.map((found) => findingOf(found, file)) : [];
    if (!hasOwnForm && findings.length > 0) report.print(findings, "The tree cannot be loaded.");
    throw error;
  });
  printDiagnostics(blueprint.warnings);

  const { result, problems } = verifyAsStated(file, blueprint, context);
  const searched = { file, blueprint, result };
  const findings = [...problems.map((found) => findingOf(found, file)), ...verdictFindings(searched)];
  const fresh = report.sift(findings, coverageOf([searched], false));

  if (hasOwnForm) {
    const text = report.format === "json" ? inJson(result) : inWords(result);
    process.stdout.write(`${text}\n`);
    printDiagnostics(problems);
    report.knownInWords().forEach(note);
  } else {
    report.print(fresh, `Verified 1 tree: ${result.verdict}.`);
  }
  writeEvidence(result, file, options);
  const isUnsaved = result.violations.some(({ test }) => test) && (options.record ?? options.test) === undefined;
  if (isUnsaved && report.format === "text")
    note("To watch this in the viewer, add --record fault.twlog. To keep it as a test, add --test fault.test.mjs.");
}
