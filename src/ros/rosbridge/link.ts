import { decode as decodeCbor } from "cborg";
import { messageOf } from "../../model/text.ts";
import { Pulse } from "../pulse.ts";
import type { Timing } from "../timing.ts";
import type { Message } from "../transport.ts";
import { decode } from "./codec.ts";

/** The part of a WebSocket that is used. A browser's has it, and so has that of `ws`. */
export interface Socket {
  send(text: string): void;
  close(): void;
  terminate?(): void;
  binaryType?: string;
  // biome-ignore lint/suspicious/noExplicitAny: each kind of WebSocket has event types of its own.
  addEventListener(type: "open" | "message" | "error" | "close", listener: (event: any) => void): void;
}

export type OpenSocket = (url: string) => Socket | Promise<Socket>;

/**
 * Node.js's own WebSocket cannot drop a frozen peer, sends no password and gives no cause of a failure, so there it is
 * always that of `ws`. A browser never comes to the import.
 */
export const openWebSocket: OpenSocket = async (url) =>
  globalThis.process?.versions?.node === undefined ? new WebSocket(url) : new (await import("ws")).default(url);

export interface LinkListener {
  opened(): void;
  received(frame: Message): void;
  /** Whether the bridge has reason to be silent. */
  isBusy(): boolean;
  /** Nothing has come for a while, so the listener is to ask the bridge for something. */
  quiet(): void;
  lost(reason: string): void;
}

const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 1000;

/** A WebSocket that carries frames, notices when it has gone dead, and connects again. */
export class Link {
  private readonly url: string;
  private readonly openSocket: OpenSocket;
  private readonly timing: Timing;
  private readonly listener: LinkListener;
  private readonly pulse: Pulse;
  /** The present attempt. Events of earlier ones are ignored. */
  private attempt: { socket?: Socket; isOpen?: boolean; closed?: () => void } | undefined;
  private heardAt = 0;
  private hasAsked = false;
  private retryAt = 0;
  private retryMs = FIRST_RETRY_MS;
  private readonly fragments = new Map<unknown, string[]>();

  constructor(url: string, openSocket: OpenSocket, timing: Timing, listener: LinkListener) {
    this.url = url;
    this.openSocket = openSocket;
    this.timing = timing;
    this.listener = listener;
    this.pulse = new Pulse(timing.clock, () => this.beat());
    this.connect();
  }

  /** Nothing is queued for a later connection: by then it may no longer be wanted. */
  send(text: string): void {
    if (this.attempt?.isOpen) this.attempt.socket?.send(text);
  }

  /** Resolves once what was sent has left, or has had its time to. */
  async close(): Promise<void> {
    const { attempt, timing } = this;
    this.pulse.stop();
    this.attempt = undefined;
    if (attempt?.isOpen) {
      await new Promise<void>((resolve) => {
        const cancel = timing.clock.schedule(resolve, timing.probeMs);
        attempt.closed = () => resolve(cancel());
        attempt.socket?.close();
      });
    }
    discard(attempt?.socket);
  }

  private async connect(): Promise<void> {
    const attempt: Link["attempt"] = {};
    const isPresent = (): boolean => this.attempt === attempt;
    this.attempt = attempt;
    this.hear();
    let socket: Socket;
    try {
      socket = await this.openSocket(this.url);
    } catch (error) {
      if (isPresent()) this.drop(messageOf(error));
      return;
    }
    attempt.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.addEventListener("error", ({ message }) => isPresent() && this.drop(message || "the socket failed"));
    socket.addEventListener("close", () => (isPresent() ? this.drop("the socket was closed") : attempt.closed?.()));
    socket.addEventListener("message", ({ data }) => isPresent() && this.receive(data));
    socket.addEventListener("open", () => {
      if (!isPresent()) return;
      attempt.isOpen = true;
      this.listener.opened();
    });
    if (!isPresent()) discard(socket);
  }

  private hear(): void {
    this.heardAt = this.pulse.now();
    this.hasAsked = false;
  }

  private receive(data: unknown): void {
    let frame: Message | undefined;
    try {
      frame = data instanceof ArrayBuffer ? decodeCbor(new Uint8Array(data)) : decode(String(data));
    } catch {
      // Whatever waits for a frame that cannot be read has a deadline.
    }
    if (typeof frame?.op !== "string") return;
    this.hear();
    this.retryMs = FIRST_RETRY_MS;
    if (frame.op === "fragment") this.join(frame);
    else this.listener.received(frame);
  }

  /** A bridge splits what exceeds its `max_message_size`, and sends the parts in order. */
  private join({ id, data, num, total }: Message): void {
    const parts = (num === 0 ? undefined : this.fragments.get(id)) ?? [];
    parts.push(data);
    this.fragments.set(id, parts);
    if (parts.length < total) return;
    this.fragments.delete(id);
    this.receive(parts.join(""));
  }

  private beat(): void {
    const { probeMs, answerMs } = this.timing;
    const now = this.pulse.now();
    if (this.attempt === undefined) {
      if (now >= this.retryAt) this.connect();
    } else if (this.listener.isBusy()) this.hear();
    else if (now - this.heardAt >= probeMs + answerMs) this.drop(`no answer for ${probeMs + answerMs} ms`);
    else if (now - this.heardAt > probeMs && this.attempt.isOpen && !this.hasAsked) {
      this.hasAsked = true;
      this.listener.quiet();
    }
  }

  private drop(reason: string): void {
    const socket = this.attempt?.socket;
    this.attempt = undefined;
    this.fragments.clear();
    this.retryAt = this.pulse.now() + this.retryMs;
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
    discard(socket);
    this.listener.lost(reason);
  }
}

/** Closes without the closing handshake if it can, since a dead peer would never answer that. */
function discard(socket: Socket | undefined): void {
  if (socket?.terminate === undefined) socket?.close();
  else socket.terminate();
}
