import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { folderWith, inProject } from "../support/cli.ts";

export const uriOf = (...steps) => pathToFileURL(join(...steps)).href;

export const FULL = {
  workspace: { workspaceFolders: true, workspaceEdit: { documentChanges: true } },
  textDocument: {
    completion: { completionItem: { snippetSupport: true } },
    hover: { contentFormat: ["markdown", "plaintext"] },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    rename: { prepareSupport: true },
    codeAction: { disabledSupport: true },
  },
};

/** Speaks to the built command, and fails on any byte of stdout that is not the protocol's. */
export class Client {
  readonly documents = new Map();
  readonly diagnostics = new Map();
  /** All that the server said unasked. */
  readonly heard = [];
  stderr = "";
  private readonly events = new EventEmitter();
  private buffer = Buffer.alloc(0);
  private lastId = 0;

  constructor(words = ["--stdio"], env = {}, command = inProject("dist/cli.js")) {
    this.child = spawn(process.execPath, [command, "lsp", ...words], {
      env: { ...process.env, ...env },
    });
    this.ended = once(this.child, "close").then(([code]) => code);
    onTestFinished(() => void this.child.kill("SIGKILL"));
    this.child.stdout.on("data", (bytes) => this.read(bytes));
    this.child.stderr.on("data", (bytes) => {
      this.stderr += bytes;
    });
  }

  private read(bytes) {
    this.buffer = Buffer.concat([this.buffer, bytes]);
    while (this.buffer.includes("\r\n\r\n")) {
      const [header, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(this.buffer.toString("latin1", 0, 40));
      const end = header.length + Number(length);
      if (this.buffer.length < end) return;
      const message = JSON.parse(this.buffer.toString("utf8", header.length, end));
      this.buffer = this.buffer.subarray(end);
      const { id, method, params } = message;
      if (method === "textDocument/publishDiagnostics") this.diagnostics.set(params.uri, params);
      else if (method !== undefined) this.heard.push(message);
      if (method !== undefined && id !== undefined) this.send({ id, result: null });
      this.events.emit(method === undefined ? `${id}` : "news", message);
    }
  }

  private send(message) {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    this.child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  }

  notify(method, params) {
    this.send({ method, params });
  }

  async request(method, params) {
    this.send({ id: ++this.lastId, method, params });
    const [{ result, error }] = await once(this.events, `${this.lastId}`);
    if (error) throw Object.assign(new Error(error.message), error);
    return result;
  }

  async initialize(folders, params = {}) {
    const workspaceFolders = folders?.map((folder) => ({ uri: uriOf(folder), name: folder })) ?? null;
    const usual = { processId: null, rootUri: null, capabilities: FULL, workspaceFolders };
    this.offered = (await this.request("initialize", { ...usual, ...params })).capabilities;
    this.notify("initialized", {});
    return this;
  }

  open(uri, text = readFileSync(new URL(uri), "utf8")) {
    this.documents.set(uri, TextDocument.create(uri, "xml", 1, text));
    this.notify("textDocument/didOpen", { textDocument: { uri, languageId: "xml", version: 1, text } });
    return uri;
  }

  close(uri) {
    this.documents.delete(uri);
    this.notify("textDocument/didClose", { textDocument: { uri } });
  }

  /** Types `text` in the place of the first `old`. */
  replace(uri, old, text) {
    const document = this.documents.get(uri);
    const contentChanges = [{ range: { start: this.at(uri, `|${old}`), end: this.at(uri, `${old}|`) }, text }];
    TextDocument.update(document, contentChanges, document.version + 1);
    this.notify("textDocument/didChange", { textDocument: { uri, version: document.version }, contentChanges });
  }

  /** The position of the `|` in a piece of a document. */
  at(uri, piece) {
    const document = this.documents.get(uri);
    const start = document.getText().indexOf(piece.replace("|", ""));
    if (start < 0) throw new Error(`There is no ${piece}`);
    return document.positionAt(start + piece.indexOf("|"));
  }

  ask(what, uri, piece, more = {}) {
    return this.request(`textDocument/${what}`, { textDocument: { uri }, position: this.at(uri, piece), ...more });
  }

  actions(uri, piece, context = {}) {
    const start = this.at(uri, piece);
    return this.ask("codeAction", uri, piece, {
      range: { start, end: start },
      context: { diagnostics: [], ...context },
    });
  }

  private documentAt(uri) {
    const saved = () => readFileSync(new URL(uri), "utf8").replace(/^\uFEFF/, "");
    return this.documents.get(uri) ?? TextDocument.create(uri, "xml", 0, saved());
  }

  textAt({ uri, range }) {
    return this.documentAt(uri).getText(range);
  }

  /** By URI, the texts that an edit gives. */
  edited({ changes, documentChanges }) {
    const all = documentChanges?.map(({ textDocument, edits }) => [textDocument.uri, edits]) ?? Object.entries(changes);
    return Object.fromEntries(all.map(([uri, edits]) => [uri, TextDocument.applyEdits(this.documentAt(uri), edits)]));
  }

  async until(test) {
    while (!test()) await once(this.events, "news");
  }

  /** Each as its code and the text that it marks, once the server has seen the document's last change. */
  async findings(uri) {
    await this.until(
      () => this.diagnostics.has(uri) && this.diagnostics.get(uri).version === this.documents.get(uri)?.version,
    );
    return this.diagnostics.get(uri).diagnostics.map(({ code, range }) => `${code} ${this.textAt({ uri, range })}`);
  }

  /** Waits until a document's diagnostics have these codes. */
  codesBecome(uri, ...codes) {
    return this.until(
      () =>
        this.diagnostics
          .get(uri)
          ?.diagnostics.map(({ code }) => code)
          .join() === codes.join(),
    );
  }
}

/** A client with a folder of these files. */
export async function clientOf(files, params = {}) {
  const folder = folderWith(files);
  const client = await new Client().initialize([folder], params);
  return { client, folder, open: (name, text) => client.open(uriOf(folder, name), text) };
}

export const treeFile = (body, id = "Main", more = "") =>
  `<root BTCPP_format="4">\n  <BehaviorTree ID="${id}">\n    ${body}\n  </BehaviorTree>\n${more}</root>\n`;
