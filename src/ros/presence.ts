import type { Session } from "./session.ts";
import type { Endpoint } from "./transport.ts";

/** Whether a server is there, kept fresh by asking. */
export class Presence {
  state: "unknown" | "present" | "absent" | "silent" = "unknown";
  readonly server: Endpoint;
  private readonly session: Session;
  private readonly kind: "action" | "service";
  private askedAt = -Infinity;
  /** When the oldest question since the last sign of life was asked. */
  private unansweredSince: number | undefined;
  private dropQuestion: (() => void) | undefined;

  constructor(session: Session, kind: "action" | "service", server: Endpoint) {
    this.session = session;
    this.kind = kind;
    this.server = server;
    this.beat();
  }

  /** How long the server has neither answered nor given another sign of life. */
  get silentMs(): number {
    return this.unansweredSince === undefined ? 0 : this.session.now() - this.unansweredSince;
  }

  /** Why the server cannot be used, if that is known. */
  get fault(): string | undefined {
    const { kind, state, server } = this;
    if (state === "absent") return `the ${kind === "action" ? "action server" : kind} ${server.name} is absent`;
    return state === "silent" && kind === "action" ? `the action server ${server.name} does not answer` : undefined;
  }

  beat(): void {
    const { session } = this;
    const { transport, answerMs } = session;
    if (transport.fault !== undefined || (this.kind === "action" && transport.goalFault !== undefined)) return;
    if (this.silentMs >= answerMs) this.become("silent");
    // Each question to a dead server ties up a thread of the bridge for good, so only one is open at a time.
    const now = session.now();
    if (now - this.askedAt < (this.dropQuestion === undefined ? session.probeMs : answerMs)) return;
    this.dropQuestion?.();
    this.askedAt = now;
    this.unansweredSince ??= now;
    this.dropQuestion = transport.probe(this.kind, this.server, (isPresent) => {
      const wasHeardMeanwhile = this.unansweredSince === undefined;
      this.dropQuestion = this.unansweredSince = undefined;
      this.become(isPresent || wasHeardMeanwhile ? "present" : "absent");
    });
  }

  /** Notes a sign of life, such as feedback. A server that is busy with a goal may give only those. */
  heard(): void {
    this.unansweredSince = undefined;
    this.become("present");
  }

  /** What was known over one connection says nothing of the next. */
  reset(): void {
    this.dropQuestion?.();
    this.dropQuestion = this.unansweredSince = undefined;
    this.askedAt = -Infinity;
    this.state = "unknown";
  }

  private become(state: Presence["state"]): void {
    if (this.state === state) return;
    this.state = state;
    this.session.changed();
  }
}
