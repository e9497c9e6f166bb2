import type { Session } from "./session.ts";
import type { Endpoint, Message, Qos } from "./transport.ts";

/** One subscription, which every node of a connection shares, and its latest message. */
export class Topic {
  readonly name: string;
  latest: Message | undefined;
  /** Called for each message. */
  readonly listeners = new Set<(message: Message) => void>();
  /** The trees that the next message wakes. */
  readonly sleepers = new Set<{ wake(): void }>();
  private readonly session: Session;
  private receivedAt = -Infinity;

  constructor(session: Session, topic: Endpoint, qos: Qos | undefined) {
    this.name = topic.name;
    this.session = session;
    session.transport.subscribe(topic, qos, (message) => {
      const isFirst = this.latest === undefined;
      this.latest = message;
      this.receivedAt = session.clock.now();
      for (const listener of this.listeners) listener(message);
      for (const tree of this.sleepers) tree.wake();
      this.sleepers.clear();
      if (isFirst) session.changed();
    });
  }

  /** Why the latest message cannot be relied on. Its age counts from its arrival, so no two clocks need agree. */
  fault(maxAgeMs: number): string | undefined {
    const { transport, clock } = this.session;
    if (transport.fault !== undefined) return transport.fault;
    if (this.latest === undefined) return `no message has come on ${this.name}`;
    const ageMs = clock.now() - this.receivedAt;
    if (ageMs <= maxAgeMs) return undefined;
    return `the last message on ${this.name} is older than ${maxAgeMs} ms`;
  }
}
