import type { ManagedNode } from "./managed-node.ts";
import type { Session } from "./session.ts";
import type { Endpoint } from "./transport.ts";

/** A server that was there is absent after so many such answers in a row. */
const MISSES = 3;

/** Whether a server is there, kept fresh by asking. */
export class Presence {
  state: "unknown" | "present" | "absent" | "silent" = "unknown";
  /** The lifecycle node that it belongs to, if one was named. */
  node: ManagedNode | undefined;
  readonly server: Endpoint;
  private readonly session: Session;
  private readonly kind: "action" | "service";
  private askedAt = -Infinity;
  private hasAnswered = false;
  private misses = 0;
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

  /** Whether enough is known to send to it, or to refuse. */
  get isSettled(): boolean {
    return this.fault !== undefined || (this.state !== "unknown" && this.node?.isSettled !== false);
  }

  /** Why the server cannot be used, if that is known. */
  get fault(): string | undefined {
    const { kind, state, server, node } = this;
    const subject = `the ${kind === "action" ? "action server" : kind} ${server.name}`;
    if (node?.fault !== undefined) return `${subject} cannot be used: ${node.fault}`;
    if (state === "absent") return `${subject} is absent`;
    if (state !== "silent" || kind !== "action") return undefined;
    return `${subject} does not answer${(!this.hasAnswered && this.session.transport.silenceHint?.(server)) || ""}`;
  }

  beat(): void {
    const { session } = this;
    const { transport, answerMs } = session;
    if (transport.fault !== undefined || (this.kind === "action" && transport.goalFault !== undefined)) return;
    // One question to a lifecycle node is enough for all of its servers.
    if (this.state === "present" && this.dropQuestion === undefined && this.node?.isActive) return;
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
      this.hasAnswered = true;
      this.misses = isPresent || wasHeardMeanwhile ? 0 : this.misses + 1;
      // A bridge also says that a server does not exist when its discovery is slow.
      if (this.misses === 0) this.become("present");
      else if (this.misses >= MISSES || this.state !== "present") this.become("absent");
    });
  }

  /** Notes a sign of life, such as feedback. A server that is busy with a goal may give only those. */
  heard(): void {
    this.unansweredSince = undefined;
    this.misses = 0;
    this.node?.heard();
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
