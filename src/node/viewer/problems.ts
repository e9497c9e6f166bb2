import type { Diagnostic } from "../../model/diagnostic.ts";
import type { OutlineNode } from "../../observe/outline.ts";
import type { Problem } from "../../viewer-link/protocol.ts";

const MOST_PROBLEMS = 1000;
const LONGEST_LINE = 400;

/** A diagnostic points at a tag or at one of its attributes, so its node is the last to begin before it. */
function nodesAt({ file, line = 0, column = 0, message }: Diagnostic, nodes: readonly OutlineNode[]): number[] {
  let nearest: OutlineNode[] = [];
  for (const node of nodes) {
    const { source } = node;
    if (source === undefined || source.file !== file || (source.line - line || source.column - column) > 0) continue;
    const best = nearest[0]?.source;
    const lead = best === undefined ? 1 : source.line - best.line || source.column - best.column;
    if (lead > 0) nearest = [node];
    else if (lead === 0) nearest.push(node);
  }
  const isAbout = ({ id, category, source }: OutlineNode) =>
    source?.line === line || message.startsWith(`<${category === "SubTree" ? category : id}>`);
  return nearest.filter(isAbout).map(({ uid }) => uid);
}

/** What loading and checking found, each once, with errors first. */
export function joinFindings(loading: readonly Diagnostic[], checking: readonly Diagnostic[]): Diagnostic[] {
  // They word some findings differently, and loading knows that an unknown node is misspelt.
  const spotOf = ({ file, line, column, code }: Diagnostic) =>
    `${file} ${line} ${column} ${code.replace("misspelt", "unknown")}`;
  const spots = new Set(loading.map(spotOf));
  const all = [...loading, ...checking.filter((found) => !spots.has(spotOf(found)))];
  return [...all.filter(({ severity }) => severity === "error"), ...all.filter(({ severity }) => severity !== "error")];
}

/** Diagnostics as a page shows them: with their line, and on their nodes. */
export function placeProblems(diagnostics: readonly Diagnostic[], nodes: readonly OutlineNode[]): Problem[] {
  const placed: Problem[] = diagnostics.slice(0, MOST_PROBLEMS).map((found) => ({
    ...found,
    text: found.source?.line(found.line ?? 1).slice(0, LONGEST_LINE),
    uids: nodesAt(found, nodes),
  }));
  const message = `There are ${diagnostics.length - placed.length} more. To see them, run: tickwood check`;
  return diagnostics.length > placed.length
    ? [...placed, { severity: "warning", code: "more", message, uids: [] }]
    : placed;
}
