import { setTimeout } from "node:timers/promises";
import type { Request, Subscriber } from "zeromq";
import { ERROR, HEADER_BYTES, HOOK_REACHED, header, PROTOCOL, typeOf, UUID_BYTES } from "./protocol.ts";
import { endpoint, loadZeroMq } from "./zeromq.ts";

/** The publisher is there, but says no. */
export class Refusal extends Error {}

const SUBSCRIBE_MS = 2000;
const LARGEST_REPLY = 256 * 2 ** 20;

/** A client's two sockets, for as long as one publisher answers on them. */
export class Connection {
  /** Names the tree. A program that restarts or loads another tree has a new one. */
  uuid: string | undefined;
  private readonly subscribed: Promise<true>;
  private readonly requests: Request;
  private readonly notices: Subscriber;

  constructor(host: string, port: number, timeoutMs: number, onReached: (wireUid: number) => void) {
    const zmq = loadZeroMq();
    const { ipv6, address } = endpoint(host);
    const options = { ipv6, linger: 0, maxMessageSize: LARGEST_REPLY };
    this.requests = new zmq.Request({ ...options, sendTimeout: timeoutMs, receiveTimeout: timeoutMs });
    this.notices = new zmq.Subscriber(options);
    this.subscribed = new Promise((resolve) => this.notices.events.on("handshake", () => resolve(true)));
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

  /** Gives the body of the reply. One request must end before the next is made. */
  async ask(type: string, body?: string): Promise<Buffer> {
    const sent = header(type);
    await this.requests.send(body === undefined ? [sent] : [sent, body]);
    const [first, second = Buffer.alloc(0)] = await this.requests.receive();
    if (first.toString() === ERROR) throw new Refusal(second.toString());
    if (first.length !== HEADER_BYTES + UUID_BYTES || !sent.equals(first.subarray(0, HEADER_BYTES))) {
      throw new Error(`it does not speak protocol ${PROTOCOL} of Groot2`);
    }
    const uuid = first.toString("hex", HEADER_BYTES);
    this.uuid ??= uuid;
    if (uuid !== this.uuid) throw new Error("it has another tree now");
    return second;
  }

  /** As `ask`, for what a publisher may lack or decline with no harm done. */
  askIfAble(type: string, body?: string): Promise<Buffer | undefined> {
    return this.ask(type, body).catch((error) => (error instanceof Refusal ? undefined : Promise.reject(error)));
  }

  /** Whether the port that tells of breakpoints is connected. A tunnel may carry only the other. */
  hearsBreakpoints(): Promise<boolean> {
    return Promise.race([this.subscribed, setTimeout(SUBSCRIBE_MS, false, { ref: false })]);
  }

  close(): void {
    this.requests.close();
    this.notices.close();
  }

  private async listen(onReached: (wireUid: number) => void): Promise<void> {
    for await (const [first, uid] of this.notices) if (typeOf(first) === HOOK_REACHED) onReached(Number(String(uid)));
  }
}
