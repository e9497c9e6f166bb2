import { dirname, join, sep } from "node:path";
import {
  type Connection,
  DocumentHighlightKind,
  type InitializeParams,
  type InitializeResult,
  LSPErrorCodes,
  ResponseError,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import manifest from "../../package.json" with { type: "json" };
import type { Reference } from "../language/language.ts";
import { EditRefused } from "../model/text-edit.ts";
import { completionListOf, hoverOf, symbolsOf } from "./answers.ts";
import { ACTION_KINDS, codeActionsOf } from "./code-actions.ts";
import { Documents } from "./documents.ts";
import { follow } from "./follow.ts";
import { locationOf, workspaceEditOf } from "./places.ts";
import type { TreeDocument } from "./projects.ts";
import { Text } from "./texts.ts";

const HIGHLIGHTS: Partial<Record<Reference["role"], DocumentHighlightKind>> = {
  reads: DocumentHighlightKind.Read,
  writes: DocumentHighlightKind.Write,
  updates: DocumentHighlightKind.Write,
};

function offerTo({ capabilities: { textDocument } }: InitializeParams): InitializeResult {
  return {
    serverInfo: { name: "tickwood", version: manifest.version },
    capabilities: {
      textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
      completionProvider: { triggerCharacters: ["<", "/", " ", '"', "'", "{"] },
      hoverProvider: true,
      definitionProvider: true,
      referencesProvider: true,
      documentHighlightProvider: true,
      documentSymbolProvider: true,
      renameProvider: textDocument?.rename?.prepareSupport ? { prepareProvider: true } : true,
      codeActionProvider: { codeActionKinds: ACTION_KINDS },
      workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
    },
  };
}

/** A place in a tree file that a client asks about. */
interface Spot extends TreeDocument {
  readonly text: Text;
  readonly offset: number;
}

function answer(connection: Connection, documents: Documents, params: InitializeParams): void {
  const client = params.capabilities;
  const find = follow(connection, documents, params);

  /** Other XML gets null. */
  function atSpot<Params extends TextDocumentPositionParams, Answer>(ask: (spot: Spot, params: Params) => Answer) {
    return async (params: Params) => {
      const found = await find(params.textDocument);
      if (found === undefined) return null;
      const text = new Text(found.document);
      try {
        return ask({ ...found, text, offset: text.offsetOf(params.position) }, params) ?? null;
      } catch (error) {
        if (!(error instanceof EditRefused)) throw error;
        // An editor shows one short line of it.
        const home = join(dirname(found.path), sep);
        const message = home === sep ? error.message : error.message.replaceAll(home, "");
        throw new ResponseError(LSPErrorCodes.RequestFailed, message);
      }
    };
  }

  connection.onCompletion(
    atSpot(({ project, path, text, offset }, { context }) => {
      const found = project.completions(path, offset);
      // A blank is worth a list only where a port may follow.
      const isUnasked = context?.triggerCharacter === " " && found?.items[0].kind !== "port";
      return found && !isUnasked ? completionListOf(text, found, client) : null;
    }),
  );
  connection.onHover(
    atSpot(({ project, path, text, offset }) => {
      const found = project.hover(path, offset);
      return found && hoverOf(text, found, client);
    }),
  );
  connection.onDefinition(
    atSpot((spot) => spot.project.definitions(spot.path, spot.offset).map((place) => locationOf(spot, place))),
  );
  connection.onReferences(
    atSpot((spot, { context }) =>
      spot.project
        .references(spot.path, spot.offset)
        .filter(({ role }) => role !== "declares" || context.includeDeclaration)
        .map((place) => locationOf(spot, place)),
    ),
  );
  connection.onDocumentHighlight(
    atSpot(({ project, path, text, offset }) => {
      const own = project.sources.at(path)?.path;
      return project
        .references(path, offset)
        .filter((place) => place.path === own)
        .map((place) => ({ range: text.rangeOf(place), kind: HIGHLIGHTS[place.role] ?? DocumentHighlightKind.Text }));
    }),
  );
  connection.onPrepareRename(
    atSpot(({ project, path, text, offset }) => {
      const mention = project.mentionAt(path, offset);
      if (mention === undefined)
        throw new EditRefused("Put the cursor on a key, a port, a node or a tree to rename it.");
      return { range: text.rangeOf(mention), placeholder: mention.name };
    }),
  );
  connection.onRenameRequest(async (params) => {
    // The client edits closed files as they are on disk, and the news of a change may still be on its way.
    const project = (await find(params.textDocument))?.project;
    await project?.refresh(project.treeFiles());
    return atSpot((spot) => workspaceEditOf(spot, spot.project.rename(spot.path, spot.offset, params.newName), client))(
      params,
    );
  });
  connection.onDocumentSymbol(async ({ textDocument }) => {
    const found = await find(textDocument);
    return found ? symbolsOf(new Text(found.document), found.project.outline(found.path), client) : null;
  });
  connection.onCodeAction(async (params) => {
    const found = await find(params.textDocument);
    return found ? codeActionsOf(found, params, client) : null;
  });
}

/** Serves one client until it says `exit`. */
export function serve(connection: Connection): void {
  const documents = new Documents(connection);
  connection.onInitialize((params) => {
    answer(connection, documents, params);
    return offerTo(params);
  });
  connection.listen();
}
