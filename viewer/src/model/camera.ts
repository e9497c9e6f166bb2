import { Watched } from "./watched.ts";

/** A rectangle of the layout. */
export interface Area {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const MOST_SCALE = 2.5;
const ZOOM_STEP = 1.3;
const MARGIN = 28;
/** Tools and notices lie over the foot of the screen. */
const FOOT = 100;
const GLIDE_MS = 220;
/** Below this, text is too small to be worth showing. */
export const LEGIBLE_SCALE = 0.34;
export const COMFORTABLE_SCALE = 0.8;

/** Which part of the layout is on the screen. A point of it is drawn at `point * scale + (x, y)`. */
export class Camera extends Watched {
  x = 0;
  y = 0;
  scale = 1;
  /** The size of the screen. */
  width = 0;
  height = 0;
  /** The size of the layout. */
  extent = { width: 0, height: 0 };
  /** How much of the top of the screen tools lie over. */
  head = 0;
  private glide = 0;

  get area(): Area {
    const { x, y, width, height, scale } = this;
    return { x: -x / scale, y: -y / scale, width: width / scale, height: height / scale };
  }

  get showsAll(): boolean {
    const { x, y, width, height } = this.area;
    return x <= 0 && y <= 0 && x + width >= this.extent.width && y + height >= this.extent.height;
  }

  panBy(dx: number, dy: number): void {
    this.place(this.x + dx, this.y + dy, this.scale);
  }

  /** The point (`x`, `y`) of the screen stays where it is. */
  zoomBy(factor: number, x = this.width / 2, y = this.height / 2): void {
    const least = Math.min(this.scaleToFit(this.extent) / 2, this.scale);
    const scale = Math.min(Math.max(this.scale * factor, least), MOST_SCALE);
    const growth = scale / this.scale;
    this.place(x - (x - this.x) * growth, y - (y - this.y) * growth, scale);
  }

  zoomStep(way: 1 | -1): void {
    this.zoomBy(ZOOM_STEP ** way);
  }

  /** The scale at which `size` fills the screen, or 1 if it is smaller. */
  scaleToFit(size: Pick<Area, "width" | "height">): number {
    const room = (length: number) => Math.max(length - 2 * MARGIN, MARGIN);
    return Math.min(room(this.width) / size.width, room(this.height) / size.height, 1);
  }

  centerOn(x: number, y: number, scale = this.scale): void {
    this.place(this.width / 2 - x * scale, this.height / 2 - y * scale, scale);
  }

  /** Moves as little as shows `area` with some of its surroundings. */
  bringIntoView(area: Area, { instantly = false } = {}): void {
    const { scale } = this;
    const shift = (offset: number, start: number, length: number, screen: number) => {
      const from = offset + start * scale;
      const spare = screen - length * scale;
      if (from >= MARGIN / 2 && from <= spare - MARGIN / 2) return offset;
      const around = Math.max(Math.min(spare / 2, screen / 5), MARGIN);
      return offset - from + (from < MARGIN / 2 ? around : spare - around);
    };
    const x = shift(this.x, area.x, area.width, this.width);
    const y =
      this.head + shift(this.y - this.head, area.y, area.height, Math.max(this.height - FOOT - this.head, FOOT));
    if (instantly || matchMedia("(prefers-reduced-motion)").matches) this.place(x, y, scale);
    else if (x !== this.x || y !== this.y) this.glideTo(x, y);
  }

  place(x: number, y: number, scale: number): void {
    cancelAnimationFrame(this.glide);
    this.x = x;
    this.y = y;
    this.scale = scale;
    this.changed();
  }

  private glideTo(toX: number, toY: number): void {
    const { x, y } = this;
    const startedAt = performance.now();
    const frame = () => {
      const part = 1 - (1 - Math.min((performance.now() - startedAt) / GLIDE_MS, 1)) ** 3;
      this.place(x + (toX - x) * part, y + (toY - y) * part, this.scale);
      if (part < 1) this.glide = requestAnimationFrame(frame);
    };
    frame();
  }
}
