import { sameValue } from "../same-value.ts";
import type { Session } from "../session.ts";
import type { Endpoint, Message } from "../transport.ts";
import { STATUS_TYPE } from "./status-cdr.ts";

// Values of `action_msgs/msg/GoalStatus`. From SUCCEEDED on, a goal has ended.
export const CANCELING = 3;
export const SUCCEEDED = 4;
export const CANCELED = 5;
export const ABORTED = 6;

/** The goals that were first listed from number `from` up to `to`. */
export interface Range {
  readonly from: number;
  to: number;
}

/** How many times longer a missing list is waited for, until the bridge has been seen to replay one. */
const UNPROVEN_PATIENCE = 15;
/** How often to test for such a replay. A test proves nothing if the list changes meanwhile. */
const MOST_TRIALS = 10;

export interface Listed {
  readonly number: number;
  readonly uuid: unknown;
  status: number;
}

export const isLive = ({ status }: Listed): boolean => status < SUCCEEDED;

/**
 * What an action's status topic lists. A bridge never says which UUID belongs to which goal of ours, so goals are
 * numbered as they appear: ours is among those that appeared just after it was sent.
 */
export class GoalList {
  /** How many goals have appeared. */
  count = 0;
  /** When one last appeared or changed. */
  changedAt = -Infinity;
  private readonly session: Session;
  private readonly topic: Endpoint;
  private readonly onChange: () => void;
  private listed = new Map<string, Listed>();
  private live: Listed[] = [];
  private last: Message | undefined;
  private unsubscribe: (() => void) | undefined;
  private askedAt = -Infinity;
  /** Since when a subscription has been without the latched message that is due to it. */
  private waitingSince: number | undefined;
  /** Whether a new subscription was seen to bring the latched message again. */
  private replays = false;
  private trials = 0;

  constructor(session: Session, action: string, onChange: () => void) {
    this.session = session;
    this.topic = { name: `${action}/_action/status`, type: STATUS_TYPE };
    this.onChange = onChange;
    this.subscribe();
  }

  /** Whether the list has come over this connection, or has had its time to. A server with no goal yet sends none. */
  get isKnown(): boolean {
    return this.last !== undefined || this.waitedMs >= this.session.answerMs;
  }

  private get waitedMs(): number {
    return this.waitingSince === undefined ? 0 : this.session.now() - this.waitingSince;
  }

  /** The goals in `range` that are still listed. */
  allIn({ from, to }: Range): Listed[] {
    return [...this.listed.values()].filter(({ number }) => number >= from && number < to);
  }

  /** The goals in `range` that have not ended. */
  liveIn({ from, to }: Range): Listed[] {
    // A server that was restarted between two probes can only be noticed by its missing list.
    if (this.waitedMs >= this.session.answerMs * (this.replays ? 1 : UNPROVEN_PATIENCE)) return [];
    return this.live.filter(({ number }) => number >= from && number < to);
  }

  /** Whether there are goals in `range`, and all of them are being cancelled or have ended. */
  isStopping({ from, to }: Range): boolean {
    return to > from && this.live.every(({ number, status }) => number < from || number >= to || status === CANCELING);
  }

  /** Asks for the list again, unless that was done lately. */
  refresh(): void {
    if (this.session.now() - this.askedAt >= this.session.answerMs / 2) this.subscribe();
  }

  disconnected(): void {
    this.last = this.waitingSince = undefined;
    this.live = [];
  }

  /** The transport has subscribed again, and the list may have come already. */
  connected(): void {
    if (this.last === undefined) this.askedAt = this.waitingSince = this.session.now();
  }

  private subscribe(): void {
    const { session, unsubscribe } = this;
    this.askedAt = session.now();
    this.waitingSince ??= this.askedAt;
    const qos = { reliability: "reliable", durability: "transient_local", depth: 1 } as const;
    this.unsubscribe = session.transport.subscribe(this.topic, qos, (message) => this.receive(message));
    unsubscribe?.();
  }

  private receive(message: Message): void {
    if (!Array.isArray(message.status_list)) return;
    this.replays ||= sameValue(this.last, message);
    this.waitingSince = undefined;
    this.last = message;
    // A goal that drops out without an end keeps its number, since a replayed list may be older than the last one.
    const listed = new Map([...this.listed].filter(([, goal]) => isLive(goal)));
    this.live = [];
    for (const entry of message.status_list) {
      const uuid = entry?.goal_info?.goal_id?.uuid;
      const key = uuid instanceof Uint8Array ? String.fromCharCode.apply(null, uuid as never) : String(uuid);
      const goal = this.listed.get(key) ?? { number: this.count++, uuid, status: 0 };
      if (goal.status !== entry?.status) this.changedAt = this.session.now();
      goal.status = entry?.status;
      listed.set(key, goal);
      if (isLive(goal)) this.live.push(goal);
    }
    this.listed = listed;
    if (!this.replays && this.trials++ < MOST_TRIALS) this.subscribe();
    this.onChange();
  }
}
