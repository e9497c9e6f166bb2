import type { ActionServer } from "./action-server.ts";
import type { GoalFailure } from "./goal.ts";
import type { Range } from "./goal-list.ts";

/** A goal is listed before it gives feedback, but the two topics may overtake each other by this much. */
const LISTING_LAG_MS = 1000;

/** What can be told of a goal that has no result: from its feedback, the status topic and its server's presence. */
export class Evidence {
  readonly sentAt: number;
  /** Its entry on the status topic is one of these, which are taken in until `listedBy`. */
  readonly candidates: Range;
  /** Whether the server itself has spoken of this goal. */
  isConfirmed = false;
  /** Whether the connection that it was sent over is gone, so that no result will come. */
  isLeft = false;
  /** Whether it was left as the only one of its candidates. */
  isIdentified = false;
  heardAt: number;
  private readonly server: ActionServer;
  private readonly acceptMs: number;
  private listedBy: number;
  /** When it last seemed to be live on the status topic. */
  private listedAt: number | undefined;

  constructor(server: ActionServer, acceptMs: number) {
    this.server = server;
    this.acceptMs = acceptMs;
    this.sentAt = this.heardAt = server.session.now();
    this.listedBy = this.sentAt + acceptMs;
    this.candidates = { from: server.list.count, to: server.list.count };
  }

  /** Whether it is surely or most likely accepted. */
  get isAccepted(): boolean {
    return this.isConfirmed || this.listedAt !== undefined;
  }

  get hasCandidates(): boolean {
    return this.candidates.to > this.candidates.from;
  }

  heard(): void {
    this.heardAt = this.server.session.now();
    if (this.isConfirmed) return;
    this.isConfirmed = true;
    this.listedBy = Math.min(this.heardAt + LISTING_LAG_MS, this.hasCandidates ? this.listedBy : Infinity);
  }

  /** Takes in the goals that have just appeared on the status topic, if it may be one of them. */
  takeIn(): void {
    const { list, session } = this.server;
    if (session.now() > this.listedBy || this.candidates.to === list.count) return;
    this.candidates.to = list.count;
    if (this.listedAt === undefined) this.lookInList();
  }

  leave(): void {
    const { now, probeMs, answerMs } = this.server.session;
    this.isLeft = true;
    this.isIdentified = this.isConfirmed && this.candidates.to - this.candidates.from === 1;
    // The connection may have been dead for some time, so the goal's entry may be among those that we missed.
    const hasItsEntry = this.hasCandidates && (this.isConfirmed || now() - 2 * probeMs - answerMs > this.listedBy);
    this.listedBy = hasItsEntry ? -Infinity : Infinity;
  }

  /** Why the goal must be taken for inactive, if it must. */
  verdict(): GoalFailure | undefined {
    const now = this.server.session.now();
    return this.isLeft ? this.verdictOnLeft(now) : this.verdictOnConnected(now);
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
      return { kind: "rejected", reason: `${action.name} rejected the goal, or is no ${action.type}: ${signs}` };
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
