import type { Tree, TreeView } from "../index.ts";
import { ActionServer } from "./goals/action-server.ts";
import { ManagedNode } from "./managed-node.ts";
import { watchNeeds } from "./needs.ts";
import { Presence } from "./presence.ts";
import { Pulse } from "./pulse.ts";
import type { Session } from "./session.ts";
import { type Timing, timingOf } from "./timing.ts";
import { Topic } from "./topic.ts";
import type { Endpoint, Qos, Transport } from "./transport.ts";

/** What any connection takes. */
export interface RosOptions extends Partial<Timing> {
  /** What goes before each name that has no leading slash, such as `/robot1`. */
  readonly namespace?: string;
}

export const CLOSED = "the connection to ROS was closed";
const FULL_NAME = /^(\/[A-Za-z_]\w*)+$/;

type Publish = ReturnType<Transport["advertise"]>;

/** A connection to ROS 2, for the `env` of any number of trees. They share its servers and its subscriptions. */
export class Ros {
  /** @internal */
  readonly session: Session;
  /** @internal What is served on this connection. Each is closed first, and awaited before the transport closes. */
  readonly servers = new Set<{ close(): Promise<void> }>();
  private readonly namespace: string;
  private readonly pulse: Pulse;
  private readonly actions = new Map<string, ActionServer>();
  private readonly services = new Map<string, Presence>();
  private readonly nodes = new Map<string, ManagedNode>();
  private readonly topics = new Map<string, Topic>();
  private readonly publishers = new Map<string, Publish>();
  private readonly learnt = new WeakSet<TreeView>();
  private readonly listeners = new Set<() => void>();
  private wasUp: boolean;
  private closing: Promise<void> | undefined;

  /** Connects over a transport of your own. `connectRosbridge` and `connectRclnodejs` call this. */
  constructor(transport: Transport, options: RosOptions = {}) {
    const timing = timingOf(options);
    this.namespace = (options.namespace ?? "").replace(/^\/?/, "/").replace(/\/$/, "");
    if (this.namespace !== "") this.fullName(this.namespace);
    this.pulse = new Pulse(timing.clock, () => this.beat());
    this.session = { ...timing, transport, now: () => this.pulse.now(), changed: () => this.changed() };
    this.wasUp = transport.fault === undefined;
    transport.open(() => this.transportChanged());
  }

  /** Why nothing can be sent now, if that is so. */
  get fault(): string | undefined {
    return this.closing === undefined ? this.session.transport.fault : CLOSED;
  }

  /** Why no goal can be sent now, if that is so: `fault`, or a bridge whose settings keep it from cancelling. */
  get goalFault(): string | undefined {
    return this.fault ?? this.session.transport.goalFault;
  }

  /** Why each of the servers that trees have asked for cannot be used now. */
  get serverFaults(): string[] {
    const presences = [...[...this.actions.values()].map(({ presence }) => presence), ...this.services.values()];
    return presences.flatMap(({ fault }) => fault ?? []);
  }

  /** A sentence for each server on which a goal may still be active. If there are any after `close`, the robot may be moving. */
  get unconfirmedStops(): string[] {
    return [...this.actions.values()].flatMap(({ unconfirmedStop, goals, action }) => {
      const isActive = [...goals].some(({ isOver, isHarmless }) => !isOver && !isHarmless);
      return unconfirmedStop ?? (isActive ? `the goal on ${action.name} has not been seen to end.` : []);
    });
  }

  /**
   * Gets ready for the first tick of `tree`: connects, learns which of its servers are there, and gives its topics a
   * moment to bring a message. It resolves even if that fails, since the nodes then fail with the reason.
   */
  async prepare(tree: Tree): Promise<void> {
    const { transport, answerMs, now } = this.session;
    this.learnt.add(tree);
    const needs = watchNeeds(this, tree);
    await this.until(() => !transport.isOpening);
    const start = now();
    await this.until(() => {
      const waitedMs = now() - start;
      return this.fault !== undefined || waitedMs > answerMs || needs.every((isReady) => isReady(waitedMs));
    });
  }

  /** Cancels the goals that are still active, waits for that up to `answerMs`, and disconnects. */
  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  /** `await using` closes the connection. */
  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  learn(tree: TreeView): void {
    if (this.learnt.has(tree)) return;
    this.learnt.add(tree);
    watchNeeds(this, tree);
  }

  /** @internal */
  action(name: string, type: string, node?: string): ActionServer {
    const server = this.share(this.actions, name, type, (action) => new ActionServer(this.session, action));
    this.manage(server.presence, node);
    return server;
  }

  /** @internal */
  service(name: string, type: string, node?: string): Presence {
    const presence = this.share(this.services, name, type, (service) => new Presence(this.session, "service", service));
    this.manage(presence, node);
    return presence;
  }

  /** @internal */
  topic(name: string, type: string, qos?: Qos): Topic {
    return this.share(this.topics, name, type, (topic) => new Topic(this.session, topic, qos));
  }

  /** @internal */
  publisher(name: string, type: string, qos?: Qos): Publish {
    return this.share(this.publishers, name, type, (topic) => this.session.transport.advertise(topic, qos));
  }

  /** @internal Calls back when the connection or a server may have changed, and on each beat. */
  listen(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  private manage(presence: Presence, node: string | undefined): void {
    if (node) presence.node ??= this.share(this.nodes, node, "", ({ name }) => new ManagedNode(this.session, name));
  }

  /** @internal */
  fullName(name: string): string {
    const full = typeof name === "string" && !name.startsWith("/") ? `${this.namespace}/${name}` : name;
    if (FULL_NAME.test(full)) return full;
    throw new TypeError(
      `${JSON.stringify(name)} is not a valid ROS name. Use letters, digits, _ and /, as in /robot1/odom.`,
    );
  }

  private share<T>(made: Map<string, T>, name: string, type: string, make: (endpoint: Endpoint) => T): T {
    const endpoint = { name: this.fullName(name), type };
    const key = `${endpoint.name} ${type}`;
    const shared = made.get(key) ?? make(endpoint);
    made.set(key, shared);
    return shared;
  }

  /** @internal */
  until(isDone: () => boolean): Promise<void> {
    return new Promise((resolve) => {
      const look = (): void => {
        if (!isDone()) return;
        stop();
        resolve();
      };
      const stop = this.listen(look);
      look();
    });
  }

  private changed(): void {
    for (const listener of this.listeners) listener();
  }

  private beat(): void {
    for (const node of this.nodes.values()) node.beat();
    for (const server of this.actions.values()) server.beat();
    for (const service of this.services.values()) service.beat();
    this.changed();
  }

  private transportChanged(): void {
    const { fault } = this.session.transport;
    if (this.wasUp !== (fault === undefined)) {
      this.wasUp = fault === undefined;
      for (const server of this.actions.values()) {
        if (fault === undefined) server.connected();
        else server.disconnected(fault);
      }
      for (const each of [...this.services.values(), ...this.nodes.values()]) each.reset();
    }
    this.beat();
  }

  private async shutDown(): Promise<void> {
    const served = Promise.all([...this.servers].map((server) => server.close()));
    const goals = [...this.actions.values()].flatMap((server) => [...server.goals]);
    for (const goal of goals) goal.withdraw(CLOSED);
    await this.until(() => !goals.some((goal) => goal.isStopping));
    for (const goal of goals) goal.abandon(CLOSED);
    await served;
    this.pulse.stop();
    await this.session.transport.close();
    this.changed();
  }
}
