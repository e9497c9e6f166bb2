import { STRETCH_BYTES } from "../viewer-link/feed.ts";
import { Feeds } from "../viewer-link/feeds.ts";
import type { ToServer } from "../viewer-link/protocol.ts";
import { Relay } from "../viewer-link/relay.ts";

/** A crowd shares the memory that so many trees would have. */
const FULL_SHARES = 4;

/** Feeds whose relay is on the trees' own thread. */
export class LocalFeeds extends Feeds {
  readonly relay = new Relay((mail) => this.hear(mail));

  get stretchBytes(): number {
    return STRETCH_BYTES * Math.min(FULL_SHARES / this.feeds.size, 1);
  }

  post(message: ToServer): void {
    this.relay.hear(message);
  }

  /** Does what the last page's leaving would, but at once. */
  desert(): void {
    for (const name of this.feeds.keys()) this.hear({ type: "deserted", name });
  }

  // The page shares this thread, so it can send nothing within a tick, and nothing may wait for it.
  serve(): void {}
  wait(): void {}
}
