import { randomBytes } from "node:crypto";
import { isIPv6 } from "node:net";
import { hostname } from "node:os";
import type { Feed } from "../../viewer-link/feed.ts";
import { type FeedMail, Feeds } from "../../viewer-link/feeds.ts";
import {
  BEAT_MS,
  type EditorMail,
  type EditorSettings,
  FAREWELL_MS,
  type FromServer,
  type ServerSettings,
  type SourceState,
  type ToServer,
} from "../../viewer-link/protocol.ts";
import { atExit } from "../workers/at-exit.ts";
import { SocketThread } from "../workers/socket-thread.ts";
import { isLoopback } from "./access.ts";

/** Where the viewer listens. */
export interface ServerOptions {
  /** 0 for any. Unless given, 7420 or, if that is taken, any. */
  readonly port?: number;
  /** `127.0.0.1` unless given. */
  readonly host?: string;
  /** The secret that the URL carries. On any address but loopback one is made up unless given. */
  readonly token?: string;
}

/** What makes a server the editor's. `hear` gets all that its pages send. */
export interface EditorDoor {
  readonly settings: EditorSettings;
  hear(mail: EditorMail): void;
}

/** More outlines than another thread will ever show through one feed. */
const LENT_REVISIONS = 1_000_000;

export const newToken = (): string => randomBytes(18).toString("base64url");

function settingsOf({ host = "127.0.0.1", port, token }: ServerOptions): ServerSettings {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= 65535)) {
    throw new RangeError(`The viewer's port is a whole number from 0 to 65535, not ${port}.`);
  }
  if (host === "") throw new RangeError("The viewer's host is empty. Leave it out, or give 0.0.0.0 for every address.");
  if (token === "") throw new RangeError("The viewer's token is empty. Leave it out, or give a secret.");
  return { host, port, token: token ?? (isLoopback(host) ? undefined : newToken()) };
}

function urlOf({ host, token }: ServerSettings, port: number): string {
  const name = host === "0.0.0.0" || host === "::" ? hostname() : isIPv6(host) ? `[${host}]` : host;
  return `http://${name}:${port}/${token === undefined ? "" : `?token=${encodeURIComponent(token)}`}`;
}

/** The viewer's server as the tree's thread sees it: a feed for each tree. */
export class ViewerServer extends Feeds {
  /** Resolves once the server listens. If it cannot, this rejects, and the server is closed. */
  readonly url: Promise<string>;
  private readonly thread: SocketThread<FromServer | EditorMail, ToServer | EditorMail>;
  /** The feeds that other threads fill, each with the revisions that follow its own. */
  private readonly loans = new Map<Feed, (mail: FeedMail) => void>();
  private readonly beats: NodeJS.Timeout;
  private readonly cancelAtExit: () => void;
  /** Resolves when the pages have had their last events, or the server's thread has gone. */
  private readonly parted: Promise<void>;
  private hasParted = false;

  constructor(options: ServerOptions, editor?: EditorDoor) {
    super();
    const settings = { ...settingsOf(options), editor: editor?.settings };
    let started: (message: FromServer & { type: "listening" | "failed" }) => void;
    let onParted: () => void;
    this.parted = new Promise((resolve) => {
      onParted = () => {
        this.hasParted = true;
        resolve();
      };
    });
    this.thread = new SocketThread("#viewer-worker", settings, (message) => {
      if (message.type === "command" || message.type === "deserted") this.hear(message);
      else if (message.type === "editor") editor?.hear(message);
      else if (message.type === "parted") onParted();
      else started(message);
    });
    this.thread.worker.on("exit", () => onParted());
    this.beat();
    this.beats = setInterval(() => this.beat(), BEAT_MS).unref();
    this.cancelAtExit = atExit(() => {
      const deadline = performance.now() + FAREWELL_MS;
      this.sayFarewell();
      this.thread.wait(() => this.hasParted || performance.now() > deadline);
    });
    this.url = new Promise((resolve, reject) => {
      started = (message) => {
        if (message.type === "listening") return resolve(urlOf(settings, message.port));
        const hint = message.code === "EADDRINUSE" ? " Choose another port, or 0 for any." : "";
        const fail = () => reject(new Error(`The viewer cannot listen: ${message.message}.${hint}`));
        this.close().then(fail, fail);
      };
      this.thread.worker.on("error", (error) => {
        // With no server, nobody could ever let a held tree go.
        for (const feed of this.feeds.values()) feed.onDeserted?.();
        reject(error);
      });
    });
  }

  /** Lets another thread fill a new feed, under its name and with the revisions after its own. */
  lendFeed(wanted: string, state: SourceState, forward: (mail: FeedMail) => void): Feed {
    const feed = this.addFeed(wanted, state);
    feed.revision = this.nextRevision();
    feed.onDeserted = () => forward({ type: "deserted", name: feed.name });
    this.revision += LENT_REVISIONS;
    this.loans.set(feed, forward);
    return feed;
  }

  override removeFeed(feed: Feed): void {
    this.loans.delete(feed);
    super.removeFeed(feed);
  }

  post(message: ToServer | EditorMail): void {
    this.thread.post(message);
  }

  serve(): void {
    this.thread.serve();
  }

  wait(isOver: () => boolean): void {
    this.thread.wait(() => {
      this.beat();
      return isOver();
    });
  }

  /** Resolves once the pages have the last events, and the port is free. What feeds send from now on is dropped. */
  async close(): Promise<void> {
    this.sayFarewell();
    await this.parted;
    this.cancelAtExit();
    await this.thread.worker.terminate();
  }

  protected override hear(mail: FeedMail): void {
    const isLent = ({ revision }: Feed) =>
      mail.type === "command" && mail.revision > revision && mail.revision <= revision + LENT_REVISIONS;
    const loan = [...this.loans].find(([feed]) => isLent(feed));
    if (loan === undefined) super.hear(mail);
    else loan[1](mail);
  }

  private beat(): void {
    this.post({ type: "beat" });
  }

  private sayFarewell(): void {
    clearInterval(this.beats);
    for (const feed of this.feeds.values()) feed.flush();
    this.post({ type: "farewell" });
  }
}
