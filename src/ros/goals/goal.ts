import { StopRefused } from "../../index.ts";
import type { GoalHandle, GoalListener, Message } from "../transport.ts";
import type { ActionServer } from "./action-server.ts";
import { type Cancellable, Cancellation } from "./cancellation.ts";
import { Evidence, type GoalTerms, type Verdict } from "./evidence.ts";
import { ABORTED, CANCELED, SUCCEEDED } from "./goal-list.ts";
import { isLarge, sendAfterTick } from "./large-goals.ts";

/** Why a goal did not succeed. */
export interface GoalFailure<Result = Message> {
  /** `unsent`: it reached no server. `lost`: its server or the connection went away. */
  readonly kind: "aborted" | "canceled" | "rejected" | "unsent" | "lost";
  readonly reason: string;
  /** What the server gave with an aborted or a canceled goal. */
  readonly result?: Result;
}

export type GoalEnding = { readonly kind: "succeeded"; readonly result: Message } | Verdict;

/** Whoever sent a goal. */
export interface GoalOwner {
  /** The goal was accepted, or has an ending. */
  changed(): void;
  feedback(message: Message): void;
  report(message: string): void;
}

/** A goal that succeeds this soon after a cancel did not ignore it: the two messages passed each other. */
const CROSSING_MS = 500;
/** A refusal counts if the goal is still active after this. */
const REFUSAL_MS = 100;
/** How long a server has to end a replaced goal by itself. */
const HANDOVER_MS = 1000;
/** How long a goal that was taken for rejected is watched, in case it is accepted after all. */
const WATCH_MS = 60_000;

function deferred(): { readonly promise: Promise<void>; readonly resolve: () => void } {
  let resolve!: () => void;
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

/** One goal, from its sending until it is known or inferred to be no longer active. */
export class Goal implements GoalListener {
  /** The ending that its owner is told. After a lost connection the goal may still be active. */
  ending: GoalEnding | undefined;
  /** Whether it is no longer active. */
  isOver = false;
  /** The goal that takes its place. */
  successor: Goal | undefined;
  readonly evidence: Evidence;
  private readonly server: ActionServer;
  private readonly owner: GoalOwner;
  private readonly handle: GoalHandle;
  /** Whether its owner has been told of the acceptance. */
  private hasToldAcceptance = false;
  /** How many goals the status topic had listed when it was last looked at. */
  private listCount: number;
  private cancellation: Cancellation | undefined;
  private hasComplained = false;
  private isAwaited = false;
  private refusedAt: number | undefined;
  readonly isHarmless: boolean;
  private readonly over = deferred();
  private readonly refusal = deferred();

  constructor(server: ActionServer, request: object, owner: GoalOwner, terms: GoalTerms) {
    this.server = server;
    this.owner = owner;
    this.isHarmless = terms.isRepeatable;
    this.evidence = new Evidence(server, terms);
    this.listCount = server.list.count;
    const send = (): GoalHandle => server.session.transport.sendGoal(server.action, request, this);
    this.handle = isLarge(request) ? sendAfterTick(send, this) : send();
  }

  /** Whether it is still worth waiting for its cancel. */
  get isStopping(): boolean {
    return !this.isOver && this.cancellation !== undefined && this.cancellation.ageMs < this.server.session.answerMs;
  }

  /** Cancels the goal, again and again until it is no longer active. */
  stop(): void {
    if (!this.isOver) this.cancellation ??= this.startCancelling();
  }

  /** Resolves when the goal is no longer active. Rejects if its server refuses to cancel it. */
  stopped(): Promise<void> {
    this.isAwaited = true;
    const refused = this.refusal.promise.then(() => {
      throw new StopRefused(`${this.server.action.name} refused to cancel the goal`, this.over.promise);
    });
    return Promise.race([this.over.promise, refused]);
  }

  accepted(isFeedback = false): void {
    const isNews = !this.evidence.isConfirmed;
    this.evidence.heard(isFeedback);
    this.server.presence.heard();
    if (isNews) this.urge();
    this.tellAcceptance();
  }

  feedback(message: Message): void {
    this.accepted(true);
    this.cancellation?.beat();
    if (!this.isOver && this.successor === undefined) this.owner.feedback(message);
  }

  finished(status: number, result: Message): void {
    const { name } = this.server.action;
    this.server.unconfirmedStop = undefined;
    if (status === SUCCEEDED) {
      if (!this.isHarmless && (this.cancellation?.ageMs ?? 0) > CROSSING_MS) {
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

  /** A server also refuses to cancel a goal that it has just ended, so the news of that is awaited first. */
  cancelRefused(): void {
    this.refusedAt ??= this.server.session.now();
  }

  listChanged(): void {
    const { evidence, server } = this;
    // The server's own word that it has ended is the confirmation, whether or not a result follows.
    if (this.cancellation !== undefined && evidence.entry?.status === CANCELED) {
      this.end({ kind: "canceled", reason: `the goal on ${server.action.name} was canceled` });
    }
    if (this.listCount === server.list.count) return;
    this.listCount = server.list.count;
    const hadCandidates = evidence.hasCandidates;
    evidence.takeIn();
    // A goal has appeared that may well be this one, so a cancel would now be heard.
    if (this.isOver || (evidence.hasCandidates !== hadCandidates && !evidence.isConfirmed)) this.urge();
    else this.cancellation?.beat();
    this.tellAcceptance();
  }

  /** The connection is gone, and the goal may outlive it. */
  leave(reason: string): void {
    if (this.isOver || this.evidence.isLeft) return;
    this.evidence.leave();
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
    this.urge();
  }

  beat(): void {
    const { cancellation, successor, server } = this;
    const { session } = server;
    const now = session.now();
    if (this.isOver) {
      if (cancellation?.hasSlowed === false) cancellation.beat();
      if (now - this.evidence.heardAt > WATCH_MS) this.release();
      return;
    }
    if (cancellation !== undefined && cancellation.ageMs > session.answerMs + CROSSING_MS) {
      const why = session.transport.fault ?? "the cancel is repeated until it does";
      this.complain(`${server.action.name} has not confirmed the cancel, so the goal may still be active: ${why}.`);
    }
    if (now - (this.refusedAt ?? Infinity) >= REFUSAL_MS) this.tellRefusal();
    if (session.transport.fault !== undefined) return;
    if (this.evidence.verdict(cancellation !== undefined) !== undefined) server.onceLinkIsProven(this);
    if (cancellation !== undefined) cancellation.beat();
    else if (successor?.evidence.isAccepted && now - successor.evidence.sentAt >= HANDOVER_MS) this.stop();
    this.tellAcceptance();
  }

  /** Gives the goal up if the signs still say that it is inactive, and cancels it in case they are wrong. */
  conclude(): void {
    const { server, cancellation } = this;
    const verdict = this.isOver ? undefined : this.evidence.verdict(cancellation !== undefined);
    if (verdict === undefined) return;
    const isSure = verdict.listedAs !== undefined && this.evidence.isConfirmed;
    const isDead = server.death !== undefined || server.presence.node?.silentMs !== undefined;
    if (isDead && verdict.listedAs === undefined) {
      if (cancellation !== undefined) this.giveUp(`the cancel was never confirmed: ${verdict.reason}.`);
      else if (this.evidence.isAccepted && !this.isHarmless) server.unconfirmedStop = `${verdict.reason}.`;
    }
    if (!isSure) this.cancellation ??= this.startCancelling();
    this.end(verdict);
    if (this.evidence.isConfirmed) this.release();
  }

  /** Stops watching the goal, for good. */
  abandon(reason: string): void {
    if (!this.isOver) this.giveUp(`the goal on ${this.server.action.name} may still be active: ${reason}.`);
    this.end({ kind: "lost", reason });
    this.release();
  }

  private tellAcceptance(): void {
    if (this.hasToldAcceptance || !this.evidence.isAccepted) return;
    this.hasToldAcceptance = true;
    this.owner.changed();
  }

  private tellRefusal(): void {
    // The engine reports a wind-down that fails.
    this.hasComplained ||= this.isAwaited;
    this.complain(`${this.server.action.name} refused to cancel the goal.`);
    this.refusal.resolve();
  }

  private startCancelling(): Cancellation {
    const { evidence, server } = this;
    const ways: Cancellable = {
      byHandle: () => this.handle.cancel(),
      // This reaches a goal that the bridge has lost or forgotten, or that it lets only the old connection cancel.
      byUuid: () => server.cancelListed(evidence.entry?.uuid, () => this.cancelRefused()),
      isAccepted: () => evidence.isAccepted,
      isIdentified: () => evidence.isIdentified(),
      isObeyed: () => evidence.isSeenStopping && (evidence.entry !== undefined || !(this.isOver || evidence.isLeft)),
    };
    return new Cancellation(server.session, ways, this.isEnding);
  }

  /** A harmless goal, such as planning a path, ends soon. A goal that was just replaced is most likely being aborted. */
  private get isEnding(): boolean {
    const sinceReplaced = this.server.session.now() - (this.successor?.evidence.sentAt ?? -Infinity);
    return this.isHarmless || sinceReplaced < CROSSING_MS;
  }

  private urge(): void {
    if (!this.isEnding) this.cancellation?.urge();
  }

  private giveUp(message: string): void {
    if (!this.isHarmless) this.server.unconfirmedStop = message;
    this.complain(message);
  }

  private end(ending: GoalEnding): void {
    if (this.isOver) return;
    this.isOver = true;
    this.ending ??= ending;
    this.over.resolve();
    this.owner.changed();
    if (this.cancellation !== undefined) this.server.session.changed();
  }

  private release(): void {
    this.handle.forget();
    this.cancellation?.drop();
    this.server.goals.delete(this);
  }

  private complain(message: string): void {
    if (!this.hasComplained) this.owner.report(message);
    this.hasComplained = true;
  }
}
