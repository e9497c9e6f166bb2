import type { Tree } from "../run/tree.ts";
import type { Feed } from "../viewer-link/feed.ts";
import { LiveTree } from "../viewer-link/live-tree.ts";
import type { Command } from "../viewer-link/protocol.ts";
import { Standstill } from "./standstill.ts";

/** What a page may do to a tree whose thread must not block. */
export const PAGE_COMMANDS = ["resume", "step", "set"] as const;

/** A tree in a web page, shown through a feed until it is detached. It stops only between ticks. */
export class PageTree {
  private readonly feed: Feed;
  private readonly live: LiveTree;
  private readonly standstill: Standstill;

  constructor(feed: Feed, tree: Tree) {
    this.feed = feed;
    this.live = new LiveTree(feed, tree);
    this.standstill = new Standstill(tree);
    feed.onCommand = (command) => this.obey(command);
    feed.onDeserted = () => this.obey({ type: "resume" });
  }

  detach(): void {
    this.standstill.detach();
    this.live.detach();
  }

  private obey(command: Command): void {
    const { standstill } = this;
    if (command.type === "set") this.live.obey(command);
    else if (command.type === "resume") standstill.end();
    else if (standstill.isOn) standstill.allowTick();
    else standstill.begin();
    this.feed.update({ stopped: standstill.isOn });
  }
}
