import {
  type Connection,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  MessageType,
  ShowMessageNotification,
  type TextDocumentIdentifier,
} from "vscode-languageserver";
import { Diagnostics } from "./diagnostics.ts";
import { DiskChanges } from "./disk-changes.ts";
import { type Documents, pathOf, uriOf } from "./documents.ts";
import { Projects } from "./projects.ts";

/** Follows the client's texts and the disk. Returns the function that finds a tree file as it is now. */
export function follow(connection: Connection, documents: Documents, params: InitializeParams) {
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
