import manifest from "../../../package.json" with { type: "json" };
import { printable } from "../../model/text.ts";
import type { Section } from "../../node/project/baseline.ts";
import type { Finding } from "../../node/project/finding.ts";
import { portablePath } from "../../node/project/paths.ts";

const PAGES: Record<Section, string> = { check: "docs/reference/files.md", verify: "docs/guides/verifying.md" };

/** In a message, SARIF reads `{0}` as a placeholder and `[a](b)` as a link. */
function plain(text: string): string {
  return printable(text)
    .replace(/[{}]/g, "$&$&")
    .replace(/\[([^[\]]*)\](?=\()/g, "\\[$1\\]");
}

function ruleOf(id: string, command: Section): object {
  const title = id.replace(/^./, (first) => first.toUpperCase()).replaceAll("-", " ");
  return {
    id,
    shortDescription: { text: title },
    fullDescription: { text: `What tickwood ${command} reports as "${id}" in a behavior tree.` },
    help: { text: `Each message says what is wrong. See "${id}" in ${PAGES[command]} of the tickwood package.` },
  };
}

function resultOf({ diagnostic, place, details }: Finding, root: string): object {
  const uri = portablePath(root, place.file).split("/").map(encodeURIComponent).join("/");
  const region = { startLine: place.line, startColumn: place.column };
  return {
    ruleId: diagnostic.code,
    level: diagnostic.severity,
    message: { text: [diagnostic.message, ...details].map(plain).join("\n") },
    locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }],
  };
}

/** A SARIF 2.1.0 log of one command. Paths are from the `root` of the repository. */
export function toSarif(findings: readonly Finding[], command: Section, target: string, root: string): string {
  const rules = [...new Set(findings.map(({ diagnostic }) => diagnostic.code))].sort().map((id) => ruleOf(id, command));
  const run = {
    tool: { driver: { name: "Tickwood", semanticVersion: manifest.version, rules } },
    // Without a category of its own, one command's upload would replace the other's.
    automationDetails: { id: `tickwood/${command}/` },
    columnKind: "utf16CodeUnits",
    results: findings.map((finding) => resultOf(finding, root)),
    properties: { target },
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return JSON.stringify(log, undefined, 2);
}
