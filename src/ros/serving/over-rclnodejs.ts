import type { Clock } from "../../index.ts";
import { messageOf } from "../../model/text.ts";
import type { Endpoint, Message } from "../transport.ts";
import type { EndStatus, GoalHandler, Serving } from "./serving.ts";

interface ServerGoalHandle {
  publishFeedback(feedback: object): void;
  succeed(): void;
  canceled(): void;
  abort(): void;
}

interface ActionServer {
  readonly typeClass: { readonly Result: new (result?: object) => object };
  destroy(): void;
}

interface Module {
  readonly ActionServer: new (
    node: Node,
    type: string,
    name: string,
    execute: (handle: ServerGoalHandle) => Promise<object>,
    onGoal: (goal: unknown) => number,
    onAccepted: undefined,
    onCancel: (handle: ServerGoalHandle) => number,
  ) => ActionServer;
}

interface Node {
  createService(type: string, name: string, answer: (request: unknown) => object | Promise<object>): unknown;
  destroyService(service: unknown): void;
}

const REJECT = 1;
const ACCEPT = 2;
const ENDERS = { succeeded: "succeed", canceled: "canceled", aborted: "abort" } as const;

/** Serves through a node of rclnodejs. */
export class RclnodejsServing implements Serving {
  private readonly rclnodejs: Module;
  private readonly node: Node;
  private readonly clock: Clock;
  private readonly plain: (message: unknown) => Message;

  /** `plain` converts a message that has arrived. */
  constructor(rclnodejs: object, node: object, clock: Clock, plain: (message: unknown) => Message) {
    this.rclnodejs = rclnodejs as Module;
    this.node = node as Node;
    this.clock = clock;
    this.plain = plain;
  }

  offerAction({ name, type }: Endpoint, handler: GoalHandler): () => void {
    const cancels = new WeakMap<ServerGoalHandle, () => void>();
    /** A goal is executed within the call that accepts it. */
    let goal: Message;
    const onGoal = (received: unknown): number => {
      goal = this.plain(received);
      return handler.reject(goal) === undefined ? ACCEPT : REJECT;
    };
    const execute = (handle: ServerGoalHandle): Promise<object> =>
      new Promise((resolve) => {
        const cancel = handler.start(goal, {
          feedback: (message) => handle.publishFeedback(message),
          // rclnodejs notes a cancel some microtasks after it has told of it, and throws if the goal has ended by then.
          end: (status, result) => void this.clock.schedule(() => resolve(finish(handle, status, result)), 0),
        });
        cancels.set(handle, cancel);
      });
    const finish = (handle: ServerGoalHandle, status: EndStatus, values: object): object => {
      const { Result } = server.typeClass;
      try {
        const result = new Result(values);
        handle[ENDERS[status]]();
        return result;
      } catch (error) {
        // rclnodejs aborts a goal that was left active.
        console.warn(`tickwood: The result of ${name} could not be sent: ${messageOf(error)}`);
        return new Result();
      }
    };
    const onCancel = (handle: ServerGoalHandle): number => {
      cancels.get(handle)?.();
      return ACCEPT;
    };
    const server = new this.rclnodejs.ActionServer(this.node, type, name, execute, onGoal, undefined, onCancel);
    return () => server.destroy();
  }

  offerService({ name, type }: Endpoint, answer: (request: Message) => object | Promise<object>): () => void {
    const service = this.node.createService(type, name, (request) => answer(this.plain(request)));
    return () => this.node.destroyService(service);
  }
}
