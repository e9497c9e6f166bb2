import { createHash, createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { BlockList, isIP } from "node:net";
import { hostname } from "node:os";
import type { ServerSettings } from "../../viewer-link/protocol.ts";

/** Why a request is turned away. */
export interface Refusal {
  readonly status: number;
  readonly message: string;
}

/** Whether only this machine can reach `host`. A name other than `localhost` may stand for any address. */
export function isLoopback(host: string): boolean {
  const family = isIP(host);
  if (family === 0) return host === "localhost";
  const loopback = new BlockList();
  loopback.addSubnet("127.0.0.0", 8);
  loopback.addAddress("::1", "ipv6");
  return loopback.check(host, family === 4 ? "ipv4" : "ipv6");
}

/** Another site can point a name of its own at this machine, but not an address or one of this machine's names. */
function isOwnHost(header: string, { host }: ServerSettings): boolean {
  // Any port will do, since a tunnel changes it.
  const [, bracketed, plain] = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?$/.exec(header) ?? [];
  const name = bracketed ?? plain ?? "";
  if (isLoopback(name)) return true;
  if (isLoopback(host)) return false;
  return isIP(name) !== 0 || [host, hostname(), `${hostname()}.local`].some((own) => own.toLowerCase() === name);
}

function isSame(given: string, token: string): boolean {
  const [one, other] = [given, token].map((text) => createHash("sha256").update(text).digest());
  return timingSafeEqual(one, other);
}

/** Shows that a server has the token. It holds for one address only, so no other program can pass it on as its own. */
export function proofOf(challenge: string, { socket }: IncomingMessage, { token = "" }: ServerSettings): string {
  return createHmac("sha256", token).update(`${socket.localAddress} ${socket.localPort} ${challenge}`).digest("hex");
}

/** The path and the query of a request. */
export function targetOf({ url = "" }: IncomingMessage): { path: string; query: URLSearchParams } {
  const [path, ...query] = url.split("?");
  return { path, query: new URLSearchParams(query.join("?")) };
}

/** Checks a request's `Host`, `Origin` and token. The app's own scripts and styles need no token, nor does a proof. */
export function refusalOf(request: IncomingMessage, settings: ServerSettings): Refusal | undefined {
  const host = request.headers.host?.toLowerCase() ?? "";
  const origin = request.headers.origin?.toLowerCase();
  if (!isOwnHost(host, settings)) {
    return { status: 403, message: "The viewer does not answer to this name. Use the URL that it gave." };
  }
  if (origin !== undefined && origin !== `http://${host}` && origin !== `https://${host}`) {
    return { status: 403, message: "The viewer does not answer pages of other sites." };
  }
  const { path, query } = targetOf(request);
  const { token } = settings;
  const isOpen = path.startsWith("/assets/") || path === "/proof";
  if (token === undefined || isOpen || isSame(query.get("token") ?? "", token)) return undefined;
  return { status: 401, message: "The token is missing or wrong. Use the whole URL that the viewer gave." };
}
