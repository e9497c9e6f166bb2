import type { Untyped } from "../blackboard/keys.ts";
import { type Inputs, inout, type Outputs, type Ports } from "../blackboard/ports.ts";
import { any } from "../blackboard/value-types.ts";
import type { Blueprint } from "../compile/blueprint.ts";
import { type AsyncActionSpec, asyncAction } from "../define/async-action.ts";
import type { Context, WorkContext } from "../define/context.ts";
import { type Behavior, type Definition, define, isDefinition, type NodeKind } from "../define/definition.ts";
import { matches, type Selector } from "../define/tree-node.ts";
import type { NodeRecord } from "../engine/node-record.ts";
import type { Result, TickResult } from "../model/status.ts";
import { isThenable } from "../model/thenable.ts";
import { rebuild, withoutRequired } from "../stand-ins/rebuild.ts";
import { select } from "../stand-ins/select.ts";
import { isStandIn, readPlan } from "../stand-ins/stand-ins.ts";
import { givenPorts } from "../stand-ins/undefined-nodes.ts";

/** What a mock answers in one tick. */
export type MockAnswer = TickResult | boolean;

/** The context of a mock. It has the ports of the node that it replaces, and none is required. */
export interface MockContext<P extends Ports = never> extends Omit<Context, "inputs" | "outputs"> {
  readonly inputs: [P] extends [never] ? Readonly<Record<string, unknown>> : Inputs<P>;
  readonly outputs: [P] extends [never] ? Record<string, unknown> : Outputs<P>;
  /** Aborts at a halt. Only the mock of a long-running action has it. */
  readonly signal: AbortSignal;
}

type MockFunction<P extends Ports = never> = (
  context: MockContext<P>,
  // biome-ignore lint/suspicious/noConfusingVoidType: a callback with no return statement returns void.
) => MockAnswer | void | PromiseLike<Result | boolean | void>;

/**
 * What takes a node's place: a plan such as `"RRF"` or a list, with an answer for each tick, the last of which repeats;
 * one answer; a function that is called on each tick, where no answer is SUCCESS and a promise is awaited; or
 * another definition.
 */
export type Mock = string | boolean | readonly MockAnswer[] | MockFunction | Definition;

/** Mocks by type, name or path, of which the most specific counts; or pairs, of which the first that matches counts. */
export type Mocks = Readonly<Record<string, Mock>> | readonly (readonly [Selector, Mock])[];

/** One of `mocks`, for the nodes of a definition. A function has the types of that definition's ports. */
export function mock<P extends Ports>(
  definition: Definition & { readonly ports: P },
  replacement: Exclude<Mock, MockFunction> | MockFunction<NoInfer<P>>,
): readonly [Selector, Mock] {
  if (!isDefinition(definition))
    throw new TypeError("mock() takes a node's definition, and then what takes its place.");
  return [definition.subtree ? (node) => node.isSubtree && node.id === definition.id : definition, replacement as Mock];
}

const BY_LETTER: Readonly<Record<string, TickResult>> = { R: "RUNNING", S: "SUCCESS", F: "FAILURE" };
const WORDS = /^(RUNNING|SUCCESS|FAILURE|SKIPPED)$/;
const OPEN_PORT = inout(any, { optional: true });

function toStatus(answer: MockAnswer): TickResult {
  return answer === true ? "SUCCESS" : answer === false ? "FAILURE" : answer;
}

function answersOf(node: NodeRecord, mock: string | boolean | readonly MockAnswer[]): TickResult[] {
  if (typeof mock === "string" && !WORDS.test(mock))
    return Array.from(readPlan(node.name, mock), (letter) => BY_LETTER[letter]);
  const answers = [mock].flat().map((answer) => toStatus(answer as MockAnswer));
  if (answers.length > 0 && answers.every((answer) => WORDS.test(answer))) return answers;
  throw new TypeError(`The mock of ${node.name} must be a plan, statuses, booleans, a function or a definition.`);
}

/** Where the node has no definition, nothing says which way its ports go. */
function portsOf({ definition, description, isSubtree }: NodeRecord): Ports {
  if (!isSubtree && !isStandIn(definition)) return withoutRequired(definition.ports);
  return Object.fromEntries(givenPorts(description).map((name) => [name, OPEN_PORT]));
}

/** A mock keeps the kind of its node, so that it displaces what the node would. Other mocks are sync unless they run. */
function kindOf(node: NodeRecord, mayRun: boolean): NodeKind {
  if (node.kind === "condition") return "condition";
  return mayRun || (node.kind === "action" && !isStandIn(node.definition)) ? "action" : "syncAction";
}

/** Once `tick` gives a promise, the node is an async action that awaits it, with the settings of the real one. */
function awaiting({ id, behavior }: NodeRecord, tick: (context: never) => unknown): Behavior {
  const { failOn, windDown, windDownMs } = behavior as AsyncActionSpec<Ports, unknown, unknown, unknown>;
  const run = (context: object) => (context as WorkContext).work as Promise<void>;
  const { onStart: takeUp, onHalted } = asyncAction(id, { run, failOn }).behavior;
  function step(context: WorkContext, env: unknown): unknown {
    if (context.work !== undefined) return "RUNNING";
    const answer = tick(context as never);
    if (!isThenable(answer)) return answer;
    context.work = answer;
    return takeUp?.(context, env);
  }
  return { onStart: step, tick: step, onHalted, settles: true, windDown, windDownMs };
}

/** The inputs that can be read now. A mock requires none, so one that does not fit its port is left out. */
function copyInputs({ inputs }: MockContext): MockContext["inputs"] {
  const pairs = Object.keys(inputs).flatMap((name) => {
    try {
      return [[name, inputs[name]]];
    } catch {
      return [];
    }
  });
  return Object.fromEntries(pairs);
}

/** A spy such as `vi.fn()` keeps its argument, and compares or prints it later. It then shows the name and the inputs of that call. */
function callMock(mock: MockFunction, context: MockContext): unknown {
  const call = { name: context.name, inputs: context.inputs };
  const inputs = copyInputs(context);
  try {
    return mock(
      new Proxy(call, { get: (own, field) => Reflect.get(field in own ? own : context, field) }) as MockContext,
    );
  } finally {
    call.inputs = inputs;
  }
}

function defineMock(node: NodeRecord, mock: Mock): Definition {
  if (isDefinition(mock)) return mock;
  const answers = typeof mock === "function" ? undefined : answersOf(node, mock as string);
  if (node.kind === "condition" && answers?.includes("RUNNING")) {
    throw new RangeError(`${node.name} is a condition, which is never RUNNING. Give it only SUCCESS and FAILURE.`);
  }
  function tick(context: MockContext & { readonly memory: { ticks: number } }): TickResult {
    const answer =
      answers?.[Math.min(context.memory.ticks++, answers.length - 1)] ??
      (callMock(mock as MockFunction, context) as MockAnswer);
    if (answer === "RUNNING") context.tickAgain();
    return toStatus(answer ?? true);
  }
  const kind = kindOf(node, answers?.includes("RUNNING") ?? node.kind !== "syncAction");
  const { preempts } = node;
  const behavior = { ports: portsOf(node), memory: () => ({ ticks: 0 }), tick, preempts };
  if (kind !== "action") return define(node.id, kind, behavior);
  return define(node.id, kind, {
    ...behavior,
    restorable: true,
    ...(answers ? { onStart: tick } : awaiting(node, tick)),
  });
}

function finderOf(blueprint: Blueprint<never>, mocks: Mocks): (node: NodeRecord) => Mock | undefined {
  const pairs = (Array.isArray(mocks) ? mocks : Object.entries(mocks)) as [Selector, Mock][];
  if (!Array.isArray(mocks)) {
    for (const [selector] of pairs) select(blueprint, selector);
    const known = new Map(pairs);
    return (node) => known.get(node.path) ?? known.get(node.name) ?? known.get(node.id);
  }
  const byNode = new Map<NodeRecord, Mock>();
  for (const [selector, mock] of pairs.toReversed()) {
    const nodes =
      typeof selector === "string"
        ? select(blueprint, selector)
        : blueprint.records.filter((node) => matches(selector, node));
    for (const node of nodes) byNode.set(node, mock);
  }
  return (node) => byNode.get(node);
}

/**
 * A blueprint with some nodes replaced. A node keeps its name, its scripts, and the ports that its replacement has.
 * Where a leaf replaces a control or a SubTree, all below that goes too.
 */
export function substitute<Env, Entries = Untyped>(
  blueprint: Blueprint<Env, Entries>,
  mocks: Mocks,
): Blueprint<Env, Entries> {
  const find = finderOf(blueprint, mocks);
  return rebuild(blueprint, (node) => {
    const mock = find(node);
    return mock === undefined ? node.definition : defineMock(node, mock);
  }) as Blueprint<Env, Entries>;
}
