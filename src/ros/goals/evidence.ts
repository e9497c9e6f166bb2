import type { ActionServer } from "./action-server.ts";
import type { GoalFailure } from "./goal.ts";
import { CANCELING, isLive, type Listed, type Range, SUCCEEDED } from "./goal-list.ts";

/** A goal is listed before it gives feedback, but the two topics may overtake each other by this much. */
const LISTING_LAG_MS = 1000;

/** The usual lag between those two topics. A robot that is still moving cannot wait longer. */
const USUAL_LAG_MS = 100;
/** A result that has not come so long after its goal has ended is lost, if the connection is sound. */
const RESULT_LAG_MS = 500;
/** A goal that is listed as stopping for so long, and has never given feedback that was due, was never begun. */
const UNBEGUN_MS = 1000;

/** What the sender of a goal knows of it. */
export interface GoalTerms {
  /** How long its server may take to accept it, if that is longer than usual. */
  readonly acceptMs: number;
  /** It does no harm if it runs twice, so a likely end is as good as a sure one. */
  readonly isRepeatable: boolean;
  /** Its server gives feedback all the while that it works on it. */
  readonly givesFeedback: boolean;
}

/** Why a goal that has no result is over. */
export interface Verdict extends GoalFailure {
  /** What the status topic says of it, if that is why. */
  readonly listedAs?: "succeeded" | "maybe succeeded" | "ended";
}

/** What can be told of a goal that has no result: from its feedback, the status topic and its server's presence. */
export class Evidence {
  readonly sentAt: number;
  /** Its entry on the status topic is one of these, which are taken in until `listedBy`. */
  readonly candidates: Range;
  /** Whether the server itself has spoken of this goal. */
  isConfirmed = false;
  /** Whether the connection that it was sent over is gone, so that no result will come. */
  isLeft = false;
  /** Its entry on the status topic, once that is known for sure. */
  entry: Listed | undefined;
  heardAt: number;
  private readonly server: ActionServer;
  private readonly acceptMs: number;
  private readonly isRepeatable: boolean;
  private readonly givesFeedback: boolean;
  private stoppingAt: number | undefined;
  /** All the goals that it can be, however late it was accepted. To cancel one, a likelihood is not enough. */
  private readonly possible: Range;
  private listedBy: number;
  private confirmedAt = Infinity;
  private hasHadFeedback = false;
  /** When all its candidates were first seen to have ended. */
  private endedAt: number | undefined;
  /** When it last seemed to be live on the status topic. */
  private listedAt: number | undefined;

  constructor(server: ActionServer, terms: GoalTerms) {
    const acceptMs = Math.max(terms.acceptMs, server.session.answerMs);
    this.server = server;
    this.acceptMs = acceptMs;
    this.isRepeatable = terms.isRepeatable;
    this.givesFeedback = terms.givesFeedback;
    this.sentAt = this.heardAt = server.session.now();
    this.listedBy = this.sentAt + acceptMs;
    this.candidates = { from: server.list.count, to: server.list.count };
    this.possible = { ...this.candidates };
  }

  /** Whether it is surely or most likely accepted. */
  get isAccepted(): boolean {
    return this.isConfirmed || this.listedAt !== undefined;
  }

  get hasCandidates(): boolean {
    return this.candidates.to > this.candidates.from;
  }

  heard(isFeedback: boolean): void {
    const { session, list } = this.server;
    this.heardAt = session.now();
    this.hasHadFeedback ||= isFeedback;
    // It is live, so it is one of the live ones of a list that has had time to catch up.
    if (
      isFeedback &&
      !this.isIdentified() &&
      this.heardAt - Math.max(this.confirmedAt, list.changedAt) >= USUAL_LAG_MS
    ) {
      this.identify(list.liveIn(this.possible));
    }
    if (this.isConfirmed) return;
    this.isConfirmed = true;
    this.confirmedAt = this.heardAt;
    this.listedBy = Math.min(this.heardAt + LISTING_LAG_MS, this.hasCandidates ? this.listedBy : Infinity);
  }

  /** Whether its entry is known. An accepted goal always has one, so a single candidate must be it. */
  isIdentified(): boolean {
    const { session, list } = this.server;
    const isAlone = this.possible.to - this.possible.from === 1;
    if (this.entry === undefined && isAlone && session.now() - this.confirmedAt >= USUAL_LAG_MS) {
      this.identify(list.allIn(this.possible));
    }
    return this.entry !== undefined;
  }

  private identify(entries: readonly Listed[]): void {
    if (entries.length === 1) this.entry ??= entries[0];
  }

  /** Whether the status topic shows that it has ended, or is about to. */
  get isSeenStopping(): boolean {
    if (this.entry !== undefined) return this.entry.status >= CANCELING;
    return this.server.list.isStopping(this.possible);
  }

  /** How long all of its possible entries have been listed as ended, or -1. */
  endedMs(): number {
    const { session, list } = this.server;
    const entries = this.isIdentified() ? [this.entry as Listed] : list.allIn(this.possible);
    const hasEnded = entries.length > 0 && !entries.some(isLive);
    this.endedAt = hasEnded ? Math.max(this.endedAt ?? session.now(), this.heardAt) : undefined;
    return this.endedAt === undefined ? -1 : session.now() - this.endedAt;
  }

  /** Takes in the goals that have just appeared on the status topic, if it may be one of them. */
  takeIn(): void {
    const { list, session } = this.server;
    if (session.now() <= this.confirmedAt + LISTING_LAG_MS) this.possible.to = list.count;
    if (session.now() > this.listedBy || this.candidates.to === list.count) return;
    this.candidates.to = list.count;
    if (this.listedAt === undefined) this.lookInList();
  }

  leave(): void {
    const { list, session } = this.server;
    const { now, probeMs, answerMs } = session;
    this.isLeft = true;
    if (this.isConfirmed && this.possible.to - this.possible.from === 1) this.identify(list.allIn(this.possible));
    // The connection may have been dead for some time, so the goal's entry may be among those that we missed.
    const hasItsEntry = this.hasCandidates && (this.isConfirmed || now() - 2 * probeMs - answerMs > this.listedBy);
    this.listedBy = hasItsEntry ? -Infinity : Infinity;
  }

  /** Why the goal must be taken for inactive, if it must. One that `isStopping` needs no result. */
  verdict(isStopping: boolean): Verdict | undefined {
    const now = this.server.session.now();
    if (this.isLeft) return this.verdictOnLeft(now);
    return (
      this.verdictOfList(now, isStopping) ??
      this.verdictOnUnbegun(now, isStopping) ??
      this.verdictOfNode(now) ??
      this.verdictOnConnected(now)
    );
  }

  /** A race in rclpy can leave a bridge with no handle for a goal. It then drops its cancels, and brings no result. */
  private verdictOfList(now: number, isStopping: boolean): Verdict | undefined {
    const isSure = now - this.confirmedAt >= USUAL_LAG_MS;
    if (this.endedMs() < (isSure && isStopping ? 0 : RESULT_LAG_MS)) return undefined;
    const entries = this.entry ? [this.entry] : this.server.list.allIn(this.possible);
    // Until it is confirmed, those may be another client's, and ours still on its way.
    if (!isSure && !this.isRepeatable && now <= this.listedBy) return undefined;
    const reason = `the goal on ${this.server.action.name} has ended, but its result was lost on the way`;
    const isSuccess = entries.every(({ status }) => status === SUCCEEDED);
    return { kind: "lost", reason, listedAs: isSuccess ? (isSure ? "succeeded" : "maybe succeeded") : "ended" };
  }

  /** Nav2's servers may accept a goal just as the last one ends, and never begin it. Only another goal ends it then. */
  private verdictOnUnbegun(now: number, isStopping: boolean): Verdict | undefined {
    const isIdle = isStopping && this.givesFeedback && !this.hasHadFeedback && this.isAccepted && this.isSeenStopping;
    this.stoppingAt = isIdle ? (this.stoppingAt ?? now) : undefined;
    if (now - (this.stoppingAt ?? now) < UNBEGUN_MS) return undefined;
    return { kind: "canceled", reason: `${this.server.action.name} took the cancel, and had never begun the goal` };
  }

  /** A node that is busy with a goal may be slow to answer, so its silence counts sooner once its feedback has ceased. */
  private verdictOfNode(now: number): Verdict | undefined {
    const { presence, session } = this.server;
    const { node, fault = "" } = presence;
    if (node?.fault === undefined || now - this.heardAt < USUAL_LAG_MS) return undefined;
    if (!this.isAccepted) return { kind: node.silentMs === undefined ? "rejected" : "lost", reason: fault };
    const isDead = (node.silentMs ?? -1) >= (this.hasHadFeedback || this.isRepeatable ? 0 : session.answerMs / 2);
    return isDead ? { kind: "lost", reason: fault } : undefined;
  }

  private verdictOnConnected(now: number): GoalFailure | undefined {
    const { session, list, presence, action, death } = this.server;
    const isQuiet = now - this.heardAt >= session.probeMs;
    const isGone = presence.fault !== undefined || presence.silentMs >= session.answerMs / 2;
    if (isQuiet) list.refresh();
    if (isQuiet || this.listedAt === undefined) this.lookInList();
    if (!this.isAccepted) {
      if (now <= this.listedBy) return undefined;
      if (isGone) return { kind: "lost", reason: `the action server ${action.name} went away before it took the goal` };
      const signs = `within ${this.acceptMs} ms there was no feedback, and no live goal on its status topic`;
      return {
        kind: "rejected",
        reason: `${action.name} rejected the goal, or its type is not ${action.type}: ${signs}`,
      };
    }
    const isUnlisted = this.listedAt !== undefined && now - Math.max(this.listedAt, this.heardAt) >= session.answerMs;
    if (death !== undefined || !isUnlisted) return death;
    const why = isGone ? "went away" : `${this.isConfirmed ? "" : "rejected the goal, "}went away or was restarted`;
    return { kind: "lost", reason: `${action.name} does not have the goal: it ${why}` };
  }

  private verdictOnLeft(now: number): GoalFailure | undefined {
    const { list, death, action } = this.server;
    const acceptedBy = this.sentAt + this.acceptMs;
    const mayYetStart = !this.isConfirmed && now <= acceptedBy;
    if (death !== undefined && !mayYetStart) return death;
    if (!list.isKnown) return undefined;
    if (this.listedBy === Infinity) this.listedBy = acceptedBy;
    if (mayYetStart || list.liveIn(this.candidates).length > 0) return void list.refresh();
    return { kind: "lost", reason: `${action.name} no longer lists the goal` };
  }

  /** It counts as listed if its candidates hold more live goals than our confirmed goals account for. */
  private lookInList(): void {
    const { list, goals, session } = this.server;
    const { from, to } = this.candidates;
    let spare = list.liveIn(this.candidates).length;
    for (const { evidence: other, isOver } of spare === 0 || this.isConfirmed ? [] : goals) {
      const isAmongThem = other.hasCandidates && other.candidates.from >= from && other.candidates.to <= to;
      if (isAmongThem && other.isConfirmed && !other.isLeft && !isOver) spare--;
    }
    if (spare > 0) this.listedAt = session.now();
  }
}
