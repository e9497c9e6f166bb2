import type { Inputs, Ports } from "../blackboard/ports.ts";
import { copyData, isPlain } from "../model/plain-data.ts";
import { messageOf } from "../model/text.ts";
import { checkSpec } from "./check-spec.ts";
import type { Clock } from "./clock.ts";
import type { Context } from "./context.ts";
import { type Behavior, define, type LeafDefinition } from "./definition.ts";
import type { NoPorts } from "./leaves.ts";

/** What `polledCondition` takes. */
export interface PolledConditionSpec<P extends Ports, Env> {
  readonly ports?: P;
  readonly description?: string;
  /** Asks the source. `signal` aborts when the answer would come too late, or the inputs have changed. */
  readonly poll: (request: { inputs: Inputs<P>; signal: AbortSignal }, env: Env) => PromiseLike<boolean>;
  /** An answer counts for this long after it was asked for. Without one, the condition is RUNNING. */
  readonly maxAgeMs: number;
  /** The time from one question to the next, while the node is ticked; a third of `maxAgeMs` unless given. */
  readonly intervalMs?: number;
}

/** A condition's context, with the parts of its tree that outlast the call. */
interface Frame extends Context {
  readonly engine: { readonly services: { readonly unheldClock: Clock } };
}

interface Polling {
  readonly inputs: Record<string, unknown>;
  askedAt: number;
  request?: AbortController;
  answer?: { readonly value: boolean; readonly askedAt: number };
  error?: string;
}

/** Found by a node's memory but not part of it, so that a reset or a restored snapshot starts with no answer. */
const pollings = new WeakMap<object, Polling>();

function areSame(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (!isPlain(a) || !isPlain(b)) return false;
  const keys = Object.keys(a as object) as (keyof object)[];
  return (
    keys.length === Object.keys(b as object).length &&
    keys.every((key) => areSame((a as object)[key], (b as object)[key]))
  );
}

/** Defines a condition that answers at once from the latest reply of an async source, which it polls while it is ticked. */
export function polledCondition<P extends Ports = NoPorts, Env = unknown>(
  id: string,
  spec: PolledConditionSpec<P, Env>,
): LeafDefinition<P, Env> {
  checkSpec(id, spec, ["poll"]);
  const { poll, maxAgeMs, intervalMs = maxAgeMs / 3 } = spec;
  if (!(maxAgeMs > 0 && intervalMs > 0)) throw new RangeError(`${id} needs a maxAgeMs and an intervalMs above 0.`);

  async function ask({ engine, tree }: Frame, polling: Polling, env: Env): Promise<void> {
    const request = new AbortController();
    const { askedAt } = polling;
    polling.request = request;
    // Without this, a question would stay open for ever once the node is no longer ticked.
    const cancelLimit = engine.services.unheldClock.schedule(() => request.abort(), maxAgeMs);
    request.signal.addEventListener("abort", cancelLimit);
    let reply: Partial<Polling>;
    try {
      const value = await poll({ inputs: polling.inputs as Inputs<P>, signal: request.signal }, env);
      if (typeof value !== "boolean") throw new TypeError("poll must resolve to a boolean");
      reply = { answer: { value, askedAt }, error: undefined };
    } catch (error) {
      reply = { error: messageOf(error) };
    }
    cancelLimit();
    if (request.signal.aborted) return;
    Object.assign(polling, reply, { request: undefined });
    tree.wake();
  }

  function waitsFor(frame: Frame, env: Env): string | undefined {
    // The clock's time, not the tree's: an answer grows old during a pause too, though not at a breakpoint.
    const now = frame.engine.services.unheldClock.now();
    const inputs = { ...frame.inputs };
    let polling = pollings.get(frame.memory as object);
    if (polling === undefined || !areSame(polling.inputs, inputs)) {
      polling?.request?.abort();
      // A copy, so that a change made to an input in place counts as new inputs.
      polling = { inputs: copyData(inputs), askedAt: -Infinity };
      pollings.set(frame.memory as object, polling);
    }
    const nextQuestion = ({ askedAt, request }: Polling): number => askedAt + (request ? maxAgeMs : intervalMs);
    if (now >= nextQuestion(polling)) {
      polling.request?.abort();
      polling.askedAt = now;
      void ask(frame, polling, env);
    }
    const { answer, error } = polling;
    const staleAt = (answer?.askedAt ?? -Infinity) + maxAgeMs;
    frame.reached(frame.now - now + Math.min(nextQuestion(polling), now < staleAt ? staleAt : Infinity));
    if (answer !== undefined && now < staleAt) return undefined;
    const problem = answer === undefined ? "there is no answer yet" : `the last answer is older than ${maxAgeMs} ms`;
    return error === undefined ? problem : `${problem}: ${error}`;
  }

  const tick = ({ memory }: Context): unknown => pollings.get(memory as object)?.answer?.value;
  const behavior: Behavior = { ports: spec.ports, description: spec.description, memory: () => ({}), waitsFor, tick };
  return define(id, "condition", behavior);
}
