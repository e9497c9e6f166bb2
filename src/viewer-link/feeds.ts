import { messageOf } from "../model/text.ts";
import { Feed, type Outlet } from "./feed.ts";
import type { Command, FromServer, SourceState, ToServer } from "./protocol.ts";

/** What pages want of a feed. */
export type FeedMail = Extract<FromServer, { type: "command" | "deserted" }>;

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

/** A relay as the trees see it, wherever it is: a feed for each tree. */
export abstract class Feeds implements Outlet {
  protected readonly feeds = new Map<string, Feed>();
  /** From the time, so that a page that outlives a server cannot mistake the next one's tree for its own. */
  protected revision = Date.now() * 1000;

  abstract post(message: ToServer): void;
  abstract serve(): void;
  abstract wait(isOver: () => boolean): void;

  /** A feed under a name that no other has. */
  addFeed(wanted: string, state: SourceState): Feed {
    let name = wanted;
    for (let count = 2; this.feeds.has(name); count++) name = `${wanted} ${count}`;
    const feed = new Feed(name, state, this);
    this.feeds.set(name, feed);
    return feed;
  }

  removeFeed(feed: Feed): void {
    feed.flush();
    this.feeds.delete(feed.name);
    this.post({ type: "remove", name: feed.name });
  }

  nextRevision(): number {
    return ++this.revision;
  }

  protected hear(mail: FeedMail): void {
    if (mail.type === "deserted") this.feeds.get(mail.name)?.onDeserted?.();
    else {
      const { revision, page, command } = mail;
      const feed = [...this.feeds.values()].find((each) => each.revision === revision);
      this.post({ type: "answer", page, refusal: obey(feed, revision, command) });
    }
  }
}
