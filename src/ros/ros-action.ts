import type { ActionContext, Context, Inputs, LeafDefinition, Ports, TickResult } from "../index.ts";
import { type NoPorts, type Outcome, statefulAction } from "../index.ts";
import { fingerprint } from "./fingerprint.ts";
import type { ActionServer } from "./goals/action-server.ts";
import type { Goal, GoalEnding, GoalFailure } from "./goals/goal.ts";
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
import type { Ros } from "./ros.ts";
import type { Message } from "./transport.ts";

/** What `rosAction` takes. Every callback runs within a tick. */
export interface RosActionSpec<P extends Ports, Feedback = Message, Result = Message> extends RosNodeSpec<P> {
  /** The action's name. */
  readonly server: FromInputs<P, string>;
  /** Makes the goal. Without it the goal is empty. */
  readonly goal?: (context: Context<P>) => object;
  /** Gets the latest feedback, if any has come since the last tick. */
  readonly onFeedback?: (context: Context<P>, feedback: Feedback) => void;
  /** Gets the result of a goal that succeeded. Returning nothing is SUCCESS. */
  readonly onResult?: (context: Context<P>, result: Result) => Outcome;
  /** Gets the reason for a FAILURE, and may write outputs. If a goal was sent, it may return SUCCESS in its place. */
  readonly onFailure?: (context: Context<P>, failure: GoalFailure<Result>) => unknown;
  /** Called on a halt. It need not cancel the goal: the node does that. */
  readonly onHalted?: (context: Context<P>) => void;
  /** When one of these inputs changes, a new goal takes the place of the running one, with no halt. */
  readonly replaceOn?: readonly (keyof Inputs<P>)[];
  /** `false` keeps the running goal, although an input of `replaceOn` has changed. */
  readonly canReplace?: (context: Context<P>) => boolean;
  /**
   * A bridge may lose the result of a goal that succeeded. The node can `succeed` with an empty one, which it does unless
   * it has `onResult`; `fail`; or `resend` a goal that is harmless to repeat.
   */
  readonly onResultLost?: "succeed" | "fail" | "resend";
  /** The server gives feedback all the while that it works. A cancelled goal that has given none was then never begun. */
  readonly givesFeedback?: boolean;
  /** How long the server may take to accept a goal, where that is longer than the connection's `answerMs`. */
  readonly acceptMs?: FromInputs<P, number>;
}

interface State {
  server?: ActionServer;
  /** The goals that may be active. The last one counts, and the others were replaced. */
  goals: Goal[];
  /** The inputs of `replaceOn` as the last goal had them. One is compared only after a write, since a path may be long. */
  sent?: string[];
  seen: { readonly version: number; readonly print: string }[];
  resends: number;
  feedback?: Message;
  /** The tree's time when a goal was last accepted, or ended. */
  changedAt?: number;
}

const MOST_RESENDS = 3;
const CALLBACKS = "server node goal canStart onFeedback onResult onFailure onHalted canReplace acceptMs".split(" ");

function faultOf(ros: Ros, { presence }: ActionServer): string | undefined {
  return ros.goalFault ?? presence.fault;
}

/** Cancels a goal that is still active. Whatever ends the node, the next action waits for the confirmation. */
function stop(goal: Goal): Promise<void> | undefined {
  goal.stop();
  return goal.isOver ? undefined : goal.stopped();
}

/** Each goal is a wind-down of its own, so that one's refusal does not hide another's end. */
function stopAll({ state, defer }: ActionContext<Ports, State>): void {
  for (const goal of state.goals.toReversed()) defer(() => stop(goal));
}

/**
 * Defines a node that sends a goal to a ROS 2 action, is RUNNING until its result, and cancels it on a halt.
 * Only a goal that succeeded is SUCCESS. An absent server or a connection that is down is FAILURE at once.
 */
export function rosAction<P extends Ports = NoPorts, Feedback = Message, Result = Message>(
  id: string,
  spec: RosActionSpec<P, Feedback, Result>,
): LeafDefinition<P, RosEnv> {
  checkRosSpec(id, spec, "action", CALLBACKS);
  const { replaceOn = [], onFeedback } = spec;
  const serverOf = (ros: Ros, inputs: Inputs<P>) =>
    ros.action(resolve(spec.server, inputs), spec.type, resolve(spec.node ?? "", inputs));
  const isSettled = (ros: Ros, { presence }: ActionServer) => presence.isSettled || ros.goalFault !== undefined;
  const { onResultLost = spec.onResult === undefined ? "succeed" : "fail" } = spec;

  function fail(context: Context<P>, failure: GoalFailure): "FAILURE" {
    spec.onFailure?.(context, failure as GoalFailure<Result>);
    return context.fail(failure.reason);
  }

  function refusal(context: Context<P>, ros: Ros, server: ActionServer): "FAILURE" | undefined {
    const reason = faultOf(ros, server);
    return reason === undefined ? undefined : fail(context, { kind: "unsent", reason });
  }

  function send(context: ActionContext<P, State>, server: ActionServer): Goal {
    const { state, inputs, wake, report, tickAgain } = context;
    function changed(): void {
      state.changedAt = context.now;
      wake();
    }
    function feedback(message: Message): void {
      state.feedback = message;
      if (onFeedback !== undefined) tickAgain();
    }
    state.sent = printsOf(context);
    const terms = {
      acceptMs: resolve(spec.acceptMs ?? 0, inputs),
      isRepeatable: onResultLost === "resend",
      givesFeedback: spec.givesFeedback === true,
    };
    const goal = server.send(spec.goal?.(context) ?? {}, { changed, feedback, report }, terms);
    state.goals = [...state.goals.filter(({ isOver }) => !isOver), goal];
    return goal;
  }

  function printsOf({ state: { seen }, inputs, versionOf }: Context<P, State>): string[] {
    return replaceOn.map((name, index) => {
      const version = versionOf(String(name));
      if (seen[index]?.version !== version) seen[index] = { version, print: fingerprint(inputs[name]) };
      return seen[index].print;
    });
  }

  function mustReplace(context: Context<P, State>): boolean {
    const hasChanged = printsOf(context).some((print, index) => print !== context.state.sent?.[index]);
    return hasChanged && (spec.canReplace?.(context) ?? true);
  }

  function takeEnding(context: ActionContext<P, State>, ending: GoalEnding): TickResult {
    const { state } = context;
    if (ending.kind === "succeeded") return resultOf(spec.onResult?.(context, ending.result as Result));
    const { listedAs, ...failure } = ending;
    if (listedAs === "succeeded" && onResultLost === "succeed") return resultOf(spec.onResult?.(context, {} as Result));
    if (listedAs?.endsWith("succeeded") !== true || onResultLost !== "resend" || state.resends === MOST_RESENDS) {
      return spec.onFailure?.(context, failure as GoalFailure<Result>) === "SUCCESS"
        ? "SUCCESS"
        : context.fail(failure.reason);
    }
    state.resends++;
    send(context, state.server as ActionServer);
    return "RUNNING";
  }

  function onRunning(context: ActionContext<P, State>, { ros }: RosEnv): TickResult {
    const { state } = context;
    const { feedback } = state;
    const server = state.server as ActionServer;
    const goal = state.goals.at(-1);
    if (goal === undefined) {
      if (refusal(context, ros, server)) return "FAILURE";
      if (server.presence.isSettled) send(context, server);
      return "RUNNING";
    }
    state.feedback = undefined;
    if (feedback !== undefined) onFeedback?.(context, feedback as Feedback);
    const { ending } = goal;
    if (ending !== undefined) return takeEnding(context, ending);
    // Goals that are sent together may reach the server in either order, so the old one must have arrived.
    if (replaceOn.length > 0 && goal.evidence.isAccepted && mustReplace(context))
      goal.successor = send(context, server);
    return "RUNNING";
  }

  const definition = statefulAction<P, RosEnv, State>(id, {
    ...engineOptions(spec),
    state: () => ({ goals: [], seen: [], resends: 0 }),
    canStart(context, env) {
      const ros = rosOf(context, env);
      context.state.server = serverOf(ros, context.inputs);
      return refusal(context, ros, context.state.server) ?? spec.canStart?.(context, env) ?? true;
    },
    onStart(context, env) {
      const { state } = context;
      const server = state.server as ActionServer;
      context.defer(() => stopAll(context));
      // The halts since `canStart` may have closed the connection. That is for the next tick to say.
      if (faultOf(env.ros, server) !== undefined) context.wake();
      else if (server.presence.isSettled) send(context, server);
      else wakeWhen(context, env.ros, () => isSettled(env.ros, server));
      return "RUNNING";
    },
    onRunning,
    settledAt: ({ state }) => (state.goals.at(-1)?.ending === undefined ? undefined : state.changedAt),
    onHalted: spec.onHalted,
  });
  return withNeed(definition, (ros, inputs: Inputs<P>) => {
    const server = serverOf(ros, inputs);
    return () => isSettled(ros, server);
  });
}
