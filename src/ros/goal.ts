import type { ActionServer } from "./action-server.ts";
import { Cancellation } from "./cancellation.ts";
import { ABORTED, CANCELED, type Range, SUCCEEDED } from "./goal-list.ts";
import type { GoalHandle, GoalListener, Message } from "./transport.ts";

/** Why a goal did not succeed. */
export interface GoalFailure<Result = Message> {
  /** `unsent`: it reached no server. `lost`: its server or the connection went away. */
  readonly kind: "aborted" | "canceled" | "rejected" | "unsent" | "lost";
  readonly reason: string;
  /** What the server gave with an aborted or a canceled goal. */
  readonly result?: Result;
}

export type GoalEnding = { readonly kind: "succeeded"; readonly result: Message } | GoalFailure;

/** Whoever sent a goal. */
export interface GoalOwner {
  /** The goal was accepted, or has an ending. */
  changed(): void;
  feedback(message: Message): void;
  report(message: string): void;
}

/** A goal is listed before it gives feedback, but the two topics may overtake each other by this much. */
const LISTING_LAG_MS = 1000;
/** A goal that succeeds this soon after its cancel merely crossed it. */
const CROSSING_MS = 500;
/** How long a server has to end a replaced goal by itself. */
const HANDOVER_MS = 1000;
/** How long a goal that was taken for rejected is watched, in case it is accepted after all. */
const WATCH_MS = 60_000;

/** One goal, from its sending until it is known or inferred to be no longer active. */
export class Goal implements GoalListener {
  /** What its owner is to make of it. After a lost connection the goal may still be active. */
  ending: GoalEnding | undefined;
  /** Whether it is no longer active. */
  isOver = false;
  /** Whether it is surely or most likely accepted. */
  isAccepted = false;
  /** The goal that takes its place. */
  successor: Goal | undefined;
  private readonly server: ActionServer;
  private readonly owner: GoalOwner;
  private readonly handle: GoalHandle;
  private readonly sentAt: number;
  private readonly acceptMs: number;
  /** Its entry on the status topic is one of these, which are taken in until `listedBy`. */
  private readonly candidates: Range;
  private listedBy: number;
  /** Whether the server itself has spoken of this goal. */
  private isConfirmed = false;
  private heardAt: number;
  private listedAt: number | undefined;
  /** Whether the connection that it was sent over is gone, so that no result will come. */
  private isLeft = false;
  /** Whether it is known to be the only one of its candidates. */
  private isIdentified = false;
  private cancellation: Cancellation | undefined;
  private hasComplained = false;
  private stopped: Promise<void> | undefined;
  private resolveStopped: (() => void) | undefined;

  constructor(server: ActionServer, request: object, owner: GoalOwner, acceptMs: number) {
    const { session, list } = server;
    this.server = server;
    this.owner = owner;
    this.acceptMs = acceptMs;
    this.sentAt = this.heardAt = session.now();
    this.listedBy = this.sentAt + acceptMs;
    this.candidates = { from: list.count, to: list.count };
    this.handle = session.transport.sendGoal(server.action, request, this);
  }

  /** Whether it is still worth waiting for its cancel. */
  get isStopping(): boolean {
    return !this.isOver && this.cancellation !== undefined && this.cancellation.ageMs < this.server.session.answerMs;
  }

  /** Cancels the goal. The promise resolves when it is no longer active. */
  stop(): Promise<void> {
    if (this.isOver) return Promise.resolve();
    this.cancellation ??= this.startCancelling();
    this.stopped ??= new Promise((resolve) => {
      this.resolveStopped = resolve;
    });
    return this.stopped;
  }

  accepted(): void {
    this.heardAt = this.server.session.now();
    this.server.presence.heard();
    if (this.isConfirmed) return;
    this.isConfirmed = true;
    this.listedBy = this.heardAt + LISTING_LAG_MS;
    this.cancellation?.urge();
    this.accept();
  }

  feedback(message: Message): void {
    this.accepted();
    if (this.isOver) this.cancellation?.beat();
    else if (this.successor === undefined) this.owner.feedback(message);
  }

  finished(status: number, result: Message): void {
    const { name } = this.server.action;
    if (status === SUCCEEDED) {
      if (this.cancellation !== undefined && this.cancellation.ageMs > CROSSING_MS) {
        this.complain(`${name} did not obey the cancel: the goal ran to its end.`);
      }
      this.end({ kind: "succeeded", result });
    } else if (status === CANCELED) {
      this.end({ kind: "canceled", reason: `the goal on ${name} was canceled by someone else`, result });
    } else {
      const what = status === ABORTED ? "aborted the goal" : `ended the goal with the status ${status}`;
      this.end({
        kind: "aborted",
        reason: `${name} ${what}${result.error_msg ? `: ${result.error_msg}` : ""}`,
        result,
      });
    }
    this.release();
  }

  refused(kind: "rejected" | "unsent", detail?: string): void {
    const { name } = this.server.action;
    const what = kind === "rejected" ? `${name} rejected the goal` : `the goal could not be sent to ${name}`;
    this.end({ kind, reason: detail === undefined ? what : `${what}: ${detail}` });
    this.release();
  }

  cancelRefused(): void {
    this.complain(`${this.server.action.name} refused to cancel the goal.`);
  }

  /** Takes in the goals that have just appeared on the status topic. */
  listChanged(): void {
    const { candidates, server } = this;
    if (this.isOver) {
      if (!this.isConfirmed && candidates.to < server.list.count) this.cancellation?.urge();
      candidates.to = server.list.count;
    } else if (server.session.now() <= this.listedBy && candidates.to < server.list.count) {
      const isFirst = candidates.to === candidates.from;
      candidates.to = server.list.count;
      if (isFirst) this.cancellation?.urge();
      if (this.listedAt === undefined) this.lookInList(server.session.now());
    }
  }

  /** The connection is gone, and the goal may outlive it. */
  leave(reason: string): void {
    if (this.isOver || this.isLeft) return;
    const { from, to } = this.candidates;
    this.isLeft = true;
    this.isIdentified = this.isConfirmed && to - from === 1;
    // The connection may have been dead for some time, so the goal's entry may be among those that we missed.
    const { now, probeMs, answerMs } = this.server.session;
    const hasItsEntry = to > from && (this.isConfirmed || now() - 2 * probeMs - answerMs > this.listedBy);
    this.listedBy = hasItsEntry ? -Infinity : Infinity;
    this.withdraw(reason);
  }

  /** Fails the goal for its owner, and cancels it. */
  withdraw(reason: string): void {
    if (this.isOver) return;
    this.ending ??= { kind: "lost", reason };
    this.stop();
    this.owner.changed();
  }

  reconnected(): void {
    this.cancellation?.urge();
  }

  beat(): void {
    const { cancellation, successor, server } = this;
    const { session } = server;
    const now = session.now();
    if (this.isOver) {
      if (cancellation?.hasSlowed === false) cancellation.beat();
      if (now - this.heardAt > WATCH_MS) this.release();
      return;
    }
    if (cancellation !== undefined && cancellation.ageMs > session.answerMs + CROSSING_MS) {
      const why = session.transport.fault ?? "the cancel is repeated until it does";
      this.complain(`${server.action.name} has not confirmed the cancel, so the goal may still be active: ${why}.`);
    }
    if (session.transport.fault !== undefined) return;
    if (this.infer() !== undefined) server.onceLinkIsProven(this);
    else if (cancellation !== undefined) cancellation.beat();
    else if (successor?.isAccepted && now - successor.sentAt >= HANDOVER_MS) this.stop();
  }

  /** Gives the goal up if the signs still say that it is inactive, and cancels it in case they are wrong. */
  conclude(): void {
    const failure = this.isOver ? undefined : this.infer();
    if (failure === undefined) return;
    if (this.cancellation !== undefined && this.server.death !== undefined) {
      this.complain(`the cancel was never confirmed: ${this.server.death.reason}.`);
    }
    this.cancellation ??= this.startCancelling();
    this.end(failure);
    if (this.isConfirmed) this.release();
  }

  /** Why the goal must be taken for inactive, although no result has come. */
  private infer(): GoalFailure | undefined {
    const now = this.server.session.now();
    return this.isLeft ? this.inferLeft(now) : this.inferConnected(now);
  }

  private inferConnected(now: number): GoalFailure | undefined {
    const { session, list, presence, action } = this.server;
    const isQuiet = now - this.heardAt >= session.probeMs;
    const isGone = presence.fault !== undefined || presence.silentMs >= session.answerMs / 2;
    if (isQuiet) list.refresh();
    if (isQuiet || this.listedAt === undefined) this.lookInList(now);
    if (!this.isAccepted) {
      if (now <= this.listedBy) return undefined;
      if (isGone) {
        return { kind: "lost", reason: `the action server ${action.name} went away before it accepted the goal` };
      }
      const signs = `within ${this.acceptMs} ms there was no feedback, and no live goal on its status topic`;
      return { kind: "rejected", reason: `${action.name} rejected the goal, or is no ${action.type}: ${signs}` };
    }
    if (this.listedAt === undefined || now - Math.max(this.listedAt, this.heardAt) < session.answerMs) {
      return this.server.death;
    }
    const why = isGone
      ? "it went away"
      : `it ${this.isConfirmed ? "" : "rejected the goal, "}went away or was restarted`;
    return this.server.death ?? { kind: "lost", reason: `${action.name} does not have the goal: ${why}` };
  }

  private inferLeft(now: number): GoalFailure | undefined {
    const { list, death } = this.server;
    const acceptedBy = this.sentAt + this.acceptMs;
    const mayYetStart = !this.isConfirmed && now <= acceptedBy;
    if (death !== undefined && !mayYetStart) return death;
    if (!list.isKnown) return undefined;
    if (this.listedBy === Infinity) this.listedBy = acceptedBy;
    if (!mayYetStart && list.liveIn(this.candidates).length === 0) return this.ending as GoalFailure;
    list.refresh();
    return undefined;
  }

  private lookInList(now: number): void {
    if (!this.isListed()) return;
    this.listedAt = now;
    this.accept();
  }

  /** Whether its candidates hold more live goals than our confirmed goals account for. */
  private isListed(): boolean {
    const { from, to } = this.candidates;
    let spare = this.server.list.liveIn(this.candidates).length;
    if (spare === 0 || this.isConfirmed) return spare > 0;
    for (const other of this.server.goals) {
      const range = other.candidates;
      const isAmongThem = range.from >= from && range.to <= to && range.to > range.from;
      if (isAmongThem && other.isConfirmed && !other.isOver && !other.isLeft) spare--;
    }
    return spare > 0;
  }

  private accept(): void {
    if (this.isAccepted) return;
    this.isAccepted = true;
    this.owner.changed();
  }

  private startCancelling(): Cancellation {
    const { server, candidates } = this;
    return new Cancellation(server.session, {
      send: (isOverdue) => {
        this.handle.cancel();
        // A bridge that was restarted has forgotten our id, and newer ones obey only the connection that sent the goal.
        if (isOverdue && this.isIdentified) server.cancelListed(candidates);
      },
      mayBeEarly: () => !this.isConfirmed,
      isObeyed: () => !this.isOver && !this.isLeft && server.list.isStopping(candidates),
    });
  }

  private end(ending: GoalEnding): void {
    if (this.isOver) return;
    this.isOver = true;
    this.ending ??= ending;
    this.resolveStopped?.();
    this.owner.changed();
    if (this.cancellation !== undefined) this.server.session.changed();
  }

  /** Stops watching the goal, for good. */
  abandon(reason: string): void {
    if (!this.isOver) this.complain(`the goal on ${this.server.action.name} may still be active: ${reason}.`);
    this.end({ kind: "lost", reason });
    this.release();
  }

  private release(): void {
    this.handle.forget();
    this.server.goals.delete(this);
  }

  private complain(message: string): void {
    if (!this.hasComplained) this.owner.report(message);
    this.hasComplained = true;
  }
}
