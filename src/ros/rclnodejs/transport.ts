import { messageOf } from "../../model/text.ts";
import type { Codec } from "../cdr.ts";
import { CANCEL_REJECTED } from "../goals/action-server.ts";
import { CLOSED, Ros, type RosOptions } from "../ros.ts";
import { narrow } from "../rosbridge/codec.ts";
import { RclnodejsServing } from "../serving/over-rclnodejs.ts";
import { type Timing, timingOf } from "../timing.ts";
import {
  type Endpoint,
  fullQos,
  type GoalHandle,
  type GoalListener,
  type Message,
  type Qos,
  type Reply,
  type Transport,
} from "../transport.ts";
import { codecFor, type Generated, leanAction, leanService, type Serializer, serializerOf } from "./lean-types.ts";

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
export interface RclnodejsModule extends Partial<Serializer> {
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
const DISCOVERY_POLL_MS = 50;

/** Makes a message as the other transport gives it: arrays are plain, and a `bigint` is a `number` where that is exact. */
function plain(value: unknown): Generated {
  if (typeof value === "bigint") return narrow(value);
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return Array.from(value as unknown as unknown[], plain);
  for (const name in value) {
    const field = (value as Message)[name];
    if (typeof field === "object" || typeof field === "bigint") (value as Message)[name] = plain(field);
  }
  return value;
}

interface Link {
  listener: GoalListener | undefined;
}

/** rclnodejs keeps a feedback callback for the life of its client, so this one is made where it can hold nothing else. */
function relayTo(link: Link): (feedback: unknown) => void {
  return (feedback) => link.listener?.feedback(plain(feedback));
}

class Rclnodejs implements Transport {
  readonly isOpening = false;
  fault: string | undefined;
  readonly serving: RclnodejsServing;
  private readonly rclnodejs: RclnodejsModule;
  private readonly serializer: Serializer | undefined;
  private readonly node: RclnodejsNode;
  private readonly timing: Timing;
  private readonly clients = new Map<string, { client: unknown; madeAt: number }>();
  private readonly cleanups = new Set<() => void>();

  constructor(rclnodejs: RclnodejsModule, node: RclnodejsNode, timing: Timing) {
    this.rclnodejs = rclnodejs;
    this.serializer = serializerOf(rclnodejs);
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
    const link: Link = { listener: given };
    let handle: ClientGoalHandle | undefined;
    let isCancelDue = false;
    const cancel = async (): Promise<void> => {
      isCancelDue = true;
      if ((await handle?.cancelGoal())?.return_code === CANCEL_REJECTED) link.listener?.cancelRefused();
    };
    const follow = async (): Promise<void> => {
      const client = this.client("action", action).client as ActionClient;
      const sent = await client.sendGoal(goal, relayTo(link));
      if (!sent.isAccepted()) return link.listener?.refused("rejected");
      handle = sent;
      if (isCancelDue) cancel().catch(() => {});
      link.listener?.accepted();
      const result = await sent.getResult();
      handle = undefined;
      link.listener?.finished(sent.status, plain(result) ?? {});
    };
    follow().catch((error) => link.listener?.refused("unsent", messageOf(error)));
    return {
      // A cancel that cannot be sent is repeated, and is reported if it stays unconfirmed.
      cancel: () => void cancel().catch(() => {}),
      forget() {
        link.listener = undefined;
      },
    };
  }

  call(service: Endpoint, request: object, _timeoutMs: number, given: (reply: Reply) => void): () => void {
    let reply: typeof given | undefined = given;
    const exchange = async (): Promise<Message> => {
      const client = this.client("service", service).client as ServiceClient;
      // A request that is sent before its server has been found is lost.
      while (reply !== undefined && !client.isServiceServerAvailable()) {
        await new Promise<void>((resolve) => this.timing.clock.schedule(resolve, DISCOVERY_POLL_MS));
        if (this.fault !== undefined) throw new Error(this.fault);
      }
      return new Promise((resolve) => reply && client.sendRequest(request, resolve as never));
    };
    exchange().then(
      (response) => reply?.({ response: plain(response) }),
      (error) => reply?.({ error: messageOf(error) }),
    );
    return () => {
      reply = undefined;
    };
  }

  subscribe({ name, type }: Endpoint, qos: Qos | undefined, receive: (message: Message) => void): () => void {
    if (this.fault !== undefined) return () => {};
    const options = this.options(fullQos(qos, "subscription"));
    const codec = this.codec(type);
    const subscription = this.node.createSubscription(
      type,
      name,
      { ...options, isRaw: codec !== undefined },
      (message) => receive(codec === undefined ? plain(message) : codec.read(message as Uint8Array)),
    );
    return this.keep(() => this.node.destroySubscription(subscription));
  }

  advertise({ name, type }: Endpoint, qos: Qos | undefined): (message: object) => string | undefined {
    const publisher = this.node.createPublisher(type, name, this.options(fullQos(qos, "publisher")));
    const codec = this.codec(type);
    this.keep(() => this.node.destroyPublisher(publisher));
    return (message) => {
      try {
        return void publisher.publish(codec === undefined ? message : Buffer.from(codec.write(message)));
      } catch (error) {
        return `the message could not be published on ${name}: ${messageOf(error)}`;
      }
    };
  }

  async close(): Promise<void> {
    this.fault = CLOSED;
    for (const cleanup of this.cleanups) cleanup();
  }

  private codec(type: string): Codec | undefined {
    return this.serializer && codecFor(this.serializer.require(type));
  }

  private options({ reliability, durability, depth }: Required<Qos>): object {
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
    const { node, clients, serializer } = this;
    const key = `${name} ${type}`;
    let made = clients.get(key);
    if (made === undefined) {
      const lean = serializer
        ? (kind === "action" ? leanAction : leanService)(serializer, serializer.require(type))
        : type;
      const client =
        kind === "action" ? new this.rclnodejs.ActionClient(node, lean, name) : node.createClient(lean, name);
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
