import { createRequire } from "node:module";
import type { Tinypool } from "tinypool";
import { warn } from "../../define/report.ts";
import { messageOf } from "../../model/text.ts";
import { HALTED, HEEDED, type Job, PHASE, QUEUED, THREAD_ID } from "./worker-protocol.ts";

/** How long a halted task may stay busy without noticing, or past its wind-down's end, before its thread is ended. */
const GRACE_MS = 1000;
/** A thread with nothing to do is kept this long. It does not keep the process alive. */
const IDLE_MS = 30_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The threads of one worker action. None is started, and tinypool is not loaded, before the first job. */
export class ThreadPool {
  private readonly maxThreads: number | undefined;
  private readonly windDownMs: number;
  private pool: Promise<Tinypool> | undefined;

  constructor(maxThreads: number | undefined, windDownMs: number) {
    this.maxThreads = maxThreads;
    this.windDownMs = Math.min(windDownMs, LONGEST_TIMER_MS);
  }

  /** Settles once the job's task has ended, or is sure never to start. `halt` asks it to stop, and then makes it. */
  async run(job: Job, halt: AbortSignal): Promise<void> {
    this.pool ??= this.open();
    const pool = await this.pool;
    // A port with an unread message is never collected, so one that no thread has taken is closed here.
    if (halt.aborted) return job.port.close();
    const kill = new AbortController();
    let grace: NodeJS.Timeout | undefined;
    let exited: Promise<unknown> | undefined;
    function endThread(): void {
      const thread = pool.threads.find(({ threadId }) => threadId === Atomics.load(job.shared, THREAD_ID));
      exited = thread && new Promise((resolve) => thread.once("exit", resolve));
      kill.abort();
    }
    // A task that has noticed the halt is cleaning up, which must not be cut short while that still counts as in time.
    const endUnlessHeeded = (): void => {
      if (Atomics.load(job.shared, HEEDED) === 0) endThread();
      else grace = setTimeout(endThread, this.windDownMs);
    };
    return new Promise((resolve, reject) => {
      function stop(): void {
        if (Atomics.exchange(job.shared, PHASE, HALTED) === QUEUED) resolve();
        Atomics.notify(job.shared, PHASE);
        grace = setTimeout(endUnlessHeeded, GRACE_MS);
      }
      halt.addEventListener("abort", stop);
      pool
        .run(job, { signal: kill.signal, transferList: [job.port] as never })
        .finally(() => {
          halt.removeEventListener("abort", stop);
          clearTimeout(grace);
          job.port.close();
          return exited;
        })
        .then(resolve, (error) => {
          // tinypool replaces a lost thread only when it is given a job, so those in its queue would starve.
          if (pool.queueSize > 0) pool.run(undefined).catch(() => {});
          reject(error);
        });
    });
  }

  private async open(): Promise<Tinypool> {
    const { Tinypool } = await import("tinypool");
    const pool = new Tinypool({
      filename: createRequire(import.meta.url).resolve("#worker-thread"),
      minThreads: 0,
      ...(this.maxThreads !== undefined && { maxThreads: this.maxThreads }),
      // Threads inherit Node's flags, and cannot start with this one, which goes with `node -e`.
      ...(process.execArgv.some((flag) => flag.startsWith("--input-type")) && { execArgv: [] }),
      idleTimeout: IDLE_MS,
      // Otherwise an idle thread blocks, and with it the sockets and timers of the user's module.
      useAtomics: false,
    });
    pool.on("error", (error) => {
      warn({ kind: "node", error, message: `A worker thread failed outside a task: ${messageOf(error)}` });
      if (pool.threads.length === 0) pool.cancelPendingTasks();
    });
    return pool;
  }
}
