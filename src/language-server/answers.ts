// The project's answers, in the forms that a client says it can show.
import {
  type ClientCapabilities,
  CompletionItemKind,
  type CompletionList,
  type DocumentSymbol,
  InsertTextFormat,
  type Hover as ProtocolHover,
  type SymbolInformation,
  SymbolKind,
} from "vscode-languageserver";
import type { Completion, Completions, Hover, OutlineEntry } from "../language/language.ts";
import type { Text } from "./texts.ts";

const COMPLETION_KINDS: Readonly<Record<Completion["kind"], CompletionItemKind>> = {
  node: CompletionItemKind.Class,
  tree: CompletionItemKind.Module,
  port: CompletionItemKind.Property,
  key: CompletionItemKind.Variable,
  value: CompletionItemKind.Value,
};

/** Every client knows these kinds. */
const SYMBOL_KINDS: Readonly<Record<OutlineEntry["kind"], SymbolKind>> = {
  tree: SymbolKind.Class,
  model: SymbolKind.Interface,
  Control: SymbolKind.Array,
  Decorator: SymbolKind.Property,
  Action: SymbolKind.Function,
  Condition: SymbolKind.Boolean,
  SubTree: SymbolKind.Module,
};

const inSnippet = (text: string) => text.replace(/[\\$}]/g, "\\$&");

export function completionListOf(text: Text, found: Completions, client: ClientCapabilities): CompletionList {
  const takesSnippets = client.textDocument?.completion?.completionItem?.snippetSupport;
  const range = text.rangeOf(found);
  // A client keeps the items that match what is typed, which may start with a quote or a brace.
  const opening = /^[^\p{L}\p{N}_@/]*/u.exec(text.slice(found))?.[0].replace(/[>}].*/s, "");
  const items = found.items.map(({ label, kind, text: plain, cursor, detail, description }, index) => {
    const isSnippet = takesSnippets && cursor !== undefined;
    const newText = isSnippet ? `${inSnippet(plain.slice(0, cursor))}$0${inSnippet(plain.slice(cursor))}` : plain;
    return {
      label,
      kind: COMPLETION_KINDS[kind],
      detail,
      documentation: description,
      sortText: String(index).padStart(String(found.items.length).length, "0"),
      filterText: opening && !label.startsWith(opening) ? opening + label : undefined,
      insertTextFormat: isSnippet ? InsertTextFormat.Snippet : InsertTextFormat.PlainText,
      textEdit: { range, newText },
    };
  });
  return { isIncomplete: false, items };
}

/** Within a block of code nothing is markup, not even a web address, and no client shows an escape. */
function asCode(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** A backslash before each sign that could start markup, a link or one of VS Code's icons. */
const asProse = (line: string) =>
  line
    .trim()
    .replace(/\s+/g, " ")
    .replace(/[\\`*[\]<>&~|$#]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[-+=]|(?<=^\d+)[.)]|:(?=\/\/)|(?<=www)\./gu, "\\$&");

export function hoverOf(text: Text, found: Hover, client: ClientCapabilities): ProtocolHover {
  const { title, lines } = found;
  const contents =
    client.textDocument?.hover?.contentFormat?.[0] === "markdown"
      ? ({ kind: "markdown", value: `${asCode(title)}\n${lines.map(asProse).join("  \n")}` } as const)
      : ({ kind: "plaintext", value: [title, ...lines].join("\n") } as const);
  return { contents, range: text.rangeOf(found) };
}

export function symbolsOf(
  text: Text,
  outline: readonly OutlineEntry[],
  client: ClientCapabilities,
): DocumentSymbol[] | SymbolInformation[] {
  function nested(entry: OutlineEntry): DocumentSymbol {
    const { name, detail, kind, start, end, children } = entry;
    const tag = /^<[^\s/<>]*/.exec(text.slice({ start, end }))?.[0] ?? "<";
    const selectionRange = text.rangeOf({ start: start + 1, end: start + tag.length });
    const range = text.rangeOf(entry);
    return { name, detail, kind: SYMBOL_KINDS[kind], range, selectionRange, children: children.map(nested) };
  }
  const flat: SymbolInformation[] = [];
  function list(entry: OutlineEntry, containerName?: string): void {
    const location = { uri: text.uri, range: text.rangeOf(entry) };
    flat.push({ name: entry.name, kind: SYMBOL_KINDS[entry.kind], location, containerName });
    for (const child of entry.children) list(child, entry.name);
  }
  if (client.textDocument?.documentSymbol?.hierarchicalDocumentSymbolSupport) return outline.map(nested);
  for (const entry of outline) list(entry);
  return flat;
}
