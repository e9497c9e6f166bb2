import { printable } from "../../model/text.ts";
import type { Finding } from "../../node/project/finding.ts";
import { portablePath } from "../../node/project/paths.ts";

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** A workflow command of GitHub Actions, which annotates a line. The path is from the `root` of the repository. */
export function annotationOf({ diagnostic, place, details }: Finding, root: string): string {
  const file = portablePath(root, place.file);
  const properties = Object.entries({ file, line: place.line, col: place.column, title: diagnostic.code })
    .map(([name, value]) => `${name}=${escapeProperty(printable(`${value}`))}`)
    .join(",");
  // The log shows the message alone, and GitHub annotates only the first ten of a step.
  const lines = [`${file}:${place.line}:${place.column}: ${diagnostic.message}`, ...details];
  return `::${diagnostic.severity} ${properties}::${escapeData(lines.map(printable).join("\n"))}`;
}
