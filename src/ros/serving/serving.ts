import { ABORTED, CANCELED, SUCCEEDED } from "../goals/goal-list.ts";
import type { Endpoint, Message } from "../transport.ts";

/** The statuses of `action_msgs/msg/GoalStatus` that end a goal. */
export const END_STATUS = { succeeded: SUCCEEDED, canceled: CANCELED, aborted: ABORTED } as const;

export type EndStatus = keyof typeof END_STATUS;

/** Whoever sent a goal. Once the connection that brought the goal is lost, nothing reaches them. */
export interface GoalSender {
  feedback(message: object): void;
  /** To be called once. A goal is `canceled` only if that was asked for. */
  end(status: EndStatus, result: object): void;
}

/** What a transport asks of an action's server. Neither method throws. */
export interface GoalHandler {
  /** `undefined` accepts the goal. An object rejects it, and is sent as its result by a transport that cannot reject. */
  reject(goal: Message): object | undefined;
  /** Returns the function that hears of a cancel. */
  start(goal: Message, sender: GoalSender): () => void;
}

/** The part of a transport that serves. An offer lasts across reconnections, until the function that it returns is called. */
export interface Serving {
  offerAction(action: Endpoint, handler: GoalHandler): () => void;
  /** `answer` neither throws nor rejects. */
  offerService(service: Endpoint, answer: (request: Message) => object | Promise<object>): () => void;
}
