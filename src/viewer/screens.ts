import { AppFrame, pin } from "./app-frame.ts";
import { FloatingPanel } from "./floating-panel.ts";
import type { LocalFeeds } from "./local-feeds.ts";

/** Where one viewer is seen: in an element or else a floating panel, and in a window of its own. */
export class Screens {
  private readonly feeds: LocalFeeds;
  private readonly element: Element | undefined;
  private readonly chosen = { name: "" };
  private readonly panel = new FloatingPanel({
    fill: (parent) => this.fill(parent),
    onPopOut: () => this.openWindow(),
    onClose: () => this.hide(),
  });
  private inPage: AppFrame | undefined;
  private closeWindow: (() => void) | undefined;

  constructor(feeds: LocalFeeds, element: Element | undefined) {
    this.feeds = feeds;
    this.element = element;
  }

  show(): void {
    if (this.element === undefined) {
      this.closeWindow?.();
      this.panel.show();
    } else if (this.inPage?.element.parentElement !== this.element) {
      // An element may have no height of its own.
      pin(this.fill(this.element).element, { "min-height": "240px" });
    }
  }

  hide(): void {
    this.closeWindow?.();
    this.leavePage();
    this.feeds.desert();
  }

  /** A window and not a tab, since a browser gives no frames to a game whose tab is behind another. */
  openWindow(): boolean {
    const popup = window.open("", "", "popup,width=1200,height=800");
    if (popup === null) return false;
    this.closeWindow?.();
    if (this.element === undefined) this.leavePage();
    popup.document.title = "Tickwood";
    pin(popup.document.body, { position: "fixed", inset: "0", margin: "0" });
    const frame = new AppFrame(popup.document.body, this.feeds.relay, this.chosen);
    const listening = new AbortController();
    this.closeWindow = () => {
      this.closeWindow = undefined;
      listening.abort();
      frame.remove();
      popup.close();
    };
    const comeBack = () => {
      this.closeWindow?.();
      if (this.element === undefined) this.panel.show();
    };
    // The window runs this page's code, so it cannot outlast this page.
    for (const view of [popup, window]) view.addEventListener("pagehide", comeBack, { signal: listening.signal });
    return true;
  }

  private fill(parent: Element): AppFrame {
    this.inPage?.remove();
    this.inPage = new AppFrame(parent, this.feeds.relay, this.chosen);
    return this.inPage;
  }

  private leavePage(): void {
    this.inPage?.remove();
    this.inPage = undefined;
    this.panel.hide();
  }
}
