import { runApp } from "#viewer-app";
import type { Door, Visit } from "../viewer-link/relay.ts";

/** Styles that no rule of the page overrides. A Content-Security-Policy allows those that are set this way. */
export function pin(element: HTMLElement, styles: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value, "important");
}

/** An empty document, in a frame that none of the page's styles reach. `fill` gets its window each time that loads. */
export function blankFrame(owner: Document, fill: (view: Window & typeof globalThis) => void): HTMLIFrameElement {
  const frame = owner.createElement("iframe");
  frame.title = "Tickwood";
  frame.srcdoc = "<!doctype html><html lang=en>";
  pin(frame, { all: "initial", display: "block", visibility: "inherit" });
  frame.addEventListener("load", () => fill(frame.contentWindow as Window & typeof globalThis));
  return frame;
}

/** The viewer's app, in a frame that fills `parent`. It is sent nothing while it is out of sight. */
export class AppFrame {
  readonly element: HTMLIFrameElement;
  private readonly relay: Door;
  private readonly chosen: { name: string };
  private visit: Visit | undefined;
  private isInSight = false;
  private deliver: (() => void) | undefined;
  private sight: IntersectionObserver | undefined;

  /** `chosen` is the tree that was last looked at, in any frame of one viewer. */
  constructor(parent: Element, relay: Door, chosen: { name: string }) {
    this.relay = relay;
    this.chosen = chosen;
    this.element = blankFrame(parent.ownerDocument, (view) => this.start(view));
    pin(this.element, { width: "100%", height: "100%" });
    parent.append(this.element);
  }

  remove(): void {
    this.element.remove();
    this.leave();
  }

  private start(view: Window & typeof globalThis): void {
    this.leave();
    view.addEventListener("pagehide", () => this.leave());
    this.sight = new (view.parent as typeof view).IntersectionObserver((entries) => {
      this.isInSight = entries[entries.length - 1].isIntersecting;
      this.deliverInSight();
    });
    this.sight.observe(this.element);
    runApp(view).start({ admit: this.admit }, this.chosen.name);
  }

  private readonly admit: Door["admit"] = (link, wanted) => {
    this.chosen.name = wanted;
    this.visit = this.relay.admit(
      {
        drop: link.drop,
        send: (burst, onSent) => {
          this.deliver = () => link.send(burst, onSent);
          this.deliverInSight();
        },
      },
      wanted,
    );
    return this.visit;
  };

  private deliverInSight(): void {
    const { deliver } = this;
    if (!this.isInSight) return;
    this.deliver = undefined;
    deliver?.();
  }

  private leave(): void {
    this.sight?.disconnect();
    this.visit?.leave();
    this.visit = this.deliver = undefined;
  }
}
