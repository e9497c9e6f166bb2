import { Recording } from "../observe/recording.ts";
import { Tree } from "../run/tree.ts";
import type { Feed } from "./feed.ts";
import type { Feeds } from "./feeds.ts";
import type { SourceState } from "./protocol.ts";

/** Shows a tree through a feed until it is detached. */
type Attach = (feed: Feed, tree: Tree) => { detach(): void };

interface Shown {
  readonly feed: Feed;
  readonly live: ReturnType<Attach> | undefined;
}

export function checkSource(source: unknown): void {
  if (source instanceof Tree || source instanceof Recording) return;
  throw new TypeError("The viewer shows what createTree() returns, or a recording.");
}

/** The trees and recordings that a program has given to one viewer, by name. */
export class ShownTrees {
  private readonly feeds: Feeds;
  private readonly attach: Attach;
  private readonly shown = new Map<string, Shown>();
  private isClosed = false;

  constructor(feeds: Feeds, attach: Attach) {
    this.feeds = feeds;
    this.attach = attach;
  }

  get names(): string[] {
    return [...this.shown.keys()];
  }

  /** `ifLive` is what pages are told of a tree. Returns the function that takes the source away. */
  add(source: Tree | Recording, name: string | undefined, ifLive: Omit<SourceState, "kind">): () => void {
    if (this.isClosed) throw new Error("The viewer is closed.");
    checkSource(source);
    const isLive = source instanceof Tree;
    const state: SourceState = isLive ? { kind: "live", ...ifLive } : { kind: "recording", allowed: [] };
    // It keeps the feed of the one that it replaces, so that no page turns to another tree meanwhile.
    const replaced = name === undefined ? undefined : this.shown.get(name);
    replaced?.live?.detach();
    const feed = replaced?.feed ?? this.feeds.addFeed(name ?? (isLive ? source.blueprint : source.outline).id, state);
    feed.state = state;
    const shown = { feed, live: isLive ? this.attach(feed, source) : undefined };
    if (!isLive) feed.replay(source);
    this.shown.set(feed.name, shown);
    return () => {
      if (this.shown.get(feed.name) === shown) this.remove(feed.name);
    };
  }

  remove(name: string): void {
    const shown = this.shown.get(name);
    if (shown === undefined) return;
    this.shown.delete(name);
    shown.live?.detach();
    this.feeds.removeFeed(shown.feed);
  }

  close(): void {
    this.isClosed = true;
    for (const name of this.names) this.remove(name);
  }
}
