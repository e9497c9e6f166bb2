// Owns a publisher's sockets, so that requests arrive while a breakpoint blocks the tree's thread. It only relays.

import { messageOf } from "../model/text.ts";
import { joinTreeThread } from "../node/workers/socket-thread.ts";
import { endpoint, loadZeroMq } from "./zeromq.ts";

export interface Listening {
  readonly host: string;
  readonly port: number;
}

export type FromSockets =
  | { readonly type: "listening"; readonly port: number }
  | { readonly type: "closed"; readonly failure: string | undefined }
  | { readonly type: "request"; readonly client: string; readonly frames: readonly Uint8Array[] };

export type Frames = (Uint8Array | string)[];

export type ToSockets = { readonly type: "reply" | "publish"; readonly frames: Frames } | { readonly type: "close" };

/** Room for a hook on each of the 65,535 nodes that the protocol can name. */
const LARGEST_REQUEST = 16 * 2 ** 20;
const FREE_PORT_ATTEMPTS = 50;

const thread = joinTreeThread<Listening, FromSockets, ToSockets>((message) => {
  if (message.type === "close") void binding.then(({ close }) => close()).catch(() => {});
  else if (message.type === "reply") answer(message.frames);
  else published = published.then(() => sockets?.notices.send(message.frames)).catch(() => {});
});
let answer: (frames: Frames) => void = () => {};
/** A socket takes one send at a time. */
let published: Promise<unknown> = Promise.resolve();
let sockets: Awaited<ReturnType<typeof bind>> | undefined;

async function bind({ host, port }: Listening) {
  const zmq = loadZeroMq();
  const { ipv6, address } = endpoint(host);
  // With a ZAP domain, ZeroMQ refuses its oldest framing, as which a web page's HTTP request could pass.
  const options = { ipv6, linger: 0, maxMessageSize: LARGEST_REQUEST, zapDomain: "groot2" };
  // Unlike a REP socket, this one tells the clients apart.
  const requests = new zmq.Router({ ...options, receiveHighWaterMark: 4, sendHighWaterMark: 4 });
  const notices = new zmq.Publisher(options);
  function close(): void {
    requests.close();
    notices.close();
    answer([]);
  }
  try {
    await requests.bind(address(port === 0 ? "*" : port));
    const bound = Number(requests.lastEndpoint?.split(":").at(-1));
    await notices.bind(address(bound + 1));
    return { requests, notices, port: bound, close };
  } catch (error) {
    close();
    throw error;
  }
}

async function bindSomewhere(attempts: number): ReturnType<typeof bind> {
  const { host, port } = thread.data;
  try {
    return await bind(thread.data);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === undefined) throw cause;
    if (port === 0 && code === "EADDRINUSE" && attempts > 1) return bindSomewhere(attempts - 1);
    const mend = code === "EADDRINUSE" ? "Choose another port." : "The host must be an IP address of this machine.";
    throw new Error(`Cannot listen on ports ${port} and ${port + 1} of ${host}: ${messageOf(cause)}. ${mend}`);
  }
}

const binding = bindSomewhere(FREE_PORT_ATTEMPTS);
let failure: string | undefined;
try {
  sockets = await binding;
  thread.post({ type: "listening", port: sockets.port });
  for await (const message of sockets.requests) {
    // Closing a socket can still deliver a request, which nobody would answer.
    if (sockets.requests.closed) break;
    // The client's address ends with an empty frame.
    const start = message.findIndex((frame) => frame.length === 0) + 1;
    if (start === 0) continue;
    // No request has more than two frames, and a third is enough to say so.
    const frames = message.slice(start, start + 3).map((frame) => new Uint8Array(frame));
    const reply = await new Promise<Frames>((resolve) => {
      answer = resolve;
      thread.post({ type: "request", client: message[0].toString("hex"), frames });
    });
    if (!sockets.requests.closed) await sockets.requests.send([...message.slice(0, start), ...reply]);
  }
} catch (error) {
  sockets?.close();
  failure = messageOf(error);
}
thread.close();
// Only once the sockets' own callbacks have all run.
process.on("exit", () => thread.post({ type: "closed", failure }));
