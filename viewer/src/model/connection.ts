import type { PageMessage, ServerMessage } from "../../../src/viewer-link/protocol.ts";

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 2000;

/** A message from the server, or a batch of events. */
export type News = ServerMessage | ArrayBuffer;

/** The socket to the server. It reconnects for as long as the page is open. */
export class Connection {
  state: "connecting" | "open" | "lost" = "connecting";
  private socket: WebSocket | undefined;
  private retryMs = FIRST_RETRY_MS;
  private readonly onNews: (burst: readonly News[]) => void;

  /** `onNews` gets whole bursts, so that a half-told state is never drawn; and an empty one when `state` changes. */
  constructor(onNews: (burst: readonly News[]) => void) {
    this.onNews = onNews;
  }

  /** Connects, in place of any earlier socket, with the tree and the token that the page's URL names. */
  open(): void {
    this.socket?.close();
    const url = new URL(`events${location.search}`, location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    const burst: News[] = [];
    this.socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onmessage = ({ data }) => {
      const news: News = typeof data === "string" ? JSON.parse(data) : data;
      burst.push(news);
      if (news instanceof ArrayBuffer || news.type !== "end") return;
      this.state = "open";
      this.retryMs = FIRST_RETRY_MS;
      this.onNews(burst.splice(0));
    };
    socket.onclose = () => {
      if (this.socket !== socket) return;
      this.state = "lost";
      this.onNews([]);
      setTimeout(() => this.socket === socket && this.open(), this.retryMs);
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
    };
  }

  send(message: PageMessage): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
  }
}
