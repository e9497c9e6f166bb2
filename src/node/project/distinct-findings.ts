import { resolve } from "node:path";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { FileCheck } from "../files/check-files.ts";
import { type Finding, findingOf } from "./finding.ts";

/** What is the same for a problem, from whichever file it is met. */
export function spotOf({ file, line, column, code }: Diagnostic, metFrom: string): string {
  return `${resolve(file ?? metFrom)}:${line}:${column}:${code}`;
}

/** Files that share a subtree share its problems. Each is kept once, and as an error if it is one for any of them. */
export function distinctFindings(results: readonly Pick<FileCheck, "file" | "diagnostics">[]): Finding[] {
  const spots = new Map<string, { readonly from: object; readonly findings: Finding[] }>();
  for (const result of results) {
    for (const found of result.diagnostics) {
      const spot = spotOf(found, result.file);
      const earlier = spots.get(spot);
      const isWorse = found.severity === "error" && earlier?.findings[0].diagnostic.severity === "warning";
      // One place may have several problems of a code, as for each key that a SubTree does not pass.
      if (earlier?.from === result) earlier.findings.push(findingOf(found, result.file));
      else if (!earlier || isWorse) spots.set(spot, { from: result, findings: [findingOf(found, result.file)] });
    }
  }
  return [...spots.values()].flatMap(({ findings }) => findings);
}
