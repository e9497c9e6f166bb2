const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 2000;

export interface LineListener {
  onOpen?(): void;
  onData(data: string | ArrayBuffer): void;
  onLost(): void;
}

/** A page's socket to its server. It reconnects until it is closed. */
export class Line {
  private readonly listener: LineListener;
  private socket: WebSocket | undefined;
  private retryMs = FIRST_RETRY_MS;

  constructor(listener: LineListener) {
    this.listener = listener;
  }

  /** Connects to `path` beside the page, with the page's query, in place of any earlier socket. */
  open(path: string, pageUrl: string): void {
    this.close();
    const url = new URL(path + new URL(pageUrl).search, pageUrl);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    const isCurrent = () => this.socket === socket;
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.listener.onOpen?.();
    socket.onmessage = ({ data }) => {
      this.retryMs = FIRST_RETRY_MS;
      if (isCurrent()) this.listener.onData(data);
    };
    // A close follows each error.
    socket.onerror = () => {};
    socket.onclose = () => {
      if (!isCurrent()) return;
      setTimeout(() => isCurrent() && this.open(path, pageUrl), this.retryMs);
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
      this.listener.onLost();
    };
  }

  /** Whether there was a connection to send it on. */
  send(message: object): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  close(): void {
    this.socket?.close();
    this.socket = undefined;
  }
}
