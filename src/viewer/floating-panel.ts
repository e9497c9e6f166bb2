import { blankFrame, pin } from "./app-frame.ts";

/** Where a panel is, in pixels of the window. */
export interface Bounds {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export interface PanelOwner {
  /** Gets the element for the panel's content. */
  fill(element: Element): void;
  onPopOut(): void;
  onClose(): void;
}

const USUAL = { width: 840, height: 540, margin: 12 };
const LEAST = { width: 320, height: 200 };
/** The edges that each handle moves: west, east, north and south. The bar moves all four. */
const GRIPS = ["w", "e", "n", "s", "nw", "ne", "sw", "se"];

const STYLE = `
  html { height: 100%; overflow: hidden; color: #e3e8f0; background: #2b3340; font: 12px Arial, sans-serif; }
  body { display: grid; grid-template: 26px minmax(0, 1fr) / minmax(0, 1fr); position: fixed; inset: 0 4px 4px; margin: 0; }
  header { display: flex; align-items: center; gap: 2px; padding: 2px 0 0 8px; cursor: move; }
  header, [data-grip] { touch-action: none; user-select: none; }
  b { flex: 1; }
  button { padding: 3px 8px; font: inherit; color: inherit; background: none; border: 0; border-radius: 4px; cursor: pointer; }
  button:hover { background: #414c5e; }
  [data-grip] { position: fixed; inset: 0; }
  [data-grip*="w"] { right: auto; width: 5px; cursor: ew-resize; }
  [data-grip*="e"] { left: auto; width: 5px; cursor: ew-resize; }
  [data-grip*="n"] { bottom: auto; height: 4px; cursor: ns-resize; }
  [data-grip*="s"] { top: auto; height: 5px; cursor: ns-resize; }
  [data-grip="nw"], [data-grip="se"] { width: 10px; height: 10px; cursor: nwse-resize; }
  [data-grip="ne"], [data-grip="sw"] { width: 10px; height: 10px; cursor: nesw-resize; }
`;

const clamp = (value: number, least: number, most: number) => Math.max(Math.min(value, most), least);

/** The start and the length of a span within `room`, after one of its ends, or both, have moved `by` so much. */
function dragSpan([start, length]: number[], [first, last]: boolean[], by: number, least: number, room: number) {
  const end = start + length;
  if (first && last) return [clamp(start + by, 0, room - length), length];
  const from = first ? clamp(start + by, 0, end - least) : start;
  return [from, (last ? clamp(end + by, start + least, room) : end) - from];
}

/** A panel over the page that can be moved and resized. It is a frame, so the page hears none of its keys and clicks. */
export class FloatingPanel {
  private readonly owner: PanelOwner;
  private frame: HTMLIFrameElement | undefined;
  /** As the user left it, also while the window is too small for that. */
  private wanted: Bounds | undefined;

  constructor(owner: PanelOwner) {
    this.owner = owner;
  }

  show(): void {
    if (this.frame?.isConnected) return;
    this.frame = blankFrame(document, (view) => this.furnish(view));
    pin(this.frame, {
      position: "fixed",
      "z-index": "2147483647",
      "border-radius": "8px",
      "box-shadow": "0 4px 24px #0007",
    });
    this.place();
    window.addEventListener("resize", this.place);
    // Not in the body, which a script in the head does not have yet, and which a game may empty.
    document.documentElement.append(this.frame);
  }

  hide(): void {
    window.removeEventListener("resize", this.place);
    this.frame?.remove();
    this.frame = undefined;
  }

  private get bounds(): Bounds {
    const { margin } = USUAL;
    const width = Math.min(this.wanted?.width ?? Math.min(USUAL.width, innerWidth - 2 * margin), innerWidth);
    const height = Math.min(this.wanted?.height ?? Math.min(USUAL.height, innerHeight * 0.7), innerHeight);
    const left = clamp(this.wanted?.left ?? innerWidth - width - margin, 0, innerWidth - width);
    const top = clamp(this.wanted?.top ?? innerHeight - height - margin, 0, innerHeight - height);
    return { left, top, width, height };
  }

  private readonly place = (): void => {
    for (const [name, pixels] of Object.entries(this.bounds)) pin(this.frame as HTMLElement, { [name]: `${pixels}px` });
  };

  private furnish({ document: inner, CSSStyleSheet }: Window & typeof globalThis): void {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    inner.adoptedStyleSheets = [sheet];
    const add = (parent: Element, tag: string, properties = {}) =>
      parent.appendChild(Object.assign(inner.createElement(tag), properties));
    const { owner } = this;
    const bar = add(inner.body, "header");
    add(bar, "b", { textContent: "Tickwood" });
    add(bar, "button", { textContent: "Open in a window", onclick: () => owner.onPopOut() });
    add(bar, "button", { textContent: "Close", onclick: () => owner.onClose() });
    owner.fill(add(inner.body, "main"));
    this.letDrag(bar, "wens");
    for (const edges of GRIPS) {
      const grip = add(inner.body, "div");
      grip.dataset.grip = edges;
      this.letDrag(grip, edges);
    }
  }

  private letDrag(handle: HTMLElement, edges: string): void {
    const moves = (pair: string) => [...pair].map((edge) => edges.includes(edge));
    handle.onpointerdown = (press) => {
      if (press.button !== 0 || (press.target as Element).matches("button")) return;
      const start = this.bounds;
      handle.setPointerCapture(press.pointerId);
      handle.onpointermove = ({ x, y }) => {
        // The pointer's place is given within the frame, which has moved.
        const now = this.bounds;
        const across = now.left + x - start.left - press.x;
        const down = now.top + y - start.top - press.y;
        const [left, width] = dragSpan([start.left, start.width], moves("we"), across, LEAST.width, innerWidth);
        const [top, height] = dragSpan([start.top, start.height], moves("ns"), down, LEAST.height, innerHeight);
        this.wanted = { left, top, width, height };
        this.place();
      };
    };
    handle.onlostpointercapture = () => {
      handle.onpointermove = null;
    };
  }
}
