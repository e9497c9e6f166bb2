import type { TreeEvent } from "../observe/events.ts";
import type { Outline } from "../observe/outline.ts";
import type { Recording } from "../observe/recording.ts";
import { storeOutline } from "../observe/scope-table.ts";
import type { Parting } from "../replay/result.ts";
import { encodeBatch } from "./batch.ts";
import type { Beside, Command, ServerMessage, SourceState, ToServer } from "./protocol.ts";
import { batchesOf, isReset } from "./recorded-batches.ts";

const FLUSH_MS = 30;
const BATCH_EVENTS = 4096;
/** How far the tree's time may be from the time of day, at the end of a tick and at a later flush, and still be in step. */
const SLACK_MS = { tick: 5, flush: 250 };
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

function firstTickOf(recording: Recording): number | undefined {
  for (const { type, tick } of recording) if (type === "tick") return tick;
  return undefined;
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
  /** The time of day of each pending event, up to the end of the last tick. */
  private walls: number[] = [];
  /** The time of day at the tree's time 0. A hold or a virtual clock moves it. */
  private origin = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private flushedAt = 0;
  /** The last event of each node, by `uid`, and the last write to each entry or error of each node. */
  private outcomes: TreeEvent[] = [];
  private readonly writes = new Map<string, TreeEvent>();
  private bytesToSummary = STRETCH_BYTES;

  constructor(name: string, state: SourceState, outlet: Outlet) {
    this.name = name;
    this.state = state;
    this.outlet = outlet;
    this.update({});
  }

  /** Begins anew with this tree, whose events count their times from `startedAt`. */
  open(outline: Outline, startedAt = Date.now(), beside?: Beside): void {
    const { name, outlet } = this;
    this.pending = [];
    this.walls = [];
    this.origin = startedAt;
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
      beside,
    } satisfies ServerMessage);
    outlet.post({ type: "open", name, revision, text });
  }

  /** Shows a whole recording, of which nothing is ever forgotten. */
  replay(recording: Recording): void {
    this.open(recording.outline);
    this.sendWhole(recording, 0, recording);
    this.showEnding(recording);
  }

  /** Shows a recording beside its replay. Both have the recording's time of day. */
  compare(recorded: Recording, replayed: Recording, parting: Parting | undefined): void {
    const firstTick = firstTickOf(recorded);
    const isByTime = firstTick === undefined || firstTick !== (firstTickOf(replayed) ?? firstTick);
    this.open(recorded.outline, recorded.startedAt, { outline: storeOutline(replayed.outline)[0], isByTime, parting });
    this.sendWhole(recorded, 0, recorded);
    this.sendWhole(replayed, 1, recorded);
    this.showEnding(recorded);
  }

  readonly push = (event: TreeEvent): void => {
    if (isReset(event)) return;
    if (event.type === "transition") this.outcomes[event.uid] = event;
    else if (event.type === "error") this.writes.set(String(event.uid), event);
    else if (event.type === "write") {
      const address = `${event.scope}\0${event.key}`;
      if (event.value === undefined) this.writes.delete(address);
      else this.writes.set(address, event);
    }
    // A loop that only ticks lets no timer fire, so a tick's end looks at the time.
    const isDue = event.type === "tick" && performance.now() - this.flushedAt > FLUSH_MS;
    this.pending.push(event);
    if (event.type === "tick") this.stamp(SLACK_MS.tick);
    if (this.pending.length >= BATCH_EVENTS || isDue) this.flush();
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
    this.stamp(SLACK_MS.flush);
    this.bytesToSummary -= this.send(encodeBatch(this.pending, (_, index) => this.walls[index]));
    this.pending = [];
    this.walls = [];
    if (this.bytesToSummary > 0) return;
    const summary = [...this.outcomes.filter(Boolean), ...this.writes.values()].sort(
      (a, b) => a.tick - b.tick || a.time - b.time,
    );
    const bytes = encodeBatch(summary, ({ time }) => this.origin + time);
    this.bytesToSummary = Math.max(this.outlet.stretchBytes ?? STRETCH_BYTES, this.send(bytes, true));
  };

  /** Gives the time of day to the pending events that lack it. The last of them has only just happened. */
  private stamp(slackMs: number): void {
    const { pending, walls } = this;
    if (walls.length === pending.length) return;
    const { tick, time } = pending[pending.length - 1];
    const origin = Date.now() - time;
    // Events with no tick may come from afar, and late.
    if (tick > 0 && Math.abs(origin - this.origin) > slackMs) this.origin = origin;
    while (walls.length < pending.length) walls.push(this.origin + pending[walls.length].time);
  }

  private sendWhole(recording: Recording, side: number, clock: Recording): void {
    for (const bytes of batchesOf(recording, side, clock)) this.send(bytes);
  }

  private showEnding({ cutOff, ending }: Recording): void {
    const unknown = "The recording was cut off. It is shown up to its last whole record.";
    this.update({ trouble: undefined, ending: ending ?? (cutOff ? unknown : undefined) });
  }

  private send(bytes: Uint8Array, isSummary = false): number {
    this.outlet.post({ type: "batch", name: this.name, bytes, isSummary });
    return bytes.length + BATCH_OVERHEAD_BYTES;
  }
}
