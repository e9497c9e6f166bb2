import {
  type ClientCapabilities,
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  CodeActionTriggerKind,
} from "vscode-languageserver";
import { chainAt } from "../language/assist/spans.ts";
import { freeTreeId } from "../language/fixes/rule.ts";
import { EditRefused, type FileEdit, type Span } from "../model/text-edit.ts";
import { isSubtreeTag } from "../xml/elements.ts";
import { attributeOf } from "../xml/parse.ts";
import { diagnosticOf } from "./diagnostics.ts";
import { workspaceEditOf } from "./places.ts";
import type { TreeDocument } from "./projects.ts";
import { Text } from "./texts.ts";

const { QuickFix, RefactorExtract, RefactorInline } = CodeActionKind;
export const ACTION_KINDS = [QuickFix, RefactorExtract, RefactorInline];

/** A selection may hold thousands of findings, and a menu shows a few. */
const MOST_FINDINGS = 20;

function quickFixes(from: TreeDocument, span: Span, client: ClientCapabilities): CodeAction[] {
  const { project, path, document } = from;
  const text = new Text(document);
  const findings = project.findings(path);
  const touched = findings.filter(({ start, end }) => start <= span.end && end >= span.start);
  // The cursor is often not on the word itself, so the fixes of its whole line are offered.
  const { line } = text.rangeOf(span).start;
  const near = touched.length > 0 ? touched : findings.filter((each) => text.rangeOf(each).start.line === line);
  return near.slice(0, MOST_FINDINGS).flatMap((finding) =>
    project.fixes(path, finding).map(({ title, changes }) => ({
      title,
      kind: QuickFix,
      diagnostics: [diagnosticOf(text, finding)],
      // Editors apply a preferred fix without asking. Only the fix of a typing mistake is safe enough for that.
      isPreferred: (finding.message.includes("Did you mean") && title.startsWith("Change")) || undefined,
      edit: workspaceEditOf(from, changes, client),
    })),
  );
}

function refactorings(from: TreeDocument, span: Span, client: ClientCapabilities): CodeAction[] {
  const { project, path } = from;
  const source = project.sources.at(path);
  if (source === undefined) return [];
  const { text } = source.root.file;
  // Whole lines are selected with their blanks, and a cursor in an indentation means the node of that line.
  const blank = span.start < span.end ? /^\s*/ : /^[ \t]*(?=<)/;
  const start = span.start + (blank.exec(text.slice(span.start))?.[0].length ?? 0);
  const last = span.start + text.slice(span.start, span.end).trimEnd().length;
  const [, section, ...nodes] = chainAt(source.root, start);
  const node = nodes.findLast(({ end }) => end >= Math.max(start, last));
  if (section?.tag !== "BehaviorTree" || node === undefined) return [];

  function action(title: string, kind: string, changes: () => FileEdit[]): CodeAction[] {
    try {
      return [{ title, kind, edit: workspaceEditOf(from, changes(), client) }];
    } catch (error) {
      if (!(error instanceof EditRefused)) throw error;
      return client.textDocument?.codeAction?.disabledSupport
        ? [{ title, kind, disabled: { reason: error.message } }]
        : [];
    }
  }
  if (isSubtreeTag(node.tag)) {
    const title = `Inline the subtree ${attributeOf(node, "ID") ?? ""}`;
    return action(title, RefactorInline, () => project.inline(path, node.offset));
  }
  const words = attributeOf(node, "name")?.match(/[A-Za-z]\w*/g) ?? ["NewTree"];
  const id = freeTreeId(project.sources, source, words.map((word) => word[0].toUpperCase() + word.slice(1)).join(""));
  return action(`Extract <${node.tag}> as the subtree ${id}`, RefactorExtract, () =>
    project.extract(path, node.offset, id),
  );
}

export function codeActionsOf(
  from: TreeDocument,
  { range, context: { only, triggerKind } }: CodeActionParams,
  client: ClientCapabilities,
): CodeAction[] {
  const text = new Text(from.document);
  const span = { start: text.offsetOf(range.start), end: text.offsetOf(range.end) };
  const isWanted = (kind = "") => only?.some((each) => each === "" || `${kind}.`.startsWith(`${each}.`)) ?? true;
  // Some clients ask at each move of the cursor, only to show a light bulb.
  const isAsked = triggerKind !== CodeActionTriggerKind.Automatic && [RefactorExtract, RefactorInline].some(isWanted);
  return [
    ...(isWanted(QuickFix) ? quickFixes(from, span, client) : []),
    ...(isAsked ? refactorings(from, span, client).filter(({ kind }) => isWanted(kind)) : []),
  ];
}
