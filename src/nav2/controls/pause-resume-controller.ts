import { control, type Inputs, input, t } from "../../index.ts";
import { type RosEnv, rosOf, withNeed } from "../../ros/needs.ts";
import type { Ros } from "../../ros/ros.ts";

// Each phase is the index of its child.
const RESUMED = 0;
const PAUSED = 1;
const ON_PAUSE = 2;
const ON_RESUME = 3;

interface State {
  phase: number;
  /** The phase that a call has asked for since the last tick. */
  asked?: number;
}

/** Takes a call, or says why not. */
type Listener = () => string | undefined;

const services = new WeakMap<Ros, Map<string, Set<Listener>>>();
/** A state that comes from a snapshot is not listening yet. */
const listening = new WeakSet<State>();

/** The running nodes that hear a service. It is offered at the first call, and for as long as the connection lasts. */
function listenersOf(ros: Ros, service: string): Set<Listener> {
  const name = ros.fullName(service);
  const offered = services.get(ros) ?? new Map<string, Set<Listener>>();
  services.set(ros, offered);
  const listeners = offered.get(name) ?? new Set();
  if (offered.has(name)) return listeners;
  const { serving } = ros.session.transport;
  if (serving === undefined) throw new TypeError(`it offers the service ${name}, but this transport cannot serve.`);
  serving.offerService({ name, type: "std_srvs/srv/Trigger" }, () => {
    const refusals = [...listeners].map((listener) => listener());
    const success = refusals.includes(undefined);
    return { success, message: success ? "" : (refusals[0] ?? "No tree is running.") };
  });
  offered.set(name, listeners);
  return listeners;
}

const ports = { pause_service_name: input(t.string), resume_service_name: input(t.string) };

/**
 * Runs its first child. A call of one service halts that, runs the third child and then the second over and over. A
 * call of the other runs the fourth child, and then the first anew. Only the first is needed. Any FAILURE is its own.
 */
export const PauseResumeController = withNeed(
  control("PauseResumeController", {
    description: "Lets two services pause and resume its first child.",
    ports,
    children: { min: 1, max: 4 },
    state: (): State => ({ phase: RESUMED }),
    tick(context, env: RosEnv) {
      const { children, inputs, state, wake } = context;
      function listen(service: string, phase: number, refusal: string): void {
        const listeners = listenersOf(rosOf(context, env), service);
        function listener(): string | undefined {
          const isPaused = (state.asked ?? state.phase) === PAUSED;
          if (isPaused !== (phase === ON_RESUME)) return refusal;
          state.asked = phase;
          wake();
          return undefined;
        }
        listeners.add(listener);
        context.defer(() => listeners.delete(listener));
      }
      if (!listening.has(state)) {
        listening.add(state);
        listen(inputs.pause_service_name, ON_PAUSE, "The tree is paused already.");
        listen(inputs.resume_service_name, ON_RESUME, "The tree is not paused.");
      }
      if (state.asked !== undefined) {
        for (let index = 0; index < children.length; index++) children.reset(index);
        [state.phase, state.asked] = [state.asked, undefined];
      }
      const status = state.phase < children.length ? children.tick(state.phase) : "SUCCESS";
      if (status === "RUNNING" || status === "FAILURE") return status;
      if (state.phase === RESUMED) return "SUCCESS";
      if (state.phase !== PAUSED) {
        state.phase = state.phase === ON_PAUSE ? PAUSED : RESUMED;
        wake();
      } else if (children.length > PAUSED) context.tickAgain();
      return "RUNNING";
    },
  }),
  (ros, inputs: Inputs<typeof ports>) => {
    listenersOf(ros, inputs.pause_service_name);
    listenersOf(ros, inputs.resume_service_name);
    return undefined;
  },
);
