const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 2000;
const TICKET_START = '{"type":"ticket"';

/**
 * The first message from a server whose token outlasts it. Anybody may take its port while it is away, so the page sends
 * its token and its work again only to a server that answers `challenge` with `proof`.
 */
export interface Ticket {
  readonly type: "ticket";
  readonly challenge: string;
  readonly proof: string;
}

export interface LineListener {
  onOpen?(): void;
  onData(data: string | ArrayBuffer): void;
  onLost(): void;
}

async function checkServer({ challenge, proof }: Ticket, pageUrl: string): Promise<void> {
  const answer = await fetch(new URL(`proof?challenge=${challenge}`, pageUrl), { redirect: "error" });
  if ((await answer.text()) !== proof) throw new Error("Another program has the server's port.");
}

/** A page's socket to its server. It reconnects until it is closed. */
export class Line {
  private readonly listener: LineListener;
  private socket: WebSocket | undefined;
  private ticket: Ticket | undefined;
  private closings = 0;
  private retryMs = FIRST_RETRY_MS;

  constructor(listener: LineListener) {
    this.listener = listener;
  }

  /** Connects to `path` beside the page, with the page's query, in place of any earlier socket. */
  open(path: string, pageUrl: string): void {
    this.close();
    const { closings } = this;
    const isCurrent = () => this.closings === closings;
    const retry = () => {
      if (!isCurrent()) return;
      setTimeout(() => isCurrent() && this.open(path, pageUrl), this.retryMs);
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
      this.listener.onLost();
    };
    const connect = () => {
      if (!isCurrent()) return;
      const url = new URL(path + new URL(pageUrl).search, pageUrl);
      url.protocol = url.protocol.replace("http", "ws");
      const socket = new WebSocket(url);
      this.socket = socket;
      socket.binaryType = "arraybuffer";
      socket.onopen = () => this.listener.onOpen?.();
      socket.onmessage = ({ data }) => isCurrent() && this.hear(data);
      // A close follows each error.
      socket.onerror = () => {};
      socket.onclose = retry;
    };
    if (this.ticket === undefined) connect();
    else checkServer(this.ticket, pageUrl).then(connect, retry);
  }

  /** Whether there was a connection to send it on. */
  send(message: object): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  close(): void {
    this.closings++;
    this.socket?.close();
    this.socket = undefined;
  }

  private hear(data: string | ArrayBuffer): void {
    if (typeof data === "string" && data.startsWith(TICKET_START)) this.ticket = JSON.parse(data);
    else {
      this.retryMs = FIRST_RETRY_MS;
      this.listener.onData(data);
    }
  }
}
