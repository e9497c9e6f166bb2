import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { basename, dirname } from "node:path";
import { createInterface } from "node:readline";
import {
  commands,
  type ExtensionContext,
  env,
  Uri,
  ViewColumn,
  type Webview,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import { type CommandLine, tickwood } from "./command-line.ts";
import { framePage } from "./frame-page.ts";

/** The editor lets only these pages frame it: the webview, and those that hold the webview. */
function ancestorsOf(webview: Webview): Promise<string[]> {
  webview.html = framePage(randomUUID());
  return new Promise((resolve) => webview.onDidReceiveMessage(resolve));
}

/** Runs `tickwood edit` for as long as the panel is open, and gives its URL. */
function serve({ command, args, options }: CommandLine, cwd: string, panel: WebviewPanel): Promise<string> {
  const server = spawn(command, args, { ...options, cwd, windowsHide: true });
  let said = "";
  server.stderr.setEncoding("utf8").on("data", (text) => {
    said = (said + text).slice(-2000);
  });
  panel.onDidDispose(() => server.kill());
  server.on("error", ({ message }) => {
    said = message;
  });
  server.on("close", () => {
    if (!server.killed) window.showErrorMessage(`The tree editor has stopped. ${said}`);
    panel.dispose();
  });
  return new Promise((resolve) => {
    // A project's module may print too.
    createInterface(server.stdout).on(
      "line",
      (line) => /^http:\/\/127\.0\.0\.1:\d+\/edit\b/.test(line) && resolve(line),
    );
  });
}

/** The URL as the user's machine reaches it. code-server gives a folder for the port, and drops the rest. */
async function externalUrl({ origin, pathname, search, hash }: URL): Promise<string> {
  const top = new URL((await env.asExternalUri(Uri.parse(origin))).toString(true));
  return `${top.origin}${top.pathname.replace(/\/$/, "")}${pathname}${search}${hash}`;
}

async function mayOpen(uri: Uri | undefined): Promise<boolean> {
  if (uri?.scheme !== "file") {
    window.showInformationMessage("The tree editor works on a file. Open a tree file, or save this one first.");
    return false;
  }
  if (!workspace.isTrusted) {
    const message = "The tree editor runs the project's code, so it needs a trusted workspace.";
    if (await window.showWarningMessage(message, "Manage trust")) commands.executeCommand("workbench.trust.manage");
    return false;
  }
  // The editor reads the disk.
  const document = await workspace.openTextDocument(uri);
  return !document.isDirty || document.save();
}

/** Shows the tree editor beside the text, once for each file. */
export class EditorPanels {
  private readonly context: ExtensionContext;
  private readonly panels = new Map<string, WebviewPanel>();

  constructor(context: ExtensionContext) {
    this.context = context;
  }

  async open(uri: Uri | undefined): Promise<void> {
    if (!(await mayOpen(uri)) || uri === undefined) return;
    const path = uri.fsPath;
    const shown = this.panels.get(path);
    if (shown) return shown.reveal();

    const options = { enableScripts: true, enableForms: true, retainContextWhenHidden: true, localResourceRoots: [] };
    const panel = window.createWebviewPanel("tickwood.editor", `Tree of ${basename(path)}`, ViewColumn.Beside, options);
    const { webview } = panel;
    this.panels.set(path, panel);
    panel.onDidDispose(() => this.panels.delete(path));

    const ancestors = (await ancestorsOf(webview)).join(" ");
    const folder = workspace.getWorkspaceFolder(uri);
    const words = ["edit", path, "--no-open", "--port", "0", "--frame-ancestors", ancestors];
    const url = await serve(tickwood(this.context, folder ? [folder] : [], words), dirname(path), panel);
    webview.postMessage(await externalUrl(new URL(url)));
  }

  dispose(): void {
    for (const panel of this.panels.values()) panel.dispose();
  }
}
