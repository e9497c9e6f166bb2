import type { TreeEvent, WriteEvent } from "../../observe/events.ts";
import type { Outline } from "../../observe/outline.ts";
import { preview } from "../../observe/preview.ts";
import { flawOfOutline, isSound } from "../../observe/recording-checks.ts";
import type { WorkflowTreeState } from "../../temporal/messages.ts";
import { BEAT_MS } from "../../viewer-link/protocol.ts";

const LAG_MS = 2000;

/** Refuses an answer that this release cannot show. `outline` is the one that it may leave out. */
export function checkState(state: WorkflowTreeState, outline = state.outline): void {
  if (state.version > 1) {
    throw new Error(`The workflow answers in version ${state.version}, and this Tickwood reads 1. Upgrade Tickwood.`);
  }
  const { version, outcomes, entries, warnings, time } = state;
  const isWhole =
    version === 1 &&
    outline !== undefined &&
    flawOfOutline(outline) === undefined &&
    Number.isFinite(time) &&
    [outcomes, entries, warnings].every((list) => Array.isArray(list) && list.every(Boolean)) &&
    warnings.every((warning) => typeof warning === "string") &&
    outcomes.every((event) => event.type === "transition" && isSound(event, outline.nodes.length)) &&
    entries.every(({ scope, key }) => isSound({ type: "write", tick: 0, time, scope, key }, 0));
  if (!isWhole) throw new Error("The workflow's answer is not the state of a tree.");
}

/** What a page has been told of one run. It turns the run's states into the events between them. */
export class ShownRun {
  readonly runId: string;
  readonly outline: Outline;
  private readonly startedAt: number;
  /** The outcomes and each entry's value in the last state, as JSON. */
  private outcomes = new Set<string>();
  private entries = new Map<string, string>();
  private time = 0;

  constructor(runId: string, startedAt: number, outline: Outline) {
    this.runId = runId;
    this.startedAt = startedAt;
    this.outline = outline;
  }

  /** A workflow's ticks come in bursts, days apart. So its events count none, and the timeline shows time. */
  eventsUpTo(state: WorkflowTreeState): TreeEvent[] {
    const events: TreeEvent[] = [];
    const told = this.outcomes;
    this.outcomes = new Set();
    for (const outcome of state.outcomes) {
      const text = JSON.stringify(outcome);
      if (!told.has(text)) events.push({ ...outcome, ...this.momentOf(outcome.time) });
      this.outcomes.add(text);
    }

    const write = (address: string, value?: WriteEvent["value"]): void => {
      const [scope, key] = JSON.parse(address);
      events.push({ type: "write", ...this.momentOf(state.time), scope, key, value });
    };
    const before = this.entries;
    this.entries = new Map();
    for (const { scope, key, value } of state.entries) {
      if (value === undefined) continue;
      const address = JSON.stringify([scope, key]);
      const shown = preview(value);
      this.entries.set(address, JSON.stringify(shown));
      if (before.get(address) !== this.entries.get(address)) write(address, shown);
    }
    for (const address of before.keys()) if (!this.entries.has(address)) write(address);
    return events;
  }

  /** Moves the timeline on while the tree waits. It stays a little behind, where no news can come any more. */
  eventsOfWaiting(now: number): TreeEvent[] {
    const isDue = now - LAG_MS - this.startedAt >= this.time + BEAT_MS;
    return isDue ? [{ type: "tick", ...this.momentOf(now - LAG_MS), status: "RUNNING" }] : [];
  }

  private momentOf(wallMs: number): { tick: 0; time: number } {
    this.time = Math.max(this.time, wallMs - this.startedAt);
    return { tick: 0, time: this.time };
  }
}
