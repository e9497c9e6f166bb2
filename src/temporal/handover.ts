import { workflowInfo } from "@temporalio/workflow";

/** How long a history may grow before its workflow continues as new. */
export interface HistoryLimits {
  /** 4,000 unless given, and 10,000 at most. */
  readonly events?: number;
  /** 4,000,000 unless given, and 10,000,000 at most. */
  readonly bytes?: number;
}

/** About where the server begins to suggest the change. */
const USUAL = { events: 4000, bytes: 4_000_000 };
/** The server ends a workflow at 51,200 events or 50 MB. Times `URGENT` or `FINAL`, these stay below that. */
const MOST = { events: 10_000, bytes: 10_000_000 };
const URGENT = 4;
const FINAL = 4.5;
/** However small the limits are, no activity is cancelled below this share of `MOST`. */
const LEAST_URGENT = 0.05;
/** The server takes 2,000 updates a run by default, and suggests the change at 1,800. Each has at least two events. */
const GRACE_EVENTS = 300;
/** The server takes 10,000 signals a run. */
const MOST_MESSAGES = 8000;
/** A hold may always last so long, and delays no timer by more. */
const SHORT_HOLD_MS = 10_000;

/** The settings that shape a history. A workflow keeps them with its tree. */
export interface Pace {
  readonly periodMs: number;
  readonly limits: Required<HistoryLimits>;
}

export function paceOf(periodMs = 1000, { events = USUAL.events, bytes = USUAL.bytes }: HistoryLimits = {}): Pace {
  if (!(periodMs >= 1 && periodMs < Infinity))
    throw new RangeError(`periodMs is a number of milliseconds, 1 or more; not ${periodMs}.`);
  for (const [name, limit] of Object.entries({ events, bytes }) as [keyof HistoryLimits, number][]) {
    if (!(limit > 0 && limit <= MOST[name]))
      throw new RangeError(`continueAfter.${name} is a number from 1 to ${MOST[name]}, not ${limit}.`);
  }
  return { periodMs, limits: { events, bytes } };
}

/**
 * Finds the moment to continue as new. No activity may be in flight then. Where they overlap, the end of the oldest
 * begins a hold: the tree gets no ticks, so it starts nothing, and the others have as long as that one took.
 */
export class Handover {
  private readonly limits: Required<HistoryLimits>;
  private readonly messages: { readonly count: number };
  private hold: { readonly from: number; readonly until: number } | undefined;
  private recallEnd: number | undefined;
  private suggestedAt: number | undefined;

  constructor(limits: Required<HistoryLimits>, messages: Handover["messages"]) {
    this.messages = messages;
    this.limits = limits;
  }

  get isDue(): boolean {
    const { historyLength, historySize, continueAsNewSuggested } = workflowInfo();
    const isSuggested = continueAsNewSuggested && this.heedsServer;
    return isSuggested || historyLength >= this.limits.events || historySize >= this.limits.bytes;
  }

  /** The server suggests it for a history that is merely long too, which higher limits overrule. */
  private get heedsServer(): boolean {
    return this.areUpdatesUsedUp || (this.limits.events <= USUAL.events && this.limits.bytes <= USUAL.bytes);
  }

  private get areUpdatesUsedUp(): boolean {
    return workflowInfo().suggestedContinueAsNewReasons?.includes("TOO_MANY_UPDATES") === true;
  }

  /** It can wait no longer, so the work that is still in flight is stopped, and begins again in the next run. */
  get isUrgent(): boolean {
    const { historyLength, historySize } = workflowInfo();
    if (this.messages.count >= MOST_MESSAGES) return true;
    if (this.areUpdatesUsedUp) this.suggestedAt ??= historyLength;
    const last = (name: keyof HistoryLimits): number => Math.max(URGENT * this.limits[name], LEAST_URGENT * MOST[name]);
    return (
      historyLength >= Math.min(last("events"), (this.suggestedAt ?? Infinity) + GRACE_EVENTS) ||
      historySize >= last("bytes")
    );
  }

  /** The oldest activity in flight has ended, and took so long. */
  noteEnd(now: number, tookMs: number): void {
    if (this.isDue) this.hold ??= { from: now, until: now + Math.max(tookMs, SHORT_HOLD_MS) };
    if (now >= (this.recallEnd ?? Infinity)) this.recallEnd = undefined;
  }

  /** When the hold ends, if there is one. `dueAt` is the time of the tree's next timer. */
  holdsUntil(now: number, dueAt: number): number | undefined {
    const until = this.hold && Math.min(this.hold.until, Math.max(dueAt, this.hold.from + SHORT_HOLD_MS));
    if (until !== undefined && now < until) return until;
    this.release();
    return undefined;
  }

  /**
   * Once it is urgent: until when no step is sent, while those in flight are cancelled. If one cannot or does not stop,
   * the tree goes on until that has ended, or the server's own limit is near.
   */
  recallsUntil(now: number, canAllStop: boolean): number | undefined {
    const { historyLength, historySize } = workflowInfo();
    if (historyLength >= FINAL * MOST.events || historySize >= FINAL * MOST.bytes) return Infinity;
    if (!canAllStop) return undefined;
    this.recallEnd ??= now + SHORT_HOLD_MS;
    return now < this.recallEnd ? this.recallEnd : undefined;
  }

  release(): void {
    this.hold = undefined;
  }
}
