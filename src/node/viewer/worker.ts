// The viewer's sockets live on this thread, so that they answer while a breakpoint holds the tree's, and so that
// nothing a client does costs the tree any time.

import { randomUUID } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { MAX_BYTES } from "../../model/limits.ts";
import type { Ticket } from "../../viewer-link/line.ts";
import {
  type EditorMail,
  FAREWELL_MS,
  type FromServer,
  type ServerSettings,
  type ToServer,
} from "../../viewer-link/protocol.ts";
import { Relay } from "../../viewer-link/relay.ts";
import { joinTreeThread } from "../workers/socket-thread.ts";
import { proofOf, type Refusal, refusalOf, targetOf } from "./access.ts";
import { admitSocket, POLICY_VIOLATION } from "./page-socket.ts";

const USUAL_PORT = 7420;
const MOST_PAGES = 64;
const LONGEST_MESSAGE = 256 * 1024;
/** A page that comes back sends its unsaved files, and JSON may double their size. */
const LONGEST_EDITOR_MESSAGE = 12 * MAX_BYTES;
const GOING_AWAY = 1001;
const KEEP_ALIVE_MS = 10_000;
const NOT_FOUND: Refusal = { status: 404, message: "There is no such page." };
const TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
  "base-uri 'none'; form-action 'none'";
const HEADERS = {
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

/** The built app, by path. No request ever reaches the disk. */
function readApp(): Map<string, { type: string; body: Buffer }> {
  const folder = new URL("viewer/", import.meta.url);
  const read = (name: string) => readFileSync(new URL(name, folder));
  const page = { type: "text/html", body: read("index.html") };
  const files = new Map([["/", page]]);
  if (editor !== undefined) files.set("/edit", page);
  for (const name of readdirSync(new URL("assets", folder))) {
    files.set(`/assets/${name}`, { type: TYPES[extname(name)], body: read(`assets/${name}`) });
  }
  return files;
}

const thread = joinTreeThread<ServerSettings, FromServer | EditorMail, ToServer | EditorMail>((message) => {
  if (message.type !== "editor") relay.hear(message);
  else if (message.text === undefined) editors.get(message.page)?.close(POLICY_VIOLATION);
  else editors.get(message.page)?.send(message.text);
  if (message.type === "farewell") part();
});
const settings = thread.data;
const { editor } = settings;
const relay = new Relay(thread.post);
const app = readApp();
const sockets = new WebSocketServer({ noServer: true, maxPayload: LONGEST_MESSAGE });
const editorSockets = new WebSocketServer({ noServer: true, maxPayload: LONGEST_EDITOR_MESSAGE });
const editors = new Map<number, WebSocket>();
let editorCount = 0;

/** The editor's page shows the viewer's in a frame. */
function policyFor(path: string): string {
  if (editor === undefined) return `${POLICY}; frame-ancestors 'none'`;
  const ancestors = `${path === "/" ? "'self' " : ""}${editor.frameAncestors ?? ""}`.trim();
  return `${POLICY}; frame-src 'self'; frame-ancestors ${ancestors || "'none'"}`;
}

/** A page answers the close of its socket only when it has all that was sent before. */
function part(): void {
  const done = () => thread.post({ type: "parted" });
  server.close();
  sockets.close(done);
  for (const socket of sockets.clients) socket.close(GOING_AWAY);
  setTimeout(done, FAREWELL_MS);
}

function admitEditor(socket: WebSocket, request: IncomingMessage): void {
  const page = ++editorCount;
  editors.set(page, socket);
  request.socket.setKeepAlive(true, KEEP_ALIVE_MS);
  socket.on("message", (data) => thread.post({ type: "editor", page, text: String(data) }));
  socket.on("error", () => socket.terminate());
  socket.on("close", () => {
    editors.delete(page);
    thread.post({ type: "editor", page });
  });
}

function ticketFor(request: IncomingMessage): Ticket {
  const challenge = randomUUID();
  return { type: "ticket", challenge, proof: proofOf(challenge, request, settings) };
}

function answer(request: IncomingMessage, response: ServerResponse): void {
  const { path, query } = targetOf(request);
  const file =
    path === "/proof" && editor !== undefined
      ? { type: "text/plain", body: proofOf(query.get("challenge") ?? "", request, settings) }
      : app.get(path);
  const refusal = refusalOf(request, settings);
  const isFound = refusal === undefined && file !== undefined && ["GET", "HEAD"].includes(request.method ?? "");
  const { status, message } = refusal ?? NOT_FOUND;
  const { type, body } = isFound ? file : { type: "text/plain", body: `${message}\n` };
  const headers = { ...HEADERS, "Content-Security-Policy": policyFor(path), "Content-Type": `${type}; charset=utf-8` };
  response.writeHead(isFound ? 200 : status, headers).end(body);
}

function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
  socket.on("error", () => socket.destroy());
  const { path, query } = targetOf(request);
  const door = path === "/events" ? sockets : path === "/project" && editor !== undefined ? editorSockets : undefined;
  const status =
    refusalOf(request, settings)?.status ??
    (door === undefined ? NOT_FOUND.status : door.clients.size >= MOST_PAGES ? 503 : undefined);
  function admit(page: WebSocket): void {
    if (editor !== undefined) page.send(JSON.stringify(ticketFor(request)));
    if (door === sockets) admitSocket(relay, page, query.get("tree") ?? "");
    else admitEditor(page, request);
  }
  if (status === undefined) door?.handleUpgrade(request, socket, head, admit);
  else socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}

const ports = settings.port === undefined ? [...(editor?.earlierPorts ?? []), USUAL_PORT, 0] : [settings.port];
const server = createServer(answer).on("upgrade", upgrade);
server.on("listening", () => thread.post({ type: "listening", port: (server.address() as AddressInfo).port }));
server.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  if (code === "EADDRINUSE" && ports.length > 0) server.listen(ports.shift(), settings.host);
  else thread.post({ type: "failed", code, message });
});
server.listen(ports.shift(), settings.host);
