import { commands, type ExtensionContext, type TextDocument, type Uri, window, workspace } from "vscode";
import { LanguageClient, TransportKind } from "vscode-languageclient/node";
import { tickwood } from "./command-line.ts";
import { EditorPanels } from "./editor-panels.ts";

/** Enough for a button to go by. The language server looks closer. */
const TREE_SIGN = /<(BehaviorTree|TreeNodesModel)\b|\bBTCPP_format\s*=/;

let client: LanguageClient | undefined;
let restarted: Promise<unknown> = Promise.resolve();

function newClient(context: ExtensionContext): LanguageClient {
  const server = { ...tickwood(context, workspace.workspaceFolders ?? [], ["lsp"]), transport: TransportKind.stdio };
  return new LanguageClient("tickwood", "Tickwood", server, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "xml" })),
    initializationOptions: { trusted: workspace.isTrusted },
  });
}

/** With a new client, since trust decides which Tickwood runs. A client shows its own failures. */
function restart(context: ExtensionContext): Promise<unknown> {
  restarted = restarted.then(async () => {
    await client?.dispose().catch(() => {});
    client = newClient(context);
    await client.start().catch(() => {});
  });
  return restarted;
}

function markTreeFiles(): void {
  const isTree = (document: TextDocument) =>
    document.languageId === "xml" && !document.isUntitled && TREE_SIGN.test(document.getText());
  const uris = window.visibleTextEditors.flatMap(({ document }) => (isTree(document) ? document.uri : []));
  commands.executeCommand(
    "setContext",
    "tickwood.treeFiles",
    uris.map(({ fsPath }) => fsPath),
  );
}

export function activate(context: ExtensionContext): void {
  const panels = new EditorPanels(context);
  context.subscriptions.push(
    panels,
    commands.registerCommand("tickwood.openEditor", (uri?: Uri) =>
      panels.open(uri ?? window.activeTextEditor?.document.uri),
    ),
    commands.registerCommand("tickwood.restart", () => restart(context)),
    workspace.onDidGrantWorkspaceTrust(() => restart(context)),
    window.onDidChangeVisibleTextEditors(markTreeFiles),
    workspace.onDidSaveTextDocument(markTreeFiles),
  );
  markTreeFiles();
  restart(context);
}

export async function deactivate(): Promise<void> {
  await client?.dispose();
}
