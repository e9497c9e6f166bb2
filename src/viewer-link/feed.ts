import type { TreeEvent } from "../observe/events.ts";
import type { Outline } from "../observe/outline.ts";
import type { Recording } from "../observe/recording.ts";
import { storeOutline } from "../observe/scope-table.ts";
import { encodeBatch } from "./batch.ts";
import type { Command, ServerMessage, SourceState, ToServer } from "./protocol.ts";

const FLUSH_MS = 30;
const BATCH_EVENTS = 4096;
/** Unless the outlet says otherwise. */
export const STRETCH_BYTES = 2 * 1024 * 1024;
/** What the server spends on a batch besides its bytes. */
const BATCH_OVERHEAD_BYTES = 256;

/** What a feed needs of its server. */
export interface Outlet {
  /** The server forgets a live tree's past in stretches of about so many bytes. */
  readonly stretchBytes?: number;
  post(message: ToServer): void;
  /** A number that no other outline has had. */
  nextRevision(): number;
  /** Serves what pages have sent, for a thread that does not return to its event loop. */
  serve(): void;
  wait(isOver: () => boolean): void;
}

/** One tree's way to the server, on the tree's own thread. It keeps one batch, and one event for each node and entry. */
export class Feed {
  readonly name: string;
  readonly outlet: Outlet;
  revision = 0;
  state: SourceState;
  /** Carries out a command that `state.allowed` lists. What it throws is shown on the page. */
  onCommand: ((command: Command) => void) | undefined;
  onDeserted: (() => void) | undefined;
  private pending: TreeEvent[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private flushedAt = 0;
  /** The last event of each node, by `uid`, and of each entry. */
  private outcomes: TreeEvent[] = [];
  private readonly writes = new Map<string, TreeEvent>();
  private bytesToSummary = STRETCH_BYTES;

  constructor(name: string, state: SourceState, outlet: Outlet) {
    this.name = name;
    this.state = state;
    this.outlet = outlet;
    this.update({});
  }

  /** Begins anew with this tree. */
  open(outline: Outline): void {
    const { name, outlet } = this;
    this.pending = [];
    this.outcomes = new Array(outline.nodes.length + 1);
    this.writes.clear();
    this.bytesToSummary = outlet.stretchBytes ?? STRETCH_BYTES;
    const revision = outlet.nextRevision();
    this.revision = revision;
    const text = JSON.stringify({
      type: "open",
      name,
      revision,
      outline: storeOutline(outline)[0],
    } satisfies ServerMessage);
    outlet.post({ type: "open", name, revision, text });
  }

  /** Shows a whole recording, of which nothing is ever forgotten. */
  replay(recording: Recording): void {
    this.open(recording.outline);
    this.bytesToSummary = Infinity;
    for (let index = 0; index < recording.length; index++) this.push(recording.at(index));
    const message = "The recording was cut off. It is shown up to its last whole record.";
    this.update({ trouble: recording.cutOff ? { message } : undefined });
  }

  readonly push = (event: TreeEvent): void => {
    if (event.type === "transition") {
      // A page goes on showing a result after the node is reset.
      if (event.to === "IDLE" && event.from !== "RUNNING") return;
      this.outcomes[event.uid] = event;
    } else if (event.type === "write") {
      const address = `${event.scope}\0${event.key}`;
      if (event.value === undefined) this.writes.delete(address);
      else this.writes.set(address, event);
    }
    // A loop that only ticks lets no timer fire, so a tick's end looks at the time.
    const isDue = event.type === "tick" && performance.now() - this.flushedAt > FLUSH_MS;
    if (this.pending.push(event) >= BATCH_EVENTS || isDue) this.flush();
    else if (this.timer === undefined) {
      this.timer = setTimeout(this.flush, FLUSH_MS);
      // In Node.js, watching a program must not keep it alive.
      this.timer.unref?.();
    }
  };

  /** Pages get the change after the events so far. */
  update(change: Partial<SourceState>): void {
    this.flush();
    this.state = { ...this.state, ...change };
    const text = JSON.stringify({ type: "state", state: this.state } satisfies ServerMessage);
    this.outlet.post({ type: "state", name: this.name, text });
  }

  readonly flush = (): void => {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.pending.length === 0) return;
    this.flushedAt = performance.now();
    this.bytesToSummary -= this.send(this.pending, false);
    this.pending = [];
    if (this.bytesToSummary > 0) return;
    const summary = [...this.outcomes.filter(Boolean), ...this.writes.values()].sort(
      (a, b) => a.tick - b.tick || a.time - b.time,
    );
    this.bytesToSummary = Math.max(this.outlet.stretchBytes ?? STRETCH_BYTES, this.send(summary, true));
  };

  private send(events: readonly TreeEvent[], isSummary: boolean): number {
    const bytes = encodeBatch(events);
    this.outlet.post({ type: "batch", name: this.name, bytes, isSummary });
    return bytes.length + BATCH_OVERHEAD_BYTES;
  }
}
