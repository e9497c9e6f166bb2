// What the threads of a worker action run. It is an entry of the build, and imports next to nothing.
/// <reference lib="es2024.sharedmemory" />
import { getEventListeners } from "node:events";
import { receiveMessageOnPort, threadId } from "node:worker_threads";
import { HALTED, HEEDED, type Job, PHASE, QUEUED, type Reply, STARTED, THREAD_ID } from "./worker-protocol.ts";

// After an uncaught error, which the pool does hear of, Node.js itself ends the thread through `process.exit`.
const { exit } = process;
process.on("uncaughtExceptionMonitor", () => Object.assign(process, { exit }));
// The pool does not notice a thread that exits, so its action would run for ever.
process.exit = () => {
  throw new Error("A worker task cannot call process.exit(). Return or throw instead.");
};

/** A real AbortSignal that also looks at the shared memory when it is asked, as it is from a synchronous loop. */
function haltSignal({ shared, name }: Job): AbortSignal {
  const controller = new AbortController();
  const { signal } = controller;
  let aborted = false;
  function poll(isHeeded = true): boolean {
    if (Atomics.load(shared, PHASE) !== HALTED) return false;
    if (isHeeded) Atomics.store(shared, HEEDED, 1);
    if (!aborted) controller.abort(new DOMException(`${name} was halted`, "AbortError"));
    aborted = true;
    return true;
  }
  const halted = Promise.resolve(Atomics.waitAsync(shared, PHASE, STARTED).value);
  halted.then(() => poll(getEventListeners(signal, "abort").length > 0));
  function throwIfAborted(): void {
    if (poll()) throw signal.reason;
  }
  return Object.defineProperties(signal, { aborted: { get: poll }, throwIfAborted: { value: throwIfAborted } });
}

function fieldsOf(thrown: unknown): Record<string, unknown> {
  if (typeof thrown !== "object" || thrown === null) return { message: String(thrown) };
  const { name = "Error", message, stack } = thrown as Error;
  const fields = Object.entries({ ...thrown, name, message, stack });
  return Object.fromEntries(fields.filter(([, value]) => ["string", "number", "boolean"].includes(typeof value)));
}

async function perform(job: Job): Promise<Reply | undefined> {
  const { module, exportName, name, path, shared, port } = job;
  const task = (await import(module))[exportName];
  if (typeof task !== "function") throw new TypeError(`${module} has no function as its "${exportName}" export.`);
  Atomics.store(shared, THREAD_ID, threadId);
  if (Atomics.compareExchange(shared, PHASE, QUEUED, STARTED) !== QUEUED) return undefined;

  const inputs = receiveMessageOnPort(port)?.message;
  const outputs = {};
  let reason: string | undefined;
  function fail(why: string): "FAILURE" {
    reason = String(why);
    return "FAILURE";
  }
  const answer = await task({ inputs, outputs, name, path, fail, signal: haltSignal(job) });
  return { answer, reason, outputs };
}

/** Without a job it does nothing: the pool is only being made to start a thread. */
export default async function work(job: Job | undefined): Promise<void> {
  if (job === undefined) return;
  try {
    job.port.postMessage(await perform(job));
  } catch (thrown) {
    job.port.postMessage({ error: fieldsOf(thrown) } satisfies Reply);
  }
  job.port.close();
  // Frees the signal's wait.
  Atomics.notify(job.shared, PHASE);
}
