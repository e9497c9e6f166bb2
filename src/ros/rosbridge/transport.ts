import { cancelRequest } from "../goals/action-server.ts";
import { readStatusList, STATUS_TYPE } from "../goals/status-cdr.ts";
import { Ros, type RosOptions } from "../ros.ts";
import { RosbridgeServing } from "../serving/over-rosbridge.ts";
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
import { encode } from "./codec.ts";
import { Link, type OpenSocket, openWebSocket } from "./link.ts";
import { readSettings, type Settings, settingsRequest, unansweredHint } from "./settings.ts";

/** What `connectRosbridge` takes. */
export interface RosbridgeOptions extends RosOptions {
  /** The bridge's own node, whose settings are read; `/rosbridge_websocket` unless given. */
  readonly bridgeNode?: string;
  /** Makes each WebSocket, for one that needs headers or certificates. */
  readonly openSocket?: OpenSocket;
}

/** A goal or a call that awaits frames. */
interface Exchange {
  id: string;
  readonly frame: Message;
  receive(frame: Message): void;
  /** Whether it may be sent once more. */
  mayRepeat: boolean;
}

const SERVICE_LIST = { name: "/rosapi/services", type: "rosapi_msgs/srv/Services" };
const ABSENT = /does not exist/;
/** Two threads of a bridge that are the first to use a type can both fail. Nothing was sent then, so it is safe to try again. */
const TYPE_RACE = /not an instance of 'capsule'|PyCapsule/;

/** Odd bytes only: a UUID of zeros would cancel every client's goals. */
const randomBytes = (): number[] => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte | 1);

const isMessage = (value: unknown): value is Message => typeof value === "object" && value !== null;

/** A bridge that reads `qos` wants a depth with it. Older ones follow the publishers. */
const profile = (qos: Qos | undefined, role: "publisher" | "subscription") =>
  qos && { history: "keep_last", ...fullQos(qos, role) };

class Rosbridge implements Transport {
  isOpening = true;
  fault: string | undefined;
  readonly serving = new RosbridgeServing((frame) => this.send(frame));
  private readonly url: string;
  /** The URL without a password or a token, for messages. */
  private readonly address: string;
  private readonly options: RosbridgeOptions;
  private readonly timing: Timing;
  private readonly settingsRequest: ReturnType<typeof settingsRequest>;
  private link: Link | undefined;
  private settings: Settings | undefined;
  private cancelSettingsDeadline: (() => void) | undefined;
  /** All the connections of a bridge share one set of goal ids. */
  private readonly idPrefix = `tickwood-${randomBytes()
    .map((byte) => byte.toString(16))
    .join("")}-`;
  private ids = 0;
  private readonly exchanges = new Map<string, Exchange>();
  private readonly subscriptions = new Map<string, { frame: object; receivers: Set<(message: Message) => void> }>();
  private readonly advertisements: object[] = [];
  private hasServiceList = true;
  /** The probes that share the open call for the list of services. */
  private listWaiters: Set<(services: unknown) => void> | undefined;

  constructor(url: string, options: RosbridgeOptions) {
    if (!/^wss?:\/\//i.test(url) || !URL.canParse(url)) {
      throw new TypeError(`The address of a rosbridge is like ws://localhost:9090, not "${url}".`);
    }
    this.url = url;
    this.address = new URL(url).origin;
    this.options = options;
    this.timing = timingOf(options);
    this.settingsRequest = settingsRequest(options.bridgeNode ?? "/rosbridge_websocket");
    this.fault = `the connection to ${this.address} is not up yet. Await ros.prepare(tree) before the first tick`;
  }

  get goalFault(): string | undefined {
    return this.settings?.goalFault;
  }

  open(changed: () => void): void {
    const { clock, answerMs, probeMs } = this.timing;
    const settle = (fault: string | undefined): void => {
      this.cancelSettingsDeadline?.();
      this.fault = fault;
      this.isOpening = false;
      changed();
    };
    const adopt = (reply: Reply): void => {
      if (this.settings !== undefined && "error" in reply) return;
      this.settings = readSettings(reply);
      settle(undefined);
    };
    /** Whether the socket is open, and nothing has come over it yet. */
    let isUnanswered = false;
    let dropQuestion: (() => void) | undefined;
    const askForSettings = (): void => {
      dropQuestion?.();
      dropQuestion = this.ping(adopt);
    };
    this.link = new Link(this.url, this.options.openSocket ?? openWebSocket, this.timing, {
      opened: () => {
        isUnanswered = true;
        askForSettings();
        // By then the link has dropped a bridge that says nothing at all.
        this.cancelSettingsDeadline = clock.schedule(() => adopt({ error: "no answer" }), answerMs + 2 * probeMs);
        for (const { frame } of this.subscriptions.values()) this.send(frame);
        for (const frame of this.advertisements) this.send(frame);
        this.serving.opened();
      },
      received: (frame) => {
        isUnanswered = false;
        this.receive(frame);
        this.serving.receive(frame);
      },
      // A bridge whose calls block says nothing until the open one returns, and that has a deadline of its own.
      isBusy: () =>
        this.settings?.callsBlock === true &&
        [...this.exchanges.values()].some(({ frame }) => frame.args !== this.settingsRequest[1]),
      quiet: askForSettings,
      lost: (reason) => {
        const hint = isUnanswered ? `. ${unansweredHint(this.settingsRequest[0])}` : "";
        isUnanswered = false;
        this.exchanges.clear();
        this.settings = this.listWaiters = undefined;
        this.hasServiceList = true;
        settle(`the connection to ${this.address} is down (${reason})${hint}`);
      },
    });
  }

  probe(kind: "action" | "service", { name }: Endpoint, answer: (isPresent: boolean) => void): () => void {
    // rosapi does not list the services of an action.
    const action = kind === "action" ? name : /^(.+)\/_action\/cancel_goal$/.exec(name)?.[1];
    if (action === undefined) return this.probeService(name, answer);
    // To cancel a goal that does not exist does no harm, and only a live server answers.
    return this.call(...cancelRequest(action, randomBytes()), this.timing.answerMs, (reply) => {
      if ("response" in reply || ABSENT.test(reply.error)) answer("response" in reply);
    });
  }

  silenceHint({ name }: Endpoint): string {
    return `. If the bridge has a services_glob, that must allow ${name}/_action/cancel_goal`;
  }

  /** Browsers have no WebSocket ping, and any bridge answers this call. */
  ping(answered: (reply: Reply) => void): () => void {
    return this.call(...this.settingsRequest, this.timing.answerMs, answered);
  }

  sendGoal({ name: action, type }: Endpoint, args: object, listener: GoalListener): GoalHandle {
    const frame = { op: "send_action_goal", action, action_type: type, args, feedback: true };
    const exchange = this.begin(frame, ({ op, values, result, status }) => {
      if (op === "action_feedback") listener.feedback(isMessage(values) ? values : {});
      else if (result === true) listener.finished(status, isMessage(values) ? values : {});
      else if (/goal was rejected/i.test(values)) listener.refused("rejected");
      else listener.refused("unsent", String(values));
    });
    return {
      cancel: () => {
        exchange.mayRepeat = false;
        this.send({ op: "cancel_action_goal", id: exchange.id, action });
      },
      forget: () => this.exchanges.delete(exchange.id),
    };
  }

  call({ name: service }: Endpoint, args: object, timeoutMs: number, reply: (reply: Reply) => void): () => void {
    // A newer bridge gives up after 5 s unless it is told otherwise; 0 is no limit.
    const timeout = Number.isFinite(timeoutMs) ? timeoutMs / 1000 : 0;
    const exchange = this.begin({ op: "call_service", service, args, timeout }, ({ result, values }) => {
      reply(result === true ? { response: isMessage(values) ? values : {} } : { error: String(values) });
    });
    return () => this.exchanges.delete(exchange.id);
  }

  subscribe({ name: topic, type }: Endpoint, qos: Qos | undefined, receive: (message: Message) => void): () => void {
    const id = this.idPrefix + topic;
    const subscription = this.subscriptions.get(topic) ?? {
      frame: {
        op: "subscribe",
        id,
        topic,
        type,
        qos: profile(qos, "subscription"),
        ...(type === STATUS_TYPE && { compression: "cbor-raw" }),
      },
      receivers: new Set(),
    };
    this.subscriptions.set(topic, subscription);
    subscription.receivers.add(receive);
    this.send(subscription.frame);
    return () => {
      if (!subscription.receivers.delete(receive) || subscription.receivers.size > 0) return;
      this.subscriptions.delete(topic);
      this.send({ op: "unsubscribe", id, topic });
    };
  }

  advertise({ name: topic, type }: Endpoint, qos: Qos | undefined): (message: object) => undefined {
    const frame = {
      op: "advertise",
      topic,
      type,
      latch: qos?.durability === "transient_local",
      qos: profile(qos, "publisher"),
    };
    this.advertisements.push(frame);
    this.send(frame);
    return (msg) => void this.send({ op: "publish", topic, msg });
  }

  async close(): Promise<void> {
    this.cancelSettingsDeadline?.();
    this.isOpening = false;
    this.fault = `the connection to ${this.address} was closed`;
    await this.link?.close();
  }

  private send(frame: object): void {
    this.link?.send(encode(frame));
  }

  private begin(frame: Message, receive: Exchange["receive"]): Exchange {
    const exchange = { id: "", frame, receive, mayRepeat: true };
    this.transmit(exchange);
    return exchange;
  }

  private transmit(exchange: Exchange): void {
    exchange.id = this.idPrefix + this.ids++;
    this.send({ ...exchange.frame, id: exchange.id });
    this.exchanges.set(exchange.id, exchange);
  }

  private receive(frame: Message): void {
    const { op, id } = frame;
    if (op === "publish") {
      const receivers = isMessage(frame.msg) ? this.subscriptions.get(frame.topic)?.receivers : undefined;
      const message = frame.msg?.bytes instanceof Uint8Array ? readStatusList(frame.msg.bytes) : frame.msg;
      for (const receive of [...(receivers ?? [])]) receive(message);
      return;
    }
    const exchange = this.exchanges.get(id);
    if (op === "action_feedback") {
      if (exchange !== undefined) exchange.receive(frame);
      // A goal that was given up for dead is alive after all.
      else if (String(id).startsWith(this.idPrefix)) this.send({ op: "cancel_action_goal", id, action: frame.action });
    } else if (exchange !== undefined && (op === "action_result" || op === "service_response")) {
      this.exchanges.delete(id);
      if (frame.result === false && exchange.mayRepeat && TYPE_RACE.test(frame.values)) {
        exchange.mayRepeat = false;
        this.transmit(exchange);
      } else exchange.receive(frame);
    }
  }

  /** A service cannot be tried without calling it. So without rosapi's list, it counts as present. */
  private probeService(name: string, answer: (isPresent: boolean) => void): () => void {
    const isHidden = name.includes("/_");
    const waiter = (services: unknown) => answer(!Array.isArray(services) || isHidden || services.includes(name));
    const waiters = this.listWaiters ?? new Set();
    waiters.add(waiter);
    if (this.listWaiters === undefined) {
      this.listWaiters = waiters;
      const tell = (reply?: Reply): void => {
        this.listWaiters = undefined;
        if (reply !== undefined && "error" in reply && ABSENT.test(reply.error)) this.hasServiceList = false;
        for (const each of waiters) each(reply !== undefined && "response" in reply && reply.response.services);
      };
      // A call that gets no answer would stop a bridge whose calls block.
      const mayAsk = this.hasServiceList && !this.settings?.callsBlock;
      if (mayAsk) this.call(SERVICE_LIST, {}, this.timing.answerMs, tell);
      else queueMicrotask(tell);
    }
    return () => {
      waiters.delete(waiter);
      if (this.listWaiters === waiters && waiters.size === 0) this.listWaiters = undefined;
    };
  }
}

/**
 * Connects to a rosbridge server at `url`, such as `ws://localhost:9090`, and again whenever the connection is lost.
 * It returns at once: await `ros.prepare(tree)` before the first tick, and `ros.close()` at the end.
 */
export function connectRosbridge(url: string, options: RosbridgeOptions = {}): Ros {
  return new Ros(new Rosbridge(url, options), options);
}
