import type { EditorMail } from "../../viewer-link/protocol.ts";
import { type OpenOptions, OpenProject } from "../language/open-project.ts";
import { UsageError } from "../setup/usage-error.ts";
import { ViewerServer } from "../viewer/server.ts";
import { recallAddress, rememberAddress } from "./address.ts";
import { Editor } from "./editor.ts";
import { scopeOf } from "./scope.ts";

export interface EditorOptions extends OpenOptions {
  readonly port?: number;
  readonly host?: string;
  readonly frameAncestors?: string;
}

export interface ServedEditor {
  /** With the token. */
  readonly url: string;
  /** All that it may write. */
  readonly folder: string;
  readonly editor: Editor;
  /** What keeps it from working as it should. */
  readonly warning: string | undefined;
  /** Resolves when the first page has connected. */
  readonly visited: Promise<void>;
  close(): Promise<void>;
}

/** Serves the editor for a file or a folder. */
export async function serveEditor(named: string | undefined, options: EditorOptions): Promise<ServedEditor> {
  const { port, host, frameAncestors, ...opening } = options;
  if (frameAncestors !== undefined && !/^[\w.:/*'+[\] -]+$/.test(frameAncestors)) {
    throw new UsageError("--frame-ancestors takes sources with spaces between, such as https://example.com.");
  }
  const scope = await scopeOf(named, opening.project);
  const folder = scope.folder.root;
  const project = await OpenProject.open(folder, { ...opening, project: scope.project, isTrusted: true });
  const { token, ports } = recallAddress(folder);
  let onVisit: () => void;
  const visited = new Promise<void>((resolve) => {
    onVisit = resolve;
  });
  function hear(mail: EditorMail): void {
    onVisit();
    editor.hear(mail);
  }
  const server = new ViewerServer({ port, host, token }, { settings: { earlierPorts: ports, frameAncestors }, hear });
  const editor = new Editor(server, scope, project);
  function close(): Promise<void> {
    editor.close();
    return server.close();
  }
  const url = new URL(
    await server.url.catch((error) => {
      editor.close();
      throw error;
    }),
  );
  url.pathname = "/edit";
  const warning = rememberAddress(folder, { token, ports: [Number(url.port || 80), ...ports] }) ?? editor.notice;
  return { url: url.href, folder, editor, warning, visited, close };
}
