import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import type { Ports } from "../../blackboard/ports.ts";
import { type AsyncActionSpec, asyncAction } from "../../define/async-action.ts";
import type { ActionContext } from "../../define/context.ts";
import type { LeafDefinition } from "../../define/definition.ts";
import type { NoPorts, Outcome } from "../../define/leaves.ts";
import { ThreadPool } from "./thread-pool.ts";
import { type Reply, WORDS } from "./worker-protocol.ts";

/** What a task is given on its thread. `inputs` is a copy from the start; `outputs` are copied back at the end. */
export type WorkerContext<P extends Ports = Ports> = Pick<
  ActionContext<P>,
  "inputs" | "outputs" | "name" | "path" | "fail" | "signal"
>;

/** The function that the module of a worker action exports. Returning nothing is SUCCESS. */
export type WorkerTask<P extends Ports = Ports> = (context: WorkerContext<P>) => Outcome | PromiseLike<Outcome>;

/** What `workerAction` takes. */
export interface WorkerActionSpec<P extends Ports, Env>
  extends Omit<AsyncActionSpec<P, Env, undefined, undefined>, "run" | "state" | "memory"> {
  /** The module with the task, as in `new URL("./plan.js", import.meta.url)`. A path is from the working folder. */
  readonly module: URL | string;
  /** The export that is the task; `default` unless given. */
  readonly export?: string;
  /** How many of its tasks may run at once; one for each core unless given. The others wait their turn. */
  readonly threads?: number;
}

const USUAL_WIND_DOWN_MS = 5000;

function urlOf(id: string, module: URL | string): string {
  if (module instanceof URL || /^(file|data):/.test(module)) return String(module);
  if (typeof module === "string") return pathToFileURL(module).href;
  throw new TypeError(`The definition of ${id} needs a "module", such as new URL("./task.js", import.meta.url).`);
}

/**
 * Defines an action whose work runs on a pool of threads. A halt aborts the task's `signal`, which a synchronous loop
 * can poll, and ends its thread if the task has not noticed a second later.
 */
export function workerAction<P extends Ports = NoPorts, Env = unknown>(
  id: string,
  spec: WorkerActionSpec<P, Env>,
): LeafDefinition<P, Env> {
  const { export: exportName = "default", threads } = spec;
  const module = urlOf(id, spec.module);
  if (threads !== undefined && !(Number.isInteger(threads) && threads > 0)) {
    throw new RangeError(`"threads" of ${id} is a whole number, 1 or more; not ${threads}.`);
  }
  const pool = new ThreadPool(threads, spec.windDownMs ?? USUAL_WIND_DOWN_MS);

  async function run({ inputs, outputs, name, path, fail, signal }: ActionContext<P>): Promise<Outcome> {
    const { port1, port2 } = new MessageChannel();
    try {
      // Copied now, although the job may have to wait for a thread.
      port1.postMessage({ ...inputs });
      const shared = new Int32Array(new SharedArrayBuffer(WORDS * Int32Array.BYTES_PER_ELEMENT));
      await pool.run({ module, exportName, name, path, shared, port: port2 }, signal);
      signal.throwIfAborted();
      const reply: Reply = receiveMessageOnPort(port1)?.message;
      if ("error" in reply) throw Object.assign(new Error(), reply.error);
      Object.assign(outputs, reply.outputs);
      if (reply.reason !== undefined) fail(reply.reason);
      return reply.answer as Outcome;
    } finally {
      port1.close();
    }
  }
  return asyncAction<P, Env>(id, { ...spec, run });
}
