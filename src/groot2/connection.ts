import { setTimeout } from "node:timers/promises";
import type { Dealer, Subscriber } from "zeromq";
import { ERROR, HEADER_BYTES, HOOK_REACHED, header, PROTOCOL, typeOf, UUID_BYTES } from "./protocol.ts";
import { endpoint, loadZeroMq } from "./zeromq.ts";

/** The publisher is there, but says no. */
export class Refusal extends Error {}

/** Where a publisher is, and how long its replies may take. */
export interface Target {
  readonly host: string;
  readonly port: number;
  readonly timeoutMs: number;
}

const SILENT = "it does not answer";
const SUBSCRIBE_MS = 2000;
const LARGEST_REPLY = 256 * 2 ** 20;
/** How long a process that is ending waits for a reply, and how often it looks. */
const LAST_WORDS_MS = 1000;
const LOOK_MS = 2;

/** Makes one request and blocks until it is answered, for a process whose event loop will get no more turns. */
export function askNow({ host, port }: Target, type: string): void {
  const { ipv6, address } = endpoint(host);
  const socket = new (loadZeroMq().Request)({ ipv6, linger: 0, sendTimeout: 0 });
  socket.connect(address(port));
  socket.send(header(type)).catch(() => {});
  const never = new Int32Array(new SharedArrayBuffer(4));
  for (let waited = 0; waited < LAST_WORDS_MS && !socket.readable; waited += LOOK_MS)
    Atomics.wait(never, 0, 0, LOOK_MS);
  socket.close();
}

/** A client's two sockets, for as long as one publisher answers on them. */
export class Connection {
  uuid: string | undefined;
  private isSubscribed = false;
  private onSubscribed = () => {};
  private readonly requests: Dealer;
  private readonly notices: Subscriber;

  constructor({ host, port, timeoutMs }: Target, onReached: (wireUid: number) => void) {
    const zmq = loadZeroMq();
    const { ipv6, address } = endpoint(host);
    const options = { ipv6, linger: 0, maxMessageSize: LARGEST_REPLY };
    const timeout = Math.ceil(timeoutMs);
    // ZeroMQ would reconnect unnoticed, and hand a request that was meant for one program to the next.
    this.requests = new zmq.Dealer({
      ...options,
      sendTimeout: timeout,
      receiveTimeout: timeout,
      reconnectInterval: -1,
    });
    for (const end of ["disconnect", "close"] as const) this.requests.events.on(end, () => this.close());
    this.notices = new zmq.Subscriber(options);
    this.notices.events.on("handshake", () => this.setSubscribed(true));
    this.notices.events.on("disconnect", () => this.setSubscribed(false));
    try {
      this.notices.subscribe();
      this.notices.connect(address(port + 1));
      this.requests.connect(address(port));
    } catch (cause) {
      this.close();
      throw new Error(`"${host}" is not a host name or an address.`, { cause });
    }
    this.listen(onReached).catch(() => this.close());
  }

  /** Gives the body of the reply. One call must end before the next is made. */
  async ask(type: string, body?: string): Promise<Buffer> {
    const [reply] = await this.askAll([type, body]);
    if (reply instanceof Refusal) throw reply;
    return reply;
  }

  /** Sends requests without waiting in between, so that the publisher handles one right after the other. */
  async askAll(...requests: (readonly [type: string, body?: string])[]): Promise<(Buffer | Refusal)[]> {
    const headers = requests.map(([type]) => header(type));
    const replies: Buffer[][] = [];
    try {
      // The empty frame is what a REQ socket would put first.
      for (const [index, [, body]] of requests.entries()) {
        await this.requests.send(["", headers[index], ...(body === undefined ? [] : [body])]);
      }
      while (replies.length < requests.length) replies.push((await this.requests.receive()).slice(1));
    } catch (cause) {
      throw new Error(SILENT, { cause });
    }
    return replies.map((frames, index) => this.bodyOf(frames, headers[index]));
  }

  /** As `ask`, for what a publisher may lack or decline with no harm done. */
  askIfAble(type: string, body?: string): Promise<Buffer | undefined> {
    return this.ask(type, body).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
  }

  /** Whether the port that tells of breakpoints is connected. A tunnel may carry only the other. */
  async hearsBreakpoints(): Promise<boolean> {
    if (this.isSubscribed) return true;
    const subscribed = new Promise<void>((resolve) => {
      this.onSubscribed = resolve;
    });
    await Promise.race([subscribed, setTimeout(SUBSCRIBE_MS, undefined, { ref: false })]);
    if (this.requests.closed) throw new Error(SILENT);
    return this.isSubscribed;
  }

  close(): void {
    this.requests.close();
    this.notices.close();
    this.onSubscribed();
  }

  private bodyOf([first, body = Buffer.alloc(0)]: readonly Buffer[], sent: Buffer): Buffer | Refusal {
    if (String(first) === ERROR) return new Refusal(String(body));
    if (first?.length !== HEADER_BYTES + UUID_BYTES || !sent.equals(first.subarray(0, HEADER_BYTES))) {
      throw new Error(`it does not speak protocol ${PROTOCOL} of Groot2`);
    }
    const uuid = first.toString("hex", HEADER_BYTES);
    this.uuid ??= uuid;
    if (uuid !== this.uuid) throw new Error("it has another tree now");
    return body;
  }

  private setSubscribed(isSubscribed: boolean): void {
    this.isSubscribed = isSubscribed;
    if (isSubscribed) this.onSubscribed();
  }

  private async listen(onReached: (wireUid: number) => void): Promise<void> {
    for await (const [first, uid] of this.notices) if (typeOf(first) === HOOK_REACHED) onReached(Number(String(uid)));
  }
}
