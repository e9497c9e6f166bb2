import { dirname, join, sep } from "node:path";
import {
  type Connection,
  DidChangeWatchedFilesNotification,
  DocumentHighlightKind,
  type InitializeParams,
  type InitializeResult,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  type TextDocumentIdentifier,
  type TextDocumentPositionParams,
  TextDocumentSyncKind,
} from "vscode-languageserver";
import manifest from "../../package.json" with { type: "json" };
import type { Reference } from "../language/language.ts";
import { EditRefused } from "../xml/edits/text-edit.ts";
import { completionListOf, hoverOf, symbolsOf } from "./answers.ts";
import { ACTION_KINDS, codeActionsOf } from "./code-actions.ts";
import { Diagnostics } from "./diagnostics.ts";
import { DiskChanges } from "./disk-changes.ts";
import { Documents, pathOf, uriOf } from "./documents.ts";
import { locationOf, workspaceEditOf } from "./places.ts";
import { Projects, type TreeDocument } from "./projects.ts";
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

/** Follows the client's texts and the disk, and gives what finds a tree file as it is now. */
function follow(connection: Connection, documents: Documents, params: InitializeParams) {
  const { capabilities, workspaceFolders, rootUri, rootPath, initializationOptions } = params;
  const projects = new Projects(documents, initializationOptions?.trusted === true);
  projects.changeFolders(workspaceFolders?.map(({ uri }) => uri) ?? [rootUri ?? (rootPath ? uriOf(rootPath) : "")]);
  const watchesFolders = capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  let isWarned = false;
  const disk = new DiskChanges(projects, {
    watchesFolders,
    onChange: () => diagnostics.update(),
    onTrouble({ message }) {
      const warning = `Tickwood may miss changes on disk: ${message}`;
      if (!isWarned)
        connection.sendNotification(ShowMessageNotification.type, { type: MessageType.Warning, message: warning });
      isWarned = true;
    },
  });
  const diagnostics = new Diagnostics(connection, documents, projects, () => disk.follow());
  const noteOnDisk = ({ uri }: TextDocumentIdentifier) => {
    const path = pathOf(uri);
    if (path !== undefined) disk.note(path);
  };

  documents.onDidChangeContent(({ document }) => diagnostics.update(document.uri));
  documents.onDidSave(({ document }) => noteOnDisk(document));
  documents.onDidClose(({ document }) => {
    projects.closeUnused();
    diagnostics.update(document.uri);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => changes.forEach(noteOnDisk));
  connection.onInitialized(() => {
    if (watchesFolders) {
      const watchers = [{ globPattern: "**/*" }];
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers }).catch(console.error);
    }
    if (!capabilities.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      projects.changeFolders(
        added.map(({ uri }) => uri),
        removed.map(({ uri }) => uri),
      );
      diagnostics.update();
    });
  });
  return async ({ uri }: TextDocumentIdentifier) => {
    await disk.takeIn();
    return projects.find(uri);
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
