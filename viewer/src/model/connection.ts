import { Line } from "../../../src/viewer-link/line.ts";
import type { PageMessage, ServerMessage } from "../../../src/viewer-link/protocol.ts";
import type { Burst, Door, Visit } from "../../../src/viewer-link/relay.ts";

/** A message from the server, or a batch of events. */
export type News = ServerMessage | ArrayBuffer;

/** Gets whole bursts, so that a half-told state is never drawn; and an empty one when a connection's `state` changes. */
export type OnNews = (burst: readonly News[]) => void;

/** A page's way to the trees. */
export interface Connection {
  readonly state: "connecting" | "open" | "lost";
  /** Connects anew, to the tree of this name, or else to the one that the page was opened for. */
  open(tree?: string): void;
  send(message: PageMessage): void;
}

/** The socket to the server. It reconnects for as long as the page is open. */
export class SocketConnection implements Connection {
  state: Connection["state"] = "connecting";
  private burst: News[] = [];
  private readonly line: Line;

  constructor(onNews: OnNews) {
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

  /** The page's URL names the tree and the token. */
  open(tree?: string): void {
    if (tree !== undefined) {
      const url = new URL(location.href);
      url.searchParams.set("tree", tree);
      history.replaceState(null, "", url);
    }
    this.line.open("events", location.href);
  }

  send(message: PageMessage): void {
    this.line.send(message);
  }
}

/** To a relay on the page's own thread. */
export class LocalConnection implements Connection {
  state: Connection["state"] = "connecting";
  private readonly relay: Door;
  private readonly wanted: string;
  private readonly onNews: OnNews;
  private visit: Visit | undefined;
  private delivery: number | undefined;

  constructor(relay: Door, wanted: string, onNews: OnNews) {
    this.relay = relay;
    this.wanted = wanted;
    this.onNews = onNews;
  }

  open(tree = this.wanted): void {
    this.visit?.leave();
    window.clearTimeout(this.delivery);
    const send = (burst: Burst, onSent: () => void) => {
      // In a turn of its own, since a burst may leave within a tick.
      this.delivery = window.setTimeout(() => {
        this.state = "open";
        this.onNews(burst.map((data) => (typeof data === "string" ? JSON.parse(data) : data.buffer)));
        onSent();
      });
    };
    this.visit = this.relay.admit({ send, drop: () => this.open(tree) }, tree);
  }

  send(message: PageMessage): void {
    this.visit?.hear(message);
  }
}
