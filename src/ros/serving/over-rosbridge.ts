import type { Endpoint, Message } from "../transport.ts";
import { END_STATUS, type GoalHandler, type GoalSender, type Serving } from "./serving.ts";

type Send = (frame: object) => void;

interface Offer {
  readonly advertisement: object;
  receive(frame: Message, send: Send): void;
}

/** Serves through a bridge, which accepts every goal and every cancel on our behalf. */
export class RosbridgeServing implements Serving {
  private readonly send: Send;
  private readonly actions = new Map<string, Offer>();
  private readonly services = new Map<string, Offer>();
  /** By goal id. Each socket has a map of its own, since the bridge counts its ids from 1 again. */
  private cancels = new Map<string, () => void>();

  constructor(send: Send) {
    this.send = send;
  }

  /** To be called for each new socket. */
  opened(): void {
    this.cancels = new Map();
    for (const { advertisement } of [...this.actions.values(), ...this.services.values()]) this.send(advertisement);
  }

  /** To be called for each frame. */
  receive(frame: Message): void {
    const { op } = frame;
    if (op === "cancel_action_goal") this.cancels.get(frame.id)?.();
    else if (op === "send_action_goal") this.actions.get(frame.action)?.receive(frame, this.replier());
    else if (op === "call_service") this.services.get(frame.service)?.receive(frame, this.replier());
  }

  offerAction({ name: action, type }: Endpoint, handler: GoalHandler): () => void {
    return this.offer(this.actions, "action", action, type, ({ id, args = {} }, send) => {
      const { cancels } = this;
      let isOver = false;
      const sender: GoalSender = {
        feedback: (values) => send({ op: "action_feedback", id, action, values }),
        end(status, values) {
          isOver = true;
          cancels.delete(id);
          // With `result: false` the bridge would drop the values.
          send({ op: "action_result", id, action, values, status: END_STATUS[status], result: true });
        },
      };
      const rejection = handler.reject(args);
      if (rejection !== undefined) return sender.end("aborted", rejection);
      const cancel = handler.start(args, sender);
      if (!isOver) cancels.set(id, cancel);
    });
  }

  offerService({ name: service, type }: Endpoint, answer: (request: Message) => object | Promise<object>): () => void {
    return this.offer(this.services, "service", service, type, async ({ id, args = {} }, send) => {
      send({ op: "service_response", id, service, values: await answer(args), result: true });
    });
  }

  /** Drops a reply after a reconnection, since another request may have the same id by then. */
  private replier(): Send {
    const { cancels } = this;
    return (frame) => {
      if (this.cancels === cancels) this.send(frame);
    };
  }

  private offer(
    offers: Map<string, Offer>,
    kind: "action" | "service",
    name: string,
    type: string,
    receive: Offer["receive"],
  ): () => void {
    const advertisement = { op: `advertise_${kind}`, [kind]: name, type };
    offers.set(name, { advertisement, receive });
    this.send(advertisement);
    return () => {
      if (offers.delete(name)) this.send({ op: `unadvertise_${kind}`, [kind]: name });
    };
  }
}
