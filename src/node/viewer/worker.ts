// The viewer's sockets live on this thread, so that they answer while a breakpoint holds the tree's, and so that
// nothing a client does costs the tree any time.

import { readdirSync, readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse, STATUS_CODES } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import type { FromServer, ServerSettings, ToServer } from "../../viewer-link/protocol.ts";
import { joinTreeThread } from "../workers/socket-thread.ts";
import { type Refusal, refusalOf, targetOf } from "./access.ts";
import { Relay } from "./relay.ts";

const USUAL_PORT = 7420;
const MOST_PAGES = 64;
const LONGEST_MESSAGE = 256 * 1024;
const NOT_FOUND: Refusal = { status: 404, message: "There is no such page." };
const TYPES: Readonly<Record<string, string>> = {
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const HEADERS = {
  "Content-Security-Policy":
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

/** The built app, by path. No request ever reaches the disk. */
function readApp(): Map<string, { type: string; body: Buffer }> {
  const folder = new URL("viewer/", import.meta.url);
  const read = (name: string) => readFileSync(new URL(name, folder));
  const files = new Map([["/", { type: "text/html", body: read("index.html") }]]);
  for (const name of readdirSync(new URL("assets", folder))) {
    files.set(`/assets/${name}`, { type: TYPES[extname(name)], body: read(`assets/${name}`) });
  }
  return files;
}

const thread = joinTreeThread<ServerSettings, FromServer, ToServer>((message) => relay.hear(message));
const settings = thread.data;
const relay = new Relay(thread.post);
const app = readApp();
const sockets = new WebSocketServer({ noServer: true, maxPayload: LONGEST_MESSAGE });

function answer(request: IncomingMessage, response: ServerResponse): void {
  const file = app.get(targetOf(request).path);
  const refusal = refusalOf(request, settings);
  const isFound = refusal === undefined && file !== undefined && ["GET", "HEAD"].includes(request.method ?? "");
  const { status, message } = refusal ?? NOT_FOUND;
  const { type, body } = isFound ? file : { type: "text/plain", body: `${message}\n` };
  response.writeHead(isFound ? 200 : status, { ...HEADERS, "Content-Type": `${type}; charset=utf-8` }).end(body);
}

function upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
  socket.on("error", () => socket.destroy());
  const { path, query } = targetOf(request);
  const status =
    refusalOf(request, settings)?.status ??
    (path !== "/events" ? NOT_FOUND.status : sockets.clients.size >= MOST_PAGES ? 503 : undefined);
  if (status === undefined) {
    sockets.handleUpgrade(request, socket, head, (page) => relay.admit(page, query.get("tree") ?? ""));
  } else socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () => socket.destroy());
}

const server = createServer(answer).on("upgrade", upgrade);
server.on("listening", () => thread.post({ type: "listening", port: (server.address() as AddressInfo).port }));
server.on("error", ({ code, message }: NodeJS.ErrnoException) => {
  if (code === "EADDRINUSE" && settings.port === undefined) server.listen(0, settings.host);
  else thread.post({ type: "failed", code, message });
});
server.listen(settings.port ?? USUAL_PORT, settings.host);
