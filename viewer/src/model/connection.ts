import { Line } from "../../../src/viewer-link/line.ts";
import type { PageMessage, ServerMessage } from "../../../src/viewer-link/protocol.ts";

/** A message from the server, or a batch of events. */
export type News = ServerMessage | ArrayBuffer;

/** The socket to the server. It reconnects for as long as the page is open. */
export class Connection {
  state: "connecting" | "open" | "lost" = "connecting";
  private burst: News[] = [];
  private readonly line: Line;

  /** `onNews` gets whole bursts, so that a half-told state is never drawn; and an empty one when `state` changes. */
  constructor(onNews: (burst: readonly News[]) => void) {
    this.line = new Line({
      onOpen: () => {
        this.burst = [];
      },
      onData: (data) => {
        const news: News = typeof data === "string" ? JSON.parse(data) : data;
        this.burst.push(news);
        if (news instanceof ArrayBuffer || news.type !== "end") return;
        this.state = "open";
        onNews(this.burst.splice(0));
      },
      onLost: () => {
        this.state = "lost";
        onNews([]);
      },
    });
  }

  /** Connects, in place of any earlier socket, with the tree and the token that the page's URL names. */
  open(): void {
    this.line.open("events", location.href);
  }

  send(message: PageMessage): void {
    this.line.send(message);
  }
}
