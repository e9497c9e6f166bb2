import { ActivityFailure, type ActivityOptions, rootCause } from "@temporalio/workflow";
import {
  type ActionContext,
  type Definition,
  finishAfterHalt,
  type LateSuccess,
  type LeafDefinition,
  type NoPorts,
  type Ports,
  Saga,
  statefulAction,
  type TickResult,
  type TreeNode,
} from "../index.ts";
import { type Ending, isRepeatable, leavesDoubt, presentSteps, type Step, wasCancelled } from "./steps.ts";
import { attempt } from "./values.ts";

/** Temporal's options for the activity of a node. It needs `startToCloseTimeout` or `scheduleToCloseTimeout`. */
export interface StepOptions extends Omit<ActivityOptions, "cancellationType" | "activityId"> {
  /** The activity's name on its worker; the node's ID unless given. */
  readonly activityType?: string;
}

/** What `activity` takes. */
export interface ActivitySpec<P extends Ports> extends StepOptions {
  readonly ports?: P;
  /** One line for palettes and editors. */
  readonly description?: string;
}

/** All that the next run of the workflow needs to go on with a step. */
interface State {
  key: string;
  inputs: Record<string, unknown>;
  /** It has been sent with this key before: in an earlier start, or before the workflow continued as new. */
  mayHaveRun: boolean;
}

/** A step in this run. */
interface Flight {
  readonly step: Step;
  /** The tree's time at its last tick. */
  tickedAt: number;
  ending?: Ending;
}

type StepContext = ActionContext<Ports, State>;

const declared = new WeakMap<Definition, StepOptions>();

/** The options of an activity node. Any other node has none. */
export const optionsOf = (definition: Definition): StepOptions | undefined => declared.get(definition);

/** An output that the activity leaves out is unset, so that nothing reads the value of an earlier round. */
function outputsOf(ports: Ports, result: unknown): Record<string, unknown> {
  const given = new Map(typeof result === "object" && result !== null ? Object.entries(result) : []);
  const written = Object.entries(ports).filter(
    ([name, { direction }]) => direction === "output" || (direction === "inout" && given.has(name)),
  );
  return Object.fromEntries(written.map(([name]) => [name, given.get(name)]));
}

/** Temporal's own error does not name the value that it cannot send. */
function whyUnsent({ inputs }: State, cause: unknown): unknown {
  const name = Object.keys(inputs).find((each) => attempt(() => JSON.stringify(inputs[each])) === undefined);
  const mend = "Use text for a BigInt, and leave out cycles.";
  return name === undefined ? cause : new TypeError(`its input "${name}" must be JSON. ${mend}`, { cause });
}

const nodeOf = ({ tree, path }: StepContext) => tree.blueprint.nodes.find((node) => node.path === path) as TreeNode;

const isRecalled = (ending: Ending): boolean => "error" in ending && wasCancelled(ending.error);

const hasAction = ({ kind, children }: TreeNode): boolean => kind === "action" || children.some(hasAction);

/** Within a halt no node starts, so a result that only instant nodes follow would not reach its Saga. A late one does. */
function wouldStick(node: TreeNode): boolean {
  const { parent } = node;
  if (parent === undefined || parent.definition === Saga) return false;
  const later = parent.children.slice(parent.children.indexOf(node) + 1);
  return later.length === 0 ? wouldStick(parent) : !later.some(hasAction);
}

/**
 * Defines a node that runs a Temporal activity. That gets the node's inputs and `{ key }`, and returns its outputs.
 * If it fails after its retries, the node is FAILURE. A halt cancels it, and the next action waits until it has stopped.
 */
export function activity<P extends Ports = NoPorts>(id: string, spec: ActivitySpec<P>): LeafDefinition<P> {
  const { ports = {} as Ports, description, activityType = id, ...options } = spec ?? {};
  if (options.startToCloseTimeout === undefined && options.scheduleToCloseTimeout === undefined) {
    throw new TypeError(`The activity ${id} needs a time limit. Give it one, such as startToCloseTimeout: "1m".`);
  }
  const [callback] = Object.entries(options).find(([, value]) => typeof value === "function") ?? [];
  if (callback !== undefined)
    throw new TypeError(
      `The activity ${id} has "${callback}", which nothing calls. Give its function to treeWorker().`,
    );
  const inputNames = Object.keys(ports).filter((name) => ports[name].direction !== "output");
  const flights = new WeakMap<State, Flight>();

  function send({ state, now, wake }: StepContext): TickResult {
    const onEnd = (ending: Ending): void => {
      flight.ending = ending;
      wake();
    };
    const flight: Flight = { step: { activityType, options, ...state, onEnd }, tickedAt: now };
    flights.set(state, flight);
    presentSteps().add(flight.step);
    return "RUNNING";
  }

  function finish(context: StepContext, ending: Ending): TickResult {
    const { outputs, path, state, fail } = context;
    if ("error" in ending) {
      if (!(ending.error instanceof ActivityFailure)) throw whyUnsent(state, ending.error);
      presentSteps().failures.set(path, ending.error);
      const late = lateSuccess(state, ending);
      if (late !== undefined) context.defer(() => settle(context, state, Promise.resolve(late)));
      return fail(ending.error.cause?.message || (rootCause(ending.error) ?? "the activity failed"));
    }
    const { result } = ending as { result: unknown };
    const written = outputsOf(ports, result);
    const [first] = Object.keys(written);
    if (first !== undefined && (Array.isArray(result) || typeof (result ?? {}) !== "object")) {
      throw new TypeError(`its activity must return its outputs by name, as in { ${first}: value }`);
    }
    Object.assign(outputs, written);
    return "SUCCESS";
  }

  function lateSuccess({ mayHaveRun }: State, ending: Ending): LateSuccess | undefined {
    if ("result" in ending) return { outputs: outputsOf(ports, ending.result) };
    const isUncertain = mayHaveRun || ("error" in ending && leavesDoubt(ending.error, options));
    return isUncertain ? { outputs: outputsOf(ports, undefined), isUncertain } : undefined;
  }

  /** The step has left the tree, but it may have taken effect. Then its Saga undoes it, or its next start has its key. */
  async function settle(
    context: StepContext,
    { key, inputs }: State,
    late: Promise<LateSuccess | undefined>,
  ): Promise<void> {
    const steps = presentSteps();
    const { path } = context;
    const keys = context.tree === steps.tree ? steps.openKeys : undefined;
    keys?.keep(nodeOf(context), key, inputs);
    const outcome = await finishAfterHalt(context, late);
    if (outcome !== "kept") keys?.drop(path);
    if (outcome === "finished") steps.hasFinishedTree = true;
  }

  const definition = statefulAction(id, {
    ports,
    description,
    state: (): State => ({ key: "", inputs: {}, mayHaveRun: false }),
    restorable: true,
    outlastsStart: true,
    // The activity's own time limits end the wait.
    windDownMs: Infinity,
    onStart(context) {
      const { state, inputs, path, tree } = context;
      const steps = presentSteps();
      const given = inputNames.map((name) => [name, inputs[name]]);
      state.inputs = Object.fromEntries(given.filter(([, value]) => value !== undefined));
      const open = tree === steps.tree ? steps.openKeys.take(path, state.inputs) : undefined;
      state.key = open ?? steps.newKey(activityType);
      state.mayHaveRun = open !== undefined;
      return send(context);
    },
    onRunning(context) {
      const flight = flights.get(context.state);
      if (flight === undefined) return send(context);
      flight.tickedAt = context.now;
      if (flight.ending === undefined) return "RUNNING";
      if (!isRecalled(flight.ending)) return finish(context, flight.ending);
      context.state.mayHaveRun = true;
      return send(context);
    },
    // A workflow does not learn when an activity ended. So a result that comes together with a deadline is in time.
    settledAt(context) {
      const flight = flights.get(context.state);
      if (flight?.ending === undefined || isRecalled(flight.ending) || presentSteps().areAllLate) return undefined;
      return wouldStick(nodeOf(context)) ? undefined : flight.tickedAt;
    },
    onHalted(context) {
      const steps = presentSteps();
      const flight = flights.get(context.state);
      const ending = new Promise<Ending>((resolve) => {
        if (flight === undefined || flight.ending !== undefined) return resolve(flight?.ending ?? { isUnsent: true });
        flight.step.onEnd = resolve;
        steps.cancel(flight.step);
      });
      const { state } = context;
      // With the same key, the service does the work once at most, and tells its result.
      const findOut = () =>
        new Promise<Ending>((onEnd) => steps.add({ activityType, options, ...state, onEnd })).then((each) =>
          lateSuccess({ ...state, mayHaveRun: true }, each),
        );
      const late = ending.then((each) => lateSuccess(state, each));
      return settle(
        context,
        state,
        late.then((each) => (each?.isUncertain && isRepeatable(options) ? { ...each, findOut } : each)),
      );
    },
  });
  declared.set(definition, { activityType, ...options });
  return definition as never;
}
