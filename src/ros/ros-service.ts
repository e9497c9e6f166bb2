import type { ActionContext, Context, Inputs, LeafDefinition, Ports, TickResult } from "../index.ts";
import { type NoPorts, type Outcome, statefulAction } from "../index.ts";
import { type RosEnv, rosOf, withNeed } from "./needs.ts";
import {
  checkRosSpec,
  engineOptions,
  type FromInputs,
  type RosNodeSpec,
  resolve,
  resultOf,
  wakeWhen,
} from "./node-parts.ts";
import type { Presence } from "./presence.ts";
import type { Ros } from "./ros.ts";
import type { Message, Reply } from "./transport.ts";

/** What `rosService` takes. Every callback runs within a tick. */
export interface RosServiceSpec<P extends Ports, Response = Message> extends RosNodeSpec<P> {
  /** The service's name. */
  readonly server: FromInputs<P, string>;
  /** Makes the request. Without it the request is empty. */
  readonly request?: (context: Context<P>) => object;
  /** Gets the response; returning nothing is SUCCESS. Without it, a response with `success: false` is FAILURE. */
  readonly onResponse?: (context: Context<P>, response: Response) => Outcome;
  /** How long the server may take; the connection's `answerMs` unless given. */
  readonly timeoutMs?: FromInputs<P, number>;
}

interface State {
  service?: Presence;
  reply?: Reply;
  repliedAt?: number;
  answered?: Promise<void>;
}

function faultOf(ros: Ros, service: Presence): string | undefined {
  return ros.fault ?? service.fault;
}

/** Calls back exactly once: with the reply, at the deadline, or when the connection is lost. */
export function call(
  ros: Ros,
  { server, node }: Pick<Presence, "server"> & Partial<Presence>,
  request: object,
  timeoutMs: number,
  done: (reply: Reply) => void,
): void {
  const { transport, now, answerMs } = ros.session;
  const deadline = now() + timeoutMs;
  const drop = transport.call(server, request, timeoutMs, finish);
  const stop = ros.listen(() => {
    node?.use();
    if (ros.fault !== undefined) finish({ error: ros.fault });
    // A node that is busy with this call may answer no other, so a call that is known to be slow outlasts that.
    else if (node?.silentMs !== undefined && timeoutMs <= answerMs) finish({ error: node.fault as string });
    else if (now() >= deadline) finish({ error: `it timed out after ${timeoutMs} ms` });
  });
  function finish(reply: Reply): void {
    drop();
    stop();
    done("error" in reply ? { error: `the call of ${server.name} failed: ${reply.error}` } : reply);
  }
}

/**
 * Defines a node that calls a ROS 2 service and is RUNNING until the response. A call cannot be taken back, so after a
 * halt the next action waits for the response, which is then dropped.
 */
export function rosService<P extends Ports = NoPorts, Response = Message>(
  id: string,
  spec: RosServiceSpec<P, Response>,
): LeafDefinition<P, RosEnv> {
  checkRosSpec(id, spec, "srv", ["server", "node", "request", "canStart", "onResponse", "onHalted", "timeoutMs"]);
  const serviceOf = (ros: Ros, inputs: Inputs<P>) =>
    ros.service(resolve(spec.server, inputs), spec.type, resolve(spec.node ?? "", inputs));

  const isSettled = (ros: Ros, service: Presence) => service.isSettled || ros.fault !== undefined;

  function send(context: ActionContext<P, State>, ros: Ros, service: Presence): void {
    const { inputs, state, wake } = context;
    const request = spec.request?.(context) ?? {};
    const timeoutMs = resolve(spec.timeoutMs ?? 0, inputs) || ros.session.answerMs;
    state.answered = new Promise((answered) => {
      call(ros, service, request, timeoutMs, (reply) => {
        state.reply = reply;
        state.repliedAt = context.now;
        answered();
        wake();
      });
    });
  }

  function onRunning(context: ActionContext<P, State>, { ros }: RosEnv): TickResult {
    const { reply, answered } = context.state;
    const service = context.state.service as Presence;
    if (answered === undefined) {
      const reason = faultOf(ros, service);
      if (reason !== undefined) return context.fail(reason);
      // A request that is sent before its server has been found is lost.
      if (isSettled(ros, service)) send(context, ros, service);
    }
    if (reply === undefined) return "RUNNING";
    if ("error" in reply) return context.fail(reply.error);
    const { response } = reply;
    if (spec.onResponse !== undefined) return resultOf(spec.onResponse(context, response as Response));
    return response.success === false ? context.fail(response.message || "the server gave success: false") : "SUCCESS";
  }

  const definition = statefulAction<P, RosEnv, State>(id, {
    ...engineOptions(spec),
    state: () => ({}),
    canStart(context, env) {
      const ros = rosOf(context, env);
      context.state.service = serviceOf(ros, context.inputs);
      const reason = faultOf(ros, context.state.service);
      return reason === undefined ? (spec.canStart?.(context, env) ?? true) : context.fail(reason);
    },
    onStart(context, env) {
      const service = context.state.service as Presence;
      // The halts since `canStart` may have closed the connection. That is for the next tick to say.
      if (faultOf(env.ros, service) !== undefined) context.wake();
      else if (isSettled(env.ros, service)) send(context, env.ros, service);
      else wakeWhen(context, env.ros, () => isSettled(env.ros, service));
      return "RUNNING";
    },
    onRunning,
    settledAt: ({ state }) => state.repliedAt,
    onHalted(context, env) {
      const { reply, answered } = context.state;
      const stop = spec.onHalted?.(context, env);
      return reply === undefined && answered !== undefined ? Promise.all([answered, stop]) : stop;
    },
  });
  return withNeed(definition, (ros, inputs: Inputs<P>) => {
    const service = serviceOf(ros, inputs);
    return () => isSettled(ros, service);
  });
}
