import type { Session } from "./session.ts";
import type { Endpoint, Reply } from "./transport.ts";

const ACTIVE = 3;
/** While its servers are in use it is asked this often, for so long after the last use. */
const BUSY_PROBE_MS = 200;
const BUSY_FOR_MS = 3000;
/** A question that is open for this long is asked again, and the second gets as long again. */
const PATIENCE_MS = 200;

/** A lifecycle node. Its state says beforehand that its servers would refuse, and its silence soon shows its death. */
export class ManagedNode {
  /** Since when it has not answered. It is set only once the connection is known not to be the cause. */
  private silentSince: number | undefined;
  /** Its last answer. A node that has never given one may not be managed at all, so its silence is not a fault. */
  private state: { readonly id: number; readonly label: string } | undefined;
  private isAbsent = false;
  private readonly session: Session;
  private readonly name: string;
  private readonly service: Endpoint;
  private firstAskedAt: number | undefined;
  private askedAt = -Infinity;
  private usedAt = -Infinity;
  /** The questions since its last sign of life. */
  private questions: (() => void)[] = [];
  private doubt: { deadline: number; readonly drop: () => void } | undefined;

  constructor(session: Session, name: string) {
    this.session = session;
    this.name = name;
    this.service = { name: `${name}/get_state`, type: "lifecycle_msgs/srv/GetState" };
    this.beat();
  }

  /** Whether it has answered, or has had its time to. */
  get isSettled(): boolean {
    const { now, probeMs } = this.session;
    return this.state !== undefined || this.isAbsent || now() - (this.firstAskedAt ?? Infinity) > probeMs;
  }

  get isActive(): boolean {
    return this.state?.id === ACTIVE && this.silentSince === undefined;
  }

  get silentMs(): number | undefined {
    return this.silentSince === undefined ? undefined : this.session.now() - this.silentSince;
  }

  /** Why its servers cannot be used, if that is known. */
  get fault(): string | undefined {
    if (this.state === undefined || this.isActive) return undefined;
    if (this.silentSince !== undefined) return `its node ${this.name} has died, or does not answer`;
    return `its lifecycle node ${this.name} is ${this.state.label}, not active. Have the lifecycle manager start it`;
  }

  use(): void {
    this.usedAt = this.session.now();
  }

  /** Notes a sign that it is at work, such as feedback, which saves a question. */
  heard(): void {
    this.use();
    if (this.state?.id !== ACTIVE) return;
    this.askedAt = this.usedAt;
    this.endSilence();
  }

  beat(): void {
    const { transport, probeMs, answerMs } = this.session;
    // If the bridge cannot take goals, a call may block it, so none is made.
    if (transport.fault !== undefined || transport.goalFault !== undefined) return;
    const now = this.session.now();
    const waitedMs = now - this.askedAt;
    const open = this.questions.length;
    if (open === 0) {
      if (waitedMs >= (now - this.usedAt < BUSY_FOR_MS ? Math.min(BUSY_PROBE_MS, probeMs) : probeMs)) this.ask();
    } else if (this.state !== undefined && this.silentSince === undefined) this.pursue(now, waitedMs);
    // Each question to a dead node ties up a thread of the bridge for good.
    else if (waitedMs >= Math.min(open * probeMs, answerMs)) this.ask();
  }

  /** What was known over one connection says nothing of the next. */
  reset(): void {
    this.state = this.firstAskedAt = undefined;
    this.isAbsent = false;
    this.askedAt = -Infinity;
    this.endSilence();
  }

  /** A reply may be lost and a bridge may be slow, so it takes two questions, and a ping that has come back meanwhile. */
  private pursue(now: number, waitedMs: number): void {
    if (this.doubt === undefined && waitedMs >= PATIENCE_MS) {
      this.ask();
      const doubt = {
        deadline: Infinity,
        drop: this.session.transport.ping(() => {
          doubt.deadline = now + Math.max(PATIENCE_MS, 5 * (this.session.now() - now));
        }),
      };
      this.doubt = doubt;
    } else if (now >= (this.doubt?.deadline ?? Infinity)) {
      this.silentSince = now;
      this.session.changed();
    }
  }

  private ask(): void {
    const { transport, answerMs, now } = this.session;
    this.askedAt = now();
    this.firstAskedAt ??= this.askedAt;
    // The first two stay open, since their answers may only be late.
    if (this.questions.length > 3) this.questions.pop()?.();
    this.questions.push(transport.call(this.service, {}, answerMs, (reply) => this.take(reply)));
  }

  private take(reply: Reply): void {
    const state = "response" in reply ? reply.response.current_state : undefined;
    const isNews = state?.id !== this.state?.id || !this.isSettled;
    this.isAbsent = state === undefined;
    if (state !== undefined) {
      this.state = state;
      this.endSilence();
    }
    if (isNews) this.session.changed();
  }

  private endSilence(): void {
    const wasSilent = this.silentSince !== undefined;
    for (const drop of this.questions.splice(0)) drop();
    this.doubt?.drop();
    this.doubt = this.silentSince = undefined;
    if (wasSilent) this.session.changed();
  }
}
