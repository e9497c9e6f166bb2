import type { Serving } from "./serving/serving.ts";

/** A ROS message as plain data. Annotate a callback's parameter to give it an exact type. */
// biome-ignore lint/suspicious/noExplicitAny: the fields are defined on the robot, where the compiler cannot see them.
export type Message = Record<string, any>;

/** A topic's quality of service. */
export interface Qos {
  readonly reliability?: "reliable" | "best_effort";
  readonly durability?: "volatile" | "transient_local";
  readonly depth?: number;
}

/** Best effort fits every publisher, but only a reliable subscription is given a latched message. */
export function fullQos(qos: Qos | undefined, role: "publisher" | "subscription"): Required<Qos> {
  const { durability = "volatile", depth = 10 } = qos ?? {};
  const usual = role === "publisher" || durability === "transient_local" ? "reliable" : "best_effort";
  return { reliability: qos?.reliability ?? usual, durability, depth };
}

/** An action, a service or a topic: its full name, and its type such as `std_msgs/msg/String`. */
export interface Endpoint {
  readonly name: string;
  readonly type: string;
}

/** A service's response, or why there is none. */
export type Reply = { readonly response: Message } | { readonly error: string };

/** What a transport tells of a goal. It may tell nothing at all. */
export interface GoalListener {
  accepted(): void;
  feedback(message: Message): void;
  /** `status` is that of `action_msgs/msg/GoalStatus`. */
  finished(status: number, result: Message): void;
  /** The goal never started: the server rejected it, or it could not be sent. */
  refused(kind: "rejected" | "unsent", detail?: string): void;
  cancelRefused(): void;
}

/** A goal that was sent. */
export interface GoalHandle {
  /** Asks the server to cancel this goal alone. It may be called at any time, and more than once. */
  cancel(): void;
  /** Lets go of the listener. */
  forget(): void;
}

/**
 * One way to reach ROS 2. A transport only carries messages: `Ros` keeps the deadlines. No method calls
 * back before it has returned. The function that a method returns stops its callbacks.
 */
export interface Transport {
  /** Whether the first attempt to connect is still under way. */
  readonly isOpening: boolean;
  /** Why nothing can be sent now. */
  readonly fault: string | undefined;
  /** Why no goal may be sent, although all else may. */
  readonly goalFault?: string | undefined;
  /** Absent if this transport cannot serve. */
  readonly serving?: Serving;
  /** Starts to connect. `changed` is called whenever one of the three properties has changed. */
  open(changed: () => void): void;
  /** Asks whether a server is there. A server that has just died may give no answer. */
  probe(kind: "action" | "service", server: Endpoint, answer: (isPresent: boolean) => void): () => void;
  /** What else might keep a server's answers away, as a sentence after a full stop. */
  silenceHint?(server: Endpoint): string;
  /** Calls back once the connection has shown that it still carries messages, so that a silence is the robot's. */
  ping(answered: () => void): () => void;
  sendGoal(action: Endpoint, goal: object, listener: GoalListener): GoalHandle;
  call(service: Endpoint, request: object, timeoutMs: number, reply: (reply: Reply) => void): () => void;
  /** A subscription lasts across reconnections. Each new one is given a latched message again. */
  subscribe(topic: Endpoint, qos: Qos | undefined, receive: (message: Message) => void): () => void;
  /** Returns the function that publishes, which gives the reason if it could not. */
  advertise(topic: Endpoint, qos: Qos | undefined): (message: object) => string | undefined;
  close(): Promise<void>;
}
