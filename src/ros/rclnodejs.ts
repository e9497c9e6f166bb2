import { reasonOf } from "./reason.ts";
import { CLOSED, Ros, type RosOptions } from "./ros.ts";
import { narrow } from "./rosbridge/codec.ts";
import { RclnodejsServing } from "./serving/over-rclnodejs.ts";
import { type Timing, timingOf } from "./timing.ts";
import type { Endpoint, GoalHandle, GoalListener, Message, Qos, Reply, Transport } from "./transport.ts";

// biome-ignore lint/suspicious/noExplicitAny: rclnodejs types these by a union that it generates for each installation.
type Generated = any;

interface ClientGoalHandle {
  readonly status: number;
  isAccepted(): boolean;
  getResult(): Promise<unknown>;
  cancelGoal(): Promise<{ return_code: number }>;
}

interface ActionClient {
  isActionServerAvailable(): boolean;
  sendGoal(goal: Generated, onFeedback: (feedback: unknown) => void): Promise<ClientGoalHandle>;
  destroy(): void;
}

interface ServiceClient {
  isServiceServerAvailable(): boolean;
  sendRequest(request: Generated, onResponse: (response: unknown) => void): void;
}

/** The part of the rclnodejs module that is used. */
export interface RclnodejsModule {
  readonly ActionClient: new (node: Generated, type: Generated, name: string) => ActionClient;
  readonly QoS: new (history: Generated, depth: number, reliability: Generated, durability: Generated) => unknown;
}

/** The part of an rclnodejs node that is used. */
export interface RclnodejsNode {
  namespace(): string;
  createClient(type: Generated, name: string): ServiceClient;
  createPublisher(type: Generated, name: string, options: Generated): { publish(message: Generated): void };
  createSubscription(type: Generated, name: string, options: Generated, receive: (message: unknown) => void): unknown;
  destroyClient(client: Generated): void;
  destroyPublisher(publisher: Generated): void;
  destroySubscription(subscription: Generated): void;
}

const KEEP_LAST = 1;
const RELIABILITY = { reliable: 1, best_effort: 2 };
const DURABILITY = { transient_local: 1, volatile: 2 };
const CANCEL_REJECTED = 1;
const DISCOVERY_POLL_MS = 50;

/** A message as the other transport gives it: arrays are plain, and a `bigint` is a `number` where that is exact. */
function plain(value: unknown): Generated {
  if (typeof value === "bigint") return narrow(value);
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], plain);
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, plain(field)]));
}

class Rclnodejs implements Transport {
  readonly isOpening = false;
  fault: string | undefined;
  readonly serving: RclnodejsServing;
  private readonly rclnodejs: RclnodejsModule;
  private readonly node: RclnodejsNode;
  private readonly timing: Timing;
  private readonly clients = new Map<string, { client: unknown; madeAt: number }>();
  private readonly cleanups = new Set<() => void>();

  constructor(rclnodejs: RclnodejsModule, node: RclnodejsNode, timing: Timing) {
    this.rclnodejs = rclnodejs;
    this.node = node;
    this.timing = timing;
    this.serving = new RclnodejsServing(rclnodejs, node, timing.clock, plain);
  }

  open(): void {}

  probe(kind: "action" | "service", server: Endpoint, answer: (isPresent: boolean) => void): () => void {
    const { clock, answerMs } = this.timing;
    const look = (): void => {
      if (this.fault !== undefined) return;
      let isPresent = true;
      try {
        const { client, madeAt } = this.client(kind, server);
        isPresent =
          kind === "action"
            ? (client as ActionClient).isActionServerAvailable()
            : (client as ServiceClient).isServiceServerAvailable();
        // A new client finds nothing until discovery has run.
        if (!isPresent && clock.now() - madeAt < answerMs / 2) {
          cancel = clock.schedule(look, DISCOVERY_POLL_MS);
          return;
        }
      } catch {
        // Such as an unknown type. The goal or the call fails in the same way, and says why.
      }
      answer(isPresent);
    };
    let cancel = clock.schedule(look, 0);
    return () => cancel();
  }

  ping(answered: () => void): () => void {
    return this.timing.clock.schedule(answered, 0);
  }

  sendGoal(action: Endpoint, goal: object, given: GoalListener): GoalHandle {
    // rclnodejs keeps the feedback callback for the life of the client, so all that it holds is this one variable.
    let listener: GoalListener | undefined = given;
    let handle: ClientGoalHandle | undefined;
    let isCancelDue = false;
    const cancel = async (): Promise<void> => {
      isCancelDue = true;
      if ((await handle?.cancelGoal())?.return_code === CANCEL_REJECTED) listener?.cancelRefused();
    };
    const follow = async (): Promise<void> => {
      const client = this.client("action", action).client as ActionClient;
      const sent = await client.sendGoal(goal, (feedback) => listener?.feedback(plain(feedback)));
      if (!sent.isAccepted()) return listener?.refused("rejected");
      handle = sent;
      if (isCancelDue) cancel().catch(() => {});
      listener?.accepted();
      const result = await sent.getResult();
      handle = undefined;
      listener?.finished(sent.status, plain(result) ?? {});
    };
    follow().catch((error) => listener?.refused("unsent", reasonOf(error)));
    return {
      // A cancel that cannot be sent is repeated, and is reported if it stays unconfirmed.
      cancel: () => void cancel().catch(() => {}),
      forget() {
        listener = undefined;
      },
    };
  }

  call(service: Endpoint, request: object, _timeoutMs: number, given: (reply: Reply) => void): () => void {
    let reply: typeof given | undefined = given;
    new Promise((resolve) => {
      const client = this.client("service", service).client as ServiceClient;
      client.sendRequest(request, resolve);
    }).then(
      (response) => reply?.({ response: plain(response) }),
      (error) => reply?.({ error: reasonOf(error) }),
    );
    return () => {
      reply = undefined;
    };
  }

  subscribe({ name, type }: Endpoint, qos: Qos | undefined, receive: (message: Message) => void): () => void {
    if (this.fault !== undefined) return () => {};
    // Best effort fits every publisher, but only a reliable subscription is given a latched message.
    const options = this.options({
      reliability: qos?.durability === "transient_local" ? "reliable" : "best_effort",
      ...qos,
    });
    const subscription = this.node.createSubscription(type, name, options, (message) => receive(plain(message)));
    return this.keep(() => this.node.destroySubscription(subscription));
  }

  advertise({ name, type }: Endpoint, qos: Qos | undefined): (message: object) => string | undefined {
    const publisher = this.node.createPublisher(type, name, this.options(qos));
    this.keep(() => this.node.destroyPublisher(publisher));
    return (message) => {
      try {
        return void publisher.publish(message);
      } catch (error) {
        return `the message could not be published on ${name}: ${reasonOf(error)}`;
      }
    };
  }

  async close(): Promise<void> {
    this.fault = CLOSED;
    for (const cleanup of this.cleanups) cleanup();
  }

  private options({ reliability = "reliable", durability = "volatile", depth = 10 }: Qos = {}): object {
    return { qos: new this.rclnodejs.QoS(KEEP_LAST, depth, RELIABILITY[reliability], DURABILITY[durability]) };
  }

  /** Returns a function that runs `cleanup` once. `close` calls it if nobody has. */
  private keep(cleanup: () => void): () => void {
    const once = (): void => {
      if (this.cleanups.delete(once)) cleanup();
    };
    this.cleanups.add(once);
    return once;
  }

  private client(kind: "action" | "service", { name, type }: Endpoint): { client: unknown; madeAt: number } {
    const { node, clients } = this;
    const key = `${name} ${type}`;
    let made = clients.get(key);
    if (made === undefined) {
      const client =
        kind === "action" ? new this.rclnodejs.ActionClient(node, type, name) : node.createClient(type, name);
      this.keep(() => ("destroy" in client ? client.destroy() : node.destroyClient(client)));
      made = { client, madeAt: this.timing.clock.now() };
      clients.set(key, made);
    }
    return made;
  }
}

/**
 * Connects through a node of rclnodejs, given with the module itself. The node stays yours: spin it, and destroy it
 * after `ros.close()`. Names without a leading slash are in the node's namespace.
 */
export function connectRclnodejs(rclnodejs: RclnodejsModule, node: RclnodejsNode, options: RosOptions = {}): Ros {
  return new Ros(new Rclnodejs(rclnodejs, node, timingOf(options)), { namespace: node.namespace(), ...options });
}
