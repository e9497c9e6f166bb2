import { Backlog, type Place } from "./backlog.ts";
import type { FeedMail } from "./feeds.ts";
import { BEAT_MS, type PageMessage, PROTOCOL_VERSION, type ServerMessage, type ToServer } from "./protocol.ts";

/** Long enough for a page to reload without losing its breakpoints. */
const DESERTED_MS = 2000;
/** Commands wait here for their turn, so that a flood of them never piles up on the tree's thread. */
const MOST_WAITING = 64;

/** Texts, each a {@link ServerMessage}, and batches. */
export type Burst = readonly (string | Uint8Array)[];

/** The way to one page. */
export interface PageLink {
  /** Nothing more is sent until it calls `onSent`, whatever the page asks for. */
  send(burst: Burst, onSent: () => void): void;
  /** The page has broken a rule. */
  drop(reason: string): void;
}

/** A page's stay at a relay. */
export interface Visit {
  hear(message: PageMessage): void;
  leave(): void;
}

/** All that a page needs of a relay. */
export type Door = Pick<Relay, "admit">;

interface Channel {
  readonly name: string;
  opening?: { readonly revision: number; readonly text: string };
  backlog: Backlog;
  state: string;
  desertion?: ReturnType<typeof setTimeout>;
}

interface Page {
  readonly id: number;
  readonly link: PageLink;
  readonly wanted: string;
  /** What it has been sent. */
  names?: string;
  channel?: Channel;
  revision?: number;
  place?: Place;
  /** The last events of a tree that has been replaced since. */
  owed?: Uint8Array[];
  state?: string;
  beat?: number;
  wantsMore: boolean;
  isFrozen: boolean;
  isSending: boolean;
  /** Of its last command, yet to be sent. */
  refusal?: string;
  /** The first is with the tree's thread. */
  readonly commands: FeedMail[];
}

const toText = (message: ServerMessage) => JSON.stringify(message);

/** Passes trees to pages and commands back. In Node.js it is on the server's thread. */
export class Relay {
  private readonly post: (message: FeedMail) => void;
  private readonly channels = new Map<string, Channel>();
  private readonly pages = new Map<number, Page>();
  private pageCount = 0;
  /** When the trees' thread was last heard, if it is one that beats. */
  private beat: number | undefined;

  constructor(post: (message: FeedMail) => void) {
    this.post = post;
  }

  /** Hears the tree's thread. */
  hear(message: ToServer): void {
    // A loop that only ticks lets no timer fire, so any message counts.
    if (message.type === "beat" || this.beat !== undefined) this.beat = Math.floor(performance.now() / BEAT_MS);
    if (message.type === "farewell") this.sayFarewell();
    else if (message.type === "answer") this.answer(message.page, message.refusal);
    else if (message.type === "remove") this.channels.delete(message.name);
    else if (message.type !== "beat") {
      const { name } = message;
      const channel = this.channels.get(name) ?? { name, backlog: new Backlog(), state: "" };
      this.channels.set(name, channel);
      if (message.type === "batch") channel.backlog.add(message);
      else if (message.type === "state") channel.state = message.text;
      else this.reopen(channel, message);
    }
    for (const page of this.pages.values()) this.serve(page);
  }

  /** Takes a page that would like to see the tree called `wanted`. */
  admit(link: PageLink, wanted: string): Visit {
    const flags = { wantsMore: true, isFrozen: false, isSending: false };
    const page: Page = { id: ++this.pageCount, link, wanted, commands: [], ...flags };
    this.pages.set(page.id, page);
    this.serve(page);
    return {
      hear: (message) => this.hearPage(page, message),
      leave: () => {
        this.pages.delete(page.id);
        this.show(page, undefined);
      },
    };
  }

  private reopen(channel: Channel, opening: Channel["opening"]): void {
    for (const page of this.pages.values()) {
      const { place, revision } = page;
      if (place && revision === channel.opening?.revision && channel.backlog.continues(place)) {
        page.owed = channel.backlog.readOn(place);
      }
    }
    channel.opening = opening;
    channel.backlog = new Backlog();
  }

  private hearPage(page: Page, message: PageMessage): void {
    if (message.type === "more") {
      page.wantsMore = true;
      page.isFrozen = message.frozen;
      this.serve(page);
    } else if (page.commands.length >= MOST_WAITING) page.link.drop("too many commands");
    else if (page.commands.push({ ...message, page: page.id }) === 1) this.post(page.commands[0]);
  }

  /** A page that is hidden asks for nothing, and there will be no later chance. */
  private sayFarewell(): void {
    for (const page of this.pages.values()) {
      page.isFrozen = false;
      page.link.send([...this.newsFor(page), toText({ type: "farewell" }), toText({ type: "end" })], () => {});
    }
    this.pages.clear();
  }

  private answer(id: number, refusal: string | undefined): void {
    const page = this.pages.get(id);
    if (page === undefined) return;
    page.refusal = refusal ?? page.refusal;
    page.commands.shift();
    if (page.commands.length > 0) this.post(page.commands[0]);
  }

  private show(page: Page, channel: Channel | undefined): void {
    const left = page.channel;
    page.channel = channel;
    if (left === undefined || left === channel) return;
    clearTimeout(left.desertion);
    left.desertion = setTimeout(() => {
      const isShown = [...this.pages.values()].some((other) => other.channel?.name === left.name);
      if (!isShown) this.post({ type: "deserted", name: left.name });
    }, DESERTED_MS);
  }

  private serve(page: Page): void {
    if (!page.wantsMore || page.isSending || !this.pages.has(page.id)) return;
    const burst = this.newsFor(page);
    if (burst.length === 0) return;
    page.wantsMore = false;
    page.isSending = true;
    page.link.send([...burst, toText({ type: "end" })], () => {
      page.isSending = false;
      this.serve(page);
    });
  }

  private newsFor(page: Page): (string | Uint8Array)[] {
    const news: (string | Uint8Array)[] = page.owed ?? [];
    page.owed = undefined;
    const names = toText({ type: "trees", version: PROTOCOL_VERSION, names: [...this.channels.keys()] });
    if (page.names !== names) news.push(names);
    page.names = names;
    if (page.refusal !== undefined) news.push(toText({ type: "refused", message: page.refusal }));
    page.refusal = undefined;
    if (page.beat !== this.beat) news.push(toText({ type: "beat" }));
    page.beat = this.beat;
    const channel = this.channels.get(page.wanted) ?? this.channels.values().next().value;
    this.show(page, channel);
    if (channel === undefined) return news;

    const { opening, backlog, state } = channel;
    if (opening !== undefined && page.revision !== opening.revision) {
      news.push(opening.text);
      page.revision = opening.revision;
      page.place = undefined;
    }
    let batches: Uint8Array[] = [];
    if (page.place !== undefined && backlog.continues(page.place)) batches = backlog.readOn(page.place);
    else if (page.place === undefined || !page.isFrozen) {
      news.push(toText({ type: "rewind", dropped: backlog.hasDropped }));
      ({ place: page.place, batches } = backlog.readAll());
    }
    const changed = page.state === state ? [] : [state];
    page.state = state;
    return news.concat(batches, changed);
  }
}
