import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ExtensionContext, type WorkspaceFolder, workspace } from "vscode";

/** How to start `tickwood` with some words, on VS Code's own Node.js. */
export interface CommandLine {
  readonly command: string;
  readonly args: string[];
  readonly options: { readonly env: NodeJS.ProcessEnv };
}

/** A trusted folder's own Tickwood comes first, so that the editor agrees with the project's `tickwood check`. */
export function tickwood(
  context: ExtensionContext,
  folders: readonly WorkspaceFolder[],
  words: readonly string[],
): CommandLine {
  const own = (workspace.isTrusted ? folders : [])
    .map(({ uri }) => join(uri.fsPath, "node_modules/tickwood/dist/cli.js"))
    .find(existsSync);
  return {
    command: process.execPath,
    args: [own ?? context.asAbsolutePath("tickwood/dist/cli.js"), ...words],
    options: { env: { ...process.env, ELECTRON_RUN_AS_NODE: "1" } },
  };
}
