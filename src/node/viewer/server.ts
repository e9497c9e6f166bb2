import { randomBytes } from "node:crypto";
import { isIPv6 } from "node:net";
import { hostname } from "node:os";
import { messageOf } from "../../model/text.ts";
import { Feed, type Outlet } from "../../viewer-link/feed.ts";
import {
  BEAT_MS,
  type Command,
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

/** What pages want of a feed. */
export type FeedMail = Extract<FromServer, { type: "command" | "deserted" }>;

/** More outlines than another thread will ever show through one feed. */
const LENT_REVISIONS = 1_000_000;

export const newToken = (): string => randomBytes(18).toString("base64url");

/** Carries out a page's command, and gives the reason if it is refused. */
export function obey(feed: Feed | undefined, revision: number, command: Command): string | undefined {
  try {
    if (feed?.revision !== revision) throw new Error("The tree was replaced just now. Try again.");
    if (!feed.state.allowed.includes(command.type)) throw new Error("This tree does not allow that.");
    feed.onCommand?.(command);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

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
export class ViewerServer implements Outlet {
  /** Resolves once the server listens. If it cannot, this rejects, and the server is closed. */
  readonly url: Promise<string>;
  private readonly thread: SocketThread<FromServer | EditorMail, ToServer | EditorMail>;
  private readonly feeds = new Map<string, Feed>();
  /** The feeds that other threads fill, each with the revisions that follow its own. */
  private readonly loans = new Map<Feed, (mail: FeedMail) => void>();
  private readonly beats: NodeJS.Timeout;
  private readonly cancelAtExit: () => void;
  /** Resolves when the pages have had their last events, or the server's thread has gone. */
  private readonly parted: Promise<void>;
  private hasParted = false;
  /** From the time, so that a page that outlives a server cannot mistake the next one's tree for its own. */
  private revision = Date.now() * 1000;

  constructor(options: ServerOptions, editor?: EditorDoor) {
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
      if (message.type === "command") this.hearCommand(message);
      else if (message.type === "editor") editor?.hear(message);
      else if (message.type === "deserted") this.feeds.get(message.name)?.onDeserted?.();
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

  /** A feed under a name that no other has. */
  addFeed(wanted: string, state: SourceState): Feed {
    let name = wanted;
    for (let count = 2; this.feeds.has(name); count++) name = `${wanted} ${count}`;
    const feed = new Feed(name, state, this);
    this.feeds.set(name, feed);
    return feed;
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

  removeFeed(feed: Feed): void {
    this.loans.delete(feed);
    feed.flush();
    this.feeds.delete(feed.name);
    this.post({ type: "remove", name: feed.name });
  }

  post(message: ToServer | EditorMail): void {
    this.thread.post(message);
  }

  nextRevision(): number {
    return ++this.revision;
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

  private hearCommand(mail: FeedMail & { type: "command" }): void {
    const { revision, page, command } = mail;
    const loan = [...this.loans].find(
      ([feed]) => revision > feed.revision && revision <= feed.revision + LENT_REVISIONS,
    );
    const feed = [...this.feeds.values()].find((each) => each.revision === revision);
    if (loan === undefined) this.post({ type: "answer", page, refusal: obey(feed, revision, command) });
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
