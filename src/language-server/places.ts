import type { ClientCapabilities, Location, WorkspaceEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import type { Place } from "../language/language.ts";
import type { FileEdit } from "../model/text-edit.ts";
import { uriOf } from "./documents.ts";
import type { TreeDocument } from "./projects.ts";
import { Text } from "./texts.ts";

/** A client knows an open file by the URI that it gave, which may lead through a link or be encoded in its own way. */
function openAt({ project, open }: TreeDocument, path: string): TextDocument | undefined {
  const { texts } = project.workspace;
  return open.get(path) ?? [...open].find(([other]) => texts.identityOf(other) === texts.identityOf(path))?.[1];
}

export function locationOf(from: TreeDocument, place: Place): Location {
  const open = openAt(from, place.path);
  if (open) return { uri: open.uri, range: new Text(open).rangeOf(place) };
  const start = { line: place.line - 1, character: place.column - 1 };
  const end = { ...start, character: start.character + place.end - place.start };
  return { uri: uriOf(place.path), range: { start, end } };
}

export function workspaceEditOf(
  from: TreeDocument,
  changes: readonly FileEdit[],
  client: ClientCapabilities,
): WorkspaceEdit {
  const documentChanges = changes.map(({ path, edits }) => {
    const open = openAt(from, path);
    const saved = () => TextDocument.create(uriOf(path), "xml", 0, from.project.sources.at(path)?.root.file.text ?? "");
    const text = new Text(open ?? saved());
    return {
      textDocument: { uri: text.uri, version: open?.version ?? null },
      edits: edits.map((edit) => ({ range: text.rangeOf(edit), newText: edit.text })),
    };
  });
  if (client.workspace?.workspaceEdit?.documentChanges) return { documentChanges };
  return { changes: Object.fromEntries(documentChanges.map(({ textDocument, edits }) => [textDocument.uri, edits])) };
}
